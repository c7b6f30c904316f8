"""The check that times a model with and without wired memory, made only on request."""

from statistics import median

from wolfdesk.doctor.findings import Finding, Verdict
from wolfdesk.doctor.visit import Visit
from wolfdesk.inference import machine
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.catalogue import Catalogue, Entry

_PROMPT = Prompt("", "", "Explain the rules of Werewolf.", "wiring")
_REPLIES, _TOKENS = 3, 32


async def compare_speeds(model: str, visit: Visit) -> Finding:
    """One request at a time, since concurrent ones on wired memory have panicked macOS's kernel."""
    if not machine.has_apple_gpu():
        return visit.say.finding(Verdict.OK, "cannot_wire")
    entry = Catalogue.load().find(model)
    try:
        unwired, wired = await _speed(entry, visit, wired=False), await _speed(entry, visit, wired=True)
    finally:
        visit.pool.wired = False
        await visit.pool.load([], 0)
    text = visit.say("found.wiring", unwired=unwired, wired=wired, change=wired / unwired - 1)
    return Finding(Verdict.OK, text, figures={"unwired_speed": unwired, "wired_speed": wired})


async def _speed(entry: Entry, visit: Visit, *, wired: bool) -> float:
    """Generated tokens a second. The median leaves out the first reply's warming up."""
    visit.pool.wired = wired
    [loaded] = await visit.pool.load([entry], seats=1)
    generation = Generation(_PROMPT, Sampling(), 0, _TOKENS, endless=True)
    usages = [(await loaded.backend.generate(generation)).usage for _ in range(_REPLIES)]
    return median(usage.generated / usage.seconds for usage in usages)
