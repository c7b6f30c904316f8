"""A seat's play style, drawn from the seed so that it stays the same for the whole game."""

from dataclasses import dataclass
from functools import lru_cache

from wolfdesk.game.randomness import draw
from wolfdesk.game.roles import Role, Seat
from wolfdesk.reasoning.deal_table import Camp, camp_of

_DISGUISES = {
    Camp.MADMAN: {Role.SEER: 70, Role.MEDIUM: 20, None: 10},
    Camp.WEREWOLF: {Role.SEER: 18, Role.MEDIUM: 12, None: 70},
}


@dataclass(frozen=True)
class PlayStyle:
    disguise: Role | None
    """The role that a werewolf or a madman claims unprovoked, if any."""
    seer_day: int
    medium_day: int
    """The day to claim the role unprompted. The same odds apply to true and false claimants."""
    daring: float
    """The chance of faking a black result rather than a white one."""
    desperate: bool
    """Fakes a role to escape execution."""
    ruthless: bool
    """Votes for a fellow werewolf who is lost anyway."""
    eager: bool
    """Names a suspect on a hunch."""
    conformity: float
    """The weight that one other player's vote adds to a candidate, on the scale of a probability."""


@lru_cache(maxsize=64)
def style_of(seed: int, seat: Seat, role: Role) -> PlayStyle:
    chance = draw(seed, "style", seat)
    disguises = _DISGUISES.get(camp_of(role), {None: 1})
    return PlayStyle(
        disguise=chance.choices(list(disguises), list(disguises.values()))[0],
        seer_day=chance.choices((1, 2), (85, 15))[0],
        medium_day=chance.choices((1, 2, 3), (50, 40, 10))[0],
        daring=chance.uniform(0.1, 0.5),
        desperate=chance.random() < 0.7,
        ruthless=chance.random() < 0.7,
        eager=chance.random() < 0.35,
        conformity=chance.uniform(0.05, 0.1),
    )
