"""The form's section on how models play: their assistance, memory, guard and sampling."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from wolfdesk.game.holder import Assist, Memory
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.lobby import Setup
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Choice, Label, fields
from wolfdesk.ui.new_game.collapsible import Collapsible
from wolfdesk.ui.new_game.numbers import NumberField
from wolfdesk.ui.new_game.path_choice import PathChoice
from wolfdesk.ui.wording import Wording

RANGES = {
    "temperature": (0, 5),
    "top_p": (0.01, 1),
    "repetition_penalty": (1, 2),
    "speech_tokens": (1, 4096),
    "thought_tokens": (1, 4096),
}


class AssistFields(Collapsible):
    def __init__(self, say: Wording) -> None:
        super().__init__(say, say("conduct.title"))
        automatic, on, off = (say("form.automatic"), ""), (say("form.on"), "on"), (say("form.off"), "off")
        self.assist, self.memory, self.guard, self.thinking = (
            Choice(say(f"conduct.{key}")) for key in ("assist", "memory", "guard", "thinking")
        )
        self.assist.refill([automatic, *((say(f"conduct.{level}"), level.value) for level in Assist)])
        self.memory.refill([(say(f"conduct.{kind}"), kind.value) for kind in Memory])
        self.guard.refill([on, off])
        self.guard.setToolTip(say("conduct.guard_is"))
        self.thinking.refill([automatic, on, off])
        self.numbers = {key: NumberField(say(f"conduct.{key}")) for key in RANGES}
        self.playbooks, self.prompts = (
            PathChoice(say(f"conduct.{key}"), [(say("form.shipped"), "")], say("form.folder"), folder=True)
            for key in ("playbooks", "prompts")
        )
        numbers = list(self.numbers.values())
        fields(
            self.body,
            [self.assist],
            [self.memory],
            [self.guard, self.thinking],
            [*numbers[:2]],
            [numbers[2]],
            [*numbers[3:]],
            Label(say("conduct.empty"), 12, theme.MUTED),
            [self.playbooks, self.prompts],
        ).setContentsMargins(0, 0, 0, 6)
        for choice in (self.assist, self.memory, self.guard, self.thinking):
            choice.currentIndexChanged.connect(self.changed)
        for signal in (self.playbooks.chosen, self.prompts.chosen, *(each.textChanged for each in numbers)):
            signal.connect(self.changed)
        self.changed.connect(self._recount)

    def applied(self, setup: Setup) -> Setup:
        sampling: dict[str, Any] = {}
        for key, field in self.numbers.items():
            if (number := field.read(*RANGES[key], whole=key.endswith("_tokens"))) is not None:
                sampling[key] = number
        if thinking := self.thinking.currentData():
            sampling["thinking"] = thinking == "on"
        return replace(
            setup,
            assist=Assist(self.assist.currentData()) if self.assist.currentData() else None,
            memory=Memory(self.memory.currentData()),
            guard=self.guard.currentData() == "on",
            sampling=sampling,
            playbooks=Path(self.playbooks.value) if self.playbooks.value else None,
            prompts=Path(self.prompts.value) if self.prompts.value else None,
        )

    def adopt(self, setup: Setup) -> None:
        thinking = setup.sampling.get("thinking")
        self.assist.refill(None, str(setup.assist or ""))
        self.memory.refill(None, setup.memory.value)
        self.guard.refill(None, "on" if setup.guard else "off")
        self.thinking.refill(None, "" if thinking is None else "on" if thinking else "off")
        self.playbooks.take(setup.playbooks or "")
        self.prompts.take(setup.prompts or "")
        for key, field in self.numbers.items():
            field.take(setup.sampling.get(key))
        self._recount()

    def show_defaults(self, entry: Entry | None) -> None:
        for key, field in self.numbers.items():
            # Only `thought_tokens` can be None, and it then defaults to `speech_tokens`.
            value = entry and getattr(entry, key)
            field.setPlaceholderText(f"{entry.speech_tokens if value is None else value:g}" if entry else "")

    def _recount(self) -> None:
        choices = (self.assist, self.memory, self.guard, self.thinking, self.playbooks, self.prompts)
        typed = sum(field.number() is not None for field in self.numbers.values())
        self.count(typed + sum(choice.currentIndex() > 0 for choice in choices))
