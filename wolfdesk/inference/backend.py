"""The interface of every backend: generating text and scoring options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from wolfdesk.errors import WolfdeskError


@dataclass(frozen=True)
class Prompt:
    """One user message, `shared + history + cue`, split at the points where the KV cache is saved."""

    shared: str
    """Text that is the same for every owner, such as the rules. It is evaluated once."""
    history: str
    """The owner's own text. It normally only grows, and the state at its end is kept."""
    cue: str
    """The current question. Its state is not kept, except up to `bookmark`."""
    owner: str = field(compare=False)
    """The key under which the state is kept, such as a seat. Cache hits depend only on token ids."""
    bookmark: int = field(default=0, compare=False)
    """How many of the cue's characters a coming request of this owner will repeat, on the same history."""

    @property
    def text(self) -> str:
        return self.shared + self.history + self.cue


@dataclass(frozen=True)
class Sampling:
    temperature: float = 0.7
    top_p: float = 0.95
    repetition_penalty: float = 1.0
    thinking: bool = False


@dataclass(frozen=True)
class Usage:
    prompt: int = 0
    """Prompt tokens sent."""
    evaluated: int = 0
    """Prompt tokens that had to be evaluated, now or in idle time since the owner's last request."""
    generated: int = 0
    seconds: float = 0.0
    """Time spent on this request, not queueing. A batched pass is split among its requests by tokens."""
    writing: float = 0.0
    """The part of `seconds` that came after the prompt was evaluated."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + getattr(other, name) for name, mine in vars(self).items()))


@dataclass(frozen=True)
class Generation:
    """A request for a reply."""

    prompt: Prompt
    sampling: Sampling
    seed: int
    max_tokens: int
    schema: Mapping[str, Any] | None = None
    """A JSON schema. MLX's reply always fits it, however small `max_tokens` is. A server may ignore it."""
    opening: str = ""
    """Text that starts the model's turn, for it to continue. Not part of the reply. Servers ignore it."""
    enough: Callable[[str], bool] | None = None
    """Called with the reply so far after each token, on any thread. True ends the reply."""
    grammar: str | None = None
    """A grammar in llguidance's Lark syntax, in place of `schema`. MLX only; `max_tokens` can cut it off."""
    endless: bool = False
    """For benchmarks: MLX's free text never draws a stop token, and so runs to `max_tokens`."""


@dataclass(frozen=True)
class Completion:
    text: str
    cut_short: bool
    """Whether the reply was cut off by `max_tokens` or by a server's broken stream."""
    usage: Usage
    unapplied: tuple[str, ...] = ()
    """The settings that a server refused or ignored: fields of `Sampling`, or `seed`."""


@dataclass(frozen=True)
class Scores:
    logprobs: tuple[float, ...]
    """For each option, the log-probability of all its tokens.

    A server scores only the first token. If it does not list that token, its lowest listed value is used.
    """
    usage: Usage


class ContextOverflowError(WolfdeskError):
    """The prompt and its reply do not fit in the model's usable context."""


class ScoresUnavailableError(WolfdeskError):
    """A server gives no log-probabilities that tell the options apart."""


class Backend(Protocol):
    """A loaded model. Cancelling the awaiting task stops the work between tokens or prefill chunks."""

    @property
    def context(self) -> int:
        """The usable context, in tokens, or `UNKNOWN_CONTEXT`."""

    async def generate(
        self, generation: Generation, on_text: Callable[[str], None] | None = None
    ) -> Completion:
        """`on_text` gets the whole reply so far, in whole characters, on the caller's event loop."""

    async def score(self, prompt: Prompt, options: Sequence[str]) -> Scores: ...

    def count(self, prompt: Prompt) -> int:
        """The tokens that this prompt takes, chat template included.

        For a server it is an estimate that errs high, and includes room for the model's reasoning.
        """

    def defuse(self, text: str) -> str:
        """Escape untrusted text, changing it as little as possible, so that it holds no special token."""

    def release(self, owner: str) -> None:
        """Free the state kept for this owner."""


@runtime_checkable
class Anticipating(Protocol):
    """A backend that can prepare for coming requests. No reply depends on these calls."""

    def expect(self, owner: str, turns: int) -> None:
        """Note that the owner is next needed in `turns` turns, until the next such call or `release`.

        When memory runs short, the owner that is needed last loses its state first.
        """

    async def prefetch(self, prompt: Prompt, thinking: bool = False) -> None:
        """Evaluate the owner's history in advance, while no request is running and if memory allows.

        `thinking` must match the coming request, since it can change how a prompt begins. Cancelling keeps
        what was evaluated.
        """
