"""The facts that a seat cites when asked about a player. A reason that only hints at one is spelt out."""

from collections.abc import Iterator

from wolfdesk.game.roles import POWERS, Role, Seat, Species
from wolfdesk.players.logic.multi_day import reasons
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.reasoning.story import restated

_SPELT_OUT = (
    "accused_me",
    "black",
    "elimination",
    "framed_me",
    "my_role",
    "rival_executed",
    "voted_me",
    "voted_werewolf",
    "white",
)
_TRUE_OF_OTHERS = ("contested", "among_claimants", "few_greys", "grey")
_LIKELY = 0.6


def against(public: MultiDayPublicState, seat: Seat) -> Iterator[Point]:
    """The facts against a player, of which there is always one."""
    yield from telling_against(public, seat)
    role = public.ledger.role_of(seat)
    if role and role in POWERS and public.is_contested(role):
        rivals = [each for each in public.ledger.claimants(role) if each != seat]
        if public.seat not in rivals:
            yield Remark("fact.contested", target=seat, role=role, seats=rivals)
    elif seat in public.greys:
        yield Remark("fact.grey", target=seat, count=str(len(public.greys)))
    elif role and role in POWERS:
        yield Remark("fact.own_word", target=seat)
    elif whites := public.results_on(seat, Species.HUMAN):
        yield Remark("fact.unproven_white", target=seat, seer=whites[0].seat)
    else:
        yield Remark("fact.uncleared", target=seat)
    earlier = [by for by in public.accusers.get(seat, ()) if by != public.seat]
    yield from [Remark("fact.accused", target=seat, seats=earlier)] * bool(earlier)


def telling_against(public: MultiDayPublicState, seat: Seat) -> Iterator[Point]:
    """The facts that set a player apart from a rival claimant, or from the other greys."""
    for reason in reasons.against(public, seat):
        key = reason.key.partition(".")[2]
        if key == "own_result":
            yield from _own_results(public, seat)
        elif key not in _TRUE_OF_OTHERS and reason.fields.get("rival") != seat:
            yield _spelt_out(reason)
    for result in public.ledger.results_of(seat):
        is_black = result.species is Species.WEREWOLF and result.target != public.seat
        if is_black and public.belief.werewolf[result.target] < _LIKELY:
            yield Remark("fact.doubtful_black", target=seat, other=result.target)


def by_votes(public: MultiDayPublicState, seat: Seat) -> Iterator[Point]:
    return map(_spelt_out, reasons.by_votes(public, seat))


def _spelt_out(reason: Remark) -> Remark:
    key = reason.key.partition(".")[2]
    return Remark(f"fact.{key}", **reason.fields) if key in _SPELT_OUT else reason


def in_favour(public: MultiDayPublicState, seat: Seat) -> Iterator[Point]:
    """The facts in a player's favour, of which there is always one."""
    yield from telling_for(public, seat)
    if public.results_on(seat, Species.WEREWOLF):
        yield Remark("fact.framed", target=seat, seer=public.results_on(seat, Species.WEREWOLF)[0].seat)
    elif any(clash.seats == (seat,) for clash in public.clashes):
        yield Remark("fact.no_black", target=seat)
    else:
        yield Remark("fact.sound_claim" if public.ledger.results_of(seat) else "fact.clean", target=seat)


def telling_for(public: MultiDayPublicState, seat: Seat) -> Iterator[Point]:
    role = public.ledger.role_of(seat)
    rivals = public.rivals(role) if role else []
    for reason in reasons.in_favour(public, seat):
        if reason.key == "favour.own_result":
            yield from _own_results(public, seat)
        elif reason.key != "favour.others_worse" and reason.fields.get("seer") not in rivals:
            yield _spelt_out(reason)
    if any(result.seat == seat for result in public.results_on(public.seat, Species.HUMAN)):
        yield Remark("fact.right_about_me", target=seat)
    for result in public.ledger.results_of(seat) if public.role is Role.MEDIUM else ():
        if any(
            own.seat == public.seat for own in public.results_on(result.target, result.species, Role.MEDIUM)
        ):
            yield Remark("fact.matches_mine", target=seat, other=result.target)
    for by in public.accusers.get(seat, ()):
        if by != public.seat and public.belief.werewolf[by] > _LIKELY:
            yield Remark("fact.hunted", target=seat, other=by)


def _own_results(public: MultiDayPublicState, seat: Seat) -> Iterator[Point]:
    return (restated(result) for result in public.ledger.results_of(public.seat) if result.target == seat)
