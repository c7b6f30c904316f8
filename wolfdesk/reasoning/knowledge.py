"""What is certain and what takes trust, for the possible worlds of either rule family."""

from collections.abc import Sequence
from typing import Any, Generic, Protocol, Self, TypeVar

from wolfdesk.reasoning.ledger import Line


class _Ground(Protocol):
    @property
    def line(self) -> Line: ...


class _Worlds(Protocol):
    """False when empty."""

    def given(self, *grounds: Any) -> Self: ...


W = TypeVar("W", bound=_Worlds)
F = TypeVar("F", bound=_Ground)
S = TypeVar("S", bound=_Ground)
G = TypeVar("G")


class Knowledge(Generic[W, F, S]):
    """The worlds that the rules allow, and those of them in which the village side has told the truth."""

    def __init__(self, blank: W, known: Sequence[F], said: Sequence[S]) -> None:
        self.blank = blank
        self.facts = tuple(known)
        self.words = tuple(said)
        self.certain = blank.given(*known)
        """Empty only for a recorded game that breaks the rules."""
        self.honest = self.certain.given(*said)
        """Never emptier than `certain` by a word: those that cannot all be true are set aside."""
        self.mistakes: tuple[tuple[F | S, ...], ...] = ()
        """Each shows that someone on the village side has said something false."""
        while not self.honest and self.certain:
            mistake = fewest(blank, self.grounds)
            self.mistakes += (mistake,)
            self.words = tuple(word for word in self.words if word not in mistake)
            self.honest = self.certain.given(*self.words)

    @property
    def grounds(self) -> list[F | S]:
        grounds: tuple[F | S, ...] = (*self.facts, *self.words)
        return sorted(grounds, key=lambda ground: ground.line)


def fewest(worlds: _Worlds, grounds: Sequence[G]) -> tuple[G, ...]:
    """Grounds that together leave none of these worlds, with none to spare.

    They are those that did so earliest, so what is learned later does not change them.
    """
    needed: list[G] = []
    while worlds:
        left, count = worlds, 0
        while left:
            left, count = left.given(grounds[count]), count + 1
        needed.append(grounds[count - 1])
        worlds = worlds.given(needed[-1])
    return tuple(reversed(needed))
