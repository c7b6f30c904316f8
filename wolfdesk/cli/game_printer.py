"""Prints a game to a terminal as it is played."""

from typing import TextIO

from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.notes import Draft, Mended, Reads, Thought
from wolfdesk.game.roles import Seat, Winner
from wolfdesk.game.view import View
from wolfdesk.language.badges import Badges
from wolfdesk.language.narration import Narrator
from wolfdesk.language.notices import notices_on
from wolfdesk.library.safe_text import one_line, plain
from wolfdesk.table import Shown, Signal, Speaking


class GamePrinter:
    def __init__(self, stream: TextIO) -> None:
        self._console = Console(file=stream, highlight=False, markup=False, emoji=False)
        self._view: View | None = None
        self._streamed: str | None = None
        """The part of a speech that is on the screen, while its line is still open."""

    def receive(self, signal: Signal) -> None:
        if isinstance(signal, Shown):
            start = len(self._view.events) if self._view else 0
            self._view = signal.view
            for index in range(start, len(signal.view.events)):
                self._show(signal.view, index)
        elif isinstance(signal, Speaking) and self._view:
            self._stream(self._view, signal.seat, signal.text)

    def _show(self, view: View, index: int) -> None:
        event, narrator = view.events[index], Narrator(view.header)
        marks = "".join(f" [{narrator.mend(n.how)}]" for n in view.notes_on(index) if isinstance(n, Mended))
        text = narrator.tell(event) + marks
        match event:
            case ev.GameBegan():
                self._roster(view)
            case ev.RoleDealt() | ev.Passed():
                return
            case ev.PhaseBegan():
                self._write(f"\n── {text} ──", "bold blue" if event.phase is Phase.NIGHT else "bold yellow")
            case ev.Speech() | ev.Whisper() if event.text:
                self._stream(view, event.speaker, event.text)
                self._write(marks, "dim")
                self._streamed = None
                if badges := Badges(view.header).on(event):
                    self._write(f"    ▸ {one_line(' ▸ '.join(badges))}", "yellow")
            case ev.GameEnded():
                self._write(f"\n{text}", "bold")
            case ev.Executed() | ev.Killed() | ev.Shot() | ev.TakenAlong():
                self._write(text, "bold red")
            case _:
                self._write(text, "" if event.audience == PUBLIC else "magenta")
        for note in view.notes_on(index):
            if isinstance(note, Thought):
                self._write(f"    ({one_line(note.text)})", "dim italic")
            elif isinstance(note, Reads):
                label, reads = narrator.reads(note)
                self._write(f"    ({label}  {one_line(reads)})", "dim")
            elif isinstance(note, Draft):
                self._write(f"    ✗ {narrator.faults(note.faults)}: {one_line(note.text)}", "dim")
        for notice in notices_on(view, index):
            self._write(f"    ! {one_line(notice)}", "yellow")

    def _stream(self, view: View, seat: Seat, text: str) -> None:
        if self._streamed is None:
            role = view.board.cards.get(seat)
            label = f" ({Narrator(view.header).card(view.board, seat)})" if role else ""
            colour = "red" if role and role.side is Winner.WEREWOLVES else "cyan"
            self._write(f"{one_line(view.header.name(seat))}{label}: ", f"bold {colour}", end="")
        # Remove line breaks, so that a speech cannot imitate another player's line.
        line = one_line(text)
        self._write(line.removeprefix(self._streamed or ""), end="")
        self._streamed = line

    def _roster(self, view: View) -> None:
        narrator, grid = Narrator(view.header), Grid.grid(padding=(0, 2))
        dealt = {event.seat: event.role for event in view.events if isinstance(event, ev.RoleDealt)}
        for seat in view.header.seats:
            role, holder = dealt.get(seat), view.holders.get(seat)
            cells = (str(seat), narrator.name(seat), role and narrator.role(role), holder and holder.name)
            grid.add_row(*(Text(one_line(cell or "")) for cell in cells))
        self._console.print(grid)

    def _write(self, text: str, style: str = "", end: str = "\n") -> None:
        self._console.print(Text(plain(text), style), end=end, soft_wrap=True)
