"""Who holds a seat, with all that it takes to seat them again."""

from dataclasses import dataclass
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
    """A Hugging Face id or a folder."""
    revision: str | None
    quantization: str
    context: int
    temperature: float
    top_p: float
    repetition_penalty: float
    thinking: bool
    speech_tokens: int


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


Holder = Bot | Model
