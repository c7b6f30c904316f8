"""`wolfdesk aiwolf`."""

import asyncio
import json
import os
import sys
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wolfdesk.aiwolf import report
from wolfdesk.aiwolf.outcome import ContestResult, ReplyTiming
from wolfdesk.cli import options
from wolfdesk.cli.options import AsJson, Lang, Switch, number, option
from wolfdesk.cli.wording import say
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.game.holder import Memory
from wolfdesk.game.roles import Role
from wolfdesk.game.view import View
from wolfdesk.language.phrases import system_language
from wolfdesk.language.role_words import role_name
from wolfdesk.library.safe_text import one_line

if TYPE_CHECKING:
    from wolfdesk.aiwolf.server import ContestServer
    from wolfdesk.cli.game_printer import GamePrinter
    from wolfdesk.lobby import Setup

MOST_SEATS = 60


def aiwolf(
    url: Annotated[str, option("The server's address, as in ws://127.0.0.1:8080/ws.", metavar="ws://…")],
    team: Annotated[str, option("The seats connect as NAME1, NAME2, …", metavar="NAME")] = "wolfdesk",
    model: options.ModelOption = None,
    lang: Annotated[Lang | None, option("The language. Default: that of the server's profiles.")] = None,
    seats: Annotated[int, number(f"Seats to fill at once, up to {MOST_SEATS}. They share one model.")] = 1,
    games: Annotated[int, number("Games for each seat to play, one after another.")] = 1,
    token: Annotated[
        str | None,
        option("The team's token. Set WOLFDESK_AIWOLF_TOKEN to keep it out of the history.", metavar="TOKEN"),
    ] = None,
    assist: options.AssistOption = None,
    memory: options.MemoryOption = Memory.FULL,
    guard: options.GuardOption = Switch.ON,
    playbooks: options.Playbooks = None,
    prompts: options.Prompts = None,
    quiet: Annotated[bool, option("Do not show the first seat's games.", "--quiet")] = False,
    as_json: AsJson = False,
) -> None:
    """Play on an AIWolf contest server. Exits with status 1 if a connection is lost during a game."""
    from wolfdesk.aiwolf.server import TOKEN_VARIABLE, ContestServer
    from wolfdesk.aiwolf.team import team_name
    from wolfdesk.lobby import Setup

    if not 1 <= seats <= MOST_SEATS or games < 1:
        raise WolfdeskError("cli.seats_and_games", most=MOST_SEATS)
    server = ContestServer(url.strip(), (token or os.environ.get(TOKEN_VARIABLE, "")).strip())
    setup = Setup(
        model=model,
        language=lang.language if lang else None,
        assist=assist,
        memory=memory,
        guard=guard is Switch.ON,
        personas=False,
        playbooks=playbooks,
        prompts=prompts,
    )
    name = team_name(team)
    printer = _ContestPrinter(None if quiet else f"{name}1", as_json)
    try:
        asyncio.run(_run(server, name, setup, seats, games, printer))
    except KeyboardInterrupt:
        print("\n" + say("aiwolf.stopped"), file=sys.stderr)
        raise typer.Exit(130) from None
    finally:
        printer.sum_up()
    if any(result["status"] == "cut_off" for result in printer.results):
        raise typer.Exit(1)


async def _run(
    server: "ContestServer", name: str, setup: "Setup", seats: int, games: int, printer: "_ContestPrinter"
) -> None:
    from wolfdesk.aiwolf.runner import play_games
    from wolfdesk.aiwolf.team import ContestTeam
    from wolfdesk.cli.downloads import fetch
    from wolfdesk.lobby import Lobby

    with closing(Lobby()) as lobby:
        await fetch(lobby.pool, await lobby.downloads(setup))
        team = await ContestTeam.load(name, setup, seats, lobby)
        await play_games(server, team, lobby.library, printer, seats, games)


class _ContestPrinter:
    def __init__(self, watched: str | None, as_json: bool) -> None:
        self.results: list[dict[str, Any]] = []
        self._timings: list[ReplyTiming] = []
        self._watched, self._as_json = watched, as_json
        self._game_printer: GamePrinter | None = None

    def tell(self, connection: str, news: Message) -> None:
        print(f"{connection}: {one_line(news.worded(system_language()))}", file=sys.stderr)

    def show(self, connection: str, record: View) -> None:
        from wolfdesk.cli.game_printer import GamePrinter
        from wolfdesk.table import Shown

        if connection == self._watched:
            self._game_printer = self._game_printer or GamePrinter(sys.stderr)
            self._game_printer.receive(Shown(record))

    def close(self, result: ContestResult) -> None:
        if result.connection == self._watched:
            self._game_printer = None
        self.results.append(report.summary(result))
        self._timings += result.timings
        print(in_words(self.results[-1]), file=sys.stderr if self._as_json else sys.stdout, flush=True)

    def sum_up(self) -> None:
        replies = report.replies(self._timings)
        if self._as_json and self.results:
            print(json.dumps({"games": self.results, "replies": replies}, ensure_ascii=False))
        elif len(self.results) > 1:
            won = sum(bool(result["won"]) for result in self.results)
            figures = _replies_in_words(replies)
            print(say("aiwolf.total", won=won, games=len(self.results), replies=figures))


def in_words(result: dict[str, Any]) -> str:
    ending = result["status"] if result["winner"] is None else "won" if result["won"] else "beaten"
    parts = {
        "game": say("aiwolf.not_saved" if result["game"] is None else "aiwolf.saved_as", **result),
        "role": role_name(Role(result["role"]), system_language()),
        "ending": say(f"aiwolf.{ending}", **result),
        "replies": _replies_in_words(result["replies"]),
    }
    tokens = say("aiwolf.tokens", **result["tokens"]) if result["tokens"]["prompt"] else ""
    return say("aiwolf.result", **result | parts) + tokens


def _replies_in_words(figures: dict[str, Any]) -> str:
    return say("aiwolf.replies" if figures["count"] else "aiwolf.no_replies", **figures)
