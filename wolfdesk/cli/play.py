"""`wolfdesk play` and `wolfdesk resume`."""

import asyncio
import re
from collections.abc import Callable
from enum import StrEnum
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wolfdesk.cli import options
from wolfdesk.cli.options import AsJson, Game, Lang, Switch, by_seat, number, option, seat_and_model
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.events import ALL, PUBLIC, Viewer
from wolfdesk.game.holder import Memory, Person
from wolfdesk.game.village import SpeakingOrder

if TYPE_CHECKING:
    from wolfdesk.library.store import Library
    from wolfdesk.lobby import Wanted


class WatchView(StrEnum):
    ALL = "all"
    PUBLIC = "public"


Suspicions = Annotated[bool, option("Record whom each player suspects. Slows models.", "--suspicions")]
ResumedView = Annotated[
    WatchView | None, option("The view to watch in. Default: as last watched, or public.")
]
Trust = Annotated[bool, option("Use an imported game's models and folders without asking.", "--trust")]


def play(
    village: Annotated[str, option("A village's name, or a TOML file.", metavar="NAME|FILE")] = "standard",
    players: Annotated[int | None, number("Add or remove villagers to make this many seats.")] = None,
    combination: Annotated[str, option("The cards to deal in a one-night game.", metavar="ROLE,…")] = "",
    announce: Annotated[bool, option("Announce a one-night game's dealt cards.", "--announce")] = False,
    human: Annotated[bool, option("Take the first free seat, or use --seat N=human.", "--human")] = False,
    name: Annotated[str, option("Your name. Implies --human.", metavar="NAME")] = "",
    portrait: Annotated[str, option("Your face: alice … olivia. Implies --human.", metavar="NAME")] = "",
    role: Annotated[str, option("Your role. Default: random. Implies --human.", metavar="ROLE")] = "",
    model: options.ModelOption = None,
    werewolves: Annotated[str | None, option("A model for the werewolves and madman.", metavar="M")] = None,
    seat: Annotated[list[str] | None, option("A model for seat N. Can be repeated.", metavar="N=M")] = None,
    planner: Annotated[
        list[str] | None, option("A model that plans and votes for every seat, or seat N.", metavar="[N=]M")
    ] = None,
    lang: Annotated[Lang | None, option("The language. Default: yours, if the models speak it.")] = None,
    rounds: Annotated[int | None, number("Rounds of talk a day. Default: the village's.")] = None,
    order: Annotated[
        SpeakingOrder | None, option("The speaking order. Default: the village's, or open with --human.")
    ] = None,
    assist: options.AssistOption = None,
    memory: options.MemoryOption = Memory.FULL,
    guard: options.GuardOption = Switch.ON,
    personas: Annotated[
        str, option("Your cast, the shipped one, no personas, or a file.", metavar="on|shipped|off|FILE")
    ] = "on",
    setting: Annotated[
        str, option("Where the game is set: inn, spaceship, village, school, or your words.", metavar="TEXT")
    ] = "",
    playbooks: options.Playbooks = None,
    prompts: options.Prompts = None,
    temperature: Annotated[float | None, number("How random the models' wording is.", float)] = None,
    top_p: Annotated[float | None, number("Draw from the likeliest tokens that sum to this.", float)] = None,
    repetition_penalty: Annotated[float | None, number("Above 1 discourages repeats.", float)] = None,
    speech_tokens: Annotated[int | None, number("The length of a speech, in tokens.")] = None,
    thought_tokens: Annotated[int | None, number("The length of a private thought, in tokens.")] = None,
    thinking: Annotated[Switch | None, option("Let a reasoning model think before it answers.")] = None,
    seed: Annotated[int | None, number("Fixes the deal and every draw. Default: random.")] = None,
    view: Annotated[WatchView, option("Watch with every secret shown, or as a bystander.")] = WatchView.ALL,
    suspicions: Suspicions = False,
    as_json: AsJson = False,
) -> None:
    """Watch or play a new game in the terminal. Sampling options override each model's own settings."""
    from wolfdesk.lobby import PersonSeat, Setup
    from wolfdesk.players.personas import SOURCES

    sampling = {
        "temperature": temperature,
        "top_p": top_p,
        "repetition_penalty": repetition_penalty,
        "speech_tokens": speech_tokens,
        "thought_tokens": thought_tokens,
        "thinking": thinking and thinking is Switch.ON,
    }
    for_all = [text for text in planner or () if seat_and_model(text) is None]
    if len(for_all) > 1:
        raise WolfdeskError("cli.two_planners")
    seats = by_seat("--seat", seat or ())
    taken = [place for place, holder in seats.items() if fold(holder) == Person().name]
    if len(taken) > 1:
        raise WolfdeskError("cli.two_people")
    person_seat = next(chain(taken, (place for place in count(1) if place not in seats)))
    wanted_role = "" if fold(role) == "random" else role
    setup = Setup(
        village=village,
        options={"order": order} if order else {},
        players=players,
        combination=_cards(combination),
        announce=announce or None,
        person=PersonSeat(person_seat, name, portrait, wanted_role)
        if any((human, taken, name, portrait, role))
        else None,
        model=model,
        werewolves=werewolves,
        seats={place: holder for place, holder in seats.items() if place != person_seat},
        planner=for_all[0] if for_all else None,
        planners=by_seat("--planner", [text for text in planner or () if text not in for_all]),
        language=lang.language if lang else None,
        rounds=rounds,
        seed=seed,
        assist=assist,
        memory=memory,
        guard=guard is Switch.ON,
        sampling={key: value for key, value in sampling.items() if value is not None},
        personas=SOURCES.get(fold(personas), Path(personas)),
        setting=setting,
        playbooks=playbooks,
        prompts=prompts,
    )
    run(lambda _: setup, view, as_json, suspicions)


def resume(
    game: Game,
    view: ResumedView = None,
    trust: Trust = False,
    suspicions: Suspicions = False,
    as_json: AsJson = False,
) -> None:
    """Continue an unfinished game, with the models and settings that it recorded."""
    run(lambda library: library.find(game), view, as_json, suspicions, trust)


def run(
    wanted: "Callable[[Library], Wanted]",
    view: WatchView | None,
    as_json: bool,
    readouts: bool,
    trust: bool = False,
) -> None:
    from wolfdesk.cli import run_game

    viewers: dict[WatchView | None, Viewer] = {WatchView.ALL: ALL, WatchView.PUBLIC: PUBLIC}
    asyncio.run(run_game.run(wanted, viewers.get(view), as_json, readouts, trust))


def _cards(text: str) -> list[str]:
    """Splits a list of roles at commas or `+`, or else at spaces, since a role's name may contain one."""
    parts = [part.strip() for part in re.split("[,、，+]", text) if part.strip()]
    return parts if len(parts) > 1 else text.split()
