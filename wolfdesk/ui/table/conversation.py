"""Everything said and told so far. It is one text document, so it can be selected, copied and read aloud."""

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QTextEdit

from wolfdesk.game import events as ev
from wolfdesk.game.notes import Draft, Mended, Note, Thought
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.table import Speaking
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button
from wolfdesk.ui.drawing import painting
from wolfdesk.ui.faces import draw_face
from wolfdesk.ui.wording import Teller

_FACE = 36
_INDENT = _FACE + 10
# What is drawn beside a paragraph: the face of the seat with this number, or one of the two below.
_ORNAMENT = QTextFormat.Property.UserProperty
_RULE, _BAR = -1, -2
_FACE_SIZE = _ORNAMENT + 1


class Conversation(QTextEdit):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self._narrator = Teller(view.header)
        self._say = self._narrator.say
        self._told = 0
        self._settled = 0
        """Where the saved text ends, and a speech that is still streaming begins."""
        self._following = True
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setViewportMargins(12, 8, 2, 8)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would re-wrap every line.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setAccessibleName(self._say("talk.name"))
        self.latest = Button(self._say("talk.latest"), self._go_to_end, "primary")
        self.latest.setParent(self)
        self.latest.hide()
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.verticalScrollBar().rangeChanged.connect(self._grew)
        self._grew()
        self.show_view(view)

    def show_view(self, view: View) -> None:
        """Takes a view that goes on from the last one."""
        self._view = view
        cursor = self._reopen()
        for index in range(self._told, len(view.events)):
            self._add_event(cursor, view.events[index], view.notes_on(index))
        cursor.endEditBlock()
        self._told, self._settled = len(view.events), cursor.position()

    def show_speech(self, speech: Speaking) -> None:
        cursor = self._reopen()
        whisper = self._view.board.phase is ev.Phase.NIGHT
        self._add_speech(cursor, speech.seat, speech.text, (), whisper=whisper)
        cursor.endEditBlock()

    def _reopen(self) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.setPosition(self._settled)
        cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        return cursor

    def _add_event(self, cursor: QTextCursor, event: ev.Event, notes: tuple[Note, ...]) -> None:
        text = self._narrator.tell(event)
        match event:
            case ev.Speech() | ev.Whisper():
                self._add_speech(cursor, event.speaker, text, notes, whisper=isinstance(event, ev.Whisper))
            case ev.PhaseBegan():
                _begin(cursor, 16, _RULE)
                _add(cursor, text, 12, theme.MUTED, bold=True)
            case ev.Vote() | ev.PeaceVote():
                _begin(cursor, 5, event.voter, face=20)
                _add(cursor, text, 13, theme.TEXT)
            case _ if event.audience != ev.PUBLIC:
                _begin(cursor, 6)
                self._add_tag(cursor, self._say("talk.secret"), theme.VIOLET, after="  ")
                _add(cursor, text, 13, theme.VIOLET)
            case _:
                _begin(cursor, 8)
                _add(cursor, text, 14, theme.event_colour(event), bold=True)
        if not isinstance(event, ev.Speech | ev.Whisper):
            self._add_mends(cursor, notes)
        for note in notes:
            if isinstance(note, Thought):
                self._add_aside(cursor, self._say("talk.thought"), note.text, theme.VIOLET)
            elif isinstance(note, Draft):
                title = self._say(
                    "talk.draft", attempt=note.attempt, faults=self._narrator.faults(note.faults)
                )
                self._add_aside(cursor, title, note.text, theme.RED)

    def _add_speech(
        self, cursor: QTextCursor, seat: Seat, text: str, notes: tuple[Note, ...], *, whisper: bool
    ) -> None:
        _begin(cursor, 14, seat)
        _add(cursor, self._narrator.name(seat), 13, theme.TEXT, bold=True)
        if role := self._view.board.cards.get(seat):
            _add(cursor, f"  {self._narrator.card(self._view.board, seat)}", 11, theme.role_colour(role))
        if whisper:
            self._add_tag(cursor, self._say("talk.whisper"), theme.RED, before="  ")
        self._add_mends(cursor, notes)
        _begin(cursor, 1)
        _add(cursor, text, 14, theme.WHISPER if whisper else theme.TEXT)

    def _add_mends(self, cursor: QTextCursor, notes: tuple[Note, ...]) -> None:
        for how in dict.fromkeys(note.how for note in notes if isinstance(note, Mended)):
            self._add_tag(cursor, self._narrator.mend(how), theme.GOLD, before="  ")

    def _add_aside(self, cursor: QTextCursor, title: str, text: str, colour: QColor) -> None:
        _begin(cursor, 3, _BAR)
        _add(cursor, f"{title}  ", 11, colour, bold=True)
        _add(cursor, text, 12, theme.MUTED)

    def _add_tag(
        self, cursor: QTextCursor, text: str, colour: QColor, before: str = "", after: str = ""
    ) -> None:
        style = _style(11, colour, bold=True)
        style.setBackground(theme.faded(colour, 0.16))
        _add(cursor, before, 11, colour)
        cursor.insertText(f"\N{NO-BREAK SPACE}{text}\N{NO-BREAK SPACE}", style)
        _add(cursor, after, 11, colour)

    def _scrolled(self, value: int) -> None:
        self._following = value >= self.verticalScrollBar().maximum() - 4
        self.latest.setVisible(not self._following)

    def _grew(self) -> None:
        self.verticalScrollBar().setEnabled(self.verticalScrollBar().maximum() > 0)
        if self._following:
            self._go_to_end()

    def _go_to_end(self) -> None:
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def resizeEvent(self, event: QResizeEvent) -> None:
        following = self._following
        super().resizeEvent(event)
        if following:
            self._go_to_end()
        self.latest.adjustSize()
        self.latest.move((self.width() - self.latest.width()) // 2, self.height() - self.latest.height() - 14)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        layout, scrolled = self.document().documentLayout(), self.verticalScrollBar().value()
        block = self.cursorForPosition(QPoint(_INDENT, 0)).block()
        # A face reaches below its own paragraph.
        block = block.previous() if block.previous().isValid() else block
        with painting(self.viewport()) as painter:
            while block.isValid():
                box = layout.blockBoundingRect(block).translated(0, -scrolled)
                if box.top() > self.height():
                    break
                self._draw_ornament(painter, block, box)
                block = block.next()

    def _draw_ornament(self, painter: QPainter, block: QTextBlock, box: QRectF) -> None:
        ornament = block.blockFormat().intProperty(_ORNAMENT)
        if ornament > 0:
            stem = self._view.header.characters[ornament - 1].portrait
            size = block.blockFormat().intProperty(_FACE_SIZE)
            draw_face(painter, QRectF(4 + _FACE - size, round(box.top()), size, size), stem)
        elif ornament == _BAR:
            painter.fillRect(QRectF(_INDENT + 5, box.top() + 2, 2, box.height() - 3), theme.LINE)
        elif ornament == _RULE:
            width = self.viewport().width()
            length = (width - block.layout().lineAt(0).naturalTextWidth()) / 2 - 18
            for left in (4, width - 4 - length):
                painter.fillRect(QRectF(left, round(box.center().y()), length, 1), theme.LINE)


def _begin(cursor: QTextCursor, space: int, ornament: int = 0, face: int = _FACE) -> None:
    paragraph = QTextBlockFormat()
    paragraph.setTopMargin(space)
    paragraph.setProperty(_ORNAMENT, ornament)
    paragraph.setProperty(_FACE_SIZE, face)
    if ornament == _RULE:
        paragraph.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        paragraph.setBottomMargin(6)
    else:
        paragraph.setLeftMargin(_INDENT + (10 if ornament == _BAR else 0))
    if cursor.atStart():
        cursor.setBlockFormat(paragraph)
    else:
        cursor.insertBlock(paragraph)


def _add(cursor: QTextCursor, text: str, pixels: int, colour: QColor, *, bold: bool = False) -> None:
    cursor.insertText("\N{LINE SEPARATOR}".join(text.splitlines()), _style(pixels, colour, bold=bold))


def _style(pixels: int, colour: QColor, *, bold: bool) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFont(theme.font(pixels, bold=bold))
    style.setForeground(colour)
    return style
