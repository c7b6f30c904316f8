"""File dialogs for opening and saving. The functions open each dialog without blocking."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QStandardPaths
from PySide6.QtGui import QDropEvent, QImage, QImageWriter
from PySide6.QtWidgets import QFileDialog, QWidget

from wolfdesk.atomic_write import save_output
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.session.game_thread import in_thread

FOLDER = ""
TOML = "TOML (*.toml)"
_LAST_FOLDER = "library/folder"


def ask_which(parent: QWidget, title: str, kinds: str, chosen: Callable[[str], object]) -> QFileDialog:
    """Asks for an existing file. `kinds` is a Qt name filter, or `FOLDER` to ask for a folder."""
    dialog = QFileDialog(parent, title, "", kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile if kinds else QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(chosen)
    return _opened(dialog)


def ask_where(
    app: AppContext, parent: QWidget, title: str, name: str, chosen: Callable[[Path], object]
) -> QFileDialog:
    """Asks where to save, suggesting `name` in the folder that was last saved to."""

    def take(path: str) -> None:
        app.preferences.setValue(_LAST_FOLDER, str(Path(path).parent))
        chosen(Path(path))

    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder, suffix = str(app.preferences.value(_LAST_FOLDER, documents)), name.rpartition(".")[2]
    dialog = QFileDialog(parent, title, folder, f"{suffix.upper()} (*.{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.fileSelected.connect(take)
    return _opened(dialog)


def save_file(app: AppContext, name: str, write: Callable[[Path], None]) -> None:
    """Asks where to save, and calls `write` on a thread of its own."""

    def save(path: Path) -> None:
        saving = app.run_task(in_thread(write, path))
        saving.done.connect(lambda _: app.announced.emit(app.say("saving.saved", name=path.name)))

    ask_where(app, app.window, app.say("saving.title"), name, save)


def save_picture(app: AppContext, stem: str, image: QImage) -> None:
    save_file(app, f"{stem}.png", lambda path: save_output(path, png_of(image)))


def png_of(image: QImage) -> bytes:
    png = QBuffer()
    QImageWriter(png, b"png").write(image)
    return bytes(png.data().data())


def dropped_files(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def _opened(dialog: QFileDialog) -> QFileDialog:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
    return dialog
