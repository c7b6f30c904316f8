"""One game in the terminal, from its downloads to its result."""

import asyncio
import json
import sys
import time
from collections.abc import Callable
from contextlib import closing
from typing import TextIO

import typer

from wolfdesk.cli.downloads import confirmed, fetch
from wolfdesk.cli.game_printer import GamePrinter
from wolfdesk.cli.keyboard_player import KeyboardPlayer, LeftError
from wolfdesk.cli.summary import in_words, summary
from wolfdesk.cli.wording import is_yes
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import ALL, Viewer
from wolfdesk.game.view import View
from wolfdesk.language.phrases import phrases, system_language
from wolfdesk.library.store import Library
from wolfdesk.lobby import Lobby, Wanted
from wolfdesk.players.person import PersonInterface
from wolfdesk.table import Shown, Table


async def run(
    wanted: Callable[[Library], Wanted], viewer: Viewer | None, as_json: bool, readouts: bool, trust: bool
) -> None:
    """Plays the game that `wanted` gives. With no `viewer` or person, it uses the view last watched."""
    stream = sys.stderr if as_json else sys.stdout
    keyboard = KeyboardPlayer(stream)
    with closing(Lobby()) as lobby:
        target = wanted(lobby.library)
        _seek_approval(lobby, target, trust)
        await fetch(lobby.pool, await lobby.downloads(target))
        table = await lobby.open(target, keyboard)
        table.readouts = readouts
        viewer = table.record.person or viewer or lobby.library.watched(table.game)
        lobby.library.set_watched(table.game, viewer)
        saved = phrases(table.record.header.language, "summary")["summary"]["saved"].format(game=table.game)
        began = time.monotonic()
        try:
            if table.record.person:
                record = await _take_seat(table, keyboard, stream)
            else:
                table.watch(viewer, GamePrinter(stream).receive)
                record = await table.run()
        except WolfdeskError as error:
            raise WolfdeskError("cli.game_saved", error=error, game=table.game) from error
        except LeftError:
            print(saved, file=sys.stderr)
            if as_json:
                print(json.dumps(summary(table.game, table.record, 0), ensure_ascii=False))
            raise typer.Exit from None
        except asyncio.CancelledError:
            print(f"\n{saved}", file=sys.stderr)
            raise
    result = summary(table.game, record, time.monotonic() - began)
    print(json.dumps(result, ensure_ascii=False) if as_json else in_words(result))


def _seek_approval(lobby: Lobby, wanted: Wanted, trust: bool) -> None:
    """Asks the user to approve an imported game's models and folders. If not, the lobby refuses it."""
    if needed := lobby.unapproved(wanted):
        language = system_language()
        words = phrases(language, "imported")["approval"]
        lines = (words["lead"], *(f"  {each.worded(language)}" for each in needed), words["advice"])
        print(*lines, sep="\n", file=sys.stderr)
        if trust or confirmed(words["question"]):
            lobby.approve(wanted, needed)


async def _take_seat(table: Table, keyboard: KeyboardPlayer, stream: TextIO) -> View:
    seat = table.record.person
    assert seat
    person = PersonInterface(table.record.seen_by(seat), seat)
    keyboard.tell(*person.role_card(), person.say("help"), " ")
    unwatch = table.watch(seat, GamePrinter(stream).receive)
    all_seeing: bool | None = None

    async def once_dead() -> None:
        nonlocal all_seeing
        if all_seeing is None and not table.record.confined_to:
            answer = await keyboard.ask(person.say("dead")) if sys.stdin.isatty() else ""
            if all_seeing := is_yes(answer):
                unwatch()
                table.watch(ALL, GamePrinter(stream).receive)

    record = await table.run(once_dead)
    if not all_seeing:
        keyboard.tell(" ", f"══ {person.say('reveal')} ══")
        GamePrinter(stream).receive(Shown(record))
    keyboard.tell(PersonInterface(record, seat).outcome())
    return record
