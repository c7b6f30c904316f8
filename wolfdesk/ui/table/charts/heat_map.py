"""A heat map of how likely each player (row) thinks it is that each other player (column) is a werewolf."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import CENTRE, plate, write
from wolfdesk.ui.table.charts.chart_panel import ChartPanel
from wolfdesk.ui.table.charts.suspicions import chance, readouts, suspects

_TOP, _SIDE, _FOOT = 32, 12, 8  # Margins, in pixels.
_LARGEST_CELL = QSize(58, 34)
NAME_WIDTH = 84


def size_for(seats: int, cell: QSize) -> QSize:
    return QSize(2 * _SIDE + (seats + 1) * cell.width(), _TOP + _FOOT + (seats + 1) * cell.height())


class HeatMap(ChartPanel):
    chosen = Signal(int)
    """The seat whose row was clicked."""

    def __init__(self, view: View) -> None:
        super().__init__(view, "table_heat.name")
        self.show_view(view)

    def show_view(self, view: View) -> None:
        self._view = view
        self._latest = {note.seat: note for note in readouts(view)}
        self.columns = suspects(view)
        private = isinstance(view.viewer, int)
        self._suspecters = list(self._latest if private or not self._latest else self.columns)
        self.update_rows()

    def _figure(self, by: Seat, whom: Seat) -> tuple[str, float] | None:
        """A cell's number, and its heat from 0 to 1."""
        share = chance(self._latest[by], whom) if by in self._latest else None
        return None if share is None else (f"{share * 100:.0f}", share)

    def _why_empty(self, by: Seat) -> str:
        if by not in self._latest:
            return self._say("table_heat.unread")
        return "" if self._latest[by].chances else self._say("table_heat.unavailable")

    def _cell(self) -> QRectF:
        """The top left cell. The faces are above it and to its left."""
        across, down = len(self.columns) + 1, len(self._suspecters) + 1
        room = self.width() - 2 * _SIDE
        name_width = NAME_WIDTH if (room - NAME_WIDTH) / across >= 32 else 0
        width = min(_LARGEST_CELL.width(), (room - name_width) / across)
        height = max(1, min(_LARGEST_CELL.height(), (self.height() - _TOP - _FOOT) / down, width * 1.15))
        left = name_width + min(width, height + 4)
        return QRectF((self.width() - left - width * (across - 1)) / 2 + left, _TOP + height, width, height)

    def _row(self, place: int) -> QRectF:
        cell = self._cell()
        right = cell.left() + cell.width() * len(self.columns)
        top = cell.top() + place * cell.height()
        return QRectF(self.width() - right, top, 2 * right - self.width(), cell.height())

    def _describe_cell(self, by: Seat, whom: Seat) -> str:
        figure = self._figure(by, whom)
        return (
            self._say("table_heat.chance", name=self._wording.name(whom), figure=figure[0]) if figure else ""
        )

    def _describe(self, by: Seat, seats: list[Seat]) -> str:
        name = self._wording.name(by)
        if reason := self._why_empty(by):
            return f"{name}: {reason}"
        readings = self._wording.listed(filter(None, (self._describe_cell(by, whom) for whom in seats)))
        day = self._wording.dated("day", self._view.events[self._latest[by].anchor].day)
        return self._say("table_heat.suspects", name=name, whom=readings, day=day)

    def described(self) -> list[tuple[QRectF, str]]:
        everyone = list(self.columns)
        return [(self._row(place), self._describe(by, everyone)) for place, by in enumerate(self._suspecters)]

    def tips(self) -> list[tuple[QRectF, str]]:
        cell, title = self._cell(), QRectF(0, 0, self.width(), _TOP)
        tips = [(title, self._say("table_heat.about"))]
        for across, whom in enumerate(self.columns):
            tips.append((cell.translated(across * cell.width(), -cell.height()), self._wording.name(whom)))
            tips += [
                (cell.translated(across * cell.width(), down * cell.height()), self._describe(by, [whom]))
                for down, by in enumerate(self._suspecters)
                if self._describe_cell(by, whom)
            ]
        return tips + self.described()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, by in enumerate(self._suspecters):
            if event.button() is Qt.MouseButton.LeftButton and self._row(place).contains(event.position()):
                self.chosen.emit(by)

    def _draw(self, painter: QPainter, title: QRectF) -> None:
        self._draw_title(painter, title, self._say("table_heat.name"), self._say("table_heat.unit"))
        cell = self._cell()
        for across, whom in enumerate(self.columns):
            self._draw_face_at(painter, cell.center() + QPointF(across * cell.width(), -cell.height()), whom)
        for down, by in enumerate(self._suspecters):
            self._draw_row(painter, by, self._row(down), cell.translated(0, down * cell.height()))

    def _draw_face_at(self, painter: QPainter, middle: QPointF, seat: Seat) -> None:
        cell = self._cell()
        size = max(1, int(min(cell.width(), cell.height(), 30)) - 1)
        box = QRectF(round(middle.x() - size / 2), round(middle.y() - size / 2), size, size)
        self._draw_face(painter, box, seat)

    def _draw_row(self, painter: QPainter, by: Seat, row: QRectF, cell: QRectF) -> None:
        face_size = min(cell.width(), cell.height() + 4)
        self._draw_face_at(painter, QPointF(row.left() + face_size / 2 - 1, row.center().y()), by)
        if cell.left() - row.left() > NAME_WIDTH:
            name = QRectF(row.left() + face_size + 2, row.top(), NAME_WIDTH - 6, row.height())
            write(painter, name, self._wording.name(by), theme.font(12), theme.TEXT)
        if reason := self._why_empty(by):
            rest = QRectF(cell.topLeft(), row.bottomRight())
            write(painter, rest, reason, theme.font(10 if cell.height() < 20 else 12), theme.MUTED, CENTRE)
            return
        font = theme.font(max(9, min(12, int(cell.width() / 2.1), int(cell.height() * 0.62))))
        gap = 0.5 if cell.width() < 24 else 1.2
        for across, whom in enumerate(self.columns):
            if figure := self._figure(by, whom):
                text, heat = figure
                box = cell.translated(across * cell.width(), 0).adjusted(gap, gap, -gap, -gap)
                # The fill skips the middle tones, on which neither text colour is readable.
                strength = 0.07 + 0.75 * heat + 0.18 * (heat >= 0.65)
                plate(painter, box, theme.faded(theme.RED, strength), 3)
                colour = theme.PANEL if heat >= 0.65 else theme.TEXT
                write(painter, box.adjusted(-3, 0, 3, 0), text, font, colour, CENTRE)
