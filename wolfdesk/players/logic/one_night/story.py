"""What a seat claims and reports: the truth on the village side, and otherwise a possible lie."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.players.logic.one_night.belief import BLUFFS
from wolfdesk.players.logic.one_night.mind import Mind
from wolfdesk.reasoning.contradictions import objections
from wolfdesk.reasoning.ledger import Retraction
from wolfdesk.reasoning.one_night.box import CARDS
from wolfdesk.reasoning.one_night.worlds import HOSTILE

Reports = tuple[st.Sentence, ...]

_REPORTERS = (Role.SEER, Role.THIEF)
_MOST_DRAFTS = 6


@dataclass(frozen=True)
class Story:
    statements: tuple[st.Sentence, ...] = ()
    """Those that are new."""
    why: str = ""
    """The key of a thought."""


def story(mind: Mind) -> Story:
    standing = mind.outlook.role
    if mind.card.side is Winner.VILLAGE:
        return _truth(mind)
    if mind.card is Role.WEREWOLF and mind.feels_robbed:
        return Story() if standing is Role.WEREWOLF else Story(_told_afresh(mind, Role.WEREWOLF), "turn")
    if standing in _REPORTERS and not mind.book.reports_by(mind.seat):
        return Story(_invented(mind, {standing: 1}), _motive(mind))
    if standing is None or standing in HOSTILE:
        return Story(_invented(mind, _disguises(mind)), _motive(mind))
    if _wants_a_scene(mind):
        others = {role: weight for role, weight in _disguises(mind).items() if role is not standing}
        return Story(_invented(mind, others), f"scene_{mind.card}")
    return Story()


def _truth(mind: Mind) -> Story:
    book, seat = mind.book, mind.seat
    truth = (st.ComingOut(seat, mind.dealt), *mind.night)
    true = book.after(seat, (st.Retract(st.ANY), *truth)).reports_by(seat)
    said = book.reports_by(seat)
    sound = all(any(report.account.implies(old.account) for report in true) for old in said)
    if mind.outlook.role is not mind.dealt or not sound:
        why = "mend" if mind.outlook.role else "tell" if mind.night else "tell_plain"
        return Story((*_retraction(mind), *truth), why)
    complete = {report.account for report in true} <= {report.account for report in said}
    return Story() if complete else Story(tuple(mind.night), "tell")


def _retraction(mind: Mind) -> Reports:
    return (st.Retract(mind.outlook.role),) if mind.outlook.role else ()


def _told_afresh(mind: Mind, role: Role) -> Reports:
    return () if role is mind.outlook.role else (*_retraction(mind), st.ComingOut(mind.seat, role))


def _motive(mind: Mind) -> str:
    return "hide_loot" if mind.dealt is Role.THIEF else f"bluff_{mind.card}"


def _wants_a_scene(mind: Mind) -> bool:
    """A tanner whom nobody suspects changes its story. So, to pass for one, may a werewolf that is caught."""
    book = mind.book
    done = any(isinstance(entry, Retraction) and entry.seat == mind.seat for entry in book.history)
    if done or not mind.theatrical or mind.feels_robbed or not book.most_dealt(Role.TANNER):
        return False
    # Too late, once most of the table has spoken for the last time.
    if 2 * sum(bool(book.stated_vote(seat)) for seat in book.seats) > len(book.seats):
        return False
    hunted = len(mind.outlook.backers(mind.seat)) > 1
    return mind.card is (Role.WEREWOLF if hunted else Role.TANNER)


def _disguises(mind: Mind) -> dict[Role, float]:
    """A werewolf would rather not be contested, and a tanner would."""
    book = mind.book
    offered = {report.card for report in mind.outlook.reports_on(mind.seat)}
    contest, agree = {Role.TANNER: (2.5, 0.3), Role.MADMAN: (1, 2)}.get(mind.card, (0.35, 8))
    return {
        role: share
        * (contest if len(book.claimants(role)) >= book.most_dealt(role) else 1)
        * (agree if role in offered else 1)
        for role, share in BLUFFS[mind.dealt].items()
        if book.most_dealt(role)
    }


def _invented(mind: Mind, roles: dict[Role, float]) -> Reports:
    """One that also explains the others' words, if it finds one. Nothing, if none is possible."""
    tales: dict[Reports, float] = {}
    for role, share in roles.items():
        reports = (
            dict(_looks(mind) if role is Role.SEER else _swaps(mind)) if role in _REPORTERS else {(): 1.0}
        )
        total = sum(reports.values())
        tales |= {(*_told_afresh(mind, role), *r): share * w / total for r, w in reports.items() if w}
    possible: list[Reports] = []
    while tales and len(possible) < _MOST_DRAFTS:
        (tale,) = mind.chance.choices(list(tales), list(tales.values()))
        del tales[tale]
        told = mind.outlook.after(tale)
        if not objections(mind.book, mind.seat, tale) and told.is_possible():
            if told.is_possible(trusting=True):
                return tale
            possible.append(tale)
    return next(iter(possible), ())


def _looks(mind: Mind) -> Iterator[tuple[Reports, float]]:
    others = mind.outlook.others
    blame = {Role.WEREWOLF: 0.25, Role.MADMAN: 0.4, Role.TANNER: 1.2}[mind.card]
    for seat in others:
        innocent = 1 - mind.odds.final[seat][Role.WEREWOLF]
        yield (st.Saw(seat, Role.WEREWOLF),), blame * innocent**3 / len(others)
        for card, fit in _guesses(mind, seat):
            yield (st.Saw(seat, card),), fit / len(others)
    # A werewolf in the centre argues for peace, and a tanner there makes it safe to execute a liar.
    useful = {Role.WEREWOLF: 0.05, Role.TANNER: 1.5} if mind.card is Role.TANNER else {Role.WEREWOLF: 1.0}
    book = mind.book
    spare = {
        card: useful.get(card, 0.4) * max(0, book.most_in_centre(card) - len(book.claimants(card)))
        for card in CARDS
        if card is not Role.SEER
    }
    pairs = {pair: spare[pair[0]] * spare[pair[1]] for pair in combinations_with_replacement(spare, 2)}
    for pair, weight in pairs.items():
        seen = mind.chance.sample(pair, 2)
        yield tuple(map(st.SawInCentre, seen)), 0.35 * weight / (sum(pairs.values()) or 1)


def _swaps(mind: Mind) -> Iterator[tuple[Reports, float]]:
    others, swap = mind.outlook.others, mind.view.board.swap
    yield (st.KEPT,), 0.1
    for seat in others:
        # Its real victim would know the report for a lie, and might guess why.
        risk = 0.4 if swap and swap.target == seat else 1
        for card, fit in _guesses(mind, seat):
            yield (st.Stole(seat, card),), risk * fit * (card is not Role.THIEF) / len(others)


def _guesses(mind: Mind, seat: Seat) -> Iterator[tuple[Role, float]]:
    """Harmless cards to name. It is safest to repeat a claim, and a tanner does not want safety."""
    claimed = mind.book.role_of(seat)
    reckless = mind.card is Role.TANNER
    ally = 1 + (not reckless) * mind.odds.final[seat][Role.WEREWOLF]
    if claimed and claimed not in HOSTILE:
        yield claimed, ally * (0.3 if reckless else 1.5)
    if claimed is not Role.VILLAGER and (reckless or not claimed):
        yield Role.VILLAGER, 0.5 * ally
