"""Starts, resumes and branches games: loads the models, seats the players, and hands over a table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import Bot, Holder, Model, ModelUsed
from wolfdesk.game.notes import Seated, Sided
from wolfdesk.game.roles import Seat
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.inference.pool import Download, Loaded, ModelPool
from wolfdesk.inference.servers.server import ServerBackend
from wolfdesk.library.store import GameId, Library
from wolfdesk.lobby import seating
from wolfdesk.lobby.branch import Branch, plan_branch, reseated
from wolfdesk.lobby.saved_models import Resource, entry_for, located, resources
from wolfdesk.lobby.setup import BOTS, Occupant, Setup, Team, line_up
from wolfdesk.players.model import PromptFiles
from wolfdesk.players.model_reader import ModelReader
from wolfdesk.players.player import Player
from wolfdesk.players.withholding import Ping
from wolfdesk.table import Table, machine_for

Wanted: TypeAlias = Setup | Branch | GameId
"""A new game, a branch of another, or a saved game to resume."""


class _BranchPlan(NamedTuple):
    past: View
    staying: list[tuple[Seat, Holder]]
    joining: dict[Seat, Occupant]
    entries: list[Entry]


class Lobby:
    """Opens games, from one thread. A front end shows `unapproved`, then `downloads`, then calls `open`."""

    def __init__(self, library: Library | None = None, pool: ModelPool | None = None) -> None:
        self.library = library or Library()
        self.pool = pool or ModelPool()

    @property
    def catalogue(self) -> Catalogue:
        """The catalogue, reloaded on each use, since the user may have edited it after an error."""
        return Catalogue.load()

    def unapproved(self, wanted: Wanted) -> list[Resource]:
        """The resources that an imported game, or a branch of one, needs and the user has yet to approve."""
        if (game := _saved_game(wanted)) is None or (approved := self.library.approved(game)) is None:
            return []
        if isinstance(wanted, Branch):
            seated = self._plan(wanted).staying
        else:
            seated = seating.candidates(self._resumable(game))
        needed = resources(game, (holder for _, holder in seated), self.catalogue)
        return [each for each in needed if each.key not in approved]

    def approve(self, wanted: Wanted, shown: Iterable[Resource]) -> None:
        if (game := _saved_game(wanted)) is not None:
            self.library.approve(game, (each.key for each in shown))

    async def downloads(self, wanted: Wanted) -> list[Download]:
        """The models that must be fetched first. Nothing is downloaded here, so the sizes can be shown."""
        self._require_approval(wanted)
        if isinstance(wanted, Setup):
            lineup = line_up(wanted, self.catalogue)
            header, entries = lineup.header, lineup.entries
            # A bad playbook or template should be refused before a long download.
            PromptFiles.load(header.language, wanted.playbooks, wanted.prompts, village=header.village)
        elif isinstance(wanted, Branch):
            entries = self._plan(wanted).entries
        else:
            entries = self._entries(wanted, seating.candidates(self._resumable(wanted)))
        return await self.pool.downloads_for(entries)

    async def open(self, wanted: Wanted, person: Player | None = None) -> Table:
        """A table, ready to run. `person` is the front end's own player, for the seat that a person takes."""
        if isinstance(wanted, Setup):
            return await self.start(wanted, person)
        return await self.resume(await self.branch(wanted) if isinstance(wanted, Branch) else wanted, person)

    async def start(self, setup: Setup, person: Player | None = None) -> Table:
        lineup = line_up(setup, self.catalogue)
        header = lineup.header
        assert header.seed is not None
        used, loaded = await self._load(lineup.entries, [*lineup.seats.items(), *lineup.sided.items()])
        seated = [Seated(seat, seating.holder_for(each, setup, used)) for seat, each in lineup.seats.items()]
        sided = [Sided(seat, seating.holder_for(each, setup, used)) for seat, each in lineup.sided.items()]
        opening = Machine(header.village, header.seed, lineup.deal).events
        record = View(header, tuple(opening), (*seated, *sided))
        players, reader = await _players(record, loaded, person)
        return self._table(self.library.create(record), players, reader, loaded)

    async def resume(self, game: GameId, person: Player | None = None) -> Table:
        """Uses the models, revisions and settings that the game recorded, whatever the catalogue says now."""
        self._require_approval(game)
        record = self._resumable(game)
        seated = seating.candidates(record)
        models = await self.pool.load(self._entries(game, seated), seating.local_seats(seated))
        loaded = dict(zip(seating.models_of(seated), models, strict=True))
        return self._table(game, *await _players(record, loaded, person), loaded)

    def _table(
        self,
        game: GameId,
        players: Mapping[Seat, Player],
        reader: ModelReader | None,
        loaded: Mapping[ModelUsed, Loaded],
    ) -> Table:
        table = Table(self.library, game, players, _servers(loaded))
        table.reader = reader
        return table

    async def branch(self, branch: Branch) -> GameId:
        """Saves a branch as a new game that can be resumed. Loads its models to record their details."""
        self._require_approval(branch)
        past, staying, joining, entries = self._plan(branch)
        used, _ = await self._load(entries, [*staying, *joining.items()])

        def holder(seat: Seat) -> Holder:
            """A model keeps the memory and guard settings of the one that it replaces, to compare fairly."""
            setup = Setup(assist=branch.assist)
            if isinstance(old := past.holders.get(seat), Model):
                setup = Setup(assist=branch.assist, memory=old.memory, guard=old.guard)
            return seating.holder_for(joining[seat], setup, used)

        chosen = {seat: holder(seat) for seat in joining}
        game = self.library.create(reseated(past, chosen), _saved_game(branch))
        self.approve(game, resources(game, chosen.values(), self.catalogue))
        return game

    def close(self) -> None:
        self.pool.close()
        self.library.close()

    def _require_approval(self, wanted: Wanted) -> None:
        if self.unapproved(wanted):
            raise WolfdeskError("lobby.not_approved")

    def _resumable(self, game: GameId) -> View:
        record = self.library.load(game)
        if record.board.winner:
            raise WolfdeskError("lobby.game_over", game=game)
        machine_for(game, record)
        for seat in record.header.seats:
            if not can_play(record.holders.get(seat)):
                raise WolfdeskError("lobby.seat_unplayable", game=game, seat=seat)
        return record

    def _plan(self, branch: Branch) -> _BranchPlan:
        record = branch.origin if isinstance(branch.origin, View) else self.library.load(branch.origin)
        past, joining = plan_branch(record, branch, self.catalogue)
        for seat in past.header.seats:
            if seat not in joining and not can_play(past.holders.get(seat)):
                raise WolfdeskError("lobby.branch_seat_unplayable", seat=seat)
        staying = [(seat, holder) for seat, holder in seating.candidates(past) if seat not in joining]
        entries = self._entries(_saved_game(branch), staying)
        entries += [team.speaker for team in joining.values() if isinstance(team, Team)]
        return _BranchPlan(past, staying, joining, list(dict.fromkeys(entries)))

    def _entries(self, game: GameId | None, seated: Iterable[tuple[Seat, Holder]]) -> list[Entry]:
        catalogue = self.catalogue
        return [entry_for(game, used, catalogue) for used in seating.models_of(seated)]

    async def _load(
        self, entries: Sequence[Entry], seated: Iterable[tuple[Seat, Holder | Team]]
    ) -> tuple[dict[Entry, ModelUsed], dict[ModelUsed, Loaded]]:
        """Loads the entries. Returns each entry's `ModelUsed`, and the loaded model for each `ModelUsed`."""
        models = await self.pool.load(entries, seating.local_seats(seated))
        used = list(map(seating.model_used, entries, models))
        return dict(zip(entries, used, strict=True)), dict(zip(used, models, strict=True))


def can_play(holder: Holder | None) -> bool:
    """Whether a saved seat can be played here. An imported game may have no holder, or an unknown bot."""
    return holder.name in BOTS if isinstance(holder, Bot) else holder is not None


def _saved_game(wanted: Wanted) -> GameId | None:
    """The game in the library that this would resume or branch from, if any."""
    origin = wanted.origin if isinstance(wanted, Branch) else wanted
    return None if isinstance(origin, Setup | View) else origin


def _servers(loaded: Mapping[ModelUsed, Loaded]) -> list[Ping]:
    return [model.backend.ping for model in loaded.values() if isinstance(model.backend, ServerBackend)]


async def _players(
    record: View, loaded: Mapping[ModelUsed, Loaded], person: Player | None
) -> tuple[dict[Seat, Player], ModelReader | None]:
    checks = await seating.tested_checks(record.header.language, seating.candidates(record), loaded)
    holders = {seat: located(holder) for seat, holder in record.holders.items()}
    reader = await seating.model_reader(seating.candidates(record), loaded, checks)
    return seating.players_for(record.header, holders, loaded, person, checks), reader
