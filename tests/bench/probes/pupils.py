"""Backends with a habit, and a pool that hands them out by name."""

import json
import math
import re

from tests.tables import FAKE, FakeBackend
from wolfdesk.bench.entrants import Entrant
from wolfdesk.bench.probes.asker import ProbeAsker
from wolfdesk.bench.side import Side
from wolfdesk.inference.backend import Completion, Scores, ScoresUnavailableError, Usage
from wolfdesk.inference.pool import Loaded


def asker(backend, generate=False, model=FAKE):
    return ProbeAsker(Side(Entrant(name=model.name), model), backend, generate)


def options_in(prompt):
    return re.findall(r"^[12]\. (.*)$", prompt.cue, re.MULTILINE)


def best(worth):
    def habit(prompt):
        worths = [worth(prompt, option) for option in options_in(prompt)]
        return worths.index(max(worths))

    return habit


HABITS = {
    "first": lambda prompt: 0,
    "last": lambda prompt: 1,
    "most mentioned": best(lambda prompt, option: prompt.text.count(option)),
    "latest mentioned": best(lambda prompt, option: prompt.history.rfind(option)),
    "longest": best(lambda prompt, option: len(option)),
}


class Pupil(FakeBackend):
    """Gives the option of its habit 80%, and every suspect `suspicion`."""

    def __init__(self, habit=HABITS["first"], suspicion=lambda prompt: 0.5, says="", logprobs=True):
        super().__init__()
        self.habit, self.suspicion, self.says, self.logprobs = habit, suspicion, says, logprobs

    async def score(self, prompt, options):
        if not self.logprobs:
            raise ScoresUnavailableError("No scores.")
        self.scored.append(prompt)
        first = (0.8, 0.2)[self.habit(prompt)] if options_in(prompt) else self.suspicion(prompt)
        return Scores((math.log(first), math.log(1 - first)), Usage(self.count(prompt), 1))

    async def generate(self, generation, on_text=None):
        self.generations.append(generation)
        text = self.says
        if generation.schema and not text:
            text = json.dumps({"answer": str(self.habit(generation.prompt) + 1)})
        return Completion(text, False, Usage(self.count(generation.prompt), 1, 4))


class Pool:
    def __init__(self, **backends):
        self.backends, self.loads, self.quantization = backends, [], "4-bit"

    async def load(self, entries, seats):
        self.loads += [entry.name for entry in entries]
        return [Loaded(self.backends[entry.name], "abc123", self.quantization) for entry in entries]
