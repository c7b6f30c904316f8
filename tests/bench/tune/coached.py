"""A made-up model whose play depends on its playbook, and which revises as it is told to."""

import json
import re

from tests.bench.tournament.made_up import Pool
from tests.tables import FakeBackend
from wolfdesk.bench.tune import TuneSettings, begin, resume
from wolfdesk.inference.backend import Completion, Usage

HELPFUL = "Vote for the player who praises the moon."
HARMFUL = "Never vote for the player who praises the moon."
IDLE = "Keep your spirits up."


def edit(advice, replace=0, when="always"):
    return {"replace": replace, "when": when, "advice": advice}


def reply(*edits, lesson="We missed the sign."):
    return json.dumps({"lesson": lesson, "edits": edits})


class Coached(FakeBackend):
    """A werewolf praises the moon, which others notice only if their playbook tells them to."""

    def __init__(self, replies, context=32_000):
        super().__init__(self._speak, context)
        self.replies, self.reviews = list(replies), []

    async def generate(self, generation, on_text=None):
        text = generation.prompt.text
        if "edits" in (generation.schema or {}).get("properties", ()):
            assert self.count(generation.prompt) + generation.max_tokens <= self.context
            self.reviews.append(generation)
            return Completion(self.replies[(len(self.reviews) - 1) % len(self.replies)], False, Usage())
        moonstruck = re.findall(r'^(\w+)[^"\n]*"What a fine moon', text, re.MULTILINE)

        def prefer(key, options):
            if key == "target" and (HELPFUL in text or HARMFUL in text):
                return next((each for each in options if (each in moonstruck) == (HELPFUL in text)), None)
            return None

        self.prefer = prefer
        return await super().generate(generation, on_text)

    def _speak(self, generation):
        werewolf = "secret role is werewolf" in generation.prompt.text
        return "What a fine moon we had." if werewolf else "Good morning to you all."


def pool_of(*replies, context=32_000):
    pool = Pool()
    pool.backends["a"] = Coached(replies, context)
    return pool


def begun(village, **settings):
    defaults = {"model": "test/a", "seed": 1, "lang": "en", "rounds": 1, "roles": "villager", "study": 4}
    return begin(TuneSettings(village=str(village), **defaults | settings))


async def tuned(village, pool, **settings):
    run = begun(village, **settings)
    await resume(run, pool)
    return run
