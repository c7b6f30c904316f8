"""Loads the models, seats the players, and hands over a table."""

from dataclasses import asdict
from pathlib import Path
from typing import TypeAlias

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import validated
from wolfdesk.game.holder import Bot, Model, ModelUsed
from wolfdesk.game.machine import Machine
from wolfdesk.game.notes import Seated
from wolfdesk.game.view import View
from wolfdesk.inference.catalogue import Catalogue, Entry, own_file
from wolfdesk.inference.pool import Download, ModelPool
from wolfdesk.library.store import GameId, Library
from wolfdesk.lobby.seating import holder_for, local_seats, model_used, models_of, players_for
from wolfdesk.lobby.setup import BOTS, Setup, Team, line_up
from wolfdesk.players.model import Readings
from wolfdesk.players.player import Player
from wolfdesk.table import Table, machine_for

Wanted: TypeAlias = Setup | GameId
"""A new game, or one to resume."""


class Lobby:
    """Use it from one thread. Nothing is downloaded here: ask `downloads`, and show the sizes first."""

    def __init__(self, library: Library | None = None, pool: ModelPool | None = None) -> None:
        self.library = library or Library()
        self.pool = pool or ModelPool()

    @property
    def catalogue(self) -> Catalogue:
        """Read afresh, since the user may have mended an entry as an error told them to."""
        return Catalogue.load()

    async def downloads(self, wanted: Wanted) -> list[Download]:
        if isinstance(wanted, Setup):
            lineup = line_up(wanted, self.catalogue)
            Readings.load(lineup.header.language, wanted.playbooks, wanted.prompts)
            entries = lineup.entries
        else:
            entries = [self._entry(wanted, used) for used in models_of(self._resumable(wanted).holders)]
        distinct = {(entry.model, entry.revision): entry for entry in entries if not entry.on_server}.values()
        return [download for entry in distinct if (download := await self.pool.missing(entry))]

    async def open(self, wanted: Wanted, person: Player | None = None) -> Table:
        return await (
            self.start(wanted, person) if isinstance(wanted, Setup) else self.resume(wanted, person)
        )

    async def start(self, setup: Setup, person: Player | None = None) -> Table:
        """`person` is the front's own player, for the seat that a person takes."""
        lineup = line_up(setup, self.catalogue)
        header, entries = lineup.header, lineup.entries
        assert header.seed is not None
        seats = local_seats(team for team in lineup.seats.values() if isinstance(team, Team))
        loaded = dict(zip(entries, await self.pool.load(entries, seats), strict=True))
        used = {entry: model_used(entry, model) for entry, model in loaded.items()}
        holders = {seat: holder_for(occupant, setup, used) for seat, occupant in lineup.seats.items()}
        players = players_for(
            header, holders, {used[entry]: model for entry, model in loaded.items()}, person
        )
        opening = tuple(Machine(header.village, header.seed, lineup.deal).events)
        seated = tuple(Seated(seat, holder) for seat, holder in holders.items())
        return Table(self.library, self.library.create(View(header, opening, seated)), players)

    async def resume(self, game: GameId, person: Player | None = None) -> Table:
        """With the models, revisions and settings that the game recorded, whatever the catalogue says now."""
        record = self._resumable(game)
        models = models_of(record.holders)
        seats = local_seats(holder for holder in record.holders.values() if isinstance(holder, Model))
        loaded = await self.pool.load([self._entry(game, used) for used in models], seats)
        players = players_for(record.header, record.holders, dict(zip(models, loaded, strict=True)), person)
        return Table(self.library, game, players)

    def close(self) -> None:
        self.pool.close()
        self.library.close()

    def _resumable(self, game: GameId) -> View:
        record = self.library.load(game)
        if record.board.winner:
            raise WolfdeskError(f"Game {game} is over. Export it to read it, or play a new one.")
        machine_for(game, record)
        for seat in record.header.seats:
            holder = record.holders.get(seat)
            if holder is None or (isinstance(holder, Bot) and holder.name not in BOTS):
                raise WolfdeskError(f"Game {game} can be read but not resumed: nobody can take seat {seat}.")
        return record

    def _entry(self, game: GameId, used: ModelUsed) -> Entry:
        """A record may be a stranger's, so all of it is checked, and it never says where a server is."""
        keys = {key: value for key, value in asdict(used).items() if key in Entry.model_fields}
        keys["model"] = used.source
        if used.backend != "mlx":
            own = next((entry for entry in self.catalogue.entries if entry.name == used.name), None)
            # An export keeps only the last part of a path.
            if not (own and own.backend == used.backend and used.source in (own.model, Path(own.model).name)):
                raise WolfdeskError(
                    f"Game {game} was played with {used.source!r} on a server. To go on, give {own_file()} "
                    f"an entry named {used.name!r} with that model and the backend {used.backend!r}."
                )
            # The context is the server's as it is now, so that changing it mends a game that overflowed.
            keys |= own.model_dump(
                include={"model", "revision", "base_url", "api_key_env", "timeout", "context"}
            )
        return validated(Entry, keys, f"Game {game} can be read but not resumed. Its model {used.name!r}")
