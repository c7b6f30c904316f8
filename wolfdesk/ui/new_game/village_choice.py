"""The list of villages: the shipped ones, the user's own, and any file."""

from pathlib import Path

from PySide6.QtCore import Signal

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.village import Village
from wolfdesk.library.villages import load_village, own_villages, shipped_key, village_names
from wolfdesk.lobby import Setup
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Choice
from wolfdesk.ui.failure import caught
from wolfdesk.ui.file_dialogs import TOML, ask_which


class VillageChoice(Choice):
    taken = Signal()
    """Emitted whenever a village is loaded, even if it is the same one again."""

    def __init__(self, app: AppContext) -> None:
        super().__init__(app.say("form.village"))
        self._app, self._say = app, app.say
        self.name = shipped_key(Setup().village)
        """The name or path of the chosen village, as `load_village` takes it."""
        self.village = load_village(self.name)
        self._own: dict[str, Path] = {}
        self.relist()
        self.currentIndexChanged.connect(self._index_changed)

    @property
    def own_file(self) -> Path | None:
        return self._own.get(self.name)

    def take(self, name: str) -> None:
        """Loads and selects a village. If it cannot be read, this raises and keeps the previous one."""
        name = shipped_key(name)
        try:
            self.village, self.name = load_village(name), name
        finally:
            self.relist()
        self.taken.emit()

    def use(self, name: str) -> None:
        """`take`, with an error dialog if it fails."""
        with caught(self._app.failed.emit):
            self.take(name)

    def is_stale(self) -> bool:
        """Whether the village's file has changed or become unreadable since it was loaded."""
        try:
            return load_village(self.name) != self.village
        except WolfdeskError:
            return True

    def relist(self) -> None:
        say, self._own = self._say, own_villages()
        items = {shipped_key(name): say.village(name) for name in village_names()}
        items |= {name: say("form.own", name=path.stem) for name, path in self._own.items()}
        items.setdefault(self.name, Path(self.name).name)
        self.refill([*((text, name) for name, text in items.items()), (say("form.file"), None)], self.name)

    def edit(self, village: Village, own: Path | None = None) -> None:
        from wolfdesk.ui.new_game.editor import VillageEditor

        editor = VillageEditor(self._app, village, own)
        editor.saved.connect(self.use)
        editor.deleted.connect(lambda: self.use(Setup().village))
        editor.open()

    def _index_changed(self) -> None:
        if name := self.currentData():
            self.use(name)
            return
        ask_which(self, self.accessibleName(), TOML, self.use).rejected.connect(self.relist)
