"""Message boxes for errors, notices and questions, and the log file."""

import logging
import platform
from collections.abc import Callable
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QMessageBox

from wolfdesk.paths import home
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.failure import Failure, caught

_LOG_BYTES = 1_000_000


def log_file() -> Path:
    return home() / "logs" / "wolfdesk.log"


def keep_log() -> None:
    """Starts the log file, or logs to stderr if it cannot be written. No speech, prompt or key is logged."""
    try:
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8")
    except OSError:
        return
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log = logging.getLogger("wolfdesk")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.info("Wolfdesk %s on %s", version("wolfdesk"), platform.platform())


def reveal(path: Path) -> None:
    """Opens a file or folder with the system's own application."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def tell(app: AppContext, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Information) -> QMessageBox:
    """Creates a message box over the frontmost dialog or the window. The caller must open it."""
    box = QMessageBox(icon, "Wolfdesk", "", parent=QApplication.activeModalWidget() or app.window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(text)
    box.setEscapeButton(box.addButton(app.say("error.ok"), QMessageBox.ButtonRole.AcceptRole))
    box.finished.connect(box.deleteLater)
    return box


def confirm(app: AppContext, question: str, yes: str, agreed: Callable[[], None]) -> None:
    """Opens a question about a destructive action, with Cancel and a button labelled `yes`."""
    box = tell(app, question, QMessageBox.Icon.Question)
    box.escapeButton().setText(app.say("prepare.cancel"))
    box.escapeButton().setFocus()
    box.addButton(yes, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(agreed)
    box.open()


def show_failure(app: AppContext, failure: Failure) -> None:
    """Opens an error dialog, unless the same one is open already."""
    text = failure.worded(app.say)
    shown = (box.text() for box in app.window.findChildren(QMessageBox) if box.isVisible())
    if app.window.isVisible() and text not in shown:
        box = tell(app, text, QMessageBox.Icon.Warning)
        if failure.kind == "unexpected":
            show_log = box.addButton(app.say("menu.log"), QMessageBox.ButtonRole.HelpRole)
            show_log.clicked.connect(lambda: reveal(log_file().parent))
        box.open()


def report_uncaught(app: AppContext, error: BaseException) -> None:
    """Logs and shows an exception from a slot. Qt would only print it, and an app has no terminal."""
    with caught(lambda failure: QTimer.singleShot(0, app, lambda: show_failure(app, failure))):
        raise error
