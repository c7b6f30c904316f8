"""Tables, players and backends for tests."""

import json
import random
from dataclasses import replace
from functools import cache

from tests.games import random_answer
from wolfdesk.game.holder import Bot, Model, ModelUsed
from wolfdesk.game.machine import Machine
from wolfdesk.game.notes import Seated
from wolfdesk.game.requests import Words
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Completion, ContextOverflowError, Scores, Usage
from wolfdesk.players.model import ModelPlayer, Readings
from wolfdesk.players.player import Reply
from wolfdesk.table import Table

FAKE = ModelUsed("fake", "test/fake", "abc123", "4-bit", 32_000, 0.7, 0.95, 1.0, False, 120)
shipped_readings = cache(Readings.load)


def table_for(library, header, players, deal=None, holders=None):
    opening = tuple(Machine(header.village, header.seed, deal).events)
    seated = tuple(Seated(seat, holders[seat] if holders else Bot("random")) for seat in header.seats)
    return Table(library, library.create(View(header, opening, seated)), players)


class Puppet:
    """Answers by a function of its view and the request, and streams what it says."""

    def __init__(self, answer=lambda view, request: random_answer(0, request), notes=lambda request: ()):
        self.answer, self.notes, self.left = answer, notes, False

    async def reply(self, view, request, say):
        answer = self.answer(view, request)
        if isinstance(answer, Words):
            say(answer.text[:4])
        return Reply(answer, self.notes(request))

    def leave(self):
        self.left = True


class FakeBackend:
    """Fills in forms at random, but for the fields in `prefer`. A token is four characters."""

    def __init__(self, speak=lambda generation: "", context=32_000, prefer=lambda key, options: None):
        self.speak, self.context, self.prefer = speak, context, prefer
        self.generations, self.scored, self.released = [], [], []

    async def generate(self, generation, on_text=None):
        if self.count(generation.prompt) + generation.max_tokens > self.context:
            raise ContextOverflowError("The prompt is too long.")
        self.generations.append(generation)
        text = self.fill(generation) if generation.schema else self.stream(generation, on_text)
        return Completion(text, False, Usage(self.count(generation.prompt), 1, len(text) // 4, 0.5))

    async def score(self, prompt, options):
        self.scored.append(prompt)
        chance = random.Random(prompt.text)
        return Scores(tuple(-5 * chance.random() for _ in options), Usage(self.count(prompt), 1))

    def fill(self, generation):
        chance = random.Random(generation.seed)
        return json.dumps(
            {
                key: self.prefer(key, field.get("enum"))
                or (chance.choice(field["enum"]) if "enum" in field else f"Musing {chance.getrandbits(24)}.")
                for key, field in generation.schema["properties"].items()
            }
        )

    def stream(self, generation, on_text):
        text = self.speak(generation)
        for end in range(4, len(text), 4):
            on_text(text[:end])
            if generation.enough and generation.enough(text[:end]):
                return text[:end]
        return text

    def count(self, prompt):
        return len(prompt.text) // 4

    def defuse(self, text):
        return text.replace("<|", "＜|")

    def release(self, owner):
        self.released.append(owner)


def model_player(seat, backend, language="en", seed=0, readings=None, planner=None, **settings):
    holder = Model(FAKE, replace(FAKE, name="planner") if planner else None, **settings)
    backends = {FAKE: backend, holder.planner: planner}
    return ModelPlayer(seat, seed * 100 + seat, holder, backends, readings or shipped_readings(language))


async def play(header, players, deal=None):
    """A whole game as the table plays it, less the library."""
    return await Table(Unsaved(header, deal), 1, players).run()


class Unsaved:
    def __init__(self, header, deal):
        self.opening = View(header, tuple(Machine(header.village, header.seed, deal).events))

    def load(self, game):
        return self.opening

    def held(self, game):
        return {}

    def hold(self, *answer):
        pass

    def append(self, *step):
        pass
