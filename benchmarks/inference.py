"""A model's speed, and what each saving is worth: python benchmarks/inference.py [MODEL]

Nine seats share 50 lines of talk, and have each missed up to a round of nine more.
On a CPU the clock is the process's own time, so that other programs disturb it less.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Iterable

from wolfdesk.inference import machine
from wolfdesk.inference.backend import Anticipating, Backend, Generation, Prompt, Sampling, Usage
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.inference.pool import ModelPool, Switches

RULES = "The village talks by day, and the werewolves attack by night.\n" * 15
NAMES = ["Alice", "Bob", "Charlie", "David", "Eve", "Frank", "Grace", "Henry", "Isabella"]
BALLOT = {
    "type": "object",
    "properties": {"reason": {"type": "string", "maxLength": 140}, "target": {"enum": NAMES}},
    "required": ["reason", "target"],
    "additionalProperties": False,
}
clock = time.perf_counter if machine.has_apple_gpu() else time.process_time


def prompt_of(seat: int, lines: int, cue: str) -> Prompt:
    talk = [f"Line {n}: I have listened, and I still cannot trust Bob.\n" for n in range(50 + lines)]
    return Prompt(
        RULES + "".join(talk[:50]), f"You are {NAMES[seat]}.\n" + "".join(talk[50:]), cue, str(seat)
    )


async def speech(backend: Backend, seat: int) -> tuple[Usage, float, float]:
    """Its usage, the seconds until its first token, and the seconds from there to its last."""
    prompt = prompt_of(seat, 9, "Explain at length whom you suspect, and why.")
    generation = Generation(prompt, Sampling(), seed=seat, max_tokens=20, opening="I suspect")
    began, moments = clock(), []
    completion = await backend.generate(generation, lambda text: moments.append(clock()))
    return completion.usage, moments[0] - began, moments[-1] - moments[0]


def ballot(backend: Backend) -> Iterable[Awaitable[object]]:
    cue = "Cast your vote. Reply in JSON, with a reason of one sentence and a target."
    prompts = (prompt_of(seat, seat, cue) for seat in range(9))
    return (backend.generate(Generation(p, Sampling(), seed, 48, BALLOT)) for seed, p in enumerate(prompts))


def readout(backend: Backend) -> Iterable[Awaitable[object]]:
    cues = (f"In private, and honestly, answer yes or no: is {name} a werewolf?" for name in NAMES[1:])
    return (backend.score(prompt_of(0, 0, cue), ["yes", "no"]) for cue in cues)


async def main() -> None:
    catalogue, pool = Catalogue.load(), ModelPool()
    entry = catalogue.find(sys.argv[1]) if sys.argv[1:] else catalogue.default()
    [loaded] = await pool.load([entry], seats=9)
    backend = loaded.backend
    cold, cold_wait, writing = await speech(backend, 0)
    print(f"{entry.name}, {loaded.quantization}, prompts of {cold.prompt} tokens")
    print(f"prompt: {cold.evaluated / cold_wait:.0f} tokens/s")
    print(f"generation: {(cold.generated - 1) / writing:.1f} tokens/s")
    _, wait, _ = await speech(backend, 1)
    print(f"wait for the first token, nothing kept / a round behind: {cold_wait / wait:.1f}")
    if isinstance(backend, Anticipating):
        await backend.prefetch(prompt_of(2, 8, ""))
        print(f"the same, a round behind / a line behind: {wait / (await speech(backend, 2))[1]:.1f}")
    for requests in (ballot, readout):
        seconds, passes = [], []
        for batching in (False, True):
            pool.tuning = Switches(batching=batching)
            for seat in range(9):
                backend.release(str(seat))
            before, began = await pool.work(), clock()
            await asyncio.gather(*requests(backend))
            seconds.append(clock() - began)
            passes.append((await pool.work() - before).passes)
        ratio = seconds[0] / seconds[1]
        print(f"{requests.__name__}, one by one / batched: {ratio:.2f} ({passes[0]} / {passes[1]} passes)")
    pool.close()


if __name__ == "__main__":
    asyncio.run(main())
