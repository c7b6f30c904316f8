"""A report or a chart as a file of the user's, and a run's way to the bin."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFile, QSaveFile, QStandardPaths
from PySide6.QtGui import QImage, QImageWriter
from PySide6.QtWidgets import QFileDialog, QMessageBox

from wolfdesk.bench.kinds import kind_of
from wolfdesk.bench.report import save
from wolfdesk.bench.runs import Run
from wolfdesk.errors import WolfdeskError
from wolfdesk.ui.complaint import tell
from wolfdesk.ui.hall import Hall

FORMATS = ("html", "csv", "json")


def save_report(hall: Hall, run: Run, format_: str) -> None:
    """With the results up to the moment of saving."""

    def write(path: Path) -> None:
        save(kind_of(run).report(run, hall.say.language), path, format_)

    _ask_where(hall, f"wolfdesk-{run.kind}-{run.id}", format_, write)


def save_picture(hall: Hall, run: Run, image: QImage) -> None:
    def write(path: Path) -> None:
        file = QSaveFile(str(path))
        opened = file.open(QSaveFile.OpenModeFlag.WriteOnly)
        if not (opened and QImageWriter(file, b"png").write(image) and file.commit()):
            raise WolfdeskError(hall.say("table_picture.failed", path=path, why=file.errorString()))

    _ask_where(hall, f"wolfdesk-{run.kind}-{run.id}-chart", "png", write)


def _ask_where(hall: Hall, stem: str, suffix: str, write: Callable[[Path], None]) -> None:
    def chosen(name: str) -> None:
        path = Path(name)
        hall.preferences.setValue("bench/folder", str(path.parent))
        saving = hall.errand(lambda *_: asyncio.to_thread(write, path))
        saving.done.connect(lambda _: hall.announced.emit(hall.say("bench_news.saved", name=path.name)))

    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = str(hall.preferences.value("bench/folder", documents))
    dialog = QFileDialog(hall.window, hall.say("bench.save"), folder, f"{suffix.upper()} (*.{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(f"{stem}.{suffix}")
    dialog.fileSelected.connect(chosen)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def offer_bin(hall: Hall, run: Run, gone: Callable[[], None]) -> None:
    def move() -> None:
        # Holding the run keeps a terminal from resuming it meanwhile, and is refused if one has.
        with run.writing():
            if not QFile(str(run.folder)).moveToTrash():
                raise WolfdeskError(hall.say("bench.no_bin", folder=run.folder))

    def agreed() -> None:
        moving = hall.errand(lambda *_: asyncio.to_thread(move))
        moving.done.connect(lambda _: hall.announced.emit(hall.say("bench_news.binned", run=run.id)))
        moving.ended.connect(gone)

    box = tell(hall, hall.say("bench.ask_bin", run=run.id), QMessageBox.Icon.Question)
    box.escapeButton().setText(hall.say("prepare.cancel"))
    confirm = box.addButton(hall.say("bench_do.really_bin"), QMessageBox.ButtonRole.DestructiveRole)
    confirm.clicked.connect(agreed)
    box.open()
