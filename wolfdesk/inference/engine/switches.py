"""The switches and counters with which benchmarks and the self-test measure batching and caching."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Switches:
    """The engine's optimisations. Neither changes a reply, except by the rounding of floats."""

    batching: bool = True
    """If off, requests run one at a time, in order of arrival."""
    caching: bool = True
    """If off, every prompt is evaluated from its first token, and no state is kept."""


@dataclass(frozen=True)
class WorkCounters:
    """The forward passes that the loaded models have made. Subtract an earlier reading from a later one."""

    passes: int = 0
    tokens: int = 0
    """Tokens evaluated, of prompts and replies."""
    idle_tokens: int = 0
    """The part of `tokens` that was evaluated ahead of any request."""
    seconds: float = 0.0
    """Time inside the passes. The rest of a game's time is spent outside the model."""

    def __add__(self, other: "WorkCounters") -> "WorkCounters":
        return WorkCounters(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    def __sub__(self, other: "WorkCounters") -> "WorkCounters":
        return WorkCounters(*(mine - vars(other)[name] for name, mine in vars(self).items()))
