"""The check that times a model with and without wired memory, made only on request."""

from statistics import median

from wolfdesk.doctor.context import CheckContext
from wolfdesk.doctor.findings import CheckStatus, Finding
from wolfdesk.inference import machine
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.models.catalogue import Catalogue, Entry

_PROMPT = Prompt("", "", "Explain the rules of Werewolf.", "wiring")
_REPLIES, _TOKENS = 3, 32


async def compare_speeds(model: str, ctx: CheckContext) -> Finding:
    """Time the model unwired and wired, one request at a time.

    Concurrent requests on wired memory have panicked macOS's kernel (ml-explore/mlx#3186). A lone one has too
    (ml-explore/mlx-lm#1666), which is why this check runs only on request.
    """
    if not machine.has_apple_gpu():
        return ctx.say.finding(CheckStatus.OK, "cannot_wire")
    entry = Catalogue.load().find(model)
    try:
        unwired, wired = await _speed(entry, ctx, wired=False), await _speed(entry, ctx, wired=True)
    finally:
        ctx.pool.wired = False
        await ctx.pool.load([], 0)
    text = ctx.say("found.wiring", unwired=unwired, wired=wired, change=wired / unwired - 1)
    return Finding(CheckStatus.OK, text, figures={"unwired_speed": unwired, "wired_speed": wired})


async def _speed(entry: Entry, ctx: CheckContext, *, wired: bool) -> float:
    """Generated tokens per second. The median is used because the first reply includes warm-up time."""
    ctx.pool.wired = wired
    [loaded] = await ctx.pool.load([entry], seats=1)
    generation = Generation(_PROMPT, Sampling(), 0, _TOKENS, endless=True)
    usages = [(await loaded.backend.generate(generation)).usage for _ in range(_REPLIES)]
    return median(usage.generated / usage.seconds for usage in usages)
