"""Reasons against a seat, for peace and in one's own defence, from the public record alone.

Each function yields every remark that applies, the most convincing first.
"""

from collections.abc import Iterator

from wolfdesk.game.roles import Instead, Role, Seat, Target
from wolfdesk.players.logic.one_night.belief import has_turned, is_echo
from wolfdesk.players.logic.one_night.choices import trust
from wolfdesk.players.logic.one_night.public_state import OneNightPublicState
from wolfdesk.players.logic.speech import lies
from wolfdesk.players.logic.voice import Remark
from wolfdesk.reasoning.contradictions import ContradictionKind
from wolfdesk.reasoning.ledger import Claim, NightReport
from wolfdesk.reasoning.one_night.worlds import HOSTILE

_CREDIBLE = 0.4
_LIKELY_TANNER = 0.35
_DISPUTES = (ContradictionKind.DISPUTED, ContradictionKind.REPORTS_DIFFER)


def for_choice(public: OneNightPublicState, target: Target) -> Iterator[Remark]:
    return _for_peace(public) if isinstance(target, Instead) else against(public, target)


def against(public: OneNightPublicState, target: Seat) -> Iterator[Remark]:
    ledger = public.ledger
    role = ledger.role_of(target)
    for theft in ledger.reports_by(target):
        if theft.role is Role.THIEF and theft.target == public.seat and public.role is Role.WEREWOLF:
            yield Remark("against.has_my_card", target=target)
        elif theft.role is Role.THIEF and isinstance(theft.target, int) and has_turned(ledger, theft.target):
            yield Remark("against.has_their_card", target=target, other=theft.target)
        elif theft.role is Role.THIEF and theft.card is Role.WEREWOLF:
            yield Remark("against.confessed", target=target)
    if role is Role.WEREWOLF and not has_turned(ledger, target):
        yield Remark("against.confessed", target=target)
    yield from lies(public, target)
    yield from _by_own_story(public, target)
    for report in public.reports_on(target):
        if report.seat != public.seat and trust(public.odds, report.seat) > _CREDIBLE:
            if report.card is Role.WEREWOLF and report.role is Role.SEER:
                yield Remark("against.black", target=target, seer=report.seat)
            elif role and role not in report.account.cards:
                yield Remark("against.disputed", target=target, other=report.seat)
    yield from _by_clashes(public, target)
    if ledger.has_retracted(target):
        yield Remark("against.wavered", target=target)
    for report in ledger.reports_by(target):
        if isinstance(report.target, int) and is_echo(ledger, report):
            key = "echoed_me" if report.target == public.seat else "echo"
            yield Remark(f"against.{key}", target=target, other=report.target)
        elif report.target is Instead.KEEP:
            yield Remark("against.kept", target=target)
    if role is None and target in public.spoken:
        yield Remark("against.no_claim", target=target)
    if role and len(ledger.claims) >= len(ledger.seats) - 1:
        suspects = [seat for seat in public.others if public.odds.final[seat][Role.WEREWOLF] > 0.12]
        if suspects == [target]:
            yield Remark("against.elimination", target=target)
        elif len(suspects) == 2 < len(public.others) and target in suspects:
            yield Remark("against.one_of_two", seats=suspects)
        if not public.reports_on(target) and not ledger.reports_by(target):
            yield Remark("against.unbacked", target=target)


def _by_own_story(public: OneNightPublicState, target: Seat) -> Iterator[Remark]:
    ledger, role = public.ledger, public.ledger.role_of(target)
    for report in public.reports_on(target):
        if report.seat == public.seat and report.card is Role.WEREWOLF:
            yield Remark("against.own_result", target=target)
        elif report.seat == public.seat and role and role not in report.account.cards:
            yield Remark("against.not_what_i_saw", target=target)
    if any(report.seat == target for report in _false_reports_on_me(public)):
        yield Remark("against.framed_me", target=target)
    if role and role is public.role and ledger.most_dealt(role) == 1:
        yield Remark("against.my_role", target=target, role=role)


