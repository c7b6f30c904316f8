"""What a seat has publicly claimed, suspected and promised, as statements."""

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Instead, Role, Seat, Species
from wolfdesk.reasoning.ledger import ClaimedResult, Ledger, result_kind


def told(ledger: Ledger, seat: Seat) -> list[st.Sentence]:
    """The seat's current role claim, followed by its results. Empty if it claims no role."""
    role = ledger.role_of(seat)
    results = map(restated, ledger.results_of(seat))
    deeds = (st.Did(deed.action, deed.target) for deed in ledger.deeds if deed.seat == seat)
    reports = (report for report in ledger.reports_by(seat) if not isinstance(report.said, st.Divined))
    cards = (report.said for report in reports for _ in range(report.account.copies))
    return [st.ComingOut(seat, role), *results, *cards, *deeds] if role else []


def suspicions(ledger: Ledger, seat: Seat, day: int) -> list[st.Sentence]:
    hostile = (o for o in ledger.opinions if o.seat == seat and o.hostile and o.line.day == day)
    return list(dict.fromkeys(st.Estimate(opinion.target, opinion.role) for opinion in hostile))


def promises(ledger: Ledger, seat: Seat) -> list[st.Sentence]:
    """The seat's results, and today's suspicions and intentions, which its next action should agree with."""
    voted = any(vote.line.day == ledger.now.day for vote in ledger.votes)
    actions = (action for action in Action if not (voted and action is Action.VOTE))
    intentions = ((action, ledger.intention(seat, action)) for action in actions)
    results = told(ledger, seat)[1:]
    wills = (st.Will(action, target) for action, target in intentions if target in ledger.alive and target)
    peace = [st.Peace()] if ledger.stated_vote(seat) is Instead.PEACE else []
    return [*results, *suspicions(ledger, seat, ledger.now.day), *wills, *peace]


def restated(given: ClaimedResult) -> st.Sentence:
    return result(given.claimed, given.target, given.species, given.role)


def result(role: Role, target: Seat, species: Species, kind: Role | None = None) -> st.Sentence:
    """The statement with which a claimant of this role gives a result, by default of its usual kind."""
    match kind or result_kind(role):
        case Role.MASON:
            return st.ComingOut(target, role)
        case Role.WITCH:
            return st.Did(Action.CURE, target)
        case Role.MEDIUM:
            return st.Identified(target, species)
    return st.Divined(target, species)
