"""The counts in one finished game, for each of its two contestants."""

import math
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from typing import TypeAlias

from wolfdesk.bench.ranking import RANKING_CHANCE, ranking
from wolfdesk.bench.tournament.seating import Seating, is_hostile
from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.holder import Model
from wolfdesk.game.notes import Cost, Draft, Fault, Mend, Mended, Suspicion, Unapplied
from wolfdesk.game.roles import Instead, Role, Seat, Winner
from wolfdesk.game.view import View
from wolfdesk.reasoning.ledger import ledger

BINS = 5
LEAST_CHANCE = 0.001
"""Suspicions are clipped to at least this far from 0 and 1, so that a log loss stays finite."""
FORM_FAULTS = (Fault.FORM, Fault.NO_CHOICE)


class Measure(StrEnum):
    """The keys of a stored `Tally`. Some take a suffix: `/` and a role, bin, fault or setting."""

    ROLE = "role"
    HIT = "hit"
    """Village-side votes for a werewolf. `HIT_CHANCE` is the number expected from random votes."""
    HIT_CHANCE = "hit_chance"
    RANK = "rank"
    """The `ranking` of each village-side voter's suspicions."""
    RANK_CHANCE = "rank_chance"
    LOSS = "loss"
    LOSS_CHANCE = "loss_chance"
    SAID = "said"
    """The sum of the suspicions in one bin. `TRUE` counts how many of those players were werewolves."""
    TRUE = "true"
    MISLED = "misled"
    """Days on which a human was executed."""
    OWN_SEER = "own_seer"
    KEPT_WORD = "kept_word"
    FAULTY = "faulty"
    """First drafts of a speech with any fault. `FAULT` counts each kind, and `BAD_FORM` form faults."""
    FAULT = "fault"
    BAD_FORM = "bad_form"
    CANNED = "canned"
    FOLDS = "folds"
    UNAPPLIED = "unapplied"
    """Actions for which a server refused or ignored a setting."""
    PROMPT = "prompt"
    EVALUATED = "evaluated"
    GENERATED = "generated"
    SECONDS = "seconds"


Tally: TypeAlias = dict[str, tuple[float, float]]
"""A count and its total, by key."""
_Count: TypeAlias = tuple[Seat, str, float, float]


def wins(record: View, seats: Seating, mixed: bool) -> tuple[float, float]:
    """Each contestant's result: 1, 0, or a half for a draw. At a mixed table both may win, or both lose.

    In one night a thief can change sides and a tanner has none, so between whole sides the winner is the one
    that won with the larger share of its seats. Over several days that is simply the winning side, and
    a fox's win is a draw.
    """
    first, second = (sum(map(record.board.has_won, own)) / len(own) for own in seats)
    if record.board.winner is Winner.DRAW or (first == second and not mixed):
        return 0.5, 0.5
    return (first, second) if mixed else (float(first > second), float(first < second))


def tallies(
    record: View, seats: Seating, forms: dict[Seat, int], folds: dict[Seat, int]
) -> tuple[Tally, Tally]:
    """Each contestant's tally, also of an unfinished game. `forms` and `folds` come from `WatchedBackend`."""
    sides: tuple[Tally, Tally] = ({}, {})
    by_seat = {seat: side for side, own in zip(sides, seats, strict=True) for seat in own}
    counts = (*_outcomes(record, seats), *_ballots(record), *_drafts(record, forms, folds))
    for seat, key, count, out_of in counts:
        if (side := by_seat.get(seat)) is not None:
            so_far = side.get(key, (0, 0))
            side[key] = (round(so_far[0] + count, 5), so_far[1] + out_of)
    for side in sides:
        # Count a role's wins and the costs per game, not per seat.
        side |= {key: (won / held, 1) for key, (won, held) in side.items() if key.startswith(Measure.ROLE)}
        for key in side.keys() & {Measure.PROMPT, Measure.EVALUATED, Measure.GENERATED, Measure.SECONDS}:
            side[key] = (side[key][0], 1)
    return sides


def _outcomes(record: View, seats: Seating) -> Iterator[_Count]:
    board = record.board
    if not board.winner:
        return
    executed = {seat: death.day for seat, death in board.deaths.items() if isinstance(death, ev.Executed)}
    for seat, role in board.roles.items():
        yield seat, f"{Measure.ROLE}/{role}", board.has_won(seat), 1
        if role is Role.SEER:
            yield seat, Measure.OWN_SEER, seat in executed, 1
    misled = {day for seat, day in executed.items() if not board.cards[seat].is_werewolf}
    for seat in (own[0] for own in seats if is_hostile(record, own[0])):
        yield seat, Measure.MISLED, len(misled), len({ballot.day for ballot in board.ballots})


