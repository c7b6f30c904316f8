"""The dialog that lists the models that other programs keep on this computer, and adds them."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal

from wolfdesk.errors import worded
from wolfdesk.inference.machine import amount
from wolfdesk.inference.models import discovery, folder
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.models.discovery import Found, SearchResult
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Label
from wolfdesk.ui.file_dialogs import FOLDER, ask_which
from wolfdesk.ui.models import captions
from wolfdesk.ui.models.base_dialog import BaseDialog
from wolfdesk.ui.models.model_list import ModelList, ModelRow
from wolfdesk.ui.session.game_thread import in_thread


class FoundDialog(BaseDialog):
    added = Signal(str)
    serving_wanted = Signal(str)
    """The command that serves a GGUF file."""

    def __init__(self, app: AppContext) -> None:
        super().__init__(app, app.say("models_found.title"), 760)
        say = self.say
        self._found: dict[str, Found] = {}
        headings = [say(f"models_column.{key}") for key in ("model", "size", "keeper", "use")]
        self.models = ModelList(say("models_found.title"), headings, (76, 110, 150))
        self.models.setFixedHeight(330)
        self.models.hide()
        self.add = Button(say("models_add.add"), self._add_chosen, "primary")
        self.add_all = Button(say("models_found.all"), lambda: self._add(self._usable))
        elsewhere = Button(say("models_found.elsewhere"), self._browse)
        about = Label(say("models_found.about"), 12, theme.MUTED)
        self.lay_out(about, self.models, buttons=[elsewhere, self.add_all, self.add], leave="models_do.close")
        self.models.currentItemChanged.connect(self._offer)
        self.models.itemDoubleClicked.connect(self._add_chosen)
        self._offer()
        self.search()

    def search(self, *folders: str) -> None:
        places = [Path(place) for place in folders]
        self.run(in_thread(discovery.search, places), self._searched, "models_found.looking")

    @property
    def _usable(self) -> list[Found]:
        return [found for found in self._found.values() if found.kind != "gguf"]

    def _searched(self, result: SearchResult) -> None:
        self._list(result.models)
        if result.warnings:
            self.tell("\n".join(worded(each, self.say.language) for each in result.warnings))

    def _list(self, found: Sequence[Found]) -> None:
        self._found = {each.model: each for each in found}
        self.models.fill([self._row(each) for each in found])
        self.models.setVisible(bool(found))
        self.models.setFocus()
        self._offer()
        self.tell("" if found else self.say("models_found.nothing"))

    def _row(self, found: Found) -> ModelRow:
        use = self.say(f"models_found.{found.kind}"), theme.AMBER if found.kind == "gguf" else theme.TEAL
        cells = (amount(found.size), theme.TEXT), (found.keeper, theme.TEXT), use
        return ModelRow(found.model, Path(found.model).name, captions.short(found.model), cells)

    def _offer(self) -> None:
        chosen = self._found.get(self.models.chosen or "")
        self.add.setText(
            self.say("models_found.how" if chosen and chosen.kind == "gguf" else "models_add.add")
        )
        self.add.setVisible(chosen is not None)
        self.add_all.setVisible(len(self._usable) > 1)

    def _add_chosen(self) -> None:
        chosen = self._found.get(self.models.chosen or "")
        if chosen and chosen.kind == "gguf":
            self.accept()
            self.serving_wanted.emit(folder.serving(chosen.model))
        elif chosen:
            self._add([chosen])

    def _add(self, wanted: list[Found]) -> None:
        """Adds models one at a time, so that the list is still right after an error."""

        def done(entry: Entry) -> None:
            self._list([each for each in self._found.values() if each != wanted[0]])
            self.tell(self.say("models_news.added", name=entry.name))
            self.added.emit(entry.name)
            if wanted[1:]:
                self._add(wanted[1:])

        self.run(in_thread(discovery.add, wanted[0]), done)

    def _browse(self) -> None:
        ask_which(self, self.say("models_found.elsewhere"), FOLDER, self.search)
