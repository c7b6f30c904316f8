"""What a person could have proved before each of their votes, and whether the vote went against it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wolfdesk.game.holder import Person
from wolfdesk.game.roles import Instead, Seat, Target
from wolfdesk.game.view import View
from wolfdesk.language.deductions import DeductionWording
from wolfdesk.reasoning import deductions as multi_day
from wolfdesk.reasoning.deal_table import Camp, camp_of
from wolfdesk.reasoning.one_night import deductions as one_night
from wolfdesk.reasoning.one_night.deductions import Conclusion
from wolfdesk.review.hindsight import Hindsight
from wolfdesk.review.votes import target_of

_Deduction = multi_day.MultiDayDeduction | one_night.OneNightDeduction
_MOST_A_BALLOT = 2
_MOST_GROUNDS = 5


@dataclass(frozen=True)
class Provable:
    index: int
    """The index of the person's vote."""
    day: int
    target: Target
    sentence: str
    missed: bool


def provable(game: Hindsight, person: Seat) -> Iterator[Provable]:
    """A deduction is listed when it is new, and again whenever it is missed.

    One that trusts the village side's word is left out if that trust was misplaced and the verdict is wrong.
    """
    listed: set[tuple[object, ...]] = set()
    for placed in game.ballots:
        index = next((i for i, vote in placed.votes.items() if vote.voter == person), None)
        if index is None or game.record.after(placed.start).holders.get(person) != Person():
            continue
        view, target = game.seen_by(person, placed.start), target_of(placed.votes[index])
        could_do_better = game.is_villager(person) and not game.is_quarry(target)
        found = []
        for each in _deduced(view):
            missed = could_do_better and _rules_out(each, target, placed.candidates)
            is_new = (each.seats, each.verdict) not in listed
            matters = not each.seats or not set(each.seats).isdisjoint(view.board.alive)
            is_short = each.decisive or len(each.grounds) <= _MOST_GROUNDS
            if _is_true(game, each) and is_short and (missed or (is_new and matters)):
                found.append((each, missed))
        for each, missed in sorted(found, key=lambda pair: not pair[1])[:_MOST_A_BALLOT]:
            listed.add((each.seats, each.verdict))
            yield Provable(index, placed.ballot.day, target, DeductionWording(view).deduction(each), missed)


def _deduced(view: View) -> Sequence[_Deduction]:
    if view.header.village.one_night:
        return one_night.deduce(view, one_night.knowledge(view))
    return multi_day.deduce(view, multi_day.knowledge(view))


def _is_true(game: Hindsight, found: _Deduction) -> bool:
    """Of a one-night game's deductions, only those about werewolves are accepted."""
    if isinstance(found, multi_day.MultiDayDeduction):
        return (all if found.each else any)(camp_of(game.roles[s]) in found.verdict for s in found.seats)
    has_werewolf = not set(found.seats).isdisjoint(game.werewolves)
    return {
        Conclusion.WEREWOLF: has_werewolf,
        Conclusion.ONE_OF: has_werewolf,
        Conclusion.CLEAR: not has_werewolf,
        Conclusion.NONE_IN_PLAY: not game.werewolves,
        Conclusion.SOME_IN_PLAY: bool(game.werewolves),
    }.get(found.verdict, False)


def _rules_out(found: _Deduction, target: Target, candidates: Sequence[Seat]) -> bool:
    """Whether the deduction clears the target, or proves that another vote was right."""
    if found.decisive:
        return not found.seats or not set(found.seats).isdisjoint(candidates)
    if found.verdict is Conclusion.SOME_IN_PLAY:
        return target is Instead.PEACE
    return found.verdict in (Camp.VILLAGE, Conclusion.CLEAR) and target in found.seats
