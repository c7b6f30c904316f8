"""Turns for the rows of a file of speeches. A row names its board, its speaker and what it declares."""

import json
import random
import re

from tests.games import header_for
from wolfdesk.game import events as ev
from wolfdesk.game.requests import Speak
from wolfdesk.game.view import View
from wolfdesk.language import protocol
from wolfdesk.language.characters import cast
from wolfdesk.players.guard import SpeechContext
from wolfdesk.players.plan import Plan

SEATS = {each.name: seat for language in ("ja", "en") for seat, each in enumerate(cast(9, language), 1)}


def statement(text):
    return protocol.parse(re.sub("|".join(SEATS), lambda name: protocol.agent(SEATS[name[0]]), text))


def said(day, name, *statements):
    return ev.Speech(day, SEATS[name], "…", tuple(map(statement, statements)))


BOARDS = {"0": (ev.PhaseBegan(1, ev.Phase.TALK),)}
BOARDS["1"] = (
    *BOARDS["0"],
    said(1, "Charlie", "COMINGOUT Charlie SEER", "DIVINED Alice HUMAN"),
    said(1, "Isabella", "COMINGOUT Isabella SEER", "DIVINED David HUMAN"),
    said(1, "Franz", "COMINGOUT Franz MEDIUM"),
)
BOARDS["2"] = (*BOARDS["1"], ev.Executed(1, 5), ev.Killed(1, 1), ev.PhaseBegan(2, ev.Phase.TALK))
BOARDS["3"] = (
    *BOARDS["2"],
    said(2, "Charlie", "DIVINED Bob WEREWOLF"),
    said(2, "Isabella", "DIVINED Harry WEREWOLF"),
    said(2, "Franz", "IDENTIFIED Eve HUMAN"),
)
BOARDS["d"] = (*BOARDS["1"], ev.Executed(1, 4), ev.PhaseBegan(2, ev.Phase.TALK))
BOARDS["n"] = BOARDS["0"]
BOARDS["m"] = (
    *BOARDS["n"],
    said(1, "Alice", "COMINGOUT Alice SEER", "SAW David WEREWOLF"),
    said(1, "Eve", "COMINGOUT Eve VILLAGER"),
)


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def turn_of(row):
    """A row with no board is Harry's, the day after David's execution."""
    board, seat = row.get("board", "d"), SEATS[row.get("speaker", "Harry")]
    header = header_for("one-night" if board in "nm" else "standard", language=row["lang"])
    view = View(header, (ev.GameBegan(0), *BOARDS[board]), viewer=seat)
    plan = Plan("", tuple(map(statement, row.get("declared", ()))), ())
    return SpeechContext(
        view, Speak(seat, view.board.day, ev.Phase.TALK, 1, ev.PUBLIC), plan, "", 240, random.Random(0)
    )
