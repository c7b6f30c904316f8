"""Loads the models, seats the players, and hands over a table."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TypeAlias

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import validated
from wolfdesk.game.holder import Bot, Holder, Model, ModelUsed, Person
from wolfdesk.game.machine import Machine
from wolfdesk.game.notes import Seated, Sided
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.inference.catalogue import Catalogue, Entry, own_file
from wolfdesk.inference.pool import Download, Loaded, ModelPool
from wolfdesk.library.store import GameId, Library
from wolfdesk.lobby.branch import Branch, plan, reseated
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
from wolfdesk.players.model import Readings
from wolfdesk.players.player import Player
from wolfdesk.table import Table, machine_for

Wanted: TypeAlias = Setup | Branch | GameId
"""A new game, one that goes on from a moment of another, or one to resume."""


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
        elif isinstance(wanted, Branch):
            entries = self._planned(wanted)[2]
        else:
            entries = self._entries(f"Game {wanted}", candidates(self._resumable(wanted)))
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
        players = await _players(record, {used[entry]: model for entry, model in loaded.items()}, person)
        return Table(self.library, self.library.create(record), players)

    async def resume(self, game: GameId, person: Player | None = None) -> Table:
        """With the models, revisions and settings that the game recorded, whatever the catalogue says now."""
        record = self._resumable(game)
        seated = candidates(record)
        models = await self.pool.load(self._entries(f"Game {game}", seated), local_seats(seated))
        loaded = dict(zip(models_of(seated), models, strict=True))
        return Table(self.library, game, await _players(record, loaded, person))

    async def branch(self, branch: Branch) -> GameId:
        """Saves it as a game of its own, to be resumed. Its models are loaded, to record what they are."""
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
        return self.library.create(reseated(then, {seat: holder(seat) for seat in joining}), parent)

    def close(self) -> None:
        self.pool.close()
        self.library.close()

    def _resumable(self, game: GameId) -> View:
        record = self.library.load(game)
        if record.board.winner:
            raise WolfdeskError(f"Game {game} is over. Export it to read it, or play a new one.")
        machine_for(game, record)
        for seat in record.header.seats:
            if not can_play(record.holders.get(seat)):
                raise WolfdeskError(f"Game {game} can be read but not resumed: nobody can take seat {seat}.")
        return record

    def _planned(self, branch: Branch) -> tuple[View, dict[Seat, Bot | Team | Person], list[Entry]]:
        origin = branch.origin
        then, joining = plan(
            origin if isinstance(origin, View) else self.library.load(origin), branch, self.catalogue
        )
        for seat in then.header.seats:
            if seat not in joining and not can_play(then.holders.get(seat)):
                raise WolfdeskError(
                    f"Whoever held seat {seat} cannot play here. Give that seat a model or a bot."
                )
        staying = _staying(then, joining)
        entries = self._entries("This game" if isinstance(origin, View) else f"Game {origin}", staying)
        entries += [team.speaker for team in joining.values() if isinstance(team, Team)]
        return then, joining, list(dict.fromkeys(entries))

    def _entries(self, game: str, seated: Iterable[tuple[Seat, Holder]]) -> list[Entry]:
        return [self._entry(game, used) for used in models_of(seated)]

    def _entry(self, game: str, used: ModelUsed) -> Entry:
        """A record may be a stranger's, so all of it is checked, and it never says where a server is."""
        keys = {key: value for key, value in asdict(used).items() if key in Entry.model_fields}
        keys["model"] = used.source
        if used.backend != "mlx":
            own = next((entry for entry in self.catalogue.entries if entry.name == used.name), None)
            # An export keeps only the last part of a path.
            if not (own and own.backend == used.backend and used.source in (own.model, Path(own.model).name)):
                raise WolfdeskError(
                    f"{game} was played with {used.source!r} on a server. To go on, give {own_file()} "
                    f"an entry named {used.name!r} with that model and the backend {used.backend!r}."
                )
            # The context is the server's as it is now, so that changing it mends a game that overflowed.
            keys |= own.model_dump(
                include={"model", "revision", "base_url", "api_key_env", "timeout", "context"}
            )
        return validated(Entry, keys, f"{game} can be read but not resumed. Its model {used.name!r}")


async def _players(
    record: View, loaded: Mapping[ModelUsed, Loaded], person: Player | None
) -> dict[Seat, Player]:
    checks = await tested_checks(record.header.language, candidates(record), loaded)
    return players_for(record.header, record.holders, loaded, person, checks)


def _staying(then: View, joining: Container[Seat]) -> list[tuple[Seat, Holder]]:
    return [(seat, holder) for seat, holder in candidates(then) if seat not in joining]


def can_play(holder: Holder | None) -> bool:
    return holder.name in BOTS if isinstance(holder, Bot) else holder is not None
