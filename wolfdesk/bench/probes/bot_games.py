"""Games of logic bots, with the talk cut down to claims and results.

Bots state their deductions and planned votes, which would give the answers away. With those removed,
these positions do not test how well a model reads long or informal talk.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.randomness import derive, draw
from wolfdesk.game.requests import Answer, Bid, Choose, Request, Words
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import Header, Language, View
from wolfdesk.game.village import MOST_SEATS, Village
from wolfdesk.language.characters import cast
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import phrases
from wolfdesk.players.bidding import urge
from wolfdesk.players.logic import LogicBot
from wolfdesk.reasoning.ledger import POWERS


def played(village: Village, seed: int) -> View:
    """Plays a game of bots. Speeches have statements but no text, so the game serves both languages."""
    header, machine = Header(village, "en", cast(village.size, "en"), seed), Machine(village, seed)

    def answer(record: View, request: Request | Bid) -> Answer:
        view, bot = record.seen_by(request.seat), LogicBot(derive(seed, "player", request.seat))
        if isinstance(request, Bid):
            return urge(view, request)
        if isinstance(request, Choose):
            return bot.choose(view, request).target
        return Words("", bot.plan(view, request).statements)

    while machine.requests:
        record = View(header, tuple(machine.events))
        machine.answer([answer(record, request) for request in machine.requests])
    return View(header, tuple(_cut(machine.events)))


def in_words(game: View, language: Language) -> View:
    """Adds text to the speeches. Names are drawn at random, so that no name is tied to a seat."""
    seed = game.header.seed
    assert seed is not None
    characters = draw(seed, "names").sample(cast(MOST_SEATS, language), game.header.village.size)
    # The header has no seed, because the rules could not replay this edited game.
    header = Header(game.header.village, language, tuple(characters), None)
    book, chance = Phrasebook(language, header.names), draw(seed, "words")

    def spoken(speech: ev.Speech) -> ev.Speech:
        lines = book.say_all(speech.statements, chance, speaker=speech.speaker)
        return replace(speech, text=phrases(language, "logic")["space"].join(lines))

    return View(header, tuple(spoken(e) if isinstance(e, ev.Speech) else e for e in game.events))


def _cut(events: Sequence[ev.Event]) -> Iterator[ev.Event]:
    for event in events:
        match event:
            case ev.Speech():
                if kept := tuple(said for said in event.statements if _is_kept(said, event)):
                    yield replace(event, statements=kept)
            case ev.PhaseBegan() if event.round > 1 or event.phase is ev.Phase.DEFENCE:
                pass
            case ev.Whisper() | ev.BidMade():
                pass
            case _:
                yield event


def _is_kept(said: st.Statement, speech: ev.Speech) -> bool:
    """Whether to keep a statement: only the speaker's own special-role claims, results and retractions."""
    match said:
        case st.ComingOut(target, role):
            return target == speech.speaker and role in POWERS
        case st.Divined() | st.Identified() | st.Retract():
            return said.subject in (None, speech.speaker)
    return False
