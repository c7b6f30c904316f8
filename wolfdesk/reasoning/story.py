"""What a seat has committed itself to in public, as the statements that would say it."""

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Instead, Role, Seat, Species
from wolfdesk.reasoning.ledger import Ledger


def told(claims: Ledger, seat: Seat) -> list[st.Sentence]:
    """The seat's standing claim, and its results."""
    role = claims.role_of(seat)
    results = (result(given.role, given.target, given.species) for given in claims.results_of(seat))
    guards = (st.Did(Action.GUARD, report.target) for report in claims.guard_reports if report.seat == seat)
    cards = (
        r.said
        for r in claims.reports_by(seat)
        if not isinstance(r.said, st.Divined)
        for _ in range(r.account.copies)
    )
    nights = (*results, *cards, *(guards if role is Role.BODYGUARD else ()))
    return [st.ComingOut(seat, role), *nights] if role else []


def suspicions(claims: Ledger, seat: Seat, day: int) -> list[st.Sentence]:
    hostile = (o for o in claims.opinions if o.seat == seat and o.hostile and o.line.day == day)
    return list(dict.fromkeys(st.Estimate(opinion.target, opinion.role) for opinion in hostile))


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