def _by_clashes(public: OneNightPublicState, target: Seat) -> Iterator[Remark]:
    for clash in public.clashes:
        others = [seat for seat in clash.seats if seat != target]
        if target not in clash.seats or not others:
            continue
        match clash.kind, clash.entries[0]:
            case ContradictionKind.RIVALS, Claim(role=role) if public.ledger.most_dealt(role) > 1:
                yield Remark("against.crowded", target=target, role=role)
            case ContradictionKind.RIVALS, Claim(role=role) if public.seat not in others:
                yield Remark("against.contested", target=target, role=role)
            case ContradictionKind.OVERDRAWN, _ if public.seat in others:
                yield Remark("against.my_count", target=target)
            case ContradictionKind.OVERDRAWN, _:
                yield Remark("against.overdrawn", target=target, others=others)
            case kind, NightReport() if kind in _DISPUTES and public.seat not in others:
                if trust(public.odds, others[0]) > trust(public.odds, target):
                    yield Remark("against.word_against_word", target=target, other=others[0])


def _for_peace(public: OneNightPublicState) -> Iterator[Remark]:
    ledger = public.ledger
    sightings = [r.seat for r in ledger.reports if r.target is Instead.CENTRE and r.card is Role.WEREWOLF]
    if own := sightings.count(public.seat):
        yield Remark("peace.seen" if own == ledger.village.count(Role.WEREWOLF) else "peace.half_seen")
    for seer in dict.fromkeys(sightings) if public.role is not Role.SEER else ():
        if trust(public.odds, seer) > _CREDIBLE:
            yield Remark("peace.reported", seer=seer)
    if ledger.combination and Role.WEREWOLF not in ledger.combination:
        yield Remark("peace.announced")
    if len(ledger.claims) == len(ledger.seats) and not public.clashes:
        yield Remark("peace.all_fits")
    elif public.clashes and any(ledger.most_dealt(card) for card in HOSTILE - {Role.WEREWOLF}):
        yield Remark("peace.other_liars")
    if public.odds.no_werewolf > 0.5:
        yield Remark("peace.likely")


def warnings(public: OneNightPublicState, chosen: Target) -> Iterator[Remark]:
    """Warnings against the votes that others want, when the seat has chosen another."""
    for seat in public.others:
        tempting = public.backers(seat) or any(seat in clash.seats for clash in public.clashes)
        if seat != chosen and tempting and public.odds.final[seat][Role.TANNER] > _LIKELY_TANNER:
            yield Remark("warning.tanner", other=seat)
        if seat != chosen and public.backers(seat) and has_turned(public.ledger, seat):
            yield Remark("warning.robbed", other=seat)
    if chosen is not Instead.PEACE and public.backers(Instead.PEACE):
        yield Remark("warning.peace")


def _false_reports_on_me(public: OneNightPublicState) -> list[NightReport]:
    return [r for r in public.reports_on(public.seat) if public.role and public.role not in r.account.cards]


def reactions(public: OneNightPublicState, chosen: Target) -> Iterator[Remark]:
    """Replies to reports on the seat since it last spoke. Ignores reports that only repeat its claim."""
    for report in public.reports_on(public.seat):
        if public.is_recent(report.line) and public.role not in (None, *HOSTILE):
            if report in _false_reports_on_me(public):
                yield Remark("defence.false_report", other=report.seat)
            elif report.card and report.seat != chosen and not is_echo(public.ledger, report):
                yield Remark(f"news.confirm_{report.role}", other=report.seat)


def for_oneself(public: OneNightPublicState, accuser: Seat) -> Iterator[Remark]:
    if has_turned(public.ledger, public.seat):
        yield Remark("defence.robbed")
    for report in public.reports_on(public.seat):
        if report.card is public.role and report.card not in (None, *HOSTILE) and report.seat != accuser:
            yield Remark("defence.backed", other=report.seat)
    for report in public.ledger.reports_by(public.seat):
        claim = public.ledger.claim_of(report.target)
        if claim and claim.role is report.card and claim.line > report.line:
            yield Remark("defence.called_it", other=claim.seat)
    if public.role is Role.HUNTER and not public.ledger.thefts_from(public.seat):
        yield Remark("defence.hunter")
    yield Remark("defence.plain", accuser=accuser)


def news(public: OneNightPublicState) -> Iterator[Remark]:
    """Remarks on the state of the game, for a seat with no case to make."""
    for clash in public.clashes:
        if public.seat not in clash.seats:
            match clash.kind, clash.entries[0]:
                case ContradictionKind.RIVALS, Claim(role=role):
                    yield Remark("news.rivals", seats=clash.seats, role=role)
                case kind, _ if kind in (*_DISPUTES, ContradictionKind.OVERDRAWN):
                    yield Remark("news.clash", seats=clash.seats)
    if len(public.ledger.claims) > 2 and not public.clashes:
        yield Remark("news.fits")
