"""Loads the models, seats the players, and hands over a table."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import assert_never

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import validated
from wolfdesk.game.chance import derive
from wolfdesk.game.holder import Assist, Bot, Holder, Model, ModelUsed, Person
from wolfdesk.game.machine import Machine
from wolfdesk.game.notes import Seated
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Header, View
from wolfdesk.inference.catalogue import Catalogue, Entry, own_file
from wolfdesk.inference.pool import Download, Loaded, ModelPool
from wolfdesk.library.store import GameId, Library
from wolfdesk.lobby.setup import BOTS, Setup, Team, line_up
from wolfdesk.players.model import ModelPlayer, Readings
from wolfdesk.players.player import Player
from wolfdesk.table import Table, machine_for


class Lobby:
    """Use it from one thread. Nothing is downloaded here: ask `downloads`, and show the sizes first."""

    def __init__(self, library: Library | None = None, pool: ModelPool | None = None) -> None:
        self.library = library or Library()
        self.pool = pool or ModelPool()

    @property
    def catalogue(self) -> Catalogue:
        """Read afresh, since the user may have mended an entry as an error told them to."""
        return Catalogue.load()

    async def downloads(self, wanted: Setup | GameId) -> list[Download]:
        if isinstance(wanted, Setup):
            lineup = line_up(wanted, self.catalogue)
            Readings.load(lineup.header.language, wanted.playbooks, wanted.prompts)
            entries = lineup.entries
        else:
            entries = [self._entry(wanted, used) for used in _models(self._resumable(wanted).holders)]
        distinct = {(entry.model, entry.revision): entry for entry in entries if not entry.on_server}.values()
        return [download for entry in distinct if (download := await self.pool.missing(entry))]

    async def start(self, setup: Setup, person: Player | None = None) -> Table:
        """`person` is the front's own player, for the seat that a person takes."""
        lineup = line_up(setup, self.catalogue)
        header, entries = lineup.header, lineup.entries
        assert header.seed is not None
        seats = _local_seats(team for team in lineup.seats.values() if isinstance(team, Team))
        loaded = dict(zip(entries, await self.pool.load(entries, seats), strict=True))
        used = {entry: _used(entry, model) for entry, model in loaded.items()}
        holders = {seat: _holder(occupant, setup, used) for seat, occupant in lineup.seats.items()}
        players = _players(header, holders, {used[entry]: model for entry, model in loaded.items()}, person)
        opening = tuple(Machine(header.village, header.seed, lineup.deal).events)
        seated = tuple(Seated(seat, holder) for seat, holder in holders.items())
        return Table(self.library, self.library.create(View(header, opening, seated)), players)

    async def resume(self, game: GameId, person: Player | None = None) -> Table:
        """With the models, revisions and settings that the game recorded, whatever the catalogue says now."""
        record = self._resumable(game)
        models = _models(record.holders)
        seats = _local_seats(holder for holder in record.holders.values() if isinstance(holder, Model))
        loaded = await self.pool.load([self._entry(game, used) for used in models], seats)
        players = _players(record.header, record.holders, dict(zip(models, loaded, strict=True)), person)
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


def _local_seats(teams: Iterable[Team | Model]) -> int:
    """The seats whose caches take this machine's memory."""
    return sum(any(each and each.backend == "mlx" for each in (t.speaker, t.planner)) for t in teams)


def _holder(occupant: Bot | Team | Person, setup: Setup, used: Mapping[Entry, ModelUsed]) -> Holder:
    if not isinstance(occupant, Team):
        return occupant
    assist = setup.assist or Assist((occupant.planner or occupant.speaker).assist)
    return Model(
        speaker=used[occupant.speaker],
        planner=used[occupant.planner] if occupant.planner else None,
        assist=assist,
        memory=setup.memory,
        guard=setup.guard,
        playbooks=str(setup.playbooks.resolve()) if setup.playbooks else None,
        prompts=str(setup.prompts.resolve()) if setup.prompts else None,
    )


def _players(
    header: Header, holders: Mapping[Seat, Holder], loaded: Mapping[ModelUsed, Loaded], person: Player | None
) -> dict[Seat, Player]:
    backends = {used: model.backend for used, model in loaded.items()}

    @cache
    def readings(*folders: str | None) -> Readings:
        return Readings.load(header.language, *(Path(folder) if folder else None for folder in folders))

    def player(seat: Seat, holder: Holder) -> Player:
        assert header.seed is not None
        seed = derive(header.seed, "player", seat)
        match holder:
            case Bot():
                return BOTS[holder.name](seed)
            case Model():
                return ModelPlayer(seat, seed, holder, backends, readings(holder.playbooks, holder.prompts))
            case Person():
                assert person, "a front that seats a person gives their player"
                return person
            case _:
                assert_never(holder)

    return {seat: player(seat, holder) for seat, holder in holders.items()}


def _models(holders: Mapping[Seat, Holder]) -> list[ModelUsed]:
    models = [holder for holder in holders.values() if isinstance(holder, Model)]
    return list(dict.fromkeys(used for model in models for used in (model.speaker, model.planner) if used))


def _used(entry: Entry, loaded: Loaded) -> ModelUsed:
    return ModelUsed(
        name=entry.name,
        source=entry.model,
        revision=loaded.revision,
        quantization=loaded.quantization,
        context=loaded.backend.context,
        temperature=entry.temperature,
        top_p=entry.top_p,
        repetition_penalty=entry.repetition_penalty,
        thinking=entry.thinking,
        speech_tokens=entry.speech_tokens,
        backend=entry.backend,
    )
