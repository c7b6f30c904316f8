"""Loads the models, seats the players, and hands over a table."""

from collections.abc import Container, Iterable, Mapping
from typing import TypeAlias

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import Bot, Holder, Model, ModelUsed, Person
from wolfdesk.game.notes import Seated, Sided
from wolfdesk.game.roles import Seat
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.inference.pool import Download, Loaded, ModelPool
from wolfdesk.inference.servers.server import ServerBackend
from wolfdesk.library.store import GameId, Library
from wolfdesk.lobby.branch import Branch, plan, reseated
from wolfdesk.lobby.saved_models import Resource, entry_for, located, resources
from wolfdesk.lobby.seating import (
    candidates,
    holder_for,
    local_seats,
    model_used,
    models_of,
    players_for,
    tested_checks,
)
from wolfdesk.lobby.setup import BOTS, Setup, Team, line_up
from wolfdesk.players.model import PromptFiles
from wolfdesk.players.player import Player
from wolfdesk.players.withholding import Ping
from wolfdesk.table import Table, machine_for

Wanted: TypeAlias = Setup | Branch | GameId
"""A new game, one that goes on from a moment of another, or one to resume."""


class Lobby:
    """Use it from one thread. A front shows `unapproved`, then `downloads`, and then calls `open`."""

    def __init__(self, library: Library | None = None, pool: ModelPool | None = None) -> None:
        self.library = library or Library()
        self.pool = pool or ModelPool()

    @property
    def catalogue(self) -> Catalogue:
        """Read afresh, since the user may have mended an entry as an error told them to."""
        return Catalogue.load()

    def unapproved(self, wanted: Wanted) -> list[Resource]:
        """What an imported game, or a branch of one, would use that the user has yet to approve."""
        if isinstance(wanted, Setup) or isinstance(game := _origin(wanted), View):
            return []
        if isinstance(wanted, Branch):
            seated = _staying(*self._planned(wanted)[:2])
        else:
            seated = candidates(self._resumable(wanted))
        needed = resources(game, (holder for _, holder in seated), self.catalogue)
        keys = self.library.unapproved(game, (each.key for each in needed))
        return [each for each in needed if each.key in keys]

    def approve(self, wanted: Wanted, shown: Iterable[Resource]) -> None:
        if not isinstance(wanted, Setup) and not isinstance(game := _origin(wanted), View):
            self.library.approve(game, (each.key for each in shown))

    async def downloads(self, wanted: Wanted) -> list[Download]:
        """What has to be fetched first. Nothing is downloaded here, so that the sizes can be shown."""
        self._require_approval(wanted)
        if isinstance(wanted, Setup):
            lineup = line_up(wanted, self.catalogue)
            PromptFiles.load(
                lineup.header.language, wanted.playbooks, wanted.prompts, village=lineup.header.village
            )
            entries = lineup.entries
        elif isinstance(wanted, Branch):
            entries = self._planned(wanted)[2]
        else:
            entries = self._entries(wanted, candidates(self._resumable(wanted)))
        distinct = {(entry.model, entry.revision): entry for entry in entries if not entry.on_server}.values()
        return [download for entry in distinct if (download := await self.pool.missing(entry))]

    async def open(self, wanted: Wanted, person: Player | None = None) -> Table:
        if isinstance(wanted, Setup):
            return await self.start(wanted, person)
        return await self.resume(await self.branch(wanted) if isinstance(wanted, Branch) else wanted, person)

    async def start(self, setup: Setup, person: Player | None = None) -> Table:
        """`person` is the front's own player, for the seat that a person takes."""
        lineup = line_up(setup, self.catalogue)
        header, entries = lineup.header, lineup.entries
        assert header.seed is not None
        seats = local_seats([*lineup.seats.items(), *lineup.sided.items()])
        loaded = dict(zip(entries, await self.pool.load(entries, seats), strict=True))
        used = {entry: model_used(entry, model) for entry, model in loaded.items()}
        holders = {seat: holder_for(occupant, setup, used) for seat, occupant in lineup.seats.items()}
        seated = [Seated(seat, holder) for seat, holder in holders.items()]
        sided = [Sided(seat, holder_for(other, setup, used)) for seat, other in lineup.sided.items()]
        record = View(
            header, tuple(Machine(header.village, header.seed, lineup.deal).events), (*seated, *sided)
        )
        by_use = {used[entry]: model for entry, model in loaded.items()}
        players = await _players(record, by_use, person)
        return Table(self.library, self.library.create(record), players, _servers(by_use))

    async def resume(self, game: GameId, person: Player | None = None) -> Table:
        """With the models, revisions and settings that the game recorded, whatever the catalogue says now."""
        self._require_approval(game)
        record = self._resumable(game)
        seated = candidates(record)
        models = await self.pool.load(self._entries(game, seated), local_seats(seated))
        loaded = dict(zip(models_of(seated), models, strict=True))
        return Table(self.library, game, await _players(record, loaded, person), _servers(loaded))

    async def branch(self, branch: Branch) -> GameId:
        """Saves it as a game of its own, to be resumed. Its models are loaded, to record what they are."""
        self._require_approval(branch)
        then, joining, entries = self._planned(branch)
        seats = local_seats([*_staying(then, joining), *joining.items()])
        loaded = zip(entries, await self.pool.load(entries, seats), strict=True)
        used = {entry: model_used(entry, model) for entry, model in loaded}

        def holder(seat: Seat) -> Holder:
            """A model is compared with the one that it follows, so it remembers and is guarded alike."""
            setup = Setup(assist=branch.assist)
            if isinstance(old := then.holders.get(seat), Model):
                setup = Setup(assist=branch.assist, memory=old.memory, guard=old.guard)
            return holder_for(joining[seat], setup, used)

        parent = None if isinstance(branch.origin, View) else branch.origin
        chosen = {seat: holder(seat) for seat in joining}
        game = self.library.create(reseated(then, chosen), parent)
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

    def _planned(self, branch: Branch) -> tuple[View, dict[Seat, Bot | Team | Person], list[Entry]]:
        origin = branch.origin
        then, joining = plan(
            origin if isinstance(origin, View) else self.library.load(origin), branch, self.catalogue
        )
        for seat in then.header.seats:
            if seat not in joining and not can_play(then.holders.get(seat)):
                raise WolfdeskError("lobby.branch_seat_unplayable", seat=seat)
        staying = _staying(then, joining)
        entries = self._entries(None if isinstance(origin, View) else origin, staying)
        entries += [team.speaker for team in joining.values() if isinstance(team, Team)]
        return then, joining, list(dict.fromkeys(entries))

    def _entries(self, game: GameId | None, seated: Iterable[tuple[Seat, Holder]]) -> list[Entry]:
        catalogue = self.catalogue
        return [entry_for(game, used, catalogue) for used in models_of(seated)]


def _origin(wanted: Branch | GameId) -> GameId | View:
    return wanted.origin if isinstance(wanted, Branch) else wanted


def _servers(loaded: Mapping[ModelUsed, Loaded]) -> list[Ping]:
    return [model.backend.ping for model in loaded.values() if isinstance(model.backend, ServerBackend)]


async def _players(
    record: View, loaded: Mapping[ModelUsed, Loaded], person: Player | None
) -> dict[Seat, Player]:
    checks = await tested_checks(record.header.language, candidates(record), loaded)
    holders = {seat: located(holder) for seat, holder in record.holders.items()}
    return players_for(record.header, holders, loaded, person, checks)


def _staying(then: View, joining: Container[Seat]) -> list[tuple[Seat, Holder]]:
    return [(seat, holder) for seat, holder in candidates(then) if seat not in joining]


def can_play(holder: Holder | None) -> bool:
    return holder.name in BOTS if isinstance(holder, Bot) else holder is not None