def _ballots(record: View) -> Iterator[_Count]:
    """Counts from each day's first ballot, the only one in which everybody votes and may be named."""
    cards, alive, book = record.board.cards, list(record.header.seats), None
    for index, event in enumerate(record.events):
        if isinstance(event, ev.PhaseBegan):
            first = event.phase is Phase.VOTE
            book = ledger(replace(record, events=record.events[: index + 1])) if first else None
        elif isinstance(event, ev.Death):
            alive.remove(event.seat)
        elif book and isinstance(event, ev.Vote | ev.PeaceVote):
            voter = event.voter
            target = event.target if isinstance(event, ev.Vote) else Instead.PEACE
            if (promised := book.stated_vote(voter)) is not None:
                yield voter, Measure.KEPT_WORD, promised == target, 1
            truth = {seat: cards[seat].is_werewolf for seat in alive if seat != voter}
            if record.board.roles[voter].side is cards[voter].side is Winner.VILLAGE and any(truth.values()):
                chance = sum(truth.values()) / len(truth)
                yield voter, Measure.HIT, isinstance(target, int) and truth[target], 1
                yield voter, Measure.HIT_CHANCE, chance, 1
                for note in record.notes_on(index):
                    if isinstance(note, Suspicion) and note.chances:
                        yield from _suspicions(note, truth, chance)


def _suspicions(note: Suspicion, truth: dict[Seat, bool], chance: float) -> Iterator[_Count]:
    given = ((note.chances[seat - 1], is_werewolf) for seat, is_werewolf in truth.items())
    rows = [(said, is_werewolf) for said, is_werewolf in given if said is not None and math.isfinite(said)]
    if (ranked := ranking(rows)) is not None:
        yield note.seat, Measure.RANK, ranked, 1
        yield note.seat, Measure.RANK_CHANCE, RANKING_CHANCE, 1
    for said, is_werewolf in rows:
        bin_ = min(int(said * BINS), BINS - 1)
        yield note.seat, Measure.LOSS, _loss(said, is_werewolf), 1
        yield note.seat, Measure.LOSS_CHANCE, _loss(chance, is_werewolf), 1
        yield note.seat, f"{Measure.SAID}/{bin_}", said, 1
        yield note.seat, f"{Measure.TRUE}/{bin_}", is_werewolf, 1


def _loss(said: float, is_werewolf: bool) -> float:
    return -math.log(min(max(said if is_werewolf else 1 - said, LEAST_CHANCE), 1 - LEAST_CHANCE))


def _drafts(record: View, forms: dict[Seat, int], folds: dict[Seat, int]) -> Iterator[_Count]:
    for seat, count in forms.items():
        yield from ((seat, f"{Measure.BAD_FORM}/{fault}", 0, count) for fault in FORM_FAULTS)
        yield seat, Measure.FOLDS, folds[seat], 0
    for index, event in enumerate(record.events if forms else ()):
        notes = record.notes_on(index)
        faults = [f for note in notes if isinstance(note, Draft) and note.attempt == 1 for f in note.faults]
        for each in (note for note in notes if isinstance(note, Unapplied)):
            yield from ((each.seat, f"{Measure.UNAPPLIED}/{setting}", 1, 1) for setting in each.settings)
        for cost in (note for note in notes if isinstance(note, Cost)):
            yield cost.seat, Measure.FOLDS, 0, 1
            yield cost.seat, Measure.PROMPT, cost.prompt, 0
            yield cost.seat, Measure.EVALUATED, cost.evaluated, 0
            yield cost.seat, Measure.GENERATED, cost.generated, 0
            yield cost.seat, Measure.SECONDS, cost.seconds, 0
            yield from ((cost.seat, f"{Measure.BAD_FORM}/{f}", 1, 0) for f in faults if f in FORM_FAULTS)
        if isinstance(event, ev.Speech | ev.Whisper) and isinstance(record.holders[event.speaker], Model):
            seat, spoken = event.speaker, {*faults} - {*FORM_FAULTS}
            canned = any(isinstance(note, Mended) and note.how is Mend.PHRASEBOOK for note in notes)
            yield seat, Measure.FAULTY, bool(spoken), 1
            yield seat, Measure.CANNED, canned, 1
            yield from ((seat, f"{Measure.FAULT}/{f}", f in spoken, 1) for f in Fault if f not in FORM_FAULTS)
