"""The roles that a model may claim next, given what it has claimed so far."""

from collections.abc import Iterator

from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.game.view import View
from wolfdesk.players.model.situation import most_werewolves
from wolfdesk.reasoning.ledger import Ledger
from wolfdesk.reasoning.truth import survivors


def is_honest(view: View, me: Seat, story: Role | None) -> bool:
    """Whether the seat should report its real results. A thief who took an enemy's card may lie."""
    role = view.board.roles[me]
    return story is role and (role is not Role.THIEF or view.board.cards[me].side is Winner.VILLAGE)


def free_claims(view: View, claims: Ledger, me: Seat) -> Iterator[Role | None]:
    """The roles that an uncoached model may claim in place of its present one. None is a bare retraction.

    Anyone may bluff or change roles. In a multi-day game, werewolf and madman are offered only from day 2:
    no good player claims them sooner, and a model could misread the question and confess at its first turn.
    """
    story, village = claims.role_of(me), view.header.village
    hostile_too = village.one_night or view.board.day > 1
    roles = (role for role in Role if village.count(role) and role is not story)
    yield from (role for role in roles if hostile_too or role.side is Winner.VILLAGE)
    if story not in (None, Role.VILLAGER):
        yield None


def coached_claims(view: View, claims: Ledger, me: Seat) -> Iterator[Role | None]:
    """The narrower choice of claims at the `coach` level.

    The village side may claim only its real role or villager. A seat may retract once. Others may confess
    only if reported robbed, if the werewolves' side may have a majority, or to expose a fox.
    """
    role, story, village = view.board.roles[me], claims.role_of(me), view.header.village
    if is_honest(view, me, story):
        return
    changed = claims.has_retracted(me)
    if view.board.cards[me].side is Winner.VILLAGE:
        roles = [role] if story or changed else [role, Role.VILLAGER]
    else:
        roles = [] if changed else [other for other in Role if other.side is Winner.VILLAGE]
        if claims.thefts_from(me) if village.one_night else _may_confess(view, role):
            roles.append(role)
    yield from (other for other in dict.fromkeys(roles) if other is not story and village.count(other))
    if story not in (None, Role.VILLAGER) and not changed:
        yield None


def _may_confess(view: View, role: Role) -> bool:
    village = view.header.village
    side = most_werewolves(view) + village.on_side(Winner.WEREWOLVES) - village.werewolves
    can_expose = role.is_werewolf and village.on_side(Winner.FOX) and survivors(view)
    return role.side is Winner.WEREWOLVES and bool(2 * side > len(view.board.alive) or can_expose)
