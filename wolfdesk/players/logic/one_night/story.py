"""A seat's claim and reports. The village side tells the whole truth at once. Others tell a plausible lie."""

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.players.logic.one_night.belief import BLUFFS, weighed
from wolfdesk.players.logic.one_night.choices import FEAR_OF_TANNER
from wolfdesk.players.logic.one_night.private_state import OneNightPrivateState
from wolfdesk.players.logic.speech import Story
from wolfdesk.reasoning.contradictions import contradictions, objections
from wolfdesk.reasoning.one_night.deal_sums import CARDS
from wolfdesk.reasoning.one_night.facts import facts
from wolfdesk.reasoning.one_night.worlds import HOSTILE
from wolfdesk.reasoning.truth import true_reports

Reports = tuple[st.Sentence, ...]

_REPORTERS = (Role.SEER, Role.THIEF)
_MOST_DRAFTS = 6
_TANNERS_DRAFTS = 3


def story(private: OneNightPrivateState) -> Story:
    standing = private.public.role
    if private.card.side is Winner.VILLAGE:
        return _truth(private)
    if private.card is Role.WEREWOLF and private.feels_robbed:
        return Story() if standing is Role.WEREWOLF else Story(private.public.claiming(Role.WEREWOLF), "turn")
    if standing in _REPORTERS and not private.ledger.reports_by(private.seat):
        return Story(_invented(private, {standing: 1}), _motive(private))
    if private.card is Role.TANNER and standing is None:
        drafts = [_invented(private, _disguises(private)) for _ in range(_TANNERS_DRAFTS)]
        told = max([*drafts, ()], key=lambda draft: _guilt(private, draft))
        return Story(told, _motive(private) if told else None)
    if standing is None or standing in HOSTILE:
        return Story(_invented(private, _disguises(private)), _motive(private))
    if _wants_new_story(private):
        others = {role: weight for role, weight in _disguises(private).items() if role is not standing}
        told = _invented(private, others)
        if private.card is not Role.TANNER or _guilt(private, told) > _guilt(private, ()):
            return Story(told, f"scene_{private.card}")
    return Story()


def _guilt(private: OneNightPrivateState, said: Reports) -> float:
    """How much more the seat would look like a werewolf than a tanner, to a bystander, after saying this."""
    ledger = private.ledger.after(private.seat, said)
    odds = weighed(ledger, contradictions(ledger), None, facts(private.public.view)).odds()
    return odds.final[private.seat][Role.WEREWOLF] - FEAR_OF_TANNER * odds.final[private.seat][Role.TANNER]


def _truth(private: OneNightPrivateState) -> Story:
    ledger, seat, night = private.ledger, private.seat, true_reports(private.view)
    true = ledger.after(seat, (st.Retract(st.ANY), st.ComingOut(seat, private.role), *night)).reports_by(seat)
    said = ledger.reports_by(seat)
    sound = all(any(report.account.implies(old.account) for report in true) for old in said)
    if private.public.role is not private.role or not sound:
        why = "mend" if private.public.role else "tell" if night else "tell_plain"
        return Story((*private.public.claiming(private.role), *night), why)
    complete = {report.account for report in true} <= {report.account for report in said}
    return Story() if complete else Story(tuple(night), "tell")


def _motive(private: OneNightPrivateState) -> str:
    return "hide_loot" if private.role is Role.THIEF else f"bluff_{private.card}"


def _wants_new_story(private: OneNightPrivateState) -> bool:
    """Whether to change story. An unsuspected tanner does, and so does a suspected werewolf posing as one."""
    ledger = private.ledger
    done = ledger.has_retracted(private.seat)
    if done or not private.theatrical or private.feels_robbed or not ledger.most_dealt(Role.TANNER):
        return False
    # Too late, once most of the table has spoken for the last time.
    if 2 * sum(bool(ledger.stated_vote(seat)) for seat in ledger.seats) > len(ledger.seats):
        return False
    hunted = len(private.public.backers(private.seat)) > 1
    return private.card is (Role.WEREWOLF if hunted else Role.TANNER)


