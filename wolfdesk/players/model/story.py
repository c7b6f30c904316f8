"""What a seat has committed itself to in public, and the ways in which it may go on from there."""

from collections.abc import Iterator

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat, Species, Winner
from wolfdesk.game.view import View
from wolfdesk.players.model.situation import most_werewolves
from wolfdesk.reasoning.ledger import Ledger, Retraction


def told(claims: Ledger, seat: Seat) -> list[st.Sentence]:
    """The seat's standing claim, and its results."""
    role = claims.role_of(seat)
    results = (result(given.role, given.target, given.species) for given in claims.results_of(seat))
    return [st.ComingOut(seat, role), *results] if role else []


def suspicions(claims: Ledger, seat: Seat, day: int) -> list[st.Sentence]:
    suspects = (o.target for o in claims.opinions if o.seat == seat and o.hostile and o.line.day == day)
    return [st.Estimate(target, Role.WEREWOLF) for target in dict.fromkeys(suspects)]


def promises(claims: Ledger, seat: Seat, night: bool) -> list[st.Sentence]:
    """What it has said today that its next plan, vote or night action should be held to."""
    actions = (action for action in Action if not (night and action is Action.VOTE))
    intentions = ((action, claims.intention(seat, action)) for action in actions)
    results = told(claims, seat)[1:]
    wills = (st.Will(action, target) for action, target in intentions if target in claims.alive and target)
    return [*results, *suspicions(claims, seat, claims.now.day), *wills]


def result(role: Role, target: Seat, species: Species) -> st.Sentence:
    return st.Divined(target, species) if role is Role.SEER else st.Identified(target, species)


def untold(view: View, claims: Ledger, me: Seat) -> list[st.Sentence]:
    """The seat's real results that it has not given yet."""
    role = view.board.roles[me]
    learned = (e for e in view.events if isinstance(e, ev.Divination | ev.MediumReading))
    real = dict.fromkeys(result(role, event.target, event.species) for event in learned)
    return [statement for statement in real if statement not in told(claims, me)]


def next_claims(view: View, claims: Ledger, me: Seat) -> Iterator[Role | None]:
    """The roles that it may claim in place of its standing one. None is a bare retraction.

    The village side may hide but not pose. A pose may be given up once, and a confession needs a motive.
    """
    role, story, village = view.board.roles[me], claims.role_of(me), view.header.village
    if story is role:
        return
    changed = any(isinstance(entry, Retraction) and entry.seat == me for entry in claims.history)
    if role.side is Winner.VILLAGE:
        roles = [role] if story or changed else [role, Role.VILLAGER]
    else:
        roles = [] if changed else [other for other in Role if other.side is Winner.VILLAGE]
        if _may_hold_a_majority(view):
            roles.append(role)
    yield from (other for other in dict.fromkeys(roles) if other is not story and village.count(other))
    if story not in (None, Role.VILLAGER) and not changed:
        yield None


def _may_hold_a_majority(view: View) -> bool:
    side = most_werewolves(view) + view.header.village.count(Role.MADMAN)
    return 2 * side > len(view.board.alive)
