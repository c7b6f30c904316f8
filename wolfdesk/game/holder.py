"""Who holds a seat, as saved in a game: a bot, a person, or a model with the settings needed to resume."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum


class Assist(StrEnum):
    """How much help a model gets: nothing, playbook advice, also deductions, or the logic bot's lines."""

    NONE = "none"
    MEMO = "memo"
    COACH = "coach"
    SCRIPT = "script"


class Memory(StrEnum):
    """The talk kept in a prompt: all of it, the latest lines, or today's after a digest of the claims."""

    FULL = "full"
    WINDOW = "window"
    DIGEST = "digest"


@dataclass(frozen=True)
class Bot:
    name: str


@dataclass(frozen=True)
class ModelUsed:
    """One model and the settings that it played with."""

    name: str
    """The short name that users see."""
    source: str
    """A Hugging Face id, a folder, or a server's name for the model."""
    revision: str | None
    quantization: str
    context: int  # In tokens.
    temperature: float
    top_p: float
    repetition_penalty: float
    thinking: bool
    speech_tokens: int
    backend: str = "mlx"
    """`mlx`, `ollama` or `openai`. A server's address is never recorded: `name` finds it in the catalogue."""
    thought_tokens: int | None = None
    """The token budget for a private thought. None means the same as `speech_tokens`."""

    @property
    def tokens_for_thought(self) -> int:
        return self.thought_tokens or self.speech_tokens


@dataclass(frozen=True)
class Model:
    speaker: ModelUsed
    planner: ModelUsed | None = None
    """None when the speaker plans too."""
    assist: Assist = Assist.MEMO
    memory: Memory = Memory.FULL
    guard: bool = True
    playbooks: str | None = None
    """The user's folder of playbooks. `prompts` is the user's folder of prompt templates."""
    prompts: str | None = None

    @property
    def name(self) -> str:
        return f"{self.planner.name}+{self.speaker.name}" if self.planner else self.speaker.name

    @property
    def checker(self) -> ModelUsed | None:
        """The model that answers the guard's questions, if any are asked."""
        return (self.planner or self.speaker) if self.guard and self.assist is not Assist.SCRIPT else None

    def without_paths(self) -> "Model":
        """A copy with each path cut to its last part, since a full path can contain the user's name."""
        speaker, planner = self.speaker, self.planner
        return replace(
            self,
            speaker=replace(speaker, source=last_part(speaker.source)),
            planner=planner and replace(planner, source=last_part(planner.source)),
            playbooks=self.playbooks and last_part(self.playbooks),
            prompts=self.prompts and last_part(self.prompts),
        )


@dataclass(frozen=True)
class Person:
    @property
    def name(self) -> str:
        return "human"


Holder = Bot | Model | Person


def last_part(source: str) -> str:
    """The last part of a POSIX or Windows path. Anything else, such as the id owner/name, is kept whole."""
    is_path = re.match(r"[/\\~.]|[A-Za-z]:[/\\]", source)
    return re.split(r"[/\\]", source.rstrip("/\\"))[-1] or source if is_path else source
