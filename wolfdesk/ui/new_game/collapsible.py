"""A part of the form that is folded away until it is wanted."""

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
        """Shows on the button how many choices differ from the default, since they apply even when hidden."""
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
            # The page grows only once Qt has laid it out again.
            QTimer.singleShot(30, self, self._reveal)

    def _reveal(self) -> None:
        scroller = self.parentWidget()
        while scroller and not isinstance(scroller, QScrollArea):
            scroller = scroller.parentWidget()
        if isinstance(scroller, QScrollArea):
            scroller.ensureVisible(0, self.geometry().bottom(), 0, 4)
            scroller.ensureVisible(0, self.geometry().top(), 0, 4)
