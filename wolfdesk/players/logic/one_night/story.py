"""What a seat claims and reports: the truth on the village side, and otherwise a possible lie."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.players.logic.one_night.belief import BLUFFS
from wolfdesk.players.logic.one_night.private_state import OneNightPrivateState
from wolfdesk.reasoning.contradictions import objections
from wolfdesk.reasoning.ledger import Retraction
from wolfdesk.reasoning.one_night.deal_sums import CARDS
from wolfdesk.reasoning.one_night.worlds import HOSTILE

Reports = tuple[st.Sentence, ...]

_REPORTERS = (Role.SEER, Role.THIEF)
_MOST_DRAFTS = 6


@dataclass(frozen=True)
class OneNightStory:
    statements: tuple[st.Sentence, ...] = ()
    """Those that are new."""
    why: str = ""
    """The key of a thought."""


def story(state: OneNightPrivateState) -> OneNightStory:
    standing = state.public.role
    if state.card.side is Winner.VILLAGE:
        return _truth(state)
    if state.card is Role.WEREWOLF and state.feels_robbed:
        return (
            OneNightStory()
            if standing is Role.WEREWOLF
            else OneNightStory(_told_afresh(state, Role.WEREWOLF), "turn")
        )
    if standing in _REPORTERS and not state.book.reports_by(state.seat):
        return OneNightStory(_invented(state, {standing: 1}), _motive(state))
    if standing is None or standing in HOSTILE:
        return OneNightStory(_invented(state, _disguises(state)), _motive(state))
    if _wants_a_scene(state):
        others = {role: weight for role, weight in _disguises(state).items() if role is not standing}
        return OneNightStory(_invented(state, others), f"scene_{state.card}")
    return OneNightStory()


def _truth(state: OneNightPrivateState) -> OneNightStory:
    book, seat = state.book, state.seat
    truth = (st.ComingOut(seat, state.dealt), *state.night)
    true = book.after(seat, (st.Retract(st.ANY), *truth)).reports_by(seat)
    said = book.reports_by(seat)
    sound = all(any(report.account.implies(old.account) for report in true) for old in said)
    if state.public.role is not state.dealt or not sound:
        why = "mend" if state.public.role else "tell" if state.night else "tell_plain"
        return OneNightStory((*_retraction(state), *truth), why)
    complete = {report.account for report in true} <= {report.account for report in said}
    return OneNightStory() if complete else OneNightStory(tuple(state.night), "tell")


def _retraction(state: OneNightPrivateState) -> Reports:
    return (st.Retract(state.public.role),) if state.public.role else ()


def _told_afresh(state: OneNightPrivateState, role: Role) -> Reports:
    return () if role is state.public.role else (*_retraction(state), st.ComingOut(state.seat, role))


def _motive(state: OneNightPrivateState) -> str:
    return "hide_loot" if state.dealt is Role.THIEF else f"bluff_{state.card}"


def _wants_a_scene(state: OneNightPrivateState) -> bool:
    """A tanner whom nobody suspects changes its story. So, to pass for one, may a werewolf that is caught."""
    book = state.book
    done = any(isinstance(entry, Retraction) and entry.seat == state.seat for entry in book.history)
    if done or not state.theatrical or state.feels_robbed or not book.most_dealt(Role.TANNER):
        return False
    # Too late, once most of the table has spoken for the last time.
    if 2 * sum(bool(book.stated_vote(seat)) for seat in book.seats) > len(book.seats):
        return False
    hunted = len(state.public.backers(state.seat)) > 1
    return state.card is (Role.WEREWOLF if hunted else Role.TANNER)


def _disguises(state: OneNightPrivateState) -> dict[Role, float]:
    """A werewolf would rather not be contested, and a tanner would."""
    book = state.book
    offered = {report.card for report in state.public.reports_on(state.seat)}
    contest, agree = {Role.TANNER: (2.5, 0.3), Role.MADMAN: (1, 2)}.get(state.card, (0.35, 8))
    return {
        role: share
        * (contest if len(book.claimants(role)) >= book.most_dealt(role) else 1)
        * (agree if role in offered else 1)
        for role, share in BLUFFS[state.dealt].items()
        if book.most_dealt(role)
    }


def _invented(state: OneNightPrivateState, roles: dict[Role, float]) -> Reports:
    """One that also explains the others' words, if it finds one. Nothing, if none is possible."""
    tales: dict[Reports, float] = {}
    for role, share in roles.items():
        reports = (
            dict(_looks(state) if role is Role.SEER else _swaps(state)) if role in _REPORTERS else {(): 1.0}
        )
        total = sum(reports.values())
        tales |= {(*_told_afresh(state, role), *r): share * w / total for r, w in reports.items() if w}
    possible: list[Reports] = []
    while tales and len(possible) < _MOST_DRAFTS:
        (tale,) = state.chance.choices(list(tales), list(tales.values()))
        del tales[tale]
        told = state.public.after(tale)
        if not objections(state.book, state.seat, tale) and told.is_possible():
            if told.is_possible(trusting=True):
                return tale
            possible.append(tale)
    return next(iter(possible), ())


def _looks(state: OneNightPrivateState) -> Iterator[tuple[Reports, float]]:
    others = state.public.others
    blame = {Role.WEREWOLF: 0.25, Role.MADMAN: 0.4, Role.TANNER: 1.2}[state.card]
    for seat in others:
        innocent = 1 - state.odds.final[seat][Role.WEREWOLF]
        yield (st.Saw(seat, Role.WEREWOLF),), blame * innocent**3 / len(others)
        for card, fit in _guesses(state, seat):
            yield (st.Saw(seat, card),), fit / len(others)
    # A werewolf in the centre argues for peace, and a tanner there makes it safe to execute a liar.
    useful = {Role.WEREWOLF: 0.05, Role.TANNER: 1.5} if state.card is Role.TANNER else {Role.WEREWOLF: 1.0}
    book = state.book
    spare = {
        card: useful.get(card, 0.4) * max(0, book.most_in_centre(card) - len(book.claimants(card)))
        for card in CARDS
        if card is not Role.SEER
    }
    pairs = {pair: spare[pair[0]] * spare[pair[1]] for pair in combinations_with_replacement(spare, 2)}
    for pair, weight in pairs.items():
        seen = state.chance.sample(pair, 2)
        yield tuple(map(st.SawInCentre, seen)), 0.35 * weight / (sum(pairs.values()) or 1)


def _swaps(state: OneNightPrivateState) -> Iterator[tuple[Reports, float]]:
    others, swap = state.public.others, state.view.board.swap
    yield (st.KEPT,), 0.1
    for seat in others:
        # Its real victim would know the report for a lie, and might guess why.
        risk = 0.4 if swap and swap.target == seat else 1
        for card, fit in _guesses(state, seat):
            yield (st.Stole(seat, card),), risk * fit * (card is not Role.THIEF) / len(others)


def _guesses(state: OneNightPrivateState, seat: Seat) -> Iterator[tuple[Role, float]]:
    """Harmless cards to name. It is safest to repeat a claim, and a tanner does not want safety."""
    claimed = state.book.role_of(seat)
    reckless = state.card is Role.TANNER
    ally = 1 + (not reckless) * state.odds.final[seat][Role.WEREWOLF]
    if claimed and claimed not in HOSTILE:
        yield claimed, ally * (0.3 if reckless else 1.5)
    if claimed is not Role.VILLAGER and (reckless or not claimed):
        yield Role.VILLAGER, 0.5 * ally
