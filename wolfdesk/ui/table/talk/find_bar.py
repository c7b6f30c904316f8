"""Searches the conversation, ignoring case and the difference between full and half width."""

import re
import unicodedata

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from wolfdesk.ui import theme
from wolfdesk.ui.controls import ENTER, Button, Label, row
from wolfdesk.ui.table.talk.conversation import Conversation
from wolfdesk.ui.wording import Wording

_HIGHLIGHTED_NEARBY = 60  # Matches on each side of the current one.


class FindBar(QWidget):
    def __init__(self, conversation: Conversation, say: Wording) -> None:
        super().__init__()
        self._conversation, self._say = conversation, say
        self._match_index = 0
        self.field = QLineEdit(placeholderText=say("table_find.placeholder"), maxLength=200)
        self.field.setAccessibleName(say("table_find.placeholder"))
        self.count = Label("", 12, theme.MUTED)
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count.setFixedWidth(62)
        steps = {"earlier": ("‹", lambda: self._seek(-1)), "later": ("›", lambda: self._seek(1))}
        self.setLayout(line := row(self.field, self.count))
        line.setContentsMargins(12, 0, 12, 4)
        line.setStretch(0, 9)
        for key, (sign, do) in (steps | {"close": ("×", self.dismiss)}).items():
            line.addWidget(button := Button(sign, do, "small"))
            button.setAccessibleName(say(f"table_find.{key}"))
            button.setToolTip(button.accessibleName())
        self.field.textChanged.connect(lambda: self._seek(0))
        self.hide()

    def open(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()

    def dismiss(self) -> None:
        self._conversation.setFocus()
        self._conversation.highlight([])
        self.hide()

    def _seek(self, step: int) -> None:
        """Moves by `step` matches, or to the last if 0. It searches again each time, as the text grows."""
        word = _folded(unicodedata.normalize("NFKC", self.field.text()).strip())
        text = _folded(self._conversation.toPlainText())
        spans = [found.span() for found in re.finditer(re.escape(word), text)] if word else []
        if not spans:
            self._conversation.highlight([])
            self.count.setText(self._say("table_find.none") if word else "")
            return
        self._match_index = at = (self._match_index + step if step else -1) % len(spans)
        self.count.setText(f"{at + 1} / {len(spans)}")
        nearby = range(max(0, at - _HIGHLIGHTED_NEARBY), min(len(spans), at + _HIGHLIGHTED_NEARBY))
        select = self._conversation.selection
        self._conversation.highlight([(select(*spans[i]), 0.55 if i == at else 0.2) for i in nearby])
        self._conversation.bring_into_view(spans[at][0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in ENTER:
            self._seek(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)


def _folded(text: str) -> str:
    """Folds case and width. Emoji are padded to two characters, so indices match Qt's UTF-16 positions."""

    def fold(letter: str) -> str:
        if ord(letter) > 0xFFFF:
            return letter + "\0"
        plain = unicodedata.normalize("NFKC", letter).lower().replace("’", "'")
        return plain if len(plain) == 1 else letter

    return text.translate({ord(letter): fold(letter) for letter in set(text)})
