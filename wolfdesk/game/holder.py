"""Who holds a seat, with all that it takes to seat them again."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum


class Assist(StrEnum):
    NONE = "none"
    MEMO = "memo"
    COACH = "coach"
    SCRIPT = "script"


class Memory(StrEnum):
    FULL = "full"
    WINDOW = "window"
    DIGEST = "digest"


@dataclass(frozen=True)
class Bot:
    name: str


@dataclass(frozen=True)
class ModelUsed:
    name: str
    """Short, for showing."""
    source: str
    """A Hugging Face id, a folder, or a server's name for the model."""
    revision: str | None
    quantization: str
    context: int
    temperature: float
    top_p: float
    repetition_penalty: float
    thinking: bool
    speech_tokens: int
    backend: str = "mlx"
    """Or `ollama` or `openai`. A server's address is never recorded: `name` finds it in the catalogue."""
    thought_tokens: int | None = None
    """None is the same as `speech_tokens`."""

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
    """The user's own folder, as is `prompts`."""
    prompts: str | None = None

    @property
    def name(self) -> str:
        return f"{self.planner.name}+{self.speaker.name}" if self.planner else self.speaker.name

    @property
    def checker(self) -> ModelUsed | None:
        """The model that answers the guard's questions, if any are asked."""
        return (self.planner or self.speaker) if self.guard and self.assist is not Assist.SCRIPT else None

    def without_paths(self) -> "Model":
        """Folders go by their own names, since the path to one can name its owner."""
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
    """A server's name for a model can be a path too, on any system. An id such as owner/name is kept."""
    is_path = re.match(r"[/\\~.]|[A-Za-z]:[/\\]", source)
    return re.split(r"[/\\]", source.rstrip("/\\"))[-1] or source if is_path else source
