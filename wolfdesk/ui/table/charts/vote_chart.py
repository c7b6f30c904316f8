"""One ballot as bars, each made of its voters' faces. Two buttons page through the ballots."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHBoxLayout

from wolfdesk.game import events as ev
from wolfdesk.game.board import Ballot
from wolfdesk.game.roles import Instead, Seat, Target
from wolfdesk.game.view import View
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button
from wolfdesk.ui.drawing import CENTRE, Transition, cells, plate, width_of, wrap, write
from wolfdesk.ui.table.charts.chart_panel import ChartPanel

_LINE_HEIGHT = 16


class VoteChart(ChartPanel):
    def __init__(self, view: View, page: int | None = None) -> None:
        """With a `page`, the chart shows that ballot and has no buttons."""
        super().__init__(view, "votes.name")
        self._growth = Transition(self, 400)
        self.earlier = Button("‹", lambda: self._turn_to(self.page - 1), "small")
        self.later = Button("›", lambda: self._turn_to(self.page + 1), "small")
        corner = QHBoxLayout(self)
        corner.setContentsMargins(12, 9, 12, 0)
        corner.setSpacing(4)
        corner.addStretch()
        for button, key in ((self.earlier, "votes.earlier"), (self.later, "votes.later")):
            button.setAccessibleName(self._say(key))
            button.setToolTip(self._say(key))
            corner.addWidget(button, alignment=Qt.AlignmentFlag.AlignTop)
            button.setVisible(page is None and not view.header.village.one_night)
        self._turn_to(len(view.board.ballots) - 1 if page is None else page)

    @property
    def ballot(self) -> Ballot | None:
        return self._view.board.ballots[self.page] if self.page >= 0 else None

    def show_view(self, view: View, *, animate: bool) -> None:
        changed = view.board.ballots != self._view.board.ballots
        self._view = view
        self._turn_to(len(view.board.ballots) - 1 if changed else self.page)
        if changed and animate:
            self._growth.start()

    def _turn_to(self, page: int) -> None:
        self.page = page
        self.earlier.setEnabled(page > 0)
        self.later.setEnabled(page < len(self._view.board.ballots) - 1)
        self.update_rows()

    def _describe(self, target: Target, voters: Sequence[Seat], count: float) -> str:
        name, names = self._wording.target(target), self._wording.names(voters)
        return self._say("votes.row", name=name, count=f"{count:g}", voters=names)

    def _rows(self) -> list[tuple[Target, Sequence[Seat], float, QRectF]]:
        if not (tally := self.ballot.standings if self.ballot else []):
            return []
        foot_height = _LINE_HEIGHT * max(1, len(self._foot()))
        boxes = cells(QRectF(self.rect()).adjusted(16, 38, -16, -16 - foot_height), len(tally), 17, 44)
        return [(*row, box) for row, box in zip(tally, boxes, strict=True)]

    def _outcome(self) -> tuple[Seat, str]:
        """The last voter in this ballot, and the line that gives the ballot's result."""
        ballots = self._view.board.ballots[: self.page + 1]
        remaining = sum(len(ballot.votes) + len(ballot.peace) for ballot in ballots)
        last, result, executed, shot = 0, "", [], []
        for event in self._view.events:
            match event:
                case ev.Vote() | ev.PeaceVote():
                    if not remaining:
                        break
                    remaining, last = remaining - 1, event.voter
                case ev.Tied() | ev.Executed() | ev.NobodyExecuted() if not remaining:
                    result = self._wording.tell(event)
                    executed += [event.seat] if isinstance(event, ev.Executed) else []
                case ev.Shot(aimed=False):
                    shot.append(event.seat)
        if len(executed) > 1 or shot:
            key = "votes.shot" if shot else "votes.several"
            result = self._say(key, names=self._wording.names(executed), shot=self._wording.names(shot))
        return last, result

    def _foot(self) -> list[str]:
        return wrap(self._outcome()[1], theme.font(12, bold=True), self.width() - 32)

    def described(self) -> list[tuple[QRectF, str]]:
        return [(row, self._describe(target, voters, count)) for target, voters, count, row in self._rows()]

    def _draw(self, painter: QPainter, title: QRectF) -> None:
        ballot, day = self.ballot, ""
        if ballot and not self._view.header.village.one_night:
            day = self._say("votes.runoff" if ballot.runoff else "dated.day", day=ballot.day)
        buttons_width = 0 if self.later.isHidden() else 54
        brief = self._say("votes.runoff_short") if ballot and ballot.runoff else ""
        self._draw_title(
            painter, title.adjusted(0, 0, -buttons_width, 0), self._say("votes.name"), day, brief
        )
        if not ballot:
            write(painter, QRectF(self.rect()), self._say("votes.none"), theme.font(12), theme.MUTED, CENTRE)
            return
        self._draw_bars(painter, self._outcome()[0])
        lines = self._foot()
        for place, line in enumerate(lines, -len(lines)):
            foot = QRectF(16, self.height() - 12 + _LINE_HEIGHT * place, self.width() - 32, _LINE_HEIGHT)
            write(painter, foot, line, theme.font(12, bold=True), theme.GOLD)

    def _draw_bars(self, painter: QPainter, last_voter: Seat) -> None:
        rows, font = self._rows(), theme.font(12, bold=True)
        most, longest, first = rows[0][2], max(len(row[1]) for row in rows), rows[0][3]
        count_width = 30 if self._view.header.village.sheriff else 22
        names = (*self._view.header.names, *(self._wording.target(target) for target, *_ in rows))
        label_width = min(first.width() * 0.42, max(width_of(name, font) for name in names) + 8)
        fewest_to_die = 2 if self._view.header.village.one_night else 1
        height = first.height() * 0.86
        step = min(height * 1.25, (first.width() - label_width - count_width - 4) / longest)
        size = int(min(height - 3, step * 1.3))
        for target, voters, votes, row in rows:
            growing = self._growth.progress if last_voter in voters else 1
            name = QRectF(row.left(), row.top(), label_width - 4, height)
            write(painter, name, self._wording.target(target), font, theme.TEXT)
            bar = QRectF(row.left() + label_width, row.top(), step * (len(voters) - 1 + growing) + 4, height)
            colour = theme.LAMP if votes == max(most, fewest_to_die) else theme.SLATE
            plate(painter, bar, theme.TEAL if target is Instead.PEACE else colour, height / 4)
            for place, voter in enumerate(voters, 1):
                painter.setOpacity(growing if place == len(voters) else 1)
                left = bar.left() + 2 + step * (place - 0.5) - size / 2
                face = QRectF(round(left), round(bar.center().y() - size / 2), size, size)
                self._draw_face(painter, face, voter)
            painter.setOpacity(1)
            count = QRectF(bar.right() + 6, bar.top(), count_width, height)
            write(painter, count, f"{votes:g}", theme.font(14, bold=True), theme.TEXT)
