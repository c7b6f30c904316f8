"""The switches and counters by which a benchmark or a self-test sees what each saving is worth."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Switches:
    """Neither changes a reply, but for the rounding of floats."""

    batching: bool = True
    """Off, requests run one at a time, in the order of their arrival."""
    caching: bool = True
    """Off, every prompt is evaluated from its first token, and nothing of it is kept."""


@dataclass(frozen=True)
class WorkCounters:
    """The forward passes that the loaded models have made. Subtract an earlier reading from a later one."""

    passes: int = 0
    tokens: int = 0
    """Prompts and replies alike."""
    idle_tokens: int = 0
    """Those of them evaluated ahead of any request."""
    seconds: float = 0.0
    """Inside the passes. The rest of a game's time is outside the model."""

    def __add__(self, other: "WorkCounters") -> "WorkCounters":
        return WorkCounters(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    def __sub__(self, other: "WorkCounters") -> "WorkCounters":
        return WorkCounters(*(mine - vars(other)[name] for name, mine in vars(self).items()))
