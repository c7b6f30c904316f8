"""The base class of the export and branch dialogs."""

from PySide6.QtWidgets import QDialog

from wolfdesk.ui.app_context import AppContext, Moment
from wolfdesk.ui.controls import Button, Label, column, row


class GameDialog(QDialog):
    """A dialog about one game, titled from the phrase table `table`. It is deleted when it closes."""

    def __init__(self, app: AppContext, moment: Moment, table: str) -> None:
        super().__init__(app.window)
        self._app, self._say, self._moment = app, app.say, moment
        title = app.say(f"{table}.title_of" if moment.game else f"{table}.title", game=moment.game)
        self.setWindowTitle(title)
        self._column = column(self, Label(title, 20, bold=True), margins=(18, 14, 18, 16), spacing=10)
        self.finished.connect(self.deleteLater)

    def _add_buttons(self, note: Label | None, *buttons: Button) -> None:
        """Adds the bottom row: `note`, Cancel, and `buttons`, of which the last is the default."""
        self._column.addLayout(row(note, Button(self._say("library_do.cancel"), self.reject), *buttons))
        buttons[-1].setDefault(True)
