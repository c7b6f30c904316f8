"""One ballot as bars, each made of its voters' faces. Earlier ballots can be turned back to."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout

from wolfdesk.game import events as ev
from wolfdesk.game.board import Ballot
from wolfdesk.game.roles import Instead, Seat, Target
from wolfdesk.game.view import View
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button
from wolfdesk.ui.drawing import CENTRE, RIGHT, Transition, cells, painting, plate, width_of, wrap, write
from wolfdesk.ui.portraits import draw_face
from wolfdesk.ui.table.charts.chart_panel import ChartPanel
from wolfdesk.ui.wording import GameWording

_FOOT_LINE = 16


class VoteChart(ChartPanel):
    def __init__(self, view: View, page: int | None = None) -> None:
        """With a `page`, it shows that ballot and cannot be turned."""
        super().__init__()
        self._view = view
        self._narrator = GameWording(view.header)
        self._say = self._narrator.say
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
        self.setAccessibleName(self._say("votes.name"))
        self._turn_to(len(view.board.ballots) - 1 if page is None else page)

    @property
    def ballot(self) -> Ballot | None:
        return self._view.board.ballots[self.page] if self.page >= 0 else None

    def show_view(self, view: View, *, animate: bool) -> None:
        landed = view.board.ballots != self._view.board.ballots
        self._view = view
        self._turn_to(len(view.board.ballots) - 1 if landed else self.page)
        if landed and animate:
            self._growth.start()

    def _turn_to(self, page: int) -> None:
        self.page = page
        self.earlier.setEnabled(page > 0)
        self.later.setEnabled(page < len(self._view.board.ballots) - 1)
        self.renew()

    def _tally(self) -> list[tuple[Target, list[Seat]]]:
        """Peace comes after a player with as many votes, since it needs more to prevail."""
        if not self.ballot:
            return []
        peace = [(Instead.PEACE, list(self.ballot.peace))] if self.ballot.peace else []
        return sorted([*self.ballot.tally, *peace], key=lambda row: -len(row[1]))

    def _describe(self, target: Target, voters: list[Seat]) -> str:
        name, names = self._narrator.target(target), self._narrator.names(voters)
        return self._say("votes.row", name=name, count=len(voters), voters=names)

    def _rows(self) -> list[tuple[Target, list[Seat], QRectF]]:
        if not (tally := self._tally()):
            return []
        boxes = cells(
            QRectF(self.rect()).adjusted(16, 38, -16, -16 - _FOOT_LINE * max(1, len(self._foot()))),
            len(tally),
            17,
            44,
        )
        return [(target, voters, box) for (target, voters), box in zip(tally, boxes, strict=True)]

    def _outcome(self) -> tuple[Seat, str]:
        """Who voted last in this ballot, and the last word on it before another begins."""
        ballots = self._view.board.ballots[: self.page + 1]
        left = sum(len(ballot.votes) + len(ballot.peace) for ballot in ballots)
        last, told, executed, shot = 0, "", [], []
        for event in self._view.events:
            match event:
                case ev.Vote() | ev.PeaceVote():
                    if not left:
                        break
                    left, last = left - 1, event.voter
                case ev.Tied() | ev.Executed() | ev.NobodyExecuted() if not left:
                    told = self._narrator.tell(event)
                    executed += [event.seat] if isinstance(event, ev.Executed) else []
                case ev.Shot():
                    shot.append(event.seat)
        if len(executed) > 1 or shot:
            names = self._narrator.names
            told = self._say(
                "votes.shot" if shot else "votes.several", names=names(executed), shot=names(shot)
            )
        return last, told

    def _foot(self) -> list[str]:
        return wrap(self._outcome()[1], theme.font(12, bold=True), self.width() - 32)

    def described(self) -> list[tuple[QRectF, str]]:
        return [(row, self._describe(target, voters)) for target, voters, row in self._rows()]

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        ballot, small = self.ballot, theme.font(12)
        title = QRectF(16, 8, self.width() - (32 if self.later.isHidden() else 86), 24)
        with painting(self) as painter:
            write(painter, title, self._say("votes.name"), theme.font(13, bold=True), theme.MUTED)
            if not ballot:
                write(painter, QRectF(self.rect()), self._say("votes.none"), small, theme.MUTED, CENTRE)
                return
            if not self._view.header.village.one_night:
                day = self._say("votes.runoff" if ballot.runoff else "dated.day", day=ballot.day)
                write(painter, title, day, small, theme.MUTED, RIGHT)
            self._draw_bars(painter, self._outcome()[0])
            lines = self._foot()
            for place, line in enumerate(lines, -len(lines)):
                foot = QRectF(16, self.height() - 12 + _FOOT_LINE * place, self.width() - 32, _FOOT_LINE)
                write(painter, foot, line, theme.font(12, bold=True), theme.GOLD)

    def _draw_bars(self, painter: QPainter, last_voter: Seat) -> None:
        rows, font = self._rows(), theme.font(12, bold=True)
        most, first = len(rows[0][1]), rows[0][2]
        names = (*self._view.header.names, *(self._narrator.target(target) for target, _, _ in rows))
        label = min(first.width() * 0.42, max(width_of(name, font) for name in names) + 8)
        fewest_to_die = 2 if self._view.header.village.one_night else 1
        height = first.height() * 0.86
        step = min(height * 1.25, (first.width() - label - 26) / most)
        size = int(min(height - 3, step * 1.3))
        for target, voters, row in rows:
            growing = self._growth.progress if last_voter in voters else 1
            name = QRectF(row.left(), row.top(), label - 4, height)
            write(painter, name, self._narrator.target(target), font, theme.TEXT)
            bar = QRectF(row.left() + label, row.top(), step * (len(voters) - 1 + growing) + 4, height)
            colour = theme.LAMP if len(voters) == max(most, fewest_to_die) else theme.SLATE
            plate(painter, bar, theme.TEAL if target is Instead.PEACE else colour, height / 4)
            for place, voter in enumerate(voters, 1):
                painter.setOpacity(growing if place == len(voters) else 1)
                left = bar.left() + 2 + step * (place - 0.5) - size / 2
                face = QRectF(round(left), round(bar.center().y() - size / 2), size, size)
                draw_face(painter, face, self._view.header.characters[voter - 1].portrait)
            painter.setOpacity(1)
            count = QRectF(bar.right() + 6, bar.top(), 22, height)
            write(painter, count, str(len(voters)), theme.font(14, bold=True), theme.TEXT)
