"""The Claims tab: claims, contradictions and deductions. Each entry links to the lines that it cites."""

from collections.abc import Iterable

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from wolfdesk.game import events as ev
from wolfdesk.reasoning.ledger import Claim, Retraction
from wolfdesk.ui import theme
from wolfdesk.ui.session.solver import Solved
from wolfdesk.ui.table.charts.suspicions import suspects
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.table.talk.tagged_text import Pen, TaggedText

_INDENT = 2
_FACE_INDENT = 28
_MOST_CLASHES = 24


class ClaimsBoard(TaggedText):
    solution_wanted = Signal(object)
    """Carries the `View` to solve. Emitted only while the tab is visible and no solution is pending."""

    def __init__(self, claims: ClaimTags) -> None:
        super().__init__(claims.view.header)
        self._claims = claims
        self.solved: Solved | None = None
        self._asked = False
        self.setAccessibleName(self._say("table_board.name"))

    def show_claims(self, claims: ClaimTags) -> None:
        self._claims = claims
        self.restyle()

    def show_solved(self, solved: Solved) -> None:
        self.solved, self._asked = solved, False
        self.restyle()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.restyle()

    def restyle(self) -> None:
        if not self.isVisible():
            return
        view, scrolled = self._claims.view, self.verticalScrollBar().value()
        with self.rewriting(0) as pen:
            self._add_claims(pen)
            self._add_clashes(pen)
            self._add_solution(pen)
        self.verticalScrollBar().setValue(scrolled)
        if not self._asked and not (self.solved and self.solved.view is view):
            self._asked = True
            self.solution_wanted.emit(view)

    def _add_claims(self, pen: Pen) -> None:
        claims = self._claims
        pen.heading(self._say("table_board.claims"))
        if not claims.said:
            self._add_remark(pen, "no_claims")
        for seat in dict.fromkeys(entry.seat for entry in claims.said):
            pen.begin(9, seat, face=22, indent=_FACE_INDENT)
            pen.add(self._wording.name(seat), 13, theme.TEXT, bold=True)
            if death := claims.view.board.deaths.get(seat):
                pen.add(f"  {self._wording.fate(death)}", 11, theme.MUTED)
            for entry in (entry for entry in claims.said if entry.seat == seat):
                pen.begin(2, indent=_FACE_INDENT)
                withdrawn = not (claims.stands(entry) or isinstance(entry, Retraction))
                colour = theme.MUTED if withdrawn else theme.GOLD if isinstance(entry, Claim) else theme.TEXT
                pen.add(claims.brief(entry), 13, colour, struck=withdrawn)
                pen.add("  ", 11, theme.MUTED)
                day = self._day(entry.line.day) or self._say("table_board.line")
                pen.add(day, 11, theme.MUTED, link=f"line:{entry.line.event}")

    def _add_clashes(self, pen: Pen) -> None:
        clashes = self._claims.clashes
        pen.heading(self._say("table_board.clashes"))
        if not clashes:
            self._add_remark(pen, "no_clashes")
        for clash in clashes[:_MOST_CLASHES]:
            pen.begin(9, indent=_INDENT)
            pen.add(self._claims.headline(clash), 12, theme.RED, bold=True)
            self._add_cited(pen, self._claims.sentence(clash), (line.event for line in clash.lines), 1)
        if len(clashes) > _MOST_CLASHES:
            self._add_remark(pen, "more", count=len(clashes) - _MOST_CLASHES)

    def _add_solution(self, pen: Pen) -> None:
        view, solved = self._claims.view, self.solved
        if isinstance(view.viewer, int):
            pen.heading(self._say("table_board.seat", name=self._wording.name(view.viewer)))
        else:
            pen.heading(self._say("table_board.bystander"))
        # A solution for a later moment of a replay would cite lines that are not there yet.
        if not solved or len(solved.view.events) > len(view.events):
            self._add_remark(pen, "working")
            return
        self._add_remark(pen, "chances" if solved.chances else "unsolvable")
        for seat in sorted(suspects(view), key=lambda seat: -solved.chances[seat]) if solved.chances else ():
            chance = solved.chances[seat]
            pen.begin(4, seat, face=20, indent=_FACE_INDENT, share=max(chance, 1e-9))
            pen.add(f"{self._wording.name(seat)}  ", 13, theme.TEXT)
            # Show 0% or 100% only for a certainty, never through rounding.
            certain = min(chance, 1 - chance) < 1e-12
            pen.add(f"{chance if certain else min(max(chance, 0.01), 0.99):.0%}", 13, theme.TEXT, bold=True)
        for finding in solved.findings:
            self._add_cited(pen, finding.sentence, finding.lines, 10)

    def _add_remark(self, pen: Pen, key: str, **fields: object) -> None:
        pen.begin(4, indent=_INDENT)
        pen.add(self._say(f"table_board.{key}", **fields), 12, theme.MUTED)

    def _add_cited(self, pen: Pen, sentence: str, lines: Iterable[int], space: int) -> None:
        pen.begin(space, indent=_INDENT)
        pen.add(sentence, 13, theme.TEXT)
        pen.begin(1, indent=_INDENT)
        for index in dict.fromkeys(lines):
            label = self._cite(self._claims.view.events[index]).replace(" ", "\N{NO-BREAK SPACE}")
            pen.add(label, 11, theme.MUTED, link=f"line:{index}")
            pen.add("   ", 11, theme.MUTED)

    def _day(self, day: int) -> str:
        return "" if self._claims.view.header.village.one_night else self._wording.dated("day", day)

    def _cite(self, event: ev.Event) -> str:
        match event:
            case ev.Speech(speaker=seat) | ev.Whisper(speaker=seat):
                return f"{self._day(event.day)} {self._wording.name(seat)}".strip()
            case ev.Vote(voter=seat) | ev.PeaceVote(voter=seat):
                day, name = self._day(event.day), self._wording.name(seat)
                return self._say("table_board.vote", day=day, name=name).strip()
        return self._wording.tell(event).rstrip(".。")
