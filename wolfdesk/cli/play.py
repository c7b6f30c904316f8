"""`wolfdesk play` and `wolfdesk resume`."""

import asyncio
import re
from collections.abc import Callable
from enum import StrEnum
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from wolfdesk.cli.options import AsJson, Game, Lang, Switch, by_seat, number, option, seat_and_model
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.events import ALL, PUBLIC, Viewer
from wolfdesk.game.holder import Assist, Memory, Person
from wolfdesk.game.village import SpeakingOrder

if TYPE_CHECKING:
    from wolfdesk.library.store import Library
    from wolfdesk.lobby import Wanted


class WatchView(StrEnum):
    ALL = "all"
    PUBLIC = "public"


Readouts = Annotated[bool, option("Record whom each player suspects, for the replay.", "--suspicions")]
WatchingOn = Annotated[WatchView | None, option("The default is the view that the game was last watched in.")]
Trust = Annotated[bool, option("Use the models and folders that an imported game names.", "--trust")]


def play(
    village: Annotated[str, option("A village's name, or a file.", metavar="NAME|FILE")] = "standard",
    players: Annotated[int | None, number("Add or remove villagers to make this many seats.")] = None,
    combination: Annotated[str, option("The cards of a one-night game.", metavar="ROLE,…")] = "",
    announce: Annotated[bool, option("Tell everyone which cards are in play.", "--announce")] = False,
    human: Annotated[
        bool, option("Take a seat: the first free one, or N with --seat N=human.", "--human")
    ] = False,
    name: Annotated[str, option("Your name.", metavar="NAME")] = "",
    portrait: Annotated[str, option("Your face: alice, bob, … olivia.", metavar="NAME")] = "",
    role: Annotated[str, option("Your role. The default is random.", metavar="ROLE")] = "",
    model: Annotated[
        str | None, option("A catalogue name, Hugging Face id, folder, `logic` or `random`.", metavar="M")
    ] = None,
    werewolves: Annotated[str | None, option("Another model for the werewolves' side.", metavar="M")] = None,
    seat: Annotated[list[str] | None, option("Another model for one seat.", metavar="N=M")] = None,
    planner: Annotated[
        list[str] | None, option("A model that plans for every seat, or for one.", metavar="[N=]M")
    ] = None,
    lang: Annotated[Lang | None, option("The default is yours, if the models speak it.")] = None,
    rounds: Annotated[int | None, number("Rounds of talk a day.")] = None,
    order: Annotated[SpeakingOrder | None, option("Who speaks next.")] = None,
    assist: Annotated[Assist | None, option("How much help the models get.")] = None,
    memory: Annotated[Memory, option("How much of the talk a model keeps.")] = Memory.FULL,
    guard: Annotated[Switch, option("With off, faults are counted but not repaired.")] = Switch.ON,
    personas: Annotated[str, option("The characters' personalities.", metavar="on|off|FILE")] = "on",
    setting: Annotated[
        str, option("inn, spaceship, village, school, or your own words.", metavar="TEXT")
    ] = "",
    playbooks: Annotated[Path | None, option("Your own playbooks.", metavar="FOLDER")] = None,
    prompts: Annotated[Path | None, option("Your own prompt templates.", metavar="FOLDER")] = None,
    temperature: Annotated[
        float | None, number("In place of the catalogue's, as are the next five.", float)
    ] = None,
    top_p: Annotated[float | None, number("Draw from the likeliest tokens that sum to this.", float)] = None,
    repetition_penalty: Annotated[float | None, number("Above 1 discourages repeats.", float)] = None,
    speech_tokens: Annotated[int | None, number("The length of a speech.")] = None,
    thought_tokens: Annotated[int | None, number("The length of a private thought.")] = None,
    thinking: Annotated[Switch | None, option("Let a reasoning model think first.")] = None,
    seed: Annotated[int | None, number("Fixes the deal and every draw.")] = None,
    view: Annotated[WatchView, option("Watch with every secret shown, or as a bystander.")] = WatchView.ALL,
    suspicions: Readouts = False,
    as_json: AsJson = False,
) -> None:
    """Play a game in the terminal."""
    from wolfdesk.lobby import PersonSeat, Setup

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
    mine = next(chain(taken, (place for place in count(1) if place not in seats)))
    wish = "" if fold(role) == "random" else role
    setup = Setup(
        village=village,
        options={"order": order} if order else {},
        players=players,
        combination=_cards(combination),
        announce=announce or None,
        person=PersonSeat(mine, name, portrait, wish) if any((human, taken, name, portrait, role)) else None,
        model=model,
        werewolves=werewolves,
        seats={place: holder for place, holder in seats.items() if place != mine},
        planner=for_all[0] if for_all else None,
        planners=by_seat("--planner", [text for text in planner or () if text not in for_all]),
        language=lang.language if lang else None,
        rounds=rounds,
        seed=seed,
        assist=assist,
        memory=memory,
        guard=guard is Switch.ON,
        sampling={key: value for key, value in sampling.items() if value is not None},
        personas={"on": True, "off": False}.get(fold(personas), Path(personas)),
        setting=setting,
        playbooks=playbooks,
        prompts=prompts,
    )
    run(lambda _: setup, view, as_json, suspicions)


def resume(
    game: Game,
    view: WatchingOn = None,
    trust: Trust = False,
    suspicions: Readouts = False,
    as_json: AsJson = False,
) -> None:
    """Go on with an unfinished game."""
    run(lambda library: library.find(game), view, as_json, suspicions, trust)


def run(
    wish: "Callable[[Library], Wanted]",
    view: WatchView | None,
    as_json: bool,
    readouts: bool,
    trust: bool = False,
) -> None:
    from wolfdesk.cli import run_game

    viewers: dict[WatchView | None, Viewer] = {WatchView.ALL: ALL, WatchView.PUBLIC: PUBLIC}
    asyncio.run(run_game.run(wish, viewers.get(view), as_json, readouts, trust))


def _cards(text: str) -> list[str]:
    """Spaces separate roles only where nothing else does, since a role's name may hold one."""
    parts = [part.strip() for part in re.split("[,、，+]", text) if part.strip()]
    return parts if len(parts) > 1 else text.split()
