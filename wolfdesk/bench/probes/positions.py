"""Positions: one seat's view of a game, as a day's talk ends."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from wolfdesk.bench.probes.bot_games import in_words, played
from wolfdesk.bench.probes.deduction_questions import minimal_pairs
from wolfdesk.bench.probes.pair import Pair, ProbeKind
from wolfdesk.bench.probes.questions import pairs_for
from wolfdesk.game import events as ev
from wolfdesk.game.randomness import derive, draw
from wolfdesk.game.roles import Seat, Winner
from wolfdesk.game.view import Language, View
from wolfdesk.game.village import Village
from wolfdesk.players.suspicion import suspects

_SOUGHT = (ProbeKind.SEVERAL_STEPS, Winner.WEREWOLVES, ProbeKind.ENDGAME)
"""What successive deals search for, since these question kinds and werewolf-side seats are rare."""
_GAMES_SEARCHED = 4
_PLACES_SEARCHED = 6
"""The most positions that are tried in one game."""


class Task(StrEnum):
    """What a contestant does at a position. A run of probes has only the first."""

    QUESTIONS = "questions"
    VOTE = "vote"
    SPEECH = "speech"
    """Put the plan of the game's next speech into words."""


@dataclass(frozen=True)
class Position:
    record: View
    """The whole game."""
    moment: int
    """How many of the game's events have happened at this position."""
    seat: Seat
    seed: int
    pairs: tuple[Pair, ...] = ()
    task: Task = Task.QUESTIONS
    thought: str = ""
    """For a speech, the private thought behind its plan."""
    listener: Seat | None = None
    """For a speech, the seat whose vote it may move."""
    keywords: tuple[float, ...] = ()
    """For a vote, how far over chance counting keywords gets in the vote and in the ranking."""

    @cached_property
    def view(self) -> View:
        """The seat's view, without notes: another player's thoughts are no part of the position."""
        return replace(self.record, events=self.record.events[: self.moment], notes=()).seen_by(self.seat)

    @property
    def hostile(self) -> bool:
        """Whether the seat is against the village, by what it knows of its own card."""
        return self.view.board.cards[self.seat].side is not Winner.VILLAGE

    def truths(self) -> dict[Seat, bool]:
        """Whether each other living player is a werewolf, as far as the record tells."""
        cards, village = self.record.board.cards, self.record.header.village
        pack = {seat for seat, card in cards.items() if card.is_werewolf}
        whole = len(pack) == village.werewolves
        return {seat: seat in pack for seat in suspects(self.view, self.seat) if whole or seat in cards}


def dealt(villages: Sequence[Village], seed: int, deal: int, languages: Sequence[Language]) -> list[Position]:
    """A deal's position in each language. Deals are independent, so a longer run extends a shorter."""
    sought, turn = _SOUGHT[deal % len(_SOUGHT)], deal // len(_SOUGHT)
    searched = [villages[(turn + attempt) % len(villages)] for attempt in range(_GAMES_SEARCHED)]
    found = _seek(_candidates(searched, derive(seed, "probes", deal)), sought)
    worded = (replace(found, record=in_words(found.record, language)) for language in languages)
    return [replace(p, pairs=tuple(pairs_for(p.view, p.seat, draw(p.seed, "pairs")))) for p in worded]


def recorded(record: View, seed: int) -> Iterator[Position]:
    """A saved game's positions, one a day. One village seat is used while it lives, to reuse its cache."""
    chance, seat = draw(seed, "seat"), None
    for moment in ends_of_talk(record):
        board = replace(record, events=record.events[:moment]).board
        seen = (s for s in board.alive if record.viewer in (ev.ALL, s))
        every = (Position(record, moment, s, seed) for s in seen)
        fit = {p.seat: p for p in every if p.seat in p.view.board.roles and not p.hostile and p.truths()}
        if fit:
            seat = seat if seat and seat in fit else chance.choice(list(fit))
            yield fit[seat]


def _seek(candidates: Iterable[Position], sought: ProbeKind | Winner) -> Position:
    """The first position of the sought side, or with the sought kind of question.

    A kind is sought only in village seats, whose suspicions are scored. Falls back to the most kinds.
    """
    rejected = []
    for each in candidates:
        kinds = set()
        if sought is not Winner.WEREWOLVES and not each.hostile:
            kinds = {pair.kind for pair in minimal_pairs(each.view, each.seat, draw(each.seed, "pairs"))}
        if sought in kinds or (each.hostile and sought is Winner.WEREWOLVES):
            return each
        rejected.append((len(kinds), not each.hostile, each))
    return max(rejected, key=lambda row: row[:2])[2]


def _candidates(villages: Sequence[Village], seed: int) -> Iterator[Position]:
    for attempt, village in enumerate(villages):
        game = played(village, own := derive(seed, attempt))
        moments = ends_of_talk(game)
        # Day 1 has no votes or deaths to ask about, so use it only if the last game tried ends there.
        places = [
            (moment, seat)
            for moment in moments[1:] or (moments if attempt == len(villages) - 1 else ())
            for seat in replace(game, events=game.events[:moment]).board.alive
        ]
        for moment, seat in draw(own, "places").sample(places, min(len(places), _PLACES_SEARCHED)):
            yield Position(game, moment, seat, own)


def ends_of_talk(record: View) -> list[int]:
    """The event index at which each day's vote starts. An imported game may lack the `PhaseBegan`."""
    moments: dict[int, int] = {}
    for index, event in enumerate(record.events):
        if isinstance(event, ev.Vote | ev.PeaceVote) or event == ev.PhaseBegan(event.day, ev.Phase.VOTE):
            moments.setdefault(event.day, index)
    return list(moments.values())
