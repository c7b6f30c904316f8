"""The base class of dialogs that run a task. Errors are shown in the dialog, so nothing typed is lost."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Label, column, row
from wolfdesk.ui.failure import Failure
from wolfdesk.ui.session.game_thread import BackgroundTask, Work


def line(name: str, example: str = "", *, secret: bool = False) -> QLineEdit:
    field = QLineEdit(placeholderText=example)
    field.setAccessibleName(name)
    if secret:
        field.setEchoMode(QLineEdit.EchoMode.Password)
    return field


class BaseDialog(QDialog):
    def __init__(self, app: AppContext, title: str, width: int = 560) -> None:
        super().__init__(app.window)
        self.app, self.say = app, app.say
        self.setWindowTitle(title)
        self.setFixedWidth(width)
        self.note = Label("", 12, theme.MUTED)
        self.note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.note.hide()
        self._task: BackgroundTask | None = None
        self._action_buttons: list[Button] = []
        self._column = column(self, Label(title, 18, bold=True), margins=(22, 18, 22, 18), spacing=10)
        self.finished.connect(self._end)

    @property
    def busy(self) -> bool:
        return self._task is not None

    def lay_out(self, *parts: QWidget, buttons: list[Button], leave: str = "models_do.cancel") -> None:
        """Adds the parts, the note and the buttons. Enter presses the last button."""
        for part in (*parts, self.note):
            self._column.addWidget(part)
        self._column.addSpacing(4)
        self.leave = Button(self.say(leave), self.reject)
        self._column.addLayout(row(*buttons[:-1], None, self.leave, buttons[-1]))
        self._action_buttons = buttons
        buttons[-1].setDefault(True)
        self.fit()

    def fit(self) -> None:
        """Makes the dialog as tall as its wrapped labels need."""
        self._column.activate()
        self.setFixedHeight(self._column.totalHeightForWidth(self.width()))

    def tell(self, text: str, *, fault: bool = False) -> None:
        self.note.setText(text)
        self.note.set_colour(theme.RED if fault else theme.TEXT)
        self.note.setVisible(bool(text))
        self.fit()

    def run(self, work: Work, done: Callable[..., None], waiting: str = "models_stage.checking") -> None:
        """Runs `work` with the buttons disabled, and passes its result to `done`. It does nothing if busy."""

        def failed(failure: Failure) -> None:
            self._idle()
            self.tell(failure.worded(self.say), fault=True)

        def answered(result: object) -> None:
            self._idle()
            self.tell("")
            done(result)

        if not self.busy:
            self.tell(self.say(waiting) + "…")
            self._task = self.app.games.run_task(work)
            self._task.done.connect(answered)
            self._task.failed.connect(failed)
            self._enable(False)

    def _enable(self, enabled: bool) -> None:
        for button in self._action_buttons:
            button.setEnabled(enabled)

    def _idle(self) -> None:
        self._task = None
        self._enable(True)

    def _end(self) -> None:
        if self._task:
            self._task.cancel()
            # The task may have changed the catalogue before it was cancelled.
            self._task.ended.connect(self.app.catalogue_changed)
        self.deleteLater()
