"""One game as a job that any process can play, and its outcome. Both can be pickled."""

import resource
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from wolfdesk.bench.side import LOGIC, Side
from wolfdesk.bench.tournament.failure import in_both_languages
from wolfdesk.bench.tournament.plan import Pair
from wolfdesk.bench.tournament.players import PolledBot, WatchedBackend, WatchedModel, bot_named
from wolfdesk.bench.tournament.seating import is_hostile, seating
from wolfdesk.bench.tournament.tallies import Tally, tallies, wins
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.deal import deal_cards
from wolfdesk.game.events import Event
from wolfdesk.game.holder import Model, ModelUsed
from wolfdesk.game.notes import Note, Seated
from wolfdesk.game.randomness import derive
from wolfdesk.game.requests import Answer
from wolfdesk.game.roles import Seat
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import Header, View
from wolfdesk.inference.backend import Backend
from wolfdesk.library.store import GameId
from wolfdesk.lobby.setup import SEED_BITS
from wolfdesk.players.guard import line_checks
from wolfdesk.players.player import Player
from wolfdesk.table import Table


@dataclass(frozen=True)
class GameJob:
    header: Header
    """The game's header, without a seed."""
    seed: int
    """The run's seed."""
    deal: int
    matchup: Pair
    first: Side
    second: Side
    mixed: bool = False
    """Whether each contestant has one seat. Otherwise the first holds the village side."""
    begun: View | None = None
    """A forfeited game to continue. Starting it again would give a losing contestant a new chance."""

    @property
    def key(self) -> str:
        return key_of(self.deal, self.matchup)

    @property
    def table_seed(self) -> int:
        """The deal's seed. Every game of the deal shares it, and so the cards, speaking order and lots."""
        village = self.header.village
        seeds = (derive(self.seed, "deal", self.deal, tries) % (1 << SEED_BITS) for tries in count())
        # A one-night deal with no werewolf would leave a contestant nothing to play for.
        return next(
            seed
            for seed in seeds
            if any(card.is_werewolf for card in deal_cards(village, seed)[: village.size])
        )

    def player_seed(self, seat: Seat) -> int:
        """A player's seed. A mixed deal's games share them, so that only the contestants make them differ."""
        return derive(self.seed, "player", self.deal, *(() if self.mixed else self.matchup), seat)


@dataclass(frozen=True)
class Played:
    """The outcome of a job. `failure` is the cause in English if the game did not reach its end."""

    record: View | None
    """The game, as far as it got."""
    failure: str = ""
    failure_ja: str = ""
    forfeit: int | None = None
    """Which contestant, 0 or 1, failed twice at the same step, and so loses."""
    answered: bool = False
    """Whether the contestant that forfeited had answered anything, as a server that is down has not."""
    wins: tuple[float, float] = (0.0, 1.0)
    hostile: tuple[bool, bool] = (False, True)
    """Whether each contestant was on the werewolves' side."""
    tallies: tuple[Tally, Tally] = ({}, {})
    seconds: float = 0.0
    memory: int = 0
    """The process's peak memory when the game ended, in bytes."""


def key_of(deal: int, matchup: Pair) -> str:
    return f"game/{deal}/{matchup[0]}/{matchup[1]}"


async def play(job: GameJob, backends: Mapping[ModelUsed, Backend]) -> Played:
    """Plays a game without saving it. A step that fails is tried once more, and then is the `failure`."""
    began, seed = time.monotonic(), job.table_seed
    header = replace(job.header, seed=seed)
    opening = View(header, tuple(Machine(header.village, seed).events))
    seats = seating(opening, job.mixed)
    held = dict.fromkeys(seats[0], job.first) | dict.fromkeys(seats[1], job.second)
    sides = dict.fromkeys(header.seats, LOGIC) | held
    watched = {
        seat: WatchedBackend(backends[m], m.context) for seat, side in sides.items() if (m := side.model)
    }
    checks, models = line_checks(backends, header.language), dict[Seat, WatchedModel]()

    def player(seat: Seat) -> Player:
        holder, seed = sides[seat].holder, job.player_seed(seat)
        polled = seat in held and not is_hostile(opening, seat)
        if not isinstance(holder, Model):
            return PolledBot(bot_named(holder.name, seed)) if polled else bot_named(holder.name, seed)
        files = sides[seat].prompt_files(header.language)
        models[seat] = WatchedModel(seat, seed, holder, {holder.speaker: watched[seat]}, files, checks)
        models[seat].polled = polled
        return models[seat]

    seated = tuple(Seated(seat, side.holder) for seat, side in sides.items())
    players = {seat: player(seat) for seat in header.seats}
    record, cause = await _to_the_end(job.begun or replace(opening, notes=seated), players, models)
    failed = [n for n, own in enumerate(seats) if any(models[seat].failed for seat in own if seat in models)]
    forfeit = failed[0] if cause and len(failed) == 1 and job.matchup[0] != job.matchup[1] else None
    forms, folds = {s: w.forms for s, w in watched.items()}, {s: w.folds for s, w in watched.items()}
    return Played(
        # `replace` copies the view without its cached board, which cannot be pickled.
        replace(record),
        *in_both_languages(cause or ""),
        forfeit=forfeit,
        answered=forfeit is not None and any(models[seat].answered for seat in seats[forfeit]),
        wins=(float(forfeit == 1), float(forfeit != 1)) if cause else wins(record, seats, job.mixed),
        hostile=(is_hostile(opening, seats[0][0]), is_hostile(opening, seats[1][0])),
        tallies=tallies(record, seats, forms, folds),
        seconds=time.monotonic() - began,
        memory=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024),
    )


async def _to_the_end(
    record: View, players: Mapping[Seat, Player], models: Mapping[Seat, WatchedModel]
) -> tuple[View, WolfdeskError | str | None]:
    """Plays on until the game ends, or a step fails twice. Returns the game and the cause of that failure."""
    failed_at = None
    while True:
        table = Table(_Unsaved(record), 0, players)
        try:
            return await table.run(), None
        except Exception as error:
            # Any error is this game's failure, so that one bug does not stop a long run.
            record = table.record
            if failed_at == len(record.events):
                return record, error if isinstance(
                    error, WolfdeskError
                ) else f"{type(error).__name__}: {error}"
            failed_at = len(record.events)
            for model in models.values():
                model.failed = False


class _Unsaved:
    """A table's store that saves nothing, since the finished game is saved whole, in one commit."""

    def __init__(self, record: View) -> None:
        self._record = record

    def load(self, game: GameId) -> View:
        return self._record

    def append(self, game: GameId, start: int, events: Sequence[Event], notes: Sequence[Note]) -> None:
        pass

    def hold(self, game: GameId, seat: Seat, answer: Answer, notes: Sequence[Note]) -> None:
        pass

    def held(self, game: GameId) -> dict[Seat, tuple[Answer, tuple[Note, ...]]]:
        return {}
