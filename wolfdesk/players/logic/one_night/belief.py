"""Weighs each world by how likely the talk is from the cards in it."""

from collections.abc import Iterable, Mapping

import numpy as np

from wolfdesk.game.roles import Instead, Role, Seat
from wolfdesk.reasoning.contradiction_kinds import Contradiction
from wolfdesk.reasoning.ledger import Claim, Ledger, NightReport
from wolfdesk.reasoning.one_night.deal_sums import CARDS, KEEPS, Weights
from wolfdesk.reasoning.one_night.facts import Fact
from wolfdesk.reasoning.one_night.worlds import HOSTILE, OneNightWorlds, among

BLUFFS = {
    Role.WEREWOLF: {Role.VILLAGER: 0.4, Role.SEER: 0.22, Role.THIEF: 0.23, Role.HUNTER: 0.15},
    Role.MADMAN: {Role.VILLAGER: 0.15, Role.SEER: 0.5, Role.THIEF: 0.25, Role.HUNTER: 0.1},
    Role.TANNER: {Role.VILLAGER: 0.2, Role.SEER: 0.4, Role.THIEF: 0.2, Role.HUNTER: 0.2},
    Role.THIEF: {Role.VILLAGER: 0.2, Role.SEER: 0.02, Role.THIEF: 0.75, Role.HUNTER: 0.03},
}
"""For each dealt card, the odds of each false claim. A thief lies only after taking an enemy's card."""
_SLIP = 0.01
"""How often a player says something that its side has no reason to say."""
_WAVERS = {Role.WEREWOLF: 0.06, Role.MADMAN: 0.06, Role.TANNER: 0.4}
_CLAIMS_NOTHING = {Role.WEREWOLF: 1.6, Role.MADMAN: 1.5, Role.TANNER: 2.5}
"""The village side has nothing to hide after the only night, so silence tells against a seat."""
_CALLS_FOR_PEACE = {Role.WEREWOLF: 1.3, Role.MADMAN: 1.3, Role.TANNER: 0.3}
_LOOKS_AT_CENTRE = 0.5


def weighed(
    ledger: Ledger, clashes: Iterable[Contradiction], viewer: Seat | None, known: Iterable[Fact]
) -> OneNightWorlds:
    """The worlds that fit `known`, weighed by the talk. No statement rules a world out here."""
    reports = [report for report in ledger.reports if report.seat != viewer]
    worlds = OneNightWorlds(ledger.village, reports).given(*known)
    for claim in ledger.claims:
        if claim.seat != viewer:
            worlds = worlds.weighing(claim.seat, _of_claim(worlds, ledger, claim))
    for report in reports:
        worlds = _with_report(worlds, ledger, report)
    liars = {clash.liar for clash in clashes}
    for seat in (seat for seat in ledger.seats if seat != viewer):
        if (seat in liars or ledger.has_retracted(seat)) and not has_turned(ledger, seat):
            worlds = worlds.weighing(seat, _by_card(_WAVERS, 2 * _SLIP)[worlds.believed])
        if seat in ledger.speakers and not ledger.claim_of(seat):
            worlds = worlds.weighing(seat, _by_card(_CLAIMS_NOTHING, 1)[worlds.believed])
        if ledger.stated_vote(seat) is Instead.PEACE:
            worlds = worlds.weighing(seat, _by_card(_CALLS_FOR_PEACE, 1)[worlds.believed])
    return worlds


def has_turned(ledger: Ledger, seat: Seat) -> bool:
    """Whether the seat says that it was dealt a werewolf, and a thief says that it robbed the seat."""
    return ledger.role_of(seat) is Role.WEREWOLF and bool(ledger.thefts_from(seat))


def is_echo(ledger: Ledger, report: NightReport) -> bool:
    """Whether a report only repeats what its target had already claimed, and so counts for less."""
    claim = ledger.claim_of(report.target)
    return claim is not None and claim.line < report.line and claim.role in report.account.cards


def _by_card(weights: Mapping[Role, float], otherwise: float) -> Weights:
    return np.array([weights.get(card, otherwise) for card in CARDS])


def _of_claim(worlds: OneNightWorlds, ledger: Ledger, claim: Claim) -> Weights:
    if has_turned(ledger, claim.seat):
        return _by_card({Role.WEREWOLF: 0.7, Role.MADMAN: 0.05, Role.TANNER: 0.05}, _SLIP)[worlds.believed]
    if claim.role in HOSTILE:
        return _by_card({claim.role: 0.05, Role.MADMAN: 0.05, Role.TANNER: 0.1}, _SLIP / 2)[worlds.believed]
    # A liar is likely to claim a card that someone has already reported for it.
    earlier = [report for report in ledger.reports if report.line < claim.line]
    offered = any(report.target == claim.seat and report.card is claim.role for report in earlier)
    bluffs = {
        card: max(0.6 * offered, claims.get(claim.role, _SLIP) / _open_to(ledger, claims))
        for card, claims in BLUFFS.items()
    }
    truthful = np.where(among(worlds.dealt, {claim.role}), 1, _SLIP)
    return np.where(worlds.may_lie, _by_card(bluffs, 0)[worlds.dealt], truthful)


def _open_to(ledger: Ledger, claims: Mapping[Role, float]) -> float:
    return sum(share for role, share in claims.items() if ledger.most_dealt(role)) or 1


def _with_report(worlds: OneNightWorlds, ledger: Ledger, report: NightReport) -> OneNightWorlds:
    real = worlds.is_real(report.seat, report.role)
    earlier = ledger.reports_by(report.seat).index(report)
    invented = _if_invented(ledger, report, earlier)
    if report.role is Role.THIEF:
        hiding = real & among(worlds.loot, HOSTILE)
        worlds = worlds.bearing_out(report, real & ~hiding, _SLIP * invented)
        return worlds.weighing_all(np.where(real & ~hiding, 1, invented))
    worlds = worlds.bearing_out(report, real, _SLIP)
    chosen: float | Weights = (1 - _LOOKS_AT_CENTRE) / (len(ledger.seats) - 1)
    if report.target is Instead.CENTRE:
        card = report.card
        left = worlds.in_centre(card) - report.account.copies + 1 if card and card in CARDS else 1
        looks = 1 if earlier else _LOOKS_AT_CENTRE
        chosen = np.maximum(left, 1) / max(1, ledger.village.centre - earlier) * looks
    return worlds.weighing_all(np.where(real, chosen, invented))


def _if_invented(ledger: Ledger, report: NightReport, earlier: int) -> float:
    """The chance that a liar in this role makes up exactly this report."""
    if report.target is Instead.KEEP:
        return 1.5 * KEEPS
    if report.target is Instead.CENTRE:
        card = 0.25 if report.card is Role.WEREWOLF else 0.75 / max(1, len(set(ledger.village.cards)) - 2)
        return card * (1 if earlier else 0.3)
    claim = ledger.claim_of(report.target)
    if is_echo(ledger, report):
        card = 0.7
    elif report.card is Role.WEREWOLF:
        card = 0.35 if report.role is Role.SEER else 0.05
    elif claim and claim.line < report.line:
        card = 0.03
    else:
        card = 0.4 if report.card in (Role.VILLAGER, None) else 0.07
    return card * (0.7 if report.role is Role.SEER else 0.85) / (len(ledger.seats) - 1)
