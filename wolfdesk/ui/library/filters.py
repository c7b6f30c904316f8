"""The row of filters over the list."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from wolfdesk.game.roles import Winner
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import Facets, Query
from wolfdesk.ui.controls import Choice, fields
from wolfdesk.ui.wording import Wording

_GROUPS = {
    "all": Query(),
    "mine": Query(mine=True),
    "watched": Query(mine=False, imported=False),
    "imported": Query(imported=True),
    "deleted": Query(deleted=True),
}


class Filters(QWidget):
    changed = Signal()

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self._any = (say("library_filter.any"), "")
        self._all = [
            Choice(say(f"library_filter.{name}"))
            for name in ("shelf", "outcome", "village", "model", "language")
        ]
        self.group, self.outcome, self.village, self.model, self.language = self._all
        self.group.refill([(say(f"library_shelf.{name}"), name) for name in _GROUPS])
        outcomes = ("unfinished", "finished", *(winner.value for winner in Winner))
        self.outcome.refill([self._any, *((say(f"library_outcome.{name}"), name) for name in outcomes)])
        self.language.refill([self._any, *((say(f"library_language.{name}"), name) for name in LANGUAGES)])
        self._facets: Facets | None = None
        self.offer(Facets((), ()))
        for choice in self._all:
            choice.currentIndexChanged.connect(self.changed)
        fields(self, list(self._all))

    def query(self, text: str) -> Query:
        village, model, language, outcome = (
            choice.currentData() or None for choice in (self.village, self.model, self.language, self.outcome)
        )
        group = _GROUPS[self.group.currentData()]
        return replace(group, text=text, village=village, model=model, language=language, outcome=outcome)

    def offer(self, facets: Facets) -> None:
        if facets != self._facets:
            self._facets = facets
            self._offer(self.village, facets.villages, self._say.village)
            self._offer(self.model, facets.models, str)

    def clear(self) -> None:
        """Resets every filter, without emitting `changed`."""
        self.group.refill(None, "all")
        for choice in self._all[1:]:
            choice.refill(None, "")

    def _offer(self, choice: Choice, names: Sequence[str], title: Callable[[str], str]) -> None:
        """Refills a filter. The current choice stays in it, even when its last game is gone."""
        names = [name for name in dict.fromkeys([*map(one_line, names), choice.currentData()]) if name]
        choice.refill([self._any, *((title(name), name) for name in names)])
        choice.view().setMinimumWidth(min(480, choice.view().sizeHintForColumn(0) + 30))
