"""Tables, players and backends for tests."""

import json
import random
from dataclasses import replace
from functools import cache
from pathlib import Path

from tests.games import random_answer
from wolfdesk.game.holder import Bot, Model, ModelUsed
from wolfdesk.game.notes import Seated
from wolfdesk.game.requests import Words
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Completion, ContextOverflowError, Scores, Usage
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.library.store import Library
from wolfdesk.players.guard import line_checks
from wolfdesk.players.model import ModelPlayer, PromptFiles
from wolfdesk.players.player import Reply
from wolfdesk.table import Table

FAKE = ModelUsed("fake", "test/fake", "abc123", "4-bit", 32_000, 0.7, 0.95, 1.0, False, 120)
shipped_prompt_files = cache(PromptFiles.load)


def table_for(library, header, players, deal=None, holders=None):
    return Table(library, library.create(_opening(header, deal, holders or _bots(header))), players)


def unsaved_table(header, players, deal=None, holders=None):
    """A table with no library, and so no wait for the disk at each step."""
    return Table(Unsaved(header, deal, holders), 1, players)


def memory_library():
    """A real library that is kept in memory, for a test that does not open it twice."""
    return Library(Path(":memory:"))


def _bots(header):
    return dict.fromkeys(header.seats, Bot("random"))


def _opening(header, deal, holders):
    seated = tuple(Seated(seat, holders[seat]) for seat in header.seats) if holders else ()
    return View(header, tuple(Machine(header.village, header.seed, deal).events), seated)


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
    """Fills in forms at random, but for the fields in `prefer`. A token is four characters.

    The guard's questions are kept apart, in `checks`. `judge` answers those about drafts, given the cue.
    With no `judge`, it fails the known cases.
    """

    def __init__(
        self, speak=lambda generation: "", context=32_000, prefer=lambda key, options: None, judge=None
    ):
        self.speak, self.context, self.prefer, self.judge = speak, context, prefer, judge
        self.generations, self.checks, self.scored, self.released = [], [], [], []

    async def generate(self, generation, on_text=None):
        if self.count(generation.prompt) + generation.max_tokens > self.context:
            raise ContextOverflowError("players.already_worded", text="The prompt is too long.")
        if is_check(generation):
            self.checks.append(generation)
            return Completion(answer_check(generation.prompt.cue, self.judge), False, Usage())
        self.generations.append(generation)
        text = self.fill(generation) if generation.schema else self.stream(generation)
        return Completion(text, False, Usage(self.count(generation.prompt), 1, len(text) // 4, 0.5))

    async def score(self, prompt, options):
        self.scored.append(prompt)
        chance = random.Random(prompt.text)
        return Scores(tuple(-5 * chance.random() for _ in options), Usage(self.count(prompt), 1))

    def fill(self, generation):
        chance = random.Random(generation.seed)

        def value(key, field):
            if preferred := self.prefer(key, field.get("enum")):
                return preferred
            if "properties" in field:
                return dict.fromkeys(field["properties"], "")
            return chance.choice(field["enum"]) if "enum" in field else f"Musing {chance.getrandbits(24)}."

        return json.dumps({key: value(key, field) for key, field in generation.schema["properties"].items()})

    def stream(self, generation):
        text = self.speak(generation)
        ends = (end for end in range(4, len(text), 4) if generation.enough and generation.enough(text[:end]))
        return text[: next(ends, None)]

    def count(self, prompt):
        return len(prompt.text) // 4

    def defuse(self, text):
        return text.replace("<|", "＜|")

    def release(self, owner):
        self.released += [owner] * (not owner.startswith("check/"))


def is_check(generation):
    return not generation.prompt.history and list((generation.schema or {}).get("properties", ())) == [
        "answer"
    ]


def answer_check(cue, judge):
    if judge is None:
        return "Perhaps."
    known = (case for language in LANGUAGES for case in phrases(language, "check")["known"])
    answer = next((case["answer"] for case in known if case["line"] in cue), None)
    return "Yes" if (judge(cue) if answer is None else answer) else "No"


def model_player(
    seat, backend, language="en", seed=0, prompt_files=None, planner=None, badges=True, **settings
):
    holder = Model(FAKE, replace(FAKE, name="planner") if planner else None, **settings)
    backends = {FAKE: backend, holder.planner: planner}
    return ModelPlayer(
        seat,
        seed * 100 + seat,
        holder,
        backends,
        prompt_files or shipped_prompt_files(language),
        line_checks(backends, language),
        badges,
    )


async def play(header, players, deal=None):
    """A whole game as the table plays it, less the library."""
    return await unsaved_table(header, players, deal).run()


class Unsaved:
    """Stands in for the library, and saves nothing."""

    def __init__(self, header, deal, holders=None):
        self.opening = _opening(header, deal, holders)

    def load(self, game):
        return self.opening

    def held(self, game):
        return {}

    def hold(self, *answer):
        pass

    def append(self, *step):
        pass
