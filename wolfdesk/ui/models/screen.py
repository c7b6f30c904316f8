"""The Models screen: the catalogue beside the chosen model's details."""

import asyncio
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from wolfdesk.files import fold
from wolfdesk.inference.machine import MemoryFit, amount
from wolfdesk.inference.models import hub, removal
from wolfdesk.inference.models.catalogue import own_file
from wolfdesk.inference.models.inventory import DiskState, Inventory, ModelStatus, survey
from wolfdesk.lobby import Setup
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext, Screen
from wolfdesk.ui.controls import Button, FooterLabel, Label, Panel, click_on_delete, row, set_row
from wolfdesk.ui.error_dialog import reveal
from wolfdesk.ui.failure import Failure
from wolfdesk.ui.file_dialogs import dropped_files
from wolfdesk.ui.models import captions
from wolfdesk.ui.models.add_dialog import AddDialog
from wolfdesk.ui.models.base_dialog import line
from wolfdesk.ui.models.convert_dialog import ConvertDialog
from wolfdesk.ui.models.found_dialog import FoundDialog
from wolfdesk.ui.models.jobs import Jobs
from wolfdesk.ui.models.key_dialog import KeyDialog
from wolfdesk.ui.models.model_list import ModelList, ModelRow
from wolfdesk.ui.models.model_panel import ModelPanel
from wolfdesk.ui.models.remove_dialog import RemoveDialog
from wolfdesk.ui.session.game_thread import BackgroundTask, in_thread

_COLUMNS = {"size": 74, "languages": 124, "memory": 104, "state": 148}