def _disguises(private: OneNightPrivateState) -> dict[Role, float]:
    """A weight for each role that the seat could claim. Only a tanner prefers a contested role."""
    ledger = private.ledger
    offered = {report.card for report in private.public.reports_on(private.seat)}
    contest, agree = {Role.TANNER: (2.5, 0.3), Role.MADMAN: (1, 2)}.get(private.card, (0.35, 8))
    return {
        role: share
        * (contest if len(ledger.claimants(role)) >= ledger.most_dealt(role) else 1)
        * (agree if role in offered else 1)
        for role, share in BLUFFS[private.role].items()
        if ledger.most_dealt(role)
    }


def _invented(private: OneNightPrivateState, roles: dict[Role, float]) -> Reports:
    """A false story, preferably one that also fits the others' words. Empty if none is possible."""
    drafts: dict[Reports, float] = {}
    for role, share in roles.items():
        claim = () if role is private.public.role else private.public.claiming(role)
        reports = dict(_reports(private, role))
        total = sum(reports.values())
        drafts |= {(*claim, *said): share * weight / total for said, weight in reports.items() if weight}
    possible: list[Reports] = []
    while drafts and len(possible) < _MOST_DRAFTS:
        (draft,) = private.chance.choices(list(drafts), list(drafts.values()))
        del drafts[draft]
        told = private.public.after(draft)
        if not objections(private.ledger, private.seat, draft) and told.is_possible():
            if told.is_possible(trusting=True):
                return draft
            possible.append(draft)
    return next(iter(possible), ())


def _reports(private: OneNightPrivateState, role: Role) -> Iterable[tuple[Reports, float]]:
    """The reports that a false claimant of the role could give, each with a weight."""
    return _looks(private) if role is Role.SEER else _swaps(private) if role is Role.THIEF else [((), 1.0)]


def _looks(private: OneNightPrivateState) -> Iterator[tuple[Reports, float]]:
    others = private.public.others
    blame = {Role.WEREWOLF: 0.25, Role.MADMAN: 0.4, Role.TANNER: 1.2}[private.card]
    for seat in others:
        innocent = 1 - private.werewolf_chance(seat)
        yield (st.Saw(seat, Role.WEREWOLF),), blame * innocent**3 / len(others)
        for card, fit in _guesses(private, seat):
            yield (st.Saw(seat, card),), fit / len(others)
    # A werewolf in the centre argues for peace, and a tanner there makes it safe to execute a liar.
    useful = {Role.WEREWOLF: 0.05, Role.TANNER: 1.5} if private.card is Role.TANNER else {Role.WEREWOLF: 1.0}
    ledger = private.ledger
    spare = {
        card: useful.get(card, 0.4) * max(0, ledger.most_in_centre(card) - len(ledger.claimants(card)))
        for card in CARDS
        if card is not Role.SEER
    }
    pairs = {pair: spare[pair[0]] * spare[pair[1]] for pair in combinations_with_replacement(spare, 2)}
    for pair, weight in pairs.items():
        seen = private.chance.sample(pair, 2)
        yield tuple(map(st.SawInCentre, seen)), 0.35 * weight / (sum(pairs.values()) or 1)


def _swaps(private: OneNightPrivateState) -> Iterator[tuple[Reports, float]]:
    others, swap = private.public.others, private.view.board.swap
    yield (st.KEPT,), 0.1
    for seat in others:
        # The thief's real target would know that the report is false, and might guess why.
        risk = 0.4 if swap and swap.target == seat else 1
        for card, fit in _guesses(private, seat):
            yield (st.Stole(seat, card),), risk * fit * (card is not Role.THIEF) / len(others)


def _guesses(private: OneNightPrivateState, seat: Seat) -> Iterator[tuple[Role, float]]:
    """Harmless cards to report on a seat, with weights. All but a tanner prefer the seat's own claim."""
    claimed = private.ledger.role_of(seat)
    reckless = private.card is Role.TANNER
    ally = 1 + (not reckless) * private.werewolf_chance(seat)
    if claimed and claimed not in HOSTILE:
        yield claimed, ally * (0.3 if reckless else 1.5)
    if claimed is not Role.VILLAGER and (reckless or not claimed):
        yield Role.VILLAGER, 0.5 * ally
