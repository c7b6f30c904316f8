"""How a game was set up: the seed, the village's options, and each model with its settings.

Every field is listed, so one added later is never left out. A field with no label is shown by its name.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from typing import Any

from wolfdesk.game.holder import Holder, Model, ModelUsed
from wolfdesk.game.notes import Folded, ModelSetting, Seated, Unapplied
from wolfdesk.game.roles import Role, Seat
from wolfdesk.language.phrases import phrases
from wolfdesk.library.exports.transcript import Transcript
from wolfdesk.library.villages import village_keys
from wolfdesk.unknown_context import UNKNOWN_CONTEXT


@dataclass(frozen=True)
class SettingsGroup:
    title: str
    facts: list[tuple[str, str]]


def settings_summary(transcript: Transcript) -> list[SettingsGroup]:
    writer = _SettingsSummary(transcript)
    return [writer.game(), *writer.holders()]


class _SettingsSummary:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._view = transcript.view
        self._narrator = transcript.narrator
        self._words = transcript.words
        self._notices = phrases(transcript.view.header.language, "notices")["value"]

    def game(self) -> SettingsGroup:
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
        return SettingsGroup(self._words["village"], facts + personas)

    def holders(self) -> Iterator[SettingsGroup]:
        seats: dict[Holder, list[str]] = {}
        holders: dict[Seat, Holder] = {}
        changes: dict[Holder | None, list[Folded | Unapplied]] = {}
        for index, event in enumerate(self._view.events):
            for note in self._view.notes_on(index):
                if isinstance(note, Seated):
                    name = self._narrator.name(note.seat)
                    since = self._words["since"].format(name=name, day=event.day)
                    seats.setdefault(note.holder, []).append(since if index else name)
                    holders[note.seat] = note.holder
                elif isinstance(note, Folded | Unapplied):
                    changes.setdefault(holders.get(note.seat), []).append(note)
        for holder, names in seats.items():
            facts = self._facts({"seats": self._narrator.listed(names)})
            notes = changes.get(holder, [])
            if isinstance(holder, Model):
                facts += self._model(holder.speaker, notes)
                facts += self._settings(holder, self._memory(holder, notes))
            if isinstance(holder, Model) and holder.planner:
                planner = self._model(holder.planner, notes)
                facts += [(self._words["planner"].format(label=label), value) for label, value in planner]
            yield SettingsGroup(self._transcript.holder(holder), facts)

    def _model(self, model: ModelUsed, notes: list[Folded | Unapplied]) -> list[tuple[str, str]]:
        """A model's settings. Any that the server refused or ignored is marked as such."""
        used = {"context": self._notices["unknown_context"]} if model.context == UNKNOWN_CONTEXT else {}
        for note in (note for note in notes if isinstance(note, Unapplied) and note.model == model.name):
            for setting in note.settings:
                asked = self._text(getattr(model, setting, self._words["label"]["seed"]))
                words = self._notices["ignored" if setting is ModelSetting.THINKING else "refused"]
                day, opposite = self._view.events[note.anchor].day, self._text(not model.thinking)
                used.setdefault(setting.value, words.format(day=day, asked=asked, used=opposite))
        return self._settings(model, used)

    def _memory(self, holder: Model, notes: list[Folded | Unapplied]) -> dict[str, str]:
        days = [self._view.events[note.anchor].day for note in notes if isinstance(note, Folded)]
        if not days:
            return {}
        asked = self._text(holder.memory)
        return {"memory": self._notices["folded"].format(asked=asked, day=days[0], count=len(days))}

    def _settings(self, settings: Any, used: dict[str, str]) -> list[tuple[str, str]]:
        values = {field.name: getattr(settings, field.name) for field in fields(settings)} | used
        return self._facts({key: value for key, value in values.items() if not is_dataclass(value)})

    def _facts(self, values: dict[str, Any]) -> list[tuple[str, str]]:
        return [
            (self._words["label"].get(key, key), self._text(value))
            for key, value in values.items()
            if value not in (None, "", ())
        ]

    def _text(self, value: object) -> str:
        if isinstance(value, bool | Enum):
            return str(self._words["value"].get(str(value).lower(), value))
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
