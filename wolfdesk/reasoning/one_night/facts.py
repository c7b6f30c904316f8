"""The facts that a viewer of a one-night game saw or was told. Who died and who won are not used."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View
from wolfdesk.reasoning.facts import BaseFact, Holds, Pack
from wolfdesk.reasoning.ledger import Line


@dataclass(frozen=True)
class Looked(BaseFact):
    seat: Seat
    role: Role


@dataclass(frozen=True)
class InCentre(BaseFact):
    cards: tuple[Role, ...]


@dataclass(frozen=True)
class Took(BaseFact):
    seat: Seat  # The seat that was robbed.
    role: Role


@dataclass(frozen=True)
class Kept(BaseFact):
    """The viewer, as the thief, kept its card."""


@dataclass(frozen=True)
class Announced(BaseFact):
    cards: tuple[Role, ...]


Fact: TypeAlias = Holds | Pack | Looked | InCentre | Took | Kept | Announced


def facts(view: View) -> Iterator[Fact]:
    for index, event in enumerate(view.events):
        line = Line(index, event.day)
        match event:
            case ev.RoleDealt():
                yield Holds(line, event.seat, event.role)
            case ev.PackMet():
                yield Pack(line, event.pack)
            case ev.CardSeen():
                yield Looked(line, event.target, event.role)
            case ev.CentreSeen() | ev.CentreLaid():
                yield InCentre(line, event.cards)
            case ev.Swapped():
                yield Took(line, event.target, event.role)
            case ev.CardKept():
                yield Kept(line)
            case ev.CombinationAnnounced():
                yield Announced(line, event.cards)
