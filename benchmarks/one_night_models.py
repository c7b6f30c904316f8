"""Plays the combinations of `one-night` with a model in four seats and the logic bot in the person's.

    python -m benchmarks.one_night_models play [--model M] [FIRST [LAST]]    # combinations, from 1 to 35
    python -m benchmarks.one_night_models report

Games go to the library, so give it a `WOLFDESK_HOME` of its own. The report prints each game's public talk
beside its secrets, for reading, and then the counts.
"""

import argparse
import asyncio
from collections import Counter
from contextlib import closing
from itertools import combinations

from wolfdesk.cli.downloads import fetch
from wolfdesk.game import events as ev
from wolfdesk.game.chance import derive
from wolfdesk.game.holder import Model
from wolfdesk.game.notes import Draft, Mended
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Role
from wolfdesk.game.statements import Ask
from wolfdesk.game.view import View
from wolfdesk.game.village import ROLES, Rules
from wolfdesk.language.narration import Narrator
from wolfdesk.library.store import Library
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.players.logic import LogicBot
from wolfdesk.reasoning.contradictions import contradictions
from wolfdesk.reasoning.ledger import ledger

COMBINATIONS = list(combinations([role for role in Role if role in ROLES[Rules.ONE_NIGHT]], 4))


async def play(model: str, first: int, last: int) -> None:
    with closing(Lobby()) as lobby:
        for number in range(first, last + 1):
            cards = COMBINATIONS[number - 1]
            setup = Setup(
                "one-night", combination=cards, model=model, seats={1: "logic"}, rounds=2, seed=number
            )
            await fetch(lobby.pool, await lobby.downloads(setup))
            record = await (await lobby.start(setup)).run()
            print(number, *cards, "→", record.board.winner, flush=True)


def unplanned(record: View, index: int) -> int:
    """How much a scripted speech asserted beyond the plan, which the bot makes again from the same view."""
    speech = record.events[index]
    assert isinstance(speech, ev.Speech)
    assert record.header.seed is not None
    before = View(record.header, record.events[:index]).seen_by(speech.speaker)
    request = Speak(speech.speaker, 1, ev.Phase.TALK, before.board.round, ev.PUBLIC)
    plan = LogicBot(derive(record.header.seed, "player", speech.speaker)).plan(before, request)
    # To urge a vote and to promise it are one stand.
    said, meant = (
        Counter(each.content if isinstance(each, Ask) else each for each in statements)
        for statements in (speech.statements, plan.statements)
    )
    return (said - meant).total()


def report() -> None:
    counts: Counter[str] = Counter()
    with Library() as library:
        for summary in library.games():
            record = library.load(summary.game)
            narrator = Narrator(record.header)
            counts["finished games"] += bool(record.board.winner)
            counts["stories broken"] += sum(bool(found.liar) for found in contradictions(ledger(record)))
            cards = (f"{narrator.name(seat)} {role}" for seat, role in record.board.roles.items())
            print(f"\n# {record.header.seed}: {', '.join(cards)}")
            for index, event in enumerate(record.events):
                if isinstance(event, ev.Speech):
                    marks = [note.how for note in record.notes_on(index) if isinstance(note, Mended)]
                    print(f"{narrator.name(event.speaker)}: {event.text}", *(f"[{mark}]" for mark in marks))
                    if isinstance(record.holders[event.speaker], Model):
                        drafts = [note for note in record.notes_on(index) if isinstance(note, Draft)]
                        counts.update(["speeches by the model", *(f"marked {mark}" for mark in marks)])
                        counts.update(f"fault: {fault}" for draft in drafts for fault in draft.faults)
                        counts["faulty drafts"] += len(drafts)
                        counts["speeches with no faulty draft"] += not drafts
                        counts["unplanned statements"] += unplanned(record, index)
                elif isinstance(event, ev.CardSeen | ev.CentreSeen | ev.Swapped | ev.GameEnded):
                    print(f"({narrator.tell(event)})")
    print(*(f"\n{count:5} {what}" for what, count in sorted(counts.items())))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["play", "report"])
    parser.add_argument("first", type=int, nargs="?", default=1)
    parser.add_argument("last", type=int, nargs="?", default=len(COMBINATIONS))
    parser.add_argument("--model", default="smollm2-135m")
    arguments = parser.parse_args()
    if arguments.action == "play":
        asyncio.run(play(arguments.model, arguments.first, arguments.last))
    else:
        report()
