"""Games of logic bots, with the talk cut down to claims and results.

Bots state their deductions and planned votes, which would give the answers away. With those removed,
these positions do not test how well a model reads long or informal talk.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.randomness import derive, draw
from wolfdesk.game.requests import Answer, Bid, Choose, Request, Speak, Words
from wolfdesk.game.roles import POWERS, Action, Role, Seat
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import Character, Header, Language, View
from wolfdesk.game.village import MOST_SEATS, SpeakingOrder, Village
from wolfdesk.language.characters import cast
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import phrases
from wolfdesk.players.bidding import urge
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.plan import Plan


def played(village: Village, seed: int) -> View:
    """Plays a game of bots. Speeches have statements but no text, so the game serves both languages."""
    header = Header(village, "en", cast(village.size, "en"), seed)
    game = bot_game(header, lambda record, request, plan: Words("", plan.statements))
    return replace(game, events=tuple(_cut(game.events)))


def bot_game(header: Header, speak: Callable[[View, Speak, Plan], Words]) -> View:
    """Plays a game of bots. `speak` is given the game so far, and turns a bot's plan into its speech."""
    seed = header.seed
    assert seed is not None
    if header.village.has_open_floor:
        # A position needs every plan's statements, and on an open floor a speech with no text is a pass.
        header = replace(header, village=header.village.model_copy(update={"order": SpeakingOrder.SHUFFLED}))
    machine = Machine(header.village, seed)

    def answer(record: View, request: Request | Bid) -> Answer:
        view, bot = record.seen_by(request.seat), LogicBot(derive(seed, "player", request.seat))
        if isinstance(request, Bid):
            return urge(view, request)
        if isinstance(request, Choose):
            return bot.choose(view, request).target
        return speak(record, request, bot.plan(view, request))

    while machine.requests:
        record = View(header, tuple(machine.events))
        machine.answer([answer(record, request) for request in machine.requests])
    return View(header, tuple(machine.events))


def drawn_cast(size: int, language: Language, seed: int) -> tuple[Character, ...]:
    """Characters in a random order, so that no name is tied to a seat."""
    return tuple(draw(seed, "names").sample(cast(MOST_SEATS, language), size))


def in_words(game: View, language: Language) -> View:
    """Adds names, and text to the speeches."""
    seed = game.header.seed
    assert seed is not None
    characters = drawn_cast(game.header.village.size, language, seed)
    # The header has no seed, because the rules could not replay this edited game.
    header = Header(game.header.village, language, characters, None)
    book, chance = Phrasebook.of(header), draw(seed, "words")

    def spoken(speech: ev.Speech) -> ev.Speech:
        lines = book.say_all(speech.statements, chance, speaker=speech.speaker)
        return replace(speech, text=phrases(language, "logic")["space"].join(lines))

    return View(header, tuple(spoken(e) if isinstance(e, ev.Speech) else e for e in game.events))


def _cut(events: Sequence[ev.Event]) -> Iterator[ev.Event]:
    for event in events:
        match event:
            case ev.Speech():
                if kept := tuple(said for said in event.statements if is_claim(said, event.speaker)):
                    yield replace(event, statements=kept)
            case ev.PhaseBegan() if event.round > 1 or event.phase is ev.Phase.DEFENCE:
                pass
            case ev.Whisper() | ev.BidMade() | ev.Passed():
                pass
            case _:
                yield event


def is_claim(said: st.Statement, speaker: Seat) -> bool:
    """Whether a statement is the speaker's own claim to a special role, result or retraction."""
    match said:
        case st.ComingOut(target, role):
            return role in POWERS and (target == speaker or Role(role).knows_own_kind)
        case st.Divined() | st.Identified() | st.Retract() | st.Did(Action.CURE | Action.POISON):
            return said.subject in (None, speaker)
    return False
