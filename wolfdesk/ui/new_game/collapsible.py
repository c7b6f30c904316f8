"""A section of a form that a button expands and collapses."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from wolfdesk.ui.controls import Button, column
from wolfdesk.ui.wording import Wording


class Collapsible(QWidget):
    changed = Signal()

    def __init__(self, say: Wording, title: str, body: QWidget | None = None) -> None:
        super().__init__()
        self._say, self._title, self._count = say, title, 0
        self.unfold = Button("", self._toggled, "fold")
        self.unfold.setCheckable(True)
        self.body = body or QWidget()
        column(self, self.unfold, self.body, spacing=0)
        self._refold()

    def count(self, changes: int) -> None:
        """Shows on the button how many fields differ from the default, as they apply even when hidden."""
        self._count = changes
        self._refold()

    def _refold(self) -> None:
        title = self._title
        words = self._say("form.changed", title=title, count=self._count) if self._count else title
        self.unfold.setText(f"{'▾' if self.unfold.isChecked() else '▸'} {words}")
        self.unfold.setAccessibleName(words)
        self.body.setVisible(self.unfold.isChecked())

    def _toggled(self) -> None:
        self._refold()
        if self.unfold.isChecked():
            # Wait for Qt to lay out the larger page before scrolling.
            QTimer.singleShot(30, self, self._scroll_into_view)

    def _scroll_into_view(self) -> None:
        scroller = self.parentWidget()
        while scroller and not isinstance(scroller, QScrollArea):
            scroller = scroller.parentWidget()
        if isinstance(scroller, QScrollArea):
            scroller.ensureVisible(0, self.geometry().bottom(), 0, 4)
            scroller.ensureVisible(0, self.geometry().top(), 0, 4)
