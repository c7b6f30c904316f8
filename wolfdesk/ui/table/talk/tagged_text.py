"""A text view with faces, lines and badges drawn by its paragraphs. Text is never parsed as markup."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPoint, QRectF, Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QTextBrowser

from wolfdesk.game.view import Header
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import painting, plate
from wolfdesk.ui.portraits import draw_face
from wolfdesk.ui.wording import GameWording

FACE = 36  # The default size of a face, in pixels.
_INDENT = FACE + 10
# A paragraph's ornament is drawn beside it: a seat's number for that seat's face, or RULE, BAR or CLASH.
_ORNAMENT = QTextFormat.Property.UserProperty
RULE, BAR, CLASH = -1, -2, -3
_FACE_SIZE = _ORNAMENT + 1
_SHARE = _ORNAMENT + 2
_BADGE = _ORNAMENT + 3
"""Set on a badge's text, and on a paragraph that has a badge."""
_BREAK = "\N{LINE SEPARATOR}"
_METER = 0.42
"""The width of a probability bar, as a share of the page's width."""


class Pen:
    """Appends styled paragraphs and text to a document."""

    def __init__(self, cursor: QTextCursor) -> None:
        self.cursor = cursor

    def begin(
        self, space: int, ornament: int = 0, face: int = FACE, *, indent: int = _INDENT, share: float = 0
    ) -> None:
        """Starts a paragraph `space` pixels below the last. A `share` above 0 draws a bar beside it."""
        paragraph = QTextBlockFormat()
        paragraph.setTopMargin(space)
        paragraph.setProperty(_ORNAMENT, ornament)
        paragraph.setProperty(_FACE_SIZE, face)
        paragraph.setProperty(_SHARE, float(share))
        if ornament == RULE:
            paragraph.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            paragraph.setBottomMargin(6)
        else:
            paragraph.setLeftMargin(indent + (10 if ornament < 0 else 0))
        if ornament == CLASH:
            paragraph.setRightMargin(10)
            paragraph.setBottomMargin(6)
        if self.cursor.atStart():
            self.cursor.setBlockFormat(paragraph)
        else:
            self.cursor.insertBlock(paragraph)

    def add(
        self,
        text: str,
        pixels: int,
        colour: QColor,
        *,
        bold: bool = False,
        link: str = "",
        struck: bool = False,
    ) -> None:
        style = _style(pixels, colour, link, bold=bold)
        style.setFontStrikeOut(struck)
        self.cursor.insertText(_BREAK.join(text.splitlines()), style)

    def heading(self, text: str) -> None:
        self.begin(16, RULE)
        self.add(text, 12, theme.MUTED, bold=True)

    def badge(self, text: str, colour: QColor, before: str = "", after: str = "", link: str = "") -> None:
        """Adds a badge. Any earlier text must end in a space, which may be turned into a line break."""
        paragraph, style = QTextBlockFormat(), _style(11, colour, link, bold=True)
        for marked in (paragraph, style):
            marked.setProperty(_BADGE, True)
        self.cursor.mergeBlockFormat(paragraph)
        style.setBackground(theme.faded(colour, 0.16))
        self.add(before, 11, colour)
        self.cursor.insertText(f"\N{NO-BREAK SPACE}{text}\N{NO-BREAK SPACE}", style)
        self.add(after, 11, colour)


