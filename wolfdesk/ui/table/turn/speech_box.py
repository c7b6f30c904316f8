"""The box where a person types. Enter sends, unless it commits an input method's text."""

import re

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QListWidgetItem, QPlainTextEdit

from wolfdesk.files import fold
from wolfdesk.game.view import Character
from wolfdesk.language.characters import spellings
from wolfdesk.ui import theme
from wolfdesk.ui.controls import ENTER, Lines

_MENTION = re.compile(r"[@＠](\w*)\Z")
_IGNORE_ENTER_MILLISECONDS = 60
"""How long to ignore Enter after an input method commits text, since some also pass the key on."""


class SpeechBox(QPlainTextEdit):
    entered = Signal()

    def __init__(self, addressees: list[Character]) -> None:
        super().__init__()
        self._addressees = addressees
        self._composing = False
        self._committing = QTimer(self, singleShot=True, interval=_IGNORE_ENTER_MILLISECONDS)
        self.names = Lines(2)
        """Completions after an @. A popup would take the keyboard away from an input method."""
        self.names.setFlow(Lines.Flow.LeftToRight)
        self.names.setWrapping(True)
        self.names.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.names.itemClicked.connect(self._complete)
        self.names.hide()
        self.setFont(theme.font(14))
        self.setTabChangesFocus(True)
        self.cursorPositionChanged.connect(self._offer_names)

    @property
    def text(self) -> str:
        """The text exactly as typed. `toPlainText` would change a no-break space."""
        return self.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")

    def insert_words(self, words: str, space: str) -> None:
        before = self._before_cursor()
        self.insertPlainText(space * bool(before and not before[-1].isspace()) + words)
        self.setFocus()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if self._composing and not event.preeditString():
            self._committing.start()
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        # While names are offered, returning False delivers Tab as a key press, which completes one.
        return self.names.isHidden() and super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in ENTER and (self._composing or self._committing.isActive() or event.isAutoRepeat()):
            return
        if not self.names.isHidden() and not self._composing and self._handle_completion_key(key):
            return
        if key == Qt.Key.Key_Tab:
            event.ignore()
        elif key not in ENTER:
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.entered.emit()

    def _handle_completion_key(self, key: int) -> bool:
        if key in (*ENTER, Qt.Key.Key_Tab):
            self._complete(self.names.currentItem())
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = 1 if key == Qt.Key.Key_Down else -1
            self.names.setCurrentRow((self.names.currentRow() + step) % self.names.count())
        elif key == Qt.Key.Key_Escape:
            self.names.hide()
        else:
            return False
        return True

    def _before_cursor(self) -> str:
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText()

    def _offer_names(self) -> None:
        self.names.clear()
        if mention := _MENTION.search(self._before_cursor()):
            prefix = fold(mention[1])
            self.names.addItems(
                [
                    each.name
                    for each in self._addressees
                    if any(s.startswith(prefix) for s in spellings(each.name))
                ]
            )
            self.names.setCurrentRow(0)
        self.names.setVisible(self.names.count() > 0)

    def _complete(self, item: QListWidgetItem) -> None:
        if mention := _MENTION.search(self._before_cursor()):
            cursor = self.textCursor()
            cursor.clearSelection()
            cursor.movePosition(
                QTextCursor.MoveOperation.PreviousCharacter, QTextCursor.MoveMode.KeepAnchor, len(mention[1])
            )
            cursor.insertText(f"{item.text()} ")
            self.setTextCursor(cursor)
