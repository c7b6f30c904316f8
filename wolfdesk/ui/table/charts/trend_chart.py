"""Suspicion over time: a small chart for each player, so that colour need not tell lines apart."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import RIGHT, painting, plate, width_of, wrap, write
from wolfdesk.ui.portraits import Pose, draw_face
from wolfdesk.ui.table.charts.chart_panel import ChartPanel
from wolfdesk.ui.table.charts.suspicions import courses, readouts
from wolfdesk.ui.wording import GameWording

_TOP, _ROW, _FIGURE = 52, 32, 40


class TrendChart(ChartPanel):
    def __init__(self, view: View, suspecter: Seat | None = None) -> None:
        super().__init__()
        self._teller = GameWording(view.header)
        self._say = self._teller.say
        self.setAccessibleName(self._say("table_trend.name"))
        self.show_view(view, suspecter)

    def show_view(self, view: View, suspecter: Seat | None) -> None:
        """With no suspecter, it shows the table's mean."""
        self._view = view
        self._suspecter = view.viewer if isinstance(view.viewer, int) else suspecter
        self.courses = {seat: course for seat, course in courses(view, self._suspecter).items() if course}
        moments = sorted({index for course in self.courses.values() for index, _ in course})
        self._places = {index: place / max(1, len(moments) - 1) for place, index in enumerate(moments)}
        self.setFixedHeight(_TOP + _ROW * max(2, len(self.courses)) + 10)
        self.renew()

    @property
    def _lack(self) -> str:
        if any(self._suspecter in (None, note.seat) for note in readouts(self._view)):
            return "table_trend.unavailable"
        private = self._view.viewer in (ev.PUBLIC, self._view.person)
        return "table_trend.private" if private else "table_trend.none"

    def described(self) -> list[tuple[QRectF, str]]:
        if not self.courses:
            return [(QRectF(16, 34, self.width() - 32, self.height() - 44), self._say(self._lack))]
        rows = []
        for place, (seat, course) in enumerate(self.courses.items()):
            by_day = {self._view.events[index].day: share for index, share in course}
            days = (f"{self._teller.dated('day', day)} {share:.0%}" for day, share in by_day.items())
            rows.append((self._row(place), f"{self._teller.name(seat)}: {self._teller.listed(days)}"))
        return rows

    def _row(self, place: int) -> QRectF:
        return QRectF(16, _TOP + place * _ROW, self.width() - 32, _ROW)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        title, small = QRectF(16, 8, self.width() - 32, 24), theme.font(12)
        name = self._suspecter and self._teller.name(self._suspecter)
        heading = self._say("table_trend.by" if name and self.courses else "table_trend.name", name=name)
        with painting(self) as painter:
            write(painter, title, heading, theme.font(13, bold=True), theme.MUTED)
            if not self.courses:
                for place, line in enumerate(wrap(self._say(self._lack), small, title.width()), 1):
                    write(painter, title.translated(0, 6 + place * 18), line, small, theme.MUTED)
                return
            names = min(92, max(width_of(self._teller.name(seat), small) for seat in self.courses)) + 34
            plots = [self._row(n).adjusted(names, 2, -_FIGURE, -2) for n in range(len(self.courses))]
            for place, seat in enumerate(self.courses):
                self._draw_row(painter, seat, self._row(place), plots[place])
            self._draw_days(painter, plots[0].united(plots[-1]))

    def _draw_row(self, painter: QPainter, seat: Seat, row: QRectF, plot: QRectF) -> None:
        dead, course = seat in self._view.board.deaths, self.courses[seat]
        face, ink = QRectF(row.left(), row.top() + 4, 24, 24), theme.MUTED if dead else theme.TEXT
        draw_face(
            painter, face, self._view.header.characters[seat - 1].portrait, Pose.DEAD if dead else Pose.CALM
        )
        name = QRectF(row.left() + 29, row.top(), plot.left() - row.left() - 31, row.height())
        write(painter, name, self._teller.name(seat), theme.font(12), ink)
        write(painter, row, f"{course[-1][1]:.0%}", theme.font(12, bold=not dead), ink, RIGHT)
        plate(painter, plot, theme.faded(theme.RAISED, 0.5), 3)
        points = [
            QPointF(plot.left() + plot.width() * self._places[index], plot.bottom() - plot.height() * share)
            for index, share in course
        ]
        painter.setBrush(theme.faded(theme.RED, 0.28))
        painter.drawPolygon(
            [QPointF(points[0].x(), plot.bottom()), *points, QPointF(points[-1].x(), plot.bottom())]
        )
        painter.setPen(QPen(theme.RED, 1.5))
        painter.drawPolyline(points)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.RED)
        painter.drawEllipse(points[-1], 2.4, 2.4)

    def _draw_days(self, painter: QPainter, plots: QRectF) -> None:
        dawns = {self._view.events[index].day: place for index, place in reversed(self._places.items())}
        limit, font = plots.right() + _FIGURE, theme.font(10)
        for day, place in dawns.items():
            x = plots.left() + plots.width() * place
            painter.fillRect(
                QRectF(round(x), plots.top() - 3, 1, plots.height() + 3), theme.faded(theme.MUTED, 0.4)
            )
            label = next(
                (t for t in (self._teller.dated("day", day), str(day)) if width_of(t, font) <= limit - x), ""
            )
            write(painter, QRectF(x, plots.top() - 18, limit - x, 14), label, font, theme.MUTED)
            limit = x - 2
