"""Each player's name, role, fate and model, in as many columns as the panel's height requires."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import RIGHT, cells, width_of, write
from wolfdesk.ui.table.charts.chart_panel import ChartPanel


class PlayerTable(ChartPanel):
    def __init__(self, view: View) -> None:
        super().__init__(view, "roster.name")
        self.update_rows()

    def show_view(self, view: View) -> None:
        self._view = view
        self.update_rows()

    def _describe(self, seat: Seat) -> str:
        fate = self._wording.fate(self._view.board.deaths.get(seat))
        facts = (self._wording.name(seat), self._role(seat), fate, self._holder(seat))
        return self._wording.listed(filter(None, facts))

    def _role(self, seat: Seat) -> str:
        return self._wording.card(self._view.board, seat)

    def _holder(self, seat: Seat) -> str:
        if seat == self._view.person:
            return self._say("seat.you")
        holder = self._view.holders.get(seat)
        return holder.name if holder else ""

    def _rows(self) -> dict[Seat, QRectF]:
        seats = self._view.header.seats
        body = QRectF(self.rect()).adjusted(16, 34, -16, -8)
        return dict(
            zip(seats, cells(body, len(seats), 16, min(30, self.width() / max(11, len(seats)))), strict=True)
        )

    def described(self) -> list[tuple[QRectF, str]]:
        return [(row, self._describe(seat)) for seat, row in self._rows().items()]

    def _draw(self, painter: QPainter, title: QRectF) -> None:
        rows = self._rows()
        count = self._say("roster.count", alive=len(self._view.board.alive), seats=len(rows))
        self._draw_title(painter, title, self._say("roster.name"), count)
        widths = self._widths(rows[1].width() - rows[1].height() - 4)
        for seat, row in rows.items():
            self._draw_row(painter, seat, row, widths)

    def _widths(self, room: float) -> list[float]:
        """The widths of the name, role, fate and model. The last two shrink first in a narrow row."""
        seats, font = self._view.header.seats, theme.font(12, bold=True)
        name_width = min(150, max(width_of(self._wording.name(seat), font) for seat in seats)) + 8
        role_width = max(width_of(self._role(seat), theme.font(12)) for seat in seats) + 6
        deaths = self._view.board.deaths.values()
        fates = (self._wording.dated("executed", self._view.board.day), *map(self._wording.fate, deaths))
        fate_width = 18 + max(width_of(words, theme.font(12)) for words in fates)
        if name_width + role_width + fate_width > room:
            # The sign of life or death goes before a name is cut, since the face shows the same.
            name_width = min(name_width, room - role_width)
            return [name_width, role_width, room - name_width - role_width, 0]
        spare = room - name_width - role_width - fate_width
        pad = min(24, spare / 6)
        return [name_width + pad, role_width + pad, fate_width, spare - 2 * pad if spare > 48 else 0]

    def _draw_row(self, painter: QPainter, seat: Seat, row: QRectF, widths: list[float]) -> None:
        death, role = self._view.board.deaths.get(seat), self._view.board.cards.get(seat, Role.VILLAGER)
        size = math.floor(row.height()) - 2
        self._draw_face(painter, QRectF(row.left(), row.top() + 1, size, size), seat, dead=bool(death))
        left, columns = row.left() + row.height() + 4, []
        for width in widths:
            columns.append(QRectF(left, row.top(), width, row.height()))
            left += width
        name, card, fate, holder = columns
        font, tint = theme.font(12), theme.MUTED if death else theme.TEAL
        ink = theme.MUTED if death else theme.TEXT
        name.adjust(0, 0, -3, 0)
        write(painter, name, self._wording.name(seat), theme.font(12, bold=not death), ink)
        role_ink = theme.faded(theme.role_colour(role), 0.75 if death else 1)
        write(painter, card, self._role(seat), font, role_ink)
        if fate.width() < 12:
            return
        mark = QPointF(fate.left() + 6, fate.center().y())
        if death:
            painter.fillRect(QRectF(mark.x() - 0.75, mark.y() - 5, 1.5, 11), tint)
            painter.fillRect(QRectF(mark.x() - 3.5, mark.y() - 2, 7, 1.5), tint)
        else:
            painter.setBrush(tint)
            painter.drawEllipse(mark, 4, 4)
        fate.adjust(16, 0, 0, 0)
        fates = map(self._wording.fate, self._view.board.deaths.values())
        in_full = all(width_of(each, font) <= fate.width() for each in fates)
        words = self._wording.fate(death) if in_full or not death else self._say("seat.dead")
        write(painter, fate, words * (width_of(words, font) <= fate.width()), font, tint)
        if holder.width():
            write(painter, holder, self._holder(seat), font, theme.MUTED, RIGHT)
