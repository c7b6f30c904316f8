"""How a game was set up: the seed, the village's options, and each model with its settings.

Every field is listed, so one that is added later is never left out. Without a label it goes by its own name.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from typing import Any

from wolfdesk.game.holder import Holder, Model
from wolfdesk.game.notes import Seated
from wolfdesk.game.roles import Role
from wolfdesk.library.exports.chronicle import Chronicle
from wolfdesk.library.villages import village_keys


@dataclass(frozen=True)
class Panel:
    title: str
    facts: list[tuple[str, str]]


def colophon(chronicle: Chronicle) -> list[Panel]:
    writer = _Colophon(chronicle)
    return [writer.game(), *writer.holders()]


class _Colophon:
    def __init__(self, chronicle: Chronicle) -> None:
        self._chronicle = chronicle
        self._view = chronicle.view
        self._narrator = chronicle.narrator
        self._words = chronicle.words

    def game(self) -> Panel:
        header, narrator = self._view.header, self._narrator
        village = header.village
        cards = (f"{narrator.role(role)} ×{count}" for role in Role if (count := village.count(role)))
        values = {key: getattr(village, key) for key in village_keys(village)}
        values["roles"] = narrator.listed(cards)
        if village.always_dealt:
            values["always_dealt"] = narrator.cards(village.always_dealt)
        if village.werewolf_chance:
            values["werewolf_chance"] = f"{village.werewolf_chance * 100:g}%"
        facts = self._facts(values | {"seed": header.seed, "setting": header.setting})
        personas = [
            (self._words["persona"].format(name=character.name), character.persona)
            for character in header.characters
            if character.persona
        ]
        return Panel(self._words["village"], facts + personas)

    def holders(self) -> Iterator[Panel]:
        seats: dict[Holder, list[str]] = {}
        for index, event in enumerate(self._view.events):
            for note in self._view.notes_on(index):
                if isinstance(note, Seated):
                    name = self._narrator.name(note.seat)
                    since = self._words["since"].format(name=name, day=event.day)
                    seats.setdefault(note.holder, []).append(since if index else name)
        for holder, names in seats.items():
            facts = self._facts({"seats": self._narrator.listed(names)})
            if isinstance(holder, Model):
                facts += self._settings(holder.speaker) + self._settings(holder)
            if isinstance(holder, Model) and holder.planner:
                planner = self._settings(holder.planner)
                facts += [(self._words["planner"].format(label=label), value) for label, value in planner]
            yield Panel(self._chronicle.holder(holder), facts)

    def _settings(self, settings: Any) -> list[tuple[str, str]]:
        values = {field.name: getattr(settings, field.name) for field in fields(settings)}
        return self._facts({key: value for key, value in values.items() if not is_dataclass(value)})

    def _facts(self, values: dict[str, Any]) -> list[tuple[str, str]]:
        return [
            (self._words["label"].get(key, key), self._worded(value))
            for key, value in values.items()
            if value not in (None, "", ())
        ]

    def _worded(self, value: object) -> str:
        if isinstance(value, bool | Enum):
            return str(self._words["value"].get(str(value).lower(), value))
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
