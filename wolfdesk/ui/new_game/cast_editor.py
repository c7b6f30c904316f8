"""The editor of the user's own cast. Nothing is written until it is saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL.Image import Image
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget

from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.game.view import Language
from wolfdesk.language.characters import shipped_keys
from wolfdesk.library.safe_text import one_line
from wolfdesk.pictures import open_picture
from wolfdesk.players.personas import filled_in, problems
from wolfdesk.players.personas_file import (
    Edits,
    Persona,
    export_personas,
    read_own_cast,
    read_personas,
    save_own_cast,
)
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Label, Panel, column, row
from wolfdesk.ui.error_dialog import confirm
from wolfdesk.ui.failure import Failure, caught
from wolfdesk.ui.file_dialogs import TOML, ask_where, ask_which, dropped_files
from wolfdesk.ui.new_game.character_fields import CharacterFields
from wolfdesk.ui.new_game.portrait_fields import showing
from wolfdesk.ui.portraits import icon
from wolfdesk.ui.session.game_thread import BackgroundTask, Work, in_thread


class CastEditor(QDialog):
    saved = Signal()

    def __init__(self, app: AppContext, language: Language) -> None:
        """`language` is the game's. Whatever is left as shipped follows the language of each game."""
        super().__init__(app.window)
        self._app, self._language = app, language
        self._say = say = app.say
        self._reading: BackgroundTask | None = None
        self._original: Edits = {}
        unreadable = ""
        try:
            self._original = read_own_cast()
        except WolfdeskError as error:
            unreadable = say("cast.unreadable", error=worded(error, say.language))
        self._edits = dict(self._original)
        self.setWindowTitle(say("cast.title"))
        self.setAcceptDrops(True)
        self.characters = QListWidget()
        self.characters.setAccessibleName(say("cast.characters"))
        self.characters.addItems(shipped_keys())
        self.fields = CharacterFields(say, language)
        self.verdict = Label()
        self.verdict.setAccessibleName(say("editor.verdict"))
        self.reset_one = Button(say("cast.reset_one"), self._reset_one, "action")
        self.reset_all = Button(say("cast.reset_all"), self._ask_to_reset_all, "danger")
        self.import_file = Button(say("cast.import"), self._ask_to_import)
        self.export_file = Button(say("cast.export"), self._ask_to_export)
        self.save = Button(say("cast.save"), self._save, "primary")
        self._lay_out()
        self.characters.setCurrentRow(0)
        self.characters.currentRowChanged.connect(self._show_character)
        self.fields.edited.connect(self._edit)
        self.fields.portrait.file_chosen.connect(self.open_picture)
        self.finished.connect(self._stop_reading)
        self.finished.connect(self.deleteLater)
        self._show_character()
        if unreadable:
            self._tell(unreadable, fault=True)

    def _lay_out(self) -> None:
        self.characters.setIconSize(QSize(24, 24))
        self.characters.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column(left := Panel(), self.characters, self.reset_one, margins=(8, 8, 8, 8), spacing=4)
        left.setFixedWidth(230)
        halves = QHBoxLayout()
        halves.addWidget(left)
        halves.addWidget(self.fields, 1)
        cancel = Button(self._say("prepare.cancel"), self.reject)
        buttons = row(self.import_file, self.export_file, self.reset_all, None, cancel, self.save)
        title = Label(self.windowTitle(), 20, bold=True)
        page = column(self, title, halves, self.verdict, buttons, margins=(12, 10, 12, 12), spacing=8)
        page.setStretchFactor(halves, 1)
        self.verdict.setMinimumHeight(38)
        self.save.setDefault(True)
        self.resize(820, 650)

    @property
    def _key(self) -> str:
        return shipped_keys()[self.characters.currentRow()]

    def open_picture(self, path: Path) -> None:
        """Decodes a picture on another thread, and gives it to the selected character."""
        self._read(in_thread(open_picture, path), self._take_picture)

    def open_personas(self, path: Path) -> None:
        """Reads a personas file on another thread, and puts it in place of the edits."""
        self._read(in_thread(read_personas, path), self._offer_import)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(len(dropped_files(event)) == 1)

    def dropEvent(self, event: QDropEvent) -> None:
        (path,) = dropped_files(event)
        (self.open_personas if path.suffix.lower() == ".toml" else self.open_picture)(path)

    def reject(self) -> None:
        if self._edits == self._original or not self._app.window.isVisible():
            super().reject()
        else:
            close = partial(self.done, QDialog.DialogCode.Rejected)
            confirm(self._app, self._say("cast.sure_discard"), self._say("cast.discard"), close)

    def _read(self, work: Work, done: Callable[..., None]) -> None:
        self._stop_reading()
        self._reading = self._app.games.run_task(work)
        self._reading.done.connect(done)
        self._reading.failed.connect(self._show_failure)
        self._tell(self._say("cast.reading"))

    def _stop_reading(self) -> None:
        if self._reading:
            self._reading.cancel()
        self._reading = None

    def _take_picture(self, picture: Image) -> None:
        self.fields.portrait.take_picture(picture)

    def _edit(self, field: str, value: object) -> None:
        """Keeps a field's value only if it differs from the shipped one."""
        key = self._key
        own = self._edits.get(key, Persona()).model_copy(update={field: None})
        if value != getattr(filled_in(key, {key: own}, self._language), field):
            own = own.model_copy(update={field: value})
        self._edits[key] = own
        if own == Persona():
            del self._edits[key]
        if field == "style":
            self.fields.take_speech(filled_in(key, self._edits, self._language))
        self._validate()

    def _replace(self, edits: Edits) -> None:
        self._edits = dict(edits)
        self._show_character()

    def _show_character(self) -> None:
        # A picture that is still being read was chosen for the character who was shown before.
        self._stop_reading()
        self.fields.take(filled_in(self._key, self._edits, self._language))
        self._validate()

    def _validate(self) -> None:
        say, found = self._say, problems(self._edits, self._language)
        for place, key in enumerate(shipped_keys()):
            persona, item = filled_in(key, self._edits, self._language), self.characters.item(place)
            mark = "× " if key in found else ""
            item.setText(f"{mark}{place + 1}  {one_line(persona.name or '')}")
            item.setIcon(icon(showing(persona.portrait or key)))
            item.setFont(theme.font(13, bold=key in self._edits))
            item.setForeground(
                theme.RED if key in found else theme.GOLD if key in self._edits else theme.TEXT
            )
        if found:
            key = self._key if self._key in found else next(iter(found))
            cause = worded(found[key], say.language)
            self._tell(say("cast.problem", seat=shipped_keys().index(key) + 1, cause=cause), fault=True)
        else:
            self._tell(say("cast.about"))
        self.save.setEnabled(not found)
        self.export_file.setEnabled(bool(self._edits) and not found)
        self.reset_all.setEnabled(bool(self._edits))
        self.reset_one.setEnabled(self._key in self._edits)

    def _tell(self, text: str, *, fault: bool = False) -> None:
        self.verdict.setText(text)
        self.verdict.setAccessibleDescription(text)
        self.verdict.set_colour(theme.RED if fault else theme.MUTED)

    def _show_failure(self, failure: Failure) -> None:
        self._tell(failure.worded(self._say), fault=True)

    def _reset_one(self) -> None:
        self._replace({key: own for key, own in self._edits.items() if key != self._key})

    def _ask_to_reset_all(self) -> None:
        confirm(self._app, self._say("cast.sure_reset"), self._say("form.reset"), lambda: self._replace({}))

    def _ask_to_import(self) -> None:
        ask_which(self, self._say("cast.title"), TOML, lambda name: self.open_personas(Path(name)))

    def _offer_import(self, edits: Edits) -> None:
        take = partial(self._replace, {key: own for key, own in edits.items() if own != Persona()})
        self._validate()
        if self._edits:
            confirm(self._app, self._say("cast.sure_import"), self._say("cast.replace"), lambda: take())
        else:
            take()

    def _ask_to_export(self) -> None:
        ask_where(self._app, self, self._say("saving.title"), "cast.toml", self._export)

    def _export(self, path: Path) -> None:
        with caught(self._show_failure):
            export_personas(self._edits, path)
            self._tell(self._say("cast.exported", name=path.name))

    def _save(self) -> None:
        with caught(self._show_failure):
            save_own_cast(self._edits)
            self.saved.emit()
            self.accept()