class ModelsScreen(Screen):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        say = app.say
        self.inventory: Inventory | None = None
        self.jobs = Jobs(app)
        headings = [say(f"models_column.{key}") for key in ("model", *_COLUMNS)]
        self.models = ModelList(say("tab.models"), headings, list(_COLUMNS.values()))
        self.details = ModelPanel(say)
        self.filter = line(say("models.filter"), say("models.filter"))
        self.notice = Label(say("models.reading"), 14, theme.MUTED)
        self.show_folder = Button(say("models.mend"), lambda: reveal(own_file().parent))
        self.again = Button(say("models.again"), self.refresh)
        self.totals, self.activity = FooterLabel(), FooterLabel(theme.GOLD, right=True)
        self._surveying: BackgroundTask | None = None
        self._name_to_select: str | None = None
        self._lay_out()
        self.filter.textChanged.connect(self._fill)
        self.models.currentItemChanged.connect(self._show_chosen)
        self.models.itemActivated.connect(self.details.focus_first)
        self.details.asked.connect(self._do)
        self.jobs.changed.connect(self._fill)
        self.jobs.downloaded.connect(partial(self._announce, "models_news.downloaded"))
        self.jobs.converted.connect(partial(self._announce, "models_news.converted"))
        self.jobs.converted.connect(self._show_next)
        app.catalogue_changed.connect(self.refresh)
        click_on_delete(self.models, self.details.buttons["remove"])

    @property
    def chosen(self) -> ModelStatus | None:
        models = self.inventory.statuses if self.inventory else ()
        return next((model for model in models if model.entry.name == self.models.chosen), None)

    def enter(self) -> None:
        self.refresh()
        self.models.setFocus()

    def search(self) -> None:
        self.filter.setFocus()
        self.filter.selectAll()

    def refresh(self) -> None:
        if self._surveying:
            self._surveying.cancel()
        self._surveying = self.app.games.run_task(in_thread(survey))
        self._surveying.done.connect(self._surveyed)
        self._surveying.failed.connect(self._unreadable)

    def add(self, kind: str = "hub", model: str = "") -> AddDialog:
        dialog = AddDialog(self.app, kind, model)
        dialog.added.connect(self._added)
        dialog.open()
        return dialog

    def find_on_disk(self) -> None:
        dialog = FoundDialog(self.app)
        dialog.added.connect(self._added)
        dialog.serving_wanted.connect(lambda command: self.add().serve(command))
        dialog.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # Any other file is left to the main window, which imports it as a game.
        paths = dropped_files(event)
        if len(paths) == 1 and (paths[0].is_dir() or paths[0].suffix.lower() == ".gguf"):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = dropped_files(event)[0]
        dialog = self.add("folder", str(path))
        if not path.is_dir():
            dialog.submit()

    def _added(self, name: str) -> None:
        self._show_next(name)
        self._announce("models_news.added", name)
        self.app.catalogue_changed.emit()

    def _announce(self, key: str, name: str) -> None:
        self.app.announced.emit(self.app.say(key, name=name))

    def _show_next(self, name: str) -> None:
        """Selects this model once the catalogue has been read again."""
        self._name_to_select = name
        self.filter.clear()

    def _surveyed(self, found: Inventory) -> None:
        first, self.inventory, self._surveying = self.inventory is None, found, None
        sizes = found.memory | {"used": amount(found.on_disk), "free": amount(found.free_disk)}
        self.totals.setText(self.app.say("models.totals", **sizes))
        self._show_list(self._name_to_select or (found.recommended if first else None))
        self._name_to_select = None
        if first and self.isVisible() and not self.filter.hasFocus():
            self.models.setFocus()

    def _unreadable(self, failure: Failure) -> None:
        self.inventory = self._surveying = None
        self._show_list()
        self.notice.setText(failure.worded(self.app.say))
        self.show_folder.show()
        self.again.show()

    def _fill(self) -> None:
        if self.inventory:
            self._show_list()

    def _show_list(self, chosen: str | None = None) -> None:
        say, typed = self.app.say, fold(self.filter.text()).split()
        models = sorted(self.inventory.statuses if self.inventory else (), key=self._rank)
        rows = [each for each in map(self._row, models) if all(word in _search_text(each) for word in typed)]
        self.models.fill(rows, chosen)
        self.models.setVisible(bool(rows))
        self.notice.setText(say("models.no_match"))
        self.notice.setVisible(not rows)
        self.show_folder.hide()
        self.again.hide()
        self.activity.setText("  ·  ".join(self._activity()))
        self._show_chosen()

    def _activity(self) -> list[str]:
        return [f"{name}: {captions.stage(self.app.say, job)}" for name, job in self.jobs.progress.items()]

    def _rank(self, model: ModelStatus) -> tuple[bool, bool, int]:
        """The sort key: the recommended model first and absent models last, then by memory fit."""
        assert self.inventory
        fit = list(MemoryFit).index(model.fit) if model.fit else 0
        return model.entry.name != self.inventory.recommended, model.held is DiskState.ABSENT, fit

    def _row(self, model: ModelStatus) -> ModelRow:
        assert self.inventory
        say, entry = self.app.say, model.entry
        progress = self.jobs.progress.get(entry.name)
        unknown = "–", theme.MUTED
        cells = (
            (amount(model.size), theme.TEXT) if model.size else unknown,
            (captions.languages(say, entry.languages), theme.TEXT),
            (say(f"models_fit.{model.fit.value}"), captions.FIT_COLOURS[model.fit]) if model.fit else unknown,
            captions.state(say, model, progress),
        )
        tag = say("models.recommended") if entry.name == self.inventory.recommended else ""
        share = progress.share if progress else None
        return ModelRow(entry.name, entry.name, captions.source(entry), cells, tag, share)

    def _show_chosen(self) -> None:
        model = self.chosen
        self.details.setVisible(model is not None)
        if model and self.inventory:
            name = model.entry.name
            self.details.show_model(
                model,
                self.jobs.progress.get(name),
                self.jobs.trials.get(model.entry),
                own=name in self.inventory.catalogue.own,
                recommended=name == self.inventory.recommended,
            )

    def _do(self, action: str) -> None:
        model, app = self.chosen, self.app
        if model is None or not self.details.buttons[action].isVisible():
            return
        entry = model.entry
        match action:
            case "play":
                app.play_wanted.emit(Setup(model=entry.name))
            case "download":
                self.jobs.download(entry)
            case "test":
                self.jobs.test(entry)
            case "cancel":
                self.jobs.cancel(entry.name)
            case "convert":
                dialog = ConvertDialog(app, model)
                dialog.planned.connect(self.jobs.convert)
                dialog.open()
            case "key":
                KeyDialog(app, "key", entry.base_url).open()
            case "token":
                KeyDialog(app, "token", hub.endpoint()).open()
            case "reveal" if model.place:
                reveal(model.place)
            case "remove":
                task = app.run_task(lambda lobby, _: asyncio.to_thread(removal.plan, lobby.catalogue, entry))
                task.done.connect(lambda planned: RemoveDialog(app, planned).open())

    def _lay_out(self) -> None:
        say = self.app.say
        self.setAcceptDrops(True)
        self.filter.setClearButtonEnabled(True)
        self.filter.setFixedWidth(200)
        find, add = Button(say("models.find"), self.find_on_disk), Button(say("models.add"), self.add)
        set_row(self.toolbar, None, self.filter, find, add)
        set_row(self.footer, self.totals, self.activity).setStretch(0, 2)
        self.activity.setIndent(0)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        card = QVBoxLayout(panel := Panel())
        card.setContentsMargins(10, 8, 8, 10)
        card.addWidget(self.models, 1)
        card.addWidget(self.notice, 1)
        card.addLayout(row(None, self.show_folder, self.again, None))
        for widget in (self.models, self.details, self.show_folder, self.again):
            widget.hide()
        self.details.setMinimumWidth(340)
        self.details.setMaximumWidth(480)
        body = QHBoxLayout(self)
        body.setSpacing(theme.GAP)
        body.addWidget(panel, 7)
        body.addWidget(self.details, 3)
        body.setContentsMargins(0, 0, 0, 0)


def _search_text(row: ModelRow) -> str:
    return fold(" ".join((row.name, row.source, row.tag, *(text for text, _ in row.cells))))
