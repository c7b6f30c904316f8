"""A game as the `.log` that the contest's tools read."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, Event, Phase
from wolfdesk.game.notes import Logged, Note, Numbered, Unnamed
from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.game.statements import Control
from wolfdesk.game.view import View
from wolfdesk.language.omitted_acts import unspoken
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.library.aiwolf import records as rec
from wolfdesk.library.aiwolf.numbering import with_names
from wolfdesk.library.aiwolf.vocabulary import ROLES, SIDES
from wolfdesk.library.disclosure import view_name
from wolfdesk.library.safe_text import one_line, plain

_SPEAKING = (Phase.TALK, Phase.DEFENCE, Phase.LAST_WORDS)
_SETUP = (ev.GameBegan, ev.RoleDealt, ev.PackMet, ev.DroppedOut)
_UNWRITABLE = re.compile(r"[\r\n\ud800-\udfff]")


def write(view: View) -> str:
    village = view.header.village
    if village.one_night:
        raise WolfdeskError("library.log_of_one_night")
    roles = dict.fromkeys((*village.dealt, *view.board.roles.values()))
    if lacking := [role for role in roles if role not in ROLES.values()]:
        raise WolfdeskError("library.log_lacks_roles", roles=", ".join(lacking))
    if options := [option for option in ("first_attack", "sheriff") if village.options[option]]:
        raise WolfdeskError("library.log_lacks_options", options=", ".join(options))
    if view.viewer != ALL or len(view.board.roles) < len(view.header.seats):
        raise WolfdeskError("library.log_of_partial_view", view=view_name(view.viewer))
    return "".join(f"{_UNWRITABLE.sub(' ', line)}\n" for line in _LogWriter(view).lines())


class _LogWriter:
    def __init__(self, view: View) -> None:
        self._view = view
        self._roles = view.board.roles
        self._alive = set(view.header.seats)
        setup = takewhile(lambda event: isinstance(event, _SETUP), view.events)
        self._dropped = {event.seat for event in setup if isinstance(event, ev.DroppedOut)}
        self._day = -1
        self._turn = -1
        self._numbers = Counter[bool]()
        self._whispers = Counter[Seat]()
        self._imported = view.header.seed is None
        self._unnamed = {note.seat for note in view.notes if isinstance(note, Unnamed)}

    def lines(self) -> Iterator[str]:
        for index, event in enumerate(self._view.events):
            notes = self._view.notes_on(index)
            kept = [note.text for note in notes if isinstance(note, Logged)]
            # If an imported log's own closing lines were kept, they replace the generated ones.
            if not (kept and isinstance(event, ev.GameEnded)):
                yield from (rec.write(line, self._roles) for line in self._records(event, index, notes))
            yield from kept

    def _records(self, event: Event, index: int, notes: tuple[Note, ...]) -> Iterator[rec.Line]:
        day = event.day
        while self._day < day:
            yield from self._dawn()
        match event:
            case ev.PhaseBegan() if event.phase in _SPEAKING:
                self._turn += 1
            case ev.Speech() | ev.Whisper():
                yield self._said(event, index, notes)
            case ev.Vote() | ev.AttackVote():
                yield rec.VoteLine(day, event.voter, event.target, attack=isinstance(event, ev.AttackVote))
            case ev.Executed():
                self._alive.discard(event.seat)
                yield rec.ExecuteLine(day, event.seat)
            case ev.Divination():
                yield rec.DivineLine(day, event.seat, event.target, event.species)
            case ev.Guarding():
                yield rec.GuardLine(day, event.seat, event.target)
            case ev.Attack() if self._view.events[index + 1 : index + 2] != (ev.Killed(day, event.target),):
                yield rec.AttackLine(day, event.target, killed=False)
            case ev.Killed():
                self._alive.discard(event.seat)
                yield rec.AttackLine(day, event.seat, killed=True)
            case ev.DroppedOut():
                self._dropped.add(event.seat)
            case ev.GameEnded():
                yield from self._dawn()
                yield result(self._day, [self._roles[seat] for seat in self._alive], event.winner)

    def _dawn(self) -> Iterator[rec.StatusLine]:
        self._day, self._turn = self._day + 1, -1
        self._numbers.clear()
        self._whispers.clear()
        for seat, name in enumerate(self._view.header.names, 1):
            names = (self._connection(seat), None if seat in self._unnamed else self._field(name))
            alive = None if seat in self._dropped else seat in self._alive
            yield rec.StatusLine(self._day, seat, self._roles[seat], alive, *names)

    def _connection(self, seat: Seat) -> str:
        """A seat's connection name. Contest tools strip trailing digits, so `_` protects a name's own."""
        holder = self._view.holders.get(seat)
        name = self._field(holder.name) if holder else "wolfdesk"
        return name if self._imported else f"{name}{'_' if name[-1:].isdigit() else ''}{seat}"

    def _field(self, name: str) -> str:
        return _without_commas(name if self._imported else one_line(name))

    def _said(self, event: ev.Speech | ev.Whisper, index: int, notes: tuple[Note, ...]) -> rec.TalkLine:
        whisper, seat = isinstance(event, ev.Whisper), event.speaker
        number, turn = self._numbers[whisper], self._whispers[seat] if whisper else max(self._turn, 0)
        self._numbers[whisper] += 1
        self._whispers[seat] += whisper
        text = event.text or next((said.value for said in event.statements if isinstance(said, Control)), "")
        for note in notes:
            if isinstance(note, Numbered):
                return rec.TalkLine(event.day, whisper, note.number, note.turn, seat, text, note.time)
        if isinstance(event, ev.Speech) and event.text and not self._imported:
            text = " ".join((text, *self._unspoken(event, index)))
        text = with_names(text, self._view.header.names)
        return rec.TalkLine(event.day, whisper, number, turn, seat, _without_commas(plain(text)) or "Skip")

    def _unspoken(self, speech: ev.Speech, index: int) -> list[str]:
        """A sentence for each declared statement that the text omits, since a log holds only the text."""
        book = Phrasebook.of(self._view.header)
        acts = unspoken(self._view.after(index), speech.speaker, speech.text, speech.statements)
        return [book.wordings(act, speaker=speech.speaker)[0] for act in acts]


def _without_commas(text: str) -> str:
    """The text with full-width commas, since the contest's viewer cuts a line at its first ASCII one."""
    return text.replace(", ", "，").replace(",", "，")


def result(day: int, living: list[Role], winner: Winner | None) -> rec.ResultLine:
    werewolves = living.count(Role.WEREWOLF)
    return rec.ResultLine(
        day, len(living) - werewolves, werewolves, winner if winner in SIDES.values() else None
    )