class TaggedText(QTextBrowser):
    followed = Signal(str, int)
    """The two parts of a clicked link, `kind:number`."""

    def __init__(self, header: Header) -> None:
        super().__init__()
        self._header = header
        self._wording = GameWording(header)
        self._say = self._wording.say
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.setViewportMargins(12, 0, 2, 8)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A scroll bar that appeared and disappeared would re-wrap every line.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setEnabled(False)
        self.verticalScrollBar().rangeChanged.connect(self._range_changed)
        self.anchorClicked.connect(self._follow)

    def selection(self, anchor: int, position: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(anchor)
        cursor.setPosition(position, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    @contextmanager
    def rewriting(self, start: int) -> Iterator[Pen]:
        """Removes the text from position `start` on, and gives a pen that writes there."""
        cursor = self.selection(start, self.document().characterCount() - 1)
        cursor.beginEditBlock()
        cursor.removeSelectedText()
        try:
            yield Pen(cursor)
        finally:
            self._keep_badges_whole(start)
            cursor.endEditBlock()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._keep_badges_whole(0)

    def _keep_badges_whole(self, start: int) -> None:
        """Turns the space before a badge that does not fit into a line break, or Qt would split it."""
        document = self.document()
        cursor, block = QTextCursor(document), document.findBlock(start)
        width = self.viewport().width() - 2 * document.documentMargin()
        cursor.beginEditBlock()
        while block.isValid():
            if block.blockFormat().boolProperty(_BADGE):
                for position, gap in list(_gaps(block, width - block.blockFormat().leftMargin())):
                    if document.characterAt(position) != gap:
                        old = self.selection(position, position + 1)
                        old.insertText(gap, old.charFormat())
            block = block.next()
        cursor.endEditBlock()

    def _range_changed(self) -> None:
        self.verticalScrollBar().setEnabled(self.verticalScrollBar().maximum() > 0)

    def _follow(self, link: QUrl) -> None:
        self.followed.emit(link.scheme(), int(link.path()))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        layout, scrolled = self.document().documentLayout(), self.verticalScrollBar().value()
        block = self.cursorForPosition(QPoint(_INDENT, 0)).block()
        # Start one paragraph early, since a face extends below its own paragraph.
        block = block.previous() if block.previous().isValid() else block
        with painting(self.viewport()) as painter:
            while block.isValid():
                box = layout.blockBoundingRect(block).translated(0, -scrolled)
                if box.top() > self.height():
                    break
                if block.layout().lineCount() and block.length() > 1:
                    self._draw_ornament(painter, block, box)
                block = block.next()

    def _draw_ornament(self, painter: QPainter, block: QTextBlock, box: QRectF) -> None:
        paragraph, width = block.blockFormat(), self.viewport().width()
        ornament, left = paragraph.intProperty(_ORNAMENT), paragraph.leftMargin()
        if ornament > 0:
            size = paragraph.intProperty(_FACE_SIZE)
            face = QRectF(left - 6 - size, round(box.top()), size, size)
            draw_face(painter, face, self._header.characters[ornament - 1])
        elif ornament == BAR:
            painter.fillRect(QRectF(left - 5, box.top() + 2, 2, box.height() - 3), theme.LINE)
        elif ornament == RULE:
            length = (width - block.layout().lineAt(0).naturalTextWidth()) / 2 - 18
            for start in (4, width - 4 - length) if length > 0 else ():
                painter.fillRect(QRectF(start, round(box.center().y()), length, 1), theme.LINE)
        elif ornament == CLASH:
            lines = block.layout()
            text_width = max(lines.lineAt(line).naturalTextWidth() for line in range(lines.lineCount()))
            painter.setPen(QPen(theme.RED, 1))
            pill = QRectF(left - 5.5, round(box.top()) - 1.5, round(text_width) + 19, round(box.height()) + 3)
            plate(painter, pill, QColor(Qt.GlobalColor.transparent), 10)
            painter.setPen(Qt.PenStyle.NoPen)
        if share := paragraph.doubleProperty(_SHARE):
            track = QRectF(width * (1 - _METER) - 6, box.center().y() - 3, width * _METER, 6)
            plate(painter, track, theme.RAISED, 3)
            track.setWidth(track.width() * share)
            plate(painter, track, theme.RED, 3)


def _gaps(block: QTextBlock, room: float) -> Iterator[tuple[int, str]]:
    """Yields the position before each badge that follows text, and the space or break to put there."""
    used = 0.0
    for part in block.textFormats():
        text = block.text().encode("utf-16-le")[2 * part.start :][: 2 * part.length].decode("utf-16-le")
        metrics = QFontMetricsF(part.format.font())
        width = metrics.horizontalAdvance(text.replace(_BREAK, " "))
        if part.start and part.format.boolProperty(_BADGE):
            fits = used + width + metrics.horizontalAdvance("    ") <= room
            yield block.position() + part.start - 1, " " if fits else _BREAK
            used *= fits
        used += width


def _style(pixels: int, colour: QColor, link: str, *, bold: bool) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFont(theme.font(pixels, bold=bold))
    style.setForeground(colour)
    if link:
        style.setAnchor(True)
        style.setAnchorHref(link)
        style.setFontUnderline(not bold)
    return style
