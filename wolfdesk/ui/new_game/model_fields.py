"""The new-game form's fields for the players' model and the game's language."""

from collections.abc import Iterable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from wolfdesk.game.view import Language
from wolfdesk.inference.machine import GIGABYTE, amount
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.lobby import BOTS, Setup
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Choice, Label, fields
from wolfdesk.ui.wording import Wording


class ModelFields(QWidget):
    changed = Signal()

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self.entries: dict[str, Entry] = {}
        self._preferred: Language | None = None
        """The language to restore after a model that does not speak it has forced another."""
        self.model = Choice(say("form.model"))
        self.about = Label("", 12, theme.MUTED)
        self.language = Choice(say("form.language"))
        """Laid out by the form, beside the seed."""
        self.language.refill([(Wording(each)("form.own_name"), each) for each in LANGUAGES], say.language)
        fields(self, [self.model], self.about)
        self.model.currentIndexChanged.connect(self._model_chosen)
        self.language.currentIndexChanged.connect(self._language_chosen)
        self.language.activated.connect(self._language_chosen)

    def offer(self, entries: Iterable[Entry]) -> list[tuple[str, str]]:
        """Lists the bots and these models, and returns the caption and name of each."""
        self.entries = {entry.name: entry for entry in entries}
        players = [(self._say("form.bot", name=bot), bot) for bot in BOTS]
        for name, entry in self.entries.items():
            size = amount(entry.gigabytes * GIGABYTE) if entry.gigabytes else ""
            note = self._say("form.server") if entry.on_server else size
            players.append((f"{name} · {note}" if note else name, name))
        self.model.refill(players)
        return players

    def adopt(self, name: str, language: Language | None) -> None:
        """Selects a model and a language silently. None means the window's language, if supported."""
        self.model.refill(None, name)
        self.language.refill(None, language or self._say.language)
        self._preferred = None
        if language is None or self._spoken == (language,):
            self._preferred = self._say.language
            self._suit_language()

    def describe(self, setup: Setup) -> None:
        say, name = self._say, self.model.currentData()
        names = dict.fromkeys((name, setup.werewolves or "", *setup.seats.values()))
        entries = (self.entries[each] for each in names if each in self.entries)
        unfit = [entry.name for entry in entries if setup.language not in entry.languages]
        listed = str(phrases(say.language, "game")["separator"]).join
        if entry := self.entries.get(name):
            spoken = listed(say(f"language.{language}") for language in entry.languages)
            lines = [say("form.served" if entry.on_server else "form.speaks", languages=spoken)]
        else:
            lines = [say(f"bot.{name}")]
        if unfit:
            lines.append(say("form.only", names=listed(unfit), language=say(f"language.{setup.language}")))
        self.about.setText("\n".join(lines))
        self.about.set_colour(theme.AMBER if unfit else theme.MUTED)

    @property
    def _spoken(self) -> tuple[Language, ...]:
        entry = self.entries.get(self.model.currentData())
        return entry.languages if entry else tuple(LANGUAGES)

    def _suit_language(self) -> None:
        wanted = self._preferred or self.language.currentData()
        self._preferred = None if wanted in self._spoken else wanted
        self.language.refill(None, self._spoken[0] if self._preferred else wanted)

    def _model_chosen(self) -> None:
        self._suit_language()
        self.changed.emit()

    def _language_chosen(self) -> None:
        self._preferred = None
        self.changed.emit()
