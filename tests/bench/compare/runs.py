"""Comparisons of scripted models."""

import json

from tests.bench.scripted import Pool
from wolfdesk.bench import compare
from wolfdesk.bench.report import Note, render


def begun(*contestants, **settings):
    defaults = {"seed": 1, "lang": "en", "deals": 12, "villages": "aiwolf5"}
    return compare.begin(compare.CompareSettings(contestants=contestants, **defaults | settings))


async def compared(*contestants, pool=None, **settings):
    await compare.resume(run := begun(*contestants, **settings), pool or Pool())
    return run


def data(run):
    return json.loads(render(compare.report(run, "en"), "json"))


def notes(run, language="en"):
    blocks = compare.report(run, language).sections[0].blocks
    return "\n".join(block.text for block in blocks if isinstance(block, Note))
