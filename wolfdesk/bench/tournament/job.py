"""One game as a job that any process can play, and its outcome. Both can be pickled."""

import resource
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import Path

from wolfdesk.bench.tournament.failure import in_both_languages
from wolfdesk.bench.tournament.plan import Entrant, Pair
from wolfdesk.bench.tournament.players import PolledBot, PolledModel, WatchedBackend, bot_named
from wolfdesk.bench.tournament.tallies import Tally, tallies, village_score
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.deal import deal_cards
from wolfdesk.game.events import Event
from wolfdesk.game.holder import Bot, Holder, Model, ModelUsed
from wolfdesk.game.notes import Note, Seated
from wolfdesk.game.randomness import derive
from wolfdesk.game.requests import Answer
from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import Header, Language, View
from wolfdesk.inference.backend import Backend
from wolfdesk.library.store import GameId
from wolfdesk.lobby.setup import SEED_BITS
from wolfdesk.players.guard import line_checks
from wolfdesk.players.model import ModelPlayer, PromptFiles
from wolfdesk.players.player import Player
from wolfdesk.table import Table


@dataclass(frozen=True)
class Side:
    """The contestant that holds one side's seats."""

    entrant: Entrant
    model: ModelUsed | None = None
    """The model as the run recorded it, with the run's context. None for a bot."""

    @property
    def holder(self) -> Holder:
        each = self.entrant
        if self.model is None:
            return Bot(str(each.bot))
        own = {"playbooks": each.playbooks, "prompts": each.prompts}
        playbooks, prompts = (f"{each.name} {kind}" if files else None for kind, files in own.items())
        return Model(self.model, None, each.assist, each.memory, playbooks=playbooks, prompts=prompts)


@dataclass(frozen=True)
class GameJob:
    header: Header
    """The game's header, without a seed."""
    seed: int
    """The run's seed."""
    deal: int
    matchup: Pair
    village: Side
    werewolves: Side

    @property
    def key(self) -> str:
        return key_of(self.deal, self.matchup)

    @property
    def table_seed(self) -> int:
        """The deal's seed. Every game of the deal shares it, and so the cards, speaking order and lots."""
        village = self.header.village
        seeds = (derive(self.seed, "deal", self.deal, tries) % (1 << SEED_BITS) for tries in count())
        # A one-night deal with no werewolf would leave a contestant nothing to play for.
        return next(seed for seed in seeds if Role.WEREWOLF in deal_cards(village, seed)[: village.size])

    def player_seed(self, seat: Seat) -> int:
        """A player's seed. No two games share one, so the two games of a deal do not mirror each other."""
        return derive(self.seed, "player", self.deal, *self.matchup, seat)


@dataclass(frozen=True)
class Played:
    """The outcome of a job. `failure` is the cause in English if the game did not reach its end."""

    record: View | None
    """The game, as far as it got."""
    failure: str = ""
    failure_ja: str = ""
    score: float = 0.0
    """The village's score."""
    tallies: tuple[Tally, Tally] = ({}, {})
    seconds: float = 0.0
    memory: int = 0
    """The process's peak memory when the game ended, in bytes."""


def key_of(deal: int, matchup: Pair) -> str:
    return f"game/{deal}/{matchup[0]}/{matchup[1]}"


async def play(job: GameJob, backends: Mapping[ModelUsed, Backend]) -> Played:
    """Plays a game without saving it. Any error in the game comes back as its `failure`."""
    began, seed = time.monotonic(), job.table_seed
    header = replace(job.header, seed=seed)
    opening = View(header, tuple(Machine(header.village, seed).events))
    hostile = {seat: role.side is Winner.WEREWOLVES for seat, role in opening.board.roles.items()}
    sides = {seat: job.werewolves if hostile[seat] else job.village for seat in header.seats}
    watched = {
        seat: WatchedBackend(backends[m], m.context) for seat, side in sides.items() if (m := side.model)
    }
    checks = line_checks(backends, header.language)

    def player(seat: Seat) -> Player:
        entrant, holder, seed = sides[seat].entrant, sides[seat].holder, job.player_seed(seat)
        if not isinstance(holder, Model):
            bot = bot_named(holder.name, seed)
            return bot if hostile[seat] else PolledBot(bot)
        prompt_files = _prompt_files(
            header.language, (*entrant.playbooks.items(),), (*entrant.prompts.items(),)
        )
        kind = ModelPlayer if hostile[seat] else PolledModel
        return kind(seat, seed, holder, {holder.speaker: watched[seat]}, prompt_files, checks)

    record = replace(opening, notes=tuple(Seated(seat, side.holder) for seat, side in sides.items()))
    table = Table(_Unsaved(record), 0, {seat: player(seat) for seat in header.seats})
    try:
        record = await table.run()
    except Exception as error:
        # Record any error as this game's failure, so that one bug does not stop a long run.
        cause = error if isinstance(error, WolfdeskError) else f"{type(error).__name__}: {error}"
        return Played(replace(table.record), *in_both_languages(cause), seconds=time.monotonic() - began)
    forms, folds = {s: w.forms for s, w in watched.items()}, {s: w.folds for s, w in watched.items()}
    counted = tallies(record, forms, folds)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    # `replace` copies the view without its cached board, which cannot be pickled.
    return Played(replace(record), "", "", village_score(record), counted, time.monotonic() - began, peak)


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


@lru_cache(32)
def _prompt_files(language: Language, *kinds: tuple[tuple[str, str], ...]) -> PromptFiles:
    """Loads `PromptFiles` from a job's (name, text) pairs, by writing them to a temporary folder."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) if files else None for number, files in enumerate(kinds)]
        for folder, files in zip(folders, kinds, strict=True):
            if folder:
                folder.mkdir()
                for name, text in files:
                    (folder / Path(name).name).write_text(text, encoding="utf-8")
        return PromptFiles.load(language, *folders)
