"""Finds where one-night reports clash with the rules, with the village's cards and with each other."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from wolfdesk.game.roles import Instead, Role, Target
from wolfdesk.reasoning.contradiction_kinds import Contradiction, ContradictionKind
from wolfdesk.reasoning.ledger import Claim, Ledger, NightReport
from wolfdesk.reasoning.one_night.night_claims import CENTRE_CARDS_SEEN


def faults_in_reports(ledger: Ledger) -> Iterator[Contradiction]:
    """The contradictions in the reports. An impossible report is not held against anything else."""
    sound: list[NightReport] = []
    for report in ledger.reports:
        if fault := _fault(ledger, [earlier for earlier in sound if earlier.seat == report.seat], report):
            yield fault
        else:
            sound.append(report)
    yield from _disputes(ledger, sound)
    for role in Role:
        yield from _overdrawn(ledger, sound, role)


def _fault(ledger: Ledger, earlier: Sequence[NightReport], report: NightReport) -> Contradiction | None:
    if report.target == report.seat:
        return Contradiction(ContradictionKind.IMPOSSIBLE_TARGET, (report,))
    for other in earlier:
        if not other.account.is_same_act(report.account):
            return Contradiction(ContradictionKind.SECOND_ACT, (other, report))
    in_centre = report.target is Instead.CENTRE
    if in_centre and len(earlier) >= CENTRE_CARDS_SEEN:
        return Contradiction(ContradictionKind.THIRD_CARD, (*earlier, report))
    if card := report.card:
        spare = ledger.village.count(card) - (card is report.role)
        room = ledger.most_in_centre(card) if in_centre else ledger.most_dealt(card)
        if report.account.copies > min(spare, room):
            return Contradiction(ContradictionKind.MISSING_CARD, (report,))
    return None


def _disputes(ledger: Ledger, reports: Sequence[NightReport]) -> Iterator[Contradiction]:
    """Reports that contradict their target's claim or each other. Both refer to the card as dealt."""
    on_players = [(report.target, report) for report in reports if isinstance(report.target, int)]
    for target, report in on_players:
        claim = ledger.claim_of(target)
        if claim and claim.role not in report.account.cards:
            yield Contradiction(ContradictionKind.DISPUTED, (report, claim))
    for (target, first), (other, second) in combinations(on_players, 2):
        if target == other and first.account.cards.isdisjoint(second.account.cards):
            yield Contradiction(ContradictionKind.REPORTS_DIFFER, (first, second))


def _overdrawn(ledger: Ledger, reports: Sequence[NightReport], role: Role) -> Iterator[Contradiction]:
    """Finds the first report that needs more copies of the role than exist. Claims alone are `RIVALS`."""
    places: dict[tuple[Target, int], Claim | NightReport] = {
        (claim.seat, 1): claim for claim in ledger.claims if claim.role is role
    }
    if len(places) > ledger.most_dealt(role):
        return
    for report in reports:
        if report.card is role and report.target:
            places.setdefault((report.target, report.account.copies), report)
            seated = sum(isinstance(place, int) for place, _ in places)
            if len(places) > ledger.village.count(role) or seated > ledger.most_dealt(role):
                yield Contradiction(ContradictionKind.OVERDRAWN, tuple(places.values()))
                return
