"""The possible worlds given the facts and the claims, and minimal proofs, for either rule family."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeVar

from wolfdesk.game.events import Viewer
from wolfdesk.game.roles import Role, Seat
from wolfdesk.reasoning.contradiction_kinds import Contradiction, ContradictionKind
from wolfdesk.reasoning.facts import BaseFact
from wolfdesk.reasoning.ledger import Claim, ClaimedResult, Ledger, Line, NightReport

_DERIVED = (
    ContradictionKind.BLACK_VICTIM,
    ContradictionKind.REVEALED_OTHERWISE,
    ContradictionKind.TOO_MANY_WEREWOLVES,
)


class _Ground(Protocol):
    @property
    def line(self) -> Line: ...


class _Worlds(Protocol):
    """A set of possible worlds, which is false when empty."""

    def given(self, *grounds: Any) -> Self: ...


W = TypeVar("W", bound=_Worlds)
F = TypeVar("F", bound=_Ground)
S = TypeVar("S", bound=_Ground)
G = TypeVar("G")
R = TypeVar("R", bound=ClaimedResult | NightReport)


@dataclass(frozen=True)
class Deduction(Generic[G]):
    """A conclusion about some seats, with its proof. Each rule family adds its own kind of verdict."""

    seats: tuple[Seat, ...]
    grounds: tuple[G, ...]
    """The facts and statements that prove it, in game order. Every one of them is needed."""

    @property
    def certain(self) -> bool:
        """Whether facts alone prove it. Otherwise it holds only if the village side tells the truth."""
        return all(isinstance(ground, BaseFact) for ground in self.grounds)


class Knowledge(Generic[W, F, S]):
    """The worlds that the rules allow, and those of them in which the village side has told the truth.

    `blank` is every world, and `words` is what others said. If the words leave no possible world, the
    earliest conflicting set is moved to `mistakes`, and this repeats until a world is left.
    """

    def __init__(self, blank: W, known: Sequence[F], said: Sequence[S]) -> None:
        self.blank = blank
        self.facts = tuple(known)
        self.words = tuple(said)
        self.certain = blank.given(*known)
        """The worlds that fit the facts. Empty only for a recorded game that breaks the rules."""
        self.honest = self.certain.given(*said)
        """The worlds that fit the words too. Empty only if `certain` is."""
        self.mistakes: tuple[tuple[F | S, ...], ...] = ()
        """Sets of grounds that each show a falsehood by someone on the village side."""
        while not self.honest and self.certain:
            mistake = _fewest(blank, self.grounds)
            self.mistakes += (mistake,)
            self.words = tuple(word for word in self.words if word not in mistake)
            self.honest = self.certain.given(*self.words)

    @property
    def grounds(self) -> list[F | S]:
        grounds: tuple[F | S, ...] = (*self.facts, *self.words)
        return sorted(grounds, key=lambda ground: ground.line)

    def disproof(self, worlds: W) -> tuple[F | S, ...]:
        """A minimal set of grounds that rules out these worlds. Uses words only if facts are not enough."""
        grounds: Sequence[F | S] = self.grounds if worlds.given(*self.facts) else self.facts
        return _fewest(worlds, grounds)


def words(
    ledger: Ledger, reports: Iterable[R], clashes: Iterable[Contradiction], viewer: Viewer
) -> tuple[Claim | R | Contradiction, ...]:
    """The other seats' claims, reports and proven lies, which the viewer uses as evidence."""
    lies = (clash for clash in clashes if clash.liar and not _is_derived(clash))
    said: tuple[Claim | R | Contradiction, ...] = (*ledger.claims, *reports, *lies)
    return tuple(word for word in said if speaker(word) != viewer)


def _is_derived(clash: Contradiction) -> bool:
    """Whether the solver finds the lie by itself. Of a mason's fellow, it checks only the side."""
    return clash.kind in _DERIVED and getattr(clash.entries[-1], "role", None) is not Role.MASON


def speaker(word: Claim | ClaimedResult | NightReport | Contradiction) -> Seat:
    return word.seats[-1] if isinstance(word, Contradiction) else word.seat


def needs_proof(wrong: _Worlds, facts: Iterable[BaseFact]) -> bool:
    """Whether ruling out the `wrong` worlds takes more than the rules and any one of these facts."""
    return bool(wrong) and all(wrong.given(fact) for fact in facts)


def _fewest(worlds: _Worlds, grounds: Sequence[G]) -> tuple[G, ...]:
    """A set of grounds that rules out all these worlds, and from which none can be removed.

    The earliest such grounds are chosen, so that a proof does not change with what is learned later.
    """
    needed: list[G] = []
    while worlds:
        left, count = worlds, 0
        while left:
            left, count = left.given(grounds[count]), count + 1
        needed.append(grounds[count - 1])
        worlds = worlds.given(needed[-1])
    return tuple(reversed(needed))
