"""The board that players keep (盤面): the claimants' results by day, the greys and the executions left."""

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter

from wolfdesk.game.roles import Species
from wolfdesk.library.marks import Marks
from wolfdesk.reasoning.executions import executions_left_now
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import CENTRE, plate, write
from wolfdesk.ui.table.charts.board_chip import NOTE_PIXELS, PAD, SIGN, draw_sign, text_width
from wolfdesk.ui.table.charts.board_layout import BoardLayout, PlacedRow, arrange
from wolfdesk.ui.table.charts.board_rows import BoardRows, Row
from wolfdesk.ui.table.charts.chart_panel import ChartPanel
from wolfdesk.ui.table.claim_tags import ClaimTags

_LEFT, _TOP, _RIGHT, _FOOT = 16, 32, 12, 6  # Margins, in pixels. A scroll bar fits in the right one.


class BoardChart(ChartPanel):
    def __init__(self, claims: ClaimTags) -> None:
        super().__init__(claims.view, "board.name")
        self._marks: Marks = {}
        self._content: list[Row] = []
        self._room = QSize()
        self.placed = BoardLayout({}, ())
        self.show_claims(claims)

    def show_claims(self, claims: ClaimTags) -> None:
        self._claims, self._view = claims, claims.view
        before, self._content = self._content, BoardRows(claims, self._marks).rows()
        if self._content != before:
            self._arrange()
        self.update_rows()

    def show_marks(self, marks: Marks) -> None:
        self._marks = marks
        self.show_claims(self._claims)

    def fit(self, room: QSize) -> None:
        """Gives up detail to fit `room`. If that is not enough, the minimum height exceeds it."""
        self._room = room
        self._arrange()
        self.update_rows()

    def _arrange(self) -> None:
        if self._room.isValid():
            body = QRectF(0, 0, self._room.width(), self._room.height()).adjusted(
                _LEFT, _TOP, -_RIGHT, -_FOOT
            )
            self.placed = arrange(self._content, body)
            self.setMinimumHeight(round(max(_TOP, self.placed.bottom)) + _FOOT)

    @property
    def _executions(self) -> str:
        if self._view.header.village.one_night or self._view.board.winner:
            return ""
        return self._say("board.executions", count=executions_left_now(self._view))

    def _executions_box(self) -> QRectF:
        width = text_width(self._executions, 12, bold=True) + 18
        return QRectF(self.width() - 12 - width, 10, width, 20)

    def described(self) -> list[tuple[QRectF, str]]:
        count = [(self._executions_box(), self._executions)] if self._executions else []
        return count + [(placed.box, placed.row.spoken) for placed in self.placed.rows]

    def tips(self) -> list[tuple[QRectF, str]]:
        tips = [(chip.box, chip.entry.spoken) for row in self.placed.rows for chip in row.chips]
        if self._executions:
            tips.append((self._executions_box(), self._say("board.about_executions")))
        return [*tips, (QRectF(self.rect()), self._say("board.legend"))]

    def _draw(self, painter: QPainter, title: QRectF) -> None:
        self._draw_title(painter, title, self._say("board.name"))
        if count := self._executions:
            box = self._executions_box()
            plate(painter, box, theme.faded(theme.GOLD, 0.16), box.height() / 2)
            write(painter, box, count, theme.font(12, bold=True), theme.GOLD, CENTRE)
            title.setRight(box.left())
        self._draw_key(
            painter, title.adjusted(text_width(self._say("board.name"), 13, bold=True) + 14, 0, 0, 0)
        )
        for day, box in self.placed.days.items():
            label = self._wording.dated("day", day)
            label = label if text_width(label, 10) <= box.width() - 2 else str(day)
            colour = theme.GOLD if day == self._view.board.day else theme.MUTED
            write(painter, box.translated(2, 0), label, theme.font(10), colour)
        above = None
        for placed in self.placed.rows:
            self._draw_row(painter, placed, opens_a_group=placed.row.label != above, first=above is None)
            above = placed.row.label

    def _draw_key(self, painter: QPainter, room: QRectF) -> None:
        words = {species: self._say(f"table_tag.{species}") for species in Species}
        widths = [SIGN + PAD + text_width(word, NOTE_PIXELS) + 8 for word in words.values()]
        has_results = any(entry.species for row in self._content for entry in row.entries)
        if not has_results or sum(widths) > room.width():
            return
        for (species, word), width in zip(words.items(), widths, strict=True):
            draw_sign(painter, QPointF(room.left() + SIGN / 2, room.center().y() + 0.5), species)
            write(painter, room.adjusted(SIGN + PAD, 0, 0, 0), word, theme.font(NOTE_PIXELS), theme.MUTED)
            room.setLeft(room.left() + width)

    def _draw_row(self, painter: QPainter, placed: PlacedRow, *, opens_a_group: bool, first: bool) -> None:
        row, box = placed.row, placed.box
        if opens_a_group:
            if not first:
                painter.fillRect(
                    QRectF(box.left(), box.top() - 0.5, box.width(), 1), theme.faded(theme.LINE, 0.6)
                )
            colour = theme.role_colour(row.role) if row.role else theme.MUTED
            write(painter, placed.label, row.label, theme.font(NOTE_PIXELS, bold=True), colour)
        for chip in placed.chips:
            chip.draw(painter, self._view.header)
