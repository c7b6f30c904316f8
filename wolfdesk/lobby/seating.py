"""Builds the seats' holders and players from loaded models."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import assert_never

from wolfdesk.game.holder import Assist, Bot, Holder, Model, ModelUsed, Person
from wolfdesk.game.notes import Sided
from wolfdesk.game.randomness import derive
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Header, Language, View
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import Loaded
from wolfdesk.lobby.setup import BOTS, Occupant, Setup, Team
from wolfdesk.players.guard import LineCheck, line_checks
from wolfdesk.players.model import ModelPlayer, PromptFiles
from wolfdesk.players.model_reader import ModelReader
from wolfdesk.players.player import Player


def candidates(record: View) -> list[tuple[Seat, Holder]]:
    """Every (seat, holder) that any deal could give. Loading only this deal's models could reveal it."""
    others = [(note.seat, note.holder) for note in record.notes if isinstance(note, Sided) and note.holder]
    return [*record.holders.items(), *others]


def local_seats(seated: Iterable[tuple[Seat, Holder | Team]]) -> int:
    """How many seats have a local model, and so a cache in this machine's memory."""
    teams = [(seat, team) for seat, team in seated if isinstance(team, Team | Model)]
    models = [(seat, model) for seat, team in teams for model in (team.speaker, team.planner) if model]
    return len({seat for seat, model in models if model.backend == "mlx"})


def holder_for(occupant: Occupant, setup: Setup, used: Mapping[Entry, ModelUsed]) -> Holder:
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


async def tested_checks(
    language: Language, seated: Iterable[tuple[Seat, Holder]], loaded: Mapping[ModelUsed, Loaded]
) -> dict[ModelUsed, LineCheck]:
    """Each model's line check, tested in advance, since a delay during play would reveal a seat's model."""
    checks = line_checks({used: model.backend for used, model in loaded.items()}, language)
    checkers = {holder.checker for _, holder in seated if isinstance(holder, Model) and holder.checker}
    for model in sorted(checkers, key=repr):
        await checks[model].is_reliable()
    return checks


async def model_reader(
    seated: Iterable[tuple[Seat, Holder]],
    loaded: Mapping[ModelUsed, Loaded],
    checks: Mapping[ModelUsed, LineCheck],
) -> ModelReader | None:
    """A reader on a local model that passed its line check. The choice does not depend on the deal."""
    checkers = {holder.checker for _, holder in seated if isinstance(holder, Model) and holder.checker}
    for model in sorted(checkers, key=repr):
        if model.backend == "mlx" and await checks[model].is_reliable():
            return ModelReader(loaded[model].backend)
    return None


def players_for(
    header: Header,
    holders: Mapping[Seat, Holder],
    loaded: Mapping[ModelUsed, Loaded],
    person: Player | None,
    checks: Mapping[ModelUsed, LineCheck] | None = None,
    badges: bool = True,
) -> dict[Seat, Player]:
    """A player for each seat. Without `checks`, a model's line check is tested at its first speech."""
    backends = {used: model.backend for used, model in loaded.items()}
    shared = checks or line_checks(backends, header.language)

    @cache
    def prompt_files(*folders: str | None) -> PromptFiles:
        return PromptFiles.load(header.language, *(Path(folder) if folder else None for folder in folders))

    def player(seat: Seat, holder: Holder) -> Player:
        assert header.seed is not None
        seed = derive(header.seed, "player", seat)
        match holder:
            case Bot():
                return BOTS[holder.name](seed)
            case Model():
                files = prompt_files(holder.playbooks, holder.prompts)
                return ModelPlayer(seat, seed, holder, backends, files, shared, badges)
            case Person():
                assert person, "a front end that seats a person gives their player"
                return person
            case _:
                assert_never(holder)

    return {seat: player(seat, holder) for seat, holder in holders.items()}


def models_of(seated: Iterable[tuple[Seat, Holder]]) -> list[ModelUsed]:
    """The distinct models of these holders, sorted so that the order does not reveal their seats."""
    models = [holder for _, holder in seated if isinstance(holder, Model)]
    return sorted({used for model in models for used in (model.speaker, model.planner) if used}, key=repr)


def model_used(entry: Entry, loaded: Loaded) -> ModelUsed:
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
        thought_tokens=entry.thought_tokens,
    )
