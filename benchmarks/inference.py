"""A model's speed, and what a kept state saves: python benchmarks/inference.py [MODEL]

A seat speaks after 50 lines of talk with nothing kept, then again after each further round of nine lines.
On a CPU the clock is the process's own time, so that other programs disturb it less.
"""

import asyncio
import sys
import time

from wolfdesk.inference import machine
from wolfdesk.inference.backend import Backend, Generation, Prompt, Sampling, Usage
from wolfdesk.inference.catalogue import Catalogue
from wolfdesk.inference.pool import ModelPool

RULES = "The village talks by day, and the werewolves attack by night.\n" * 15
LINES = (50, 59, 68)
clock = time.perf_counter if machine.has_apple_gpu() else time.process_time


async def turn(backend: Backend, lines: int) -> tuple[Usage, float, float]:
    """Its usage, the seconds until its first token, and the seconds from there to its last."""
    talk = "".join(f"Line {n}: I have listened, and I still cannot trust Bob.\n" for n in range(lines))
    prompt = Prompt(RULES, talk, "Explain at length whom you suspect, and why.", "seat")
    generation = Generation(prompt, Sampling(), seed=lines, max_tokens=40, opening="I suspect")
    began, moments = clock(), []
    completion = await backend.generate(generation, lambda text: moments.append(clock()))
    return completion.usage, moments[0] - began, moments[-1] - moments[0]


async def main() -> None:
    catalogue, pool = Catalogue.load(), ModelPool()
    entry = catalogue.find(sys.argv[1]) if sys.argv[1:] else catalogue.default()
    [loaded] = await pool.load([entry], seats=9)
    usages, waits, writing = zip(*[await turn(loaded.backend, lines) for lines in LINES], strict=True)
    pool.close()
    print(f"{entry.name}, {loaded.quantization}, prompts of {usages[0].prompt} to {usages[-1].prompt} tokens")
    print(f"prompt: {usages[0].evaluated / waits[0]:.0f} tokens/s")
    print(f"generation: {sum(usage.generated - 1 for usage in usages) / sum(writing):.1f} tokens/s")
    print(f"wait for the first token, nothing kept / a round later: {waits[0] / waits[1]:.1f}")


if __name__ == "__main__":
    asyncio.run(main())
