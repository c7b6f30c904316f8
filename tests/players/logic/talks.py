"""Bot games on an open floor with a person in seat 1, who can say something at any moment of them."""

from dataclasses import replace

from tests.games import header_for
from tests.players.logic.matches import match
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Person
from wolfdesk.game.notes import Seated
from wolfdesk.game.requests import Choose, Interjection, Speak, Words
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.game.village import SpeakingOrder
from wolfdesk.language.phrases import phrases
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.plan import readiness

PERSON = 1


def open_village(name="standard", **options):
    return header_for(name).village.model_copy(update={"order": SpeakingOrder.OPEN, **options})


class Talk:
    """A game in which bots play every seat but the person's, who passes unless told to `say` something."""

    def __init__(self, village=None, seed=1, language="en", deal=None, events=None):
        self.header = header_for(village or open_village(), seed, language)
        village = self.header.village
        self.machine = Machine.replay(village, seed, events) if events else Machine(village, seed, deal)
        self.bot = LogicBot(seed)

    @property
    def record(self):
        return View(self.header, tuple(self.machine.events), (Seated(PERSON, Person()),))

    @property
    def request(self):
        return self.machine.requests[0]

    def step(self):
        record = self.record
        return self.machine.answer([self._answer(record, request) for request in self.machine.requests])

    def _answer(self, record, request):
        view = record.seen_by(request.seat)
        if isinstance(request, Choose):
            return self.bot.choose(view, request).target
        if request.seat == PERSON:
            return Words("")
        plan = self.bot.plan(view, request)
        text = phrases(self.header.language, "logic")["space"].join(plan.lines)
        return Words(text, (*plan.statements, *readiness(view, request, plan.ready)))

    def put(self, seat, *statements, text="Words."):
        """Has any seat say this now."""
        words = Words(text, statements)
        self.machine.answer([words if self.request.seat == seat else Interjection(seat, words)])

    def say(self, *statements, text="Words."):
        """The person says this now. Returns the next line spoken, or None if there is none."""
        self.put(PERSON, *statements, text=text)
        while self.machine.requests and isinstance(self.request, Speak):
            if isinstance(line := self.step()[0], ev.Speech | ev.Whisper):
                return line
        return None

    def votes(self):
        """Plays on through the next ballot, and gives each bot's vote."""
        while not (votes := [event for event in self.step() if isinstance(event, ev.Vote)]):
            pass
        return {vote.voter: vote.target for vote in votes if vote.voter != PERSON}


def moments(village, seed, language):
    """A `Talk` at each moment of a bot game at which the person may speak by day."""
    record, _ = match(village, seed, language, read=False)
    record = replace(record, notes=())
    for index, event in enumerate(record.events[:-1]):
        more = isinstance(record.events[index + 1], ev.Speech | ev.Passed)
        board = record.after(index + 1).board
        if isinstance(event, ev.Speech) and more and board.phase is ev.Phase.TALK and PERSON in board.alive:
            yield lambda events=record.events[: index + 1]: Talk(village, seed, language, events=events)
