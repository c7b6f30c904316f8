"""The person's name and role, with their goal or a hint in a fold-out beneath."""

import re

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QTextEdit

from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.players.person import PersonInterface
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Label, Panel, column, row
from wolfdesk.ui.drawing import painting
from wolfdesk.ui.portraits import draw_face
from wolfdesk.ui.session.window_player import Hinted
from wolfdesk.ui.wording import Wording

_FACE_SIZE = 34
_MAX_TEXT_HEIGHT = 128


class RoleCard(Panel):
    hint_wanted = Signal()

    def __init__(self, view: View, seat: Seat) -> None:
        super().__init__()
        self._view = view
        self._seat = seat
        self._say = say = Wording(view.header.language)
        # Break after commas, or Qt would wrap Japanese in the middle of the role's name.
        title = re.sub("([,、]) ?", r"\1\n", PersonInterface(view, seat).role_card()[0])
        self.title = Label(title, 13, theme.role_colour(view.board.roles[seat]), bold=True)
        self.title.setMinimumHeight(_FACE_SIZE)
        self.goal: Button = Button(say("card.goal"), lambda: self._unfold(self.goal), "chip")
        self.hint: Button = Button(say("card.hint"), lambda: self._unfold(self.hint), "chip")
        self.text = QTextEdit(readOnly=True)
        self.text.setObjectName("bare")
        self.text.setAccessibleName(say("card.name"))
        self.text.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.text.document().setDocumentMargin(0)
        self.text.document().documentLayout().documentSizeChanged.connect(self._fit)
        heading = row(self.title, self.goal, self.hint)
        heading.setContentsMargins(_FACE_SIZE + 8, 0, 8, 0)
        column(self, heading, self.text, margins=(12, 8, 2, 8))
        for button in (self.goal, self.hint):
            button.setCheckable(True)
        self.goal.setChecked(view.confined_to is not None)
        self._unfold(self.goal)
        self.show_view(view)

    def show_view(self, view: View) -> None:
        swapped = view.board.swap != self._view.board.swap
        self._view = view
        self.hint.setEnabled(view.confined_to is not None)
        if swapped and view.confined_to:
            self.goal.setChecked(True)
        if self.goal.isChecked() and self._goal() != self.text.toPlainText():
            self._unfold(self.goal)

    def show_hint(self, hinted: Hinted) -> None:
        if self.hint.isChecked():
            self.text.setPlainText("\n".join(f"• {line}" for line in hinted.lines))

    def fold(self) -> None:
        self.goal.setChecked(False)
        self._unfold(self.goal)

    def _unfold(self, button: Button) -> None:
        (self.hint if button is self.goal else self.goal).setChecked(False)
        self.text.setVisible(button.isChecked())
        self.text.setPlainText(self._goal() if button is self.goal else self._say("card.working"))
        if self.hint.isChecked():
            self.hint_wanted.emit()

    def _goal(self) -> str:
        return PersonInterface(self._view, self._seat).role_card()[1]

    def _fit(self) -> None:
        height = round(self.text.document().size().height()) + 2
        self.text.setFixedHeight(min(_MAX_TEXT_HEIGHT, height))
        self.text.verticalScrollBar().setEnabled(height > _MAX_TEXT_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        face = QRectF(12, self.title.geometry().center().y() - _FACE_SIZE // 2, _FACE_SIZE, _FACE_SIZE)
        with painting(self) as painter:
            draw_face(painter, face, self._view.header.characters[self._seat - 1])
