"""Puts questions to the bots, and prints each reply for a judge: python -m benchmarks.bot_answers FILE

FILE has the rows that `benchmarks.reader` takes. Each question is typed in a game of its own, late in day 2's
talk, with the claims that those rows assume and with everyone whom it names alive. If a few games give no
such day 2, as when it names both mediums, it is typed on day 1.
"""

import json
import sys
from itertools import count
from pathlib import Path

from tests.players.logic.talks import PERSON, Talk
from wolfdesk.game import events as ev
from wolfdesk.game.randomness import draw
from wolfdesk.game.roles import Role
from wolfdesk.game.statements import ComingOut
from wolfdesk.language.characters import cast
from wolfdesk.language.reader import heard
from wolfdesk.language.reader.lexicon import language_of
from wolfdesk.language.reader.name_finder import name_finder

CLAIMS = {3: Role.SEER, 9: Role.SEER, 6: Role.MEDIUM, 8: Role.MEDIUM}
SPEECHES_FIRST = 9
GAMES_TO_TRY = 6


def position(seed: int, text: str, day: int) -> Talk | None:
    language, chance = language_of(text), draw(seed, "deal")
    seers, mediums = (
        chance.sample([Role.SEER, Role.MADMAN], 2),
        chance.sample([Role.MEDIUM, Role.WEREWOLF], 2),
    )
    rest = chance.sample([Role.VILLAGER, Role.VILLAGER, Role.BODYGUARD, Role.WEREWOLF], 4)
    cards = {PERSON: Role.VILLAGER} | dict(zip((*CLAIMS, 2, 4, 5, 7), (*seers, *mediums, *rest), strict=True))
    talk = Talk(seed=seed, language=language, deal=[cards[seat] for seat in sorted(cards)])
    for seat, role in CLAIMS.items():
        talk.put(seat, ComingOut(seat, role))
    while talk.machine.requests and talk.request.day <= day:
        spoken = sum(isinstance(event, ev.Speech) and event.day == day for event in talk.machine.events)
        if spoken >= SPEECHES_FIRST and talk.request.phase is ev.Phase.TALK:
            named = name_finder(tuple(each.name for each in cast(9, language))).named(text)
            return talk if {PERSON, *named} <= {*talk.record.board.alive} else None
        talk.step()
    return None


if __name__ == "__main__":
    for number, row in enumerate(Path(sys.argv[1]).read_text(encoding="utf-8").splitlines(), 1):
        text = json.loads(row)["text"]
        tries = (position(1000 * number + n, text, 2 if n < GAMES_TO_TRY else 1) for n in count())
        talk = next(filter(None, tries))
        reply = talk.say(*heard(talk.record.seen_by(PERSON), PERSON, text), text=text)
        print(f"{number}. {text}\n   {talk.header.name(reply.speaker)}: {reply.text}" if reply else text)
