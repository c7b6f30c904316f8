"""A drop-down list of fixed values, whose last item browses for a file or folder."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal

from wolfdesk.ui.controls import Choice
from wolfdesk.ui.file_dialogs import FOLDER, TOML, ask_which


class PathChoice(Choice):
    chosen = Signal()

    def __init__(self, name: str, fixed: Sequence[tuple[str, str]], browse: str, *, folder: bool) -> None:
        super().__init__(name)
        self._fixed, self._browse, self._folder = fixed, browse, folder
        self.value: Path | str
        self.take(fixed[0][1])
        self.currentIndexChanged.connect(self._index_changed)

    def take(self, value: Path | str) -> None:
        """Selects a value without a signal."""
        self.value = value
        own = [(value.name, str(value))] if isinstance(value, Path) else []
        self.refill([*self._fixed, *own, (self._browse, None)], str(value))

    def _settle(self, value: Path | str) -> None:
        self.take(value)
        self.chosen.emit()

    def _index_changed(self, place: int) -> None:
        if place < len(self._fixed):
            self._settle(self.currentData())
        elif place == self.count() - 1:
            kinds = FOLDER if self._folder else TOML
            dialog = ask_which(self, self.accessibleName(), kinds, lambda name: self._settle(Path(name)))
            dialog.rejected.connect(lambda: self.take(self.value))
