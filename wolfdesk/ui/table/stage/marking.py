"""Marking the stage's faces, by a click, a context menu or the keyboard."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu, QWidget

from wolfdesk.game.roles import Seat
from wolfdesk.library.marks import Mark, Marks
from wolfdesk.ui.table.stage.portrait import Portrait
from wolfdesk.ui.wording import Wording

_CYCLE = (*Mark, None)
_STEPS: dict[int, int] = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_CLEARING = (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)


class Marking(QObject):
    wanted = Signal(int, object)
    """A seat, and the `Mark` that the user chose for it, or None."""

    def __init__(self, stage: QWidget, portraits: Mapping[Seat, Portrait], say: Wording) -> None:
        super().__init__(stage)
        self._portraits, self._say = portraits, say
        self.marks: Marks | None = None
        for portrait in portraits.values():
            portrait.installEventFilter(self)

    def show_marks(self, marks: Marks | None) -> None:
        """With None, the faces cannot be marked."""
        self.marks = marks
        for seat, portrait in self._portraits.items():
            portrait.show_mark(marks.get(seat) if marks else None)
        policy = Qt.FocusPolicy.NoFocus if marks is None else Qt.FocusPolicy.TabFocus
        self._portraits[1].setFocusPolicy(policy)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent | QKeyEvent | QContextMenuEvent) or self.marks is None:
            return False
        seat = next(seat for seat, portrait in self._portraits.items() if portrait is watched)
        if isinstance(event, QKeyEvent):
            return event.type() == QEvent.Type.KeyPress and self._press(seat, event.key())
        portrait = self._portraits[seat]
        if isinstance(event, QContextMenuEvent):
            self._pop_up(seat, event.globalPos())
            return True
        # While the person is asked to choose, every face is offered or barred, and a click only picks.
        choosing = portrait.offered or portrait.barred
        if event.type() in _PRESSES and event.button() is Qt.MouseButton.LeftButton and not choosing:
            self._cycle(seat)
            return True
        return False

    def _press(self, seat: Seat, key: int) -> bool:
        if key in _STEPS:
            following = (seat - 1 + _STEPS[key]) % len(self._portraits) + 1
            self._portraits[following].setFocus(Qt.FocusReason.ShortcutFocusReason)
        elif key == Qt.Key.Key_Space:
            self._cycle(seat)
        elif key in _CLEARING:
            self.wanted.emit(seat, None)
        else:
            return False
        return True

    def _cycle(self, seat: Seat) -> None:
        place = _CYCLE.index(self._portraits[seat].mark)
        self.wanted.emit(seat, _CYCLE[(place + 1) % len(_CYCLE)])

    def _pop_up(self, seat: Seat, place: QPoint) -> None:
        menu = QMenu(self._portraits[seat])
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for mark in _CYCLE:
            action = menu.addAction(
                self._say(f"mark_menu.{mark or 'none'}"), partial(self.wanted.emit, seat, mark)
            )
            action.setCheckable(True)
            action.setChecked(mark is self._portraits[seat].mark)
        menu.popup(place)
