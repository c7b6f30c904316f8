"""What a seat has committed itself to in public, and the ways in which it may go on from there."""

from collections.abc import Iterator

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Instead, Role, Seat, Species, Winner
from wolfdesk.game.view import View
from wolfdesk.players.model.situation import most_werewolves
from wolfdesk.reasoning.ledger import Ledger, Retraction
from wolfdesk.reasoning.truth import true_reports


def told(claims: Ledger, seat: Seat) -> list[st.Sentence]:
    """The seat's standing claim, and its results."""
    role = claims.role_of(seat)
    results = (result(given.role, given.target, given.species) for given in claims.results_of(seat))
    guards = (st.Did(Action.GUARD, report.target) for report in claims.guard_reports if report.seat == seat)
    nights = (*results, *claims.reports_of(seat), *(guards if role is Role.BODYGUARD else ()))
    return [st.ComingOut(seat, role), *nights] if role else []


def suspicions(claims: Ledger, seat: Seat, day: int) -> list[st.Sentence]:
    suspects = (o.target for o in claims.opinions if o.seat == seat and o.hostile and o.line.day == day)
    return [st.Estimate(target, Role.WEREWOLF) for target in dict.fromkeys(suspects)]


def promises(claims: Ledger, seat: Seat) -> list[st.Sentence]:
    """What it has said today that its next plan, vote or night action should be held to."""
    voted = any(vote.line.day == claims.now.day for vote in claims.votes)
    actions = (action for action in Action if not (voted and action is Action.VOTE))
    intentions = ((action, claims.intention(seat, action)) for action in actions)
    results = told(claims, seat)[1:]
    wills = (st.Will(action, target) for action, target in intentions if target in claims.alive and target)
    peace = [st.Peace()] if claims.stated_vote(seat) is Instead.PEACE else []
    return [*results, *suspicions(claims, seat, claims.now.day), *wills, *peace]


def result(role: Role, target: Seat, species: Species) -> st.Sentence:
    return st.Divined(target, species) if role is Role.SEER else st.Identified(target, species)


def untold(view: View, claims: Ledger, me: Seat) -> list[st.Sentence]:
    """The seat's real results that it has not given yet."""
    return [statement for statement in true_reports(view) if statement not in told(claims, me)]


def is_honest(view: View, me: Seat, story: Role | None) -> bool:
    """Whether its results are the real ones. A thief who took an enemy's card has reason to lie."""
    role = view.board.roles[me]
    return story is role and (role is not Role.THIEF or view.board.cards[me].side is Winner.VILLAGE)


def next_claims(view: View, claims: Ledger, me: Seat) -> Iterator[Role | None]:
    """The roles that it may claim in place of its standing one. None is a bare retraction.

    The village side may hide but not pose. A pose may be given up once, and a confession needs a motive.
    """
    role, story, village = view.board.roles[me], claims.role_of(me), view.header.village
    if is_honest(view, me, story):
        return
    changed = any(isinstance(entry, Retraction) and entry.seat == me for entry in claims.history)
    if view.board.cards[me].side is Winner.VILLAGE:
        roles = [role] if story or changed else [role, Role.VILLAGER]
    else:
        roles = [] if changed else [other for other in Role if other.side is Winner.VILLAGE]
        if _was_robbed(claims, me) if village.one_night else _may_hold_a_majority(view):
            roles.append(role)
    yield from (other for other in dict.fromkeys(roles) if other is not story and village.count(other))
    if story not in (None, Role.VILLAGER) and not changed:
        yield None


def _was_robbed(claims: Ledger, me: Seat) -> bool:
    reports = (report for seat in claims.seats for report in claims.reports_of(seat))
    return any(isinstance(report, st.Stole) and report.target == me for report in reports)


def _may_hold_a_majority(view: View) -> bool:
    side = most_werewolves(view) + view.header.village.count(Role.MADMAN)
    return 2 * side > len(view.board.alive)
