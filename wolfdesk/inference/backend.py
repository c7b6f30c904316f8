"""The interface of every backend: generating text and scoring options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from wolfdesk.errors import WolfdeskError


@dataclass(frozen=True)
class Prompt:
    """One user message, `shared + history + cue`, split at the points where the KV state is kept."""

    shared: str
    """Text that is the same for every owner, such as the rules. It is evaluated once."""
    history: str
    """The owner's own text. It normally only grows, and the state at its end is kept."""
    cue: str
    """The current question. Its state is never kept."""
    owner: str = field(compare=False)
    """The name under which the state is kept and released. Cache hits depend on token ids alone."""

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
    """A local model's time spent on this request, without any wait for its turn.

    A shared pass is divided among its requests by their tokens, so a sum never counts a moment twice.
    """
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
    """The start of the model's turn, for it to continue. It is not part of the reply.

    A server ignores it, since few can continue a reply.
    """
    enough: Callable[[str], bool] | None = None
    """Called with the reply so far after each token, on any thread. True ends the reply."""
    grammar: str | None = None
    """In place of `schema`, a grammar in llguidance's Lark syntax. `max_tokens` can cut its reply short.

    A server refuses it.
    """
    endless: bool = False
    """For benchmarks: MLX's free text never draws a stop token, and so runs to `max_tokens`."""


@dataclass(frozen=True)
class Completion:
    text: str
    cut_short: bool
    """Whether `max_tokens` or a server's broken stream ended the reply, and not the model or `enough`."""
    usage: Usage
    unapplied: tuple[str, ...] = ()
    """The settings that a server refused or ignored: fields of `Sampling`, or `seed`."""


@dataclass(frozen=True)
class Scores:
    logprobs: tuple[float, ...]
    """For each option, the log-probability of all its tokens.

    From a server it is that of the first token, or the lowest reported if that is not among the likeliest.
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
        """Untrusted text, with the smallest change that stops it from spelling a special token."""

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
        """Evaluate the owner's history ahead of its request, while none is open and if memory allows.

        `thinking` must match the coming request, since it can change how a prompt begins. Cancelling keeps
        what was evaluated.
        """
