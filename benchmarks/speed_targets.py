"""The speed targets, each as a ratio within one run: python -m benchmarks.speed_targets [ROW...]

Run it on a quiet machine. `make test-servers` installs Ollama and llama-server for it.
"""

import argparse
import asyncio
import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from unittest.mock import patch

import psutil

from benchmarks import speed_servers, speed_table
from benchmarks.speed_profile import Profile, profiled
from wolfdesk.bench import speed, tournament
from wolfdesk.bench.report import render
from wolfdesk.bench.speed.plan import plan_for
from wolfdesk.bench.speed.recording import record
from wolfdesk.bench.speed.results import SpeedResults
from wolfdesk.bench.speed.token_counts import count
from wolfdesk.game.holder import Assist
from wolfdesk.inference.backend import Generation, Prompt, Sampling, Usage
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.engine.decoding import Decoder
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.models import hub
from wolfdesk.inference.models.catalogue import Catalogue, Entry, own_file
from wolfdesk.inference.pool import LocalBackend
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.lobby.seating import model_used

ENTRY = Catalogue.shipped().find("smollm2-135m")
GAME = Setup("classic", model=ENTRY.name, language="en", rounds=2, seed=0)
SHORT_GAME = replace(GAME, village="aiwolf5", rounds=1)
TYPING = 20.0
"""Seconds: a sentence of 13 words, at 40 a minute."""


@dataclass(frozen=True)
class Bench:
    lobby: Lobby
    weights: Path
    work: Path
    options: argparse.Namespace

    @property
    def small(self) -> bool:
        return bool(self.options.small)

    async def warm(self) -> None:
        (loaded,) = await self.lobby.pool.load([ENTRY], 9)
        prompt = Prompt("", "", "The village talks by day. " * 20, "warm")
        await loaded.backend.generate(Generation(prompt, Sampling(), 0, 4))

    def explain(self, profiles: dict[str, Profile]) -> None:
        for name, profile in profiles.items():
            print(f"    {name}: {profile.told(self.weights)}")


def judge(measure: str, value: float, *, least: float = 0.0, most: float = float("inf")) -> None:
    bounds = (f"at least {least:g}" * bool(least), f"at most {most:g}" * (most < float("inf")))
    target = " and ".join(filter(None, bounds))
    print(f"{'met ' if least <= value <= most else 'MISS'} {measure}: {value:.3f} (target {target})")


def weights_of(entry: Entry) -> Path:
    if not (weights := entry.folder or hub.on_disk(entry)):
        sys.exit(f"First run `wolfdesk models pull {entry.name}`.")
    return weights


async def tokens(bench: Bench) -> None:
    """Counts a recorded game's tokens at each assist level, with no forward pass."""
    (loaded,) = await bench.lobby.pool.load([ENTRY], 9)
    backend, used = loaded.backend, model_used(ENTRY, loaded)
    assert isinstance(backend, LocalBackend)
    for assist in (Assist.SCRIPT, Assist.MEMO):
        counts = []
        for seed in range(1 if bench.small else 10):
            header = plan_for(speed.SpeedSettings(models=(ENTRY.name,), lang="en", seed=seed)).header
            counts.append(count(await record(header, used, assist, backend), backend))
        fewer, over = [c.prompt / c.evaluated for c in counts], [c.evaluated / c.floor for c in counts]
        if assist == ENTRY.assist:
            judge("evaluated / floor", over[0], most=1.1)
            judge("sent / evaluated", fewer[0], least=6)
        print(f"    {assist}, seed 0: {counts[0]}")
        for name, ratios in (("sent / evaluated", fewer), ("evaluated / floor", over)):
            spread = f"{min(ratios):.3f} to {max(ratios):.3f}, median {median(ratios):.3f}"
            print(f"    {assist}, {len(counts)} seeds, {name}: {spread}")


async def replay(bench: Bench) -> None:
    """Runs `bench speed` on one seat, against servers started on loopback with one thread each."""
    names, game = bench.options.servers, SHORT_GAME if bench.small else GAME
    with speed_servers.serving(names, bench.weights, bench.options.programs.resolve(), bench.work) as entries:
        own_file().write_text(entries)
        size = {"village": game.village, "rounds": game.rounds, "seats": bench.options.seats}
        run = speed.begin(
            speed.SpeedSettings.gather(None, size | {"models": (ENTRY.name, *names), "lang": "en"})
        )
        try:
            await speed.resume(run, bench.lobby.pool)
        finally:
            print(render(speed.report(run, "en"), "txt"))
    timed = SpeedResults.of(run).timed
    for name, least in (("uncached", 3), ("mlx-default", 1.5), ("mlx-sized", 1)):
        if name in timed:
            judge(f"{name} / Wolfdesk", timed[name].seconds / timed["wolfdesk"].seconds, least=least)


async def memo(bench: Bench) -> None:
    """Runs `bench speed` on every seat of a whole game at `memo`, where the model plans and then speaks."""
    game = SHORT_GAME if bench.small else GAME
    size = {"village": game.village, "rounds": game.rounds, "seats": 1 if bench.small else 9}
    flags = size | {"models": (ENTRY.name,), "lang": "en", "assist": "memo"}
    run = speed.begin(speed.SpeedSettings.gather(None, flags))
    with profiled() as profile:
        await speed.resume(run, bench.lobby.pool)
    print(render(speed.report(run, "en"), "txt"))
    timed = SpeedResults.of(run).timed
    judge("uncached / Wolfdesk", timed["uncached"].seconds / timed["wolfdesk"].seconds, least=3.5)
    bench.explain({"Wolfdesk, with the warm-up": replace(profile, seconds=timed["wolfdesk"].seconds)})


async def draft(bench: Bench) -> None:
    """Writes a recorded game's first plans and speeches with a draft model and without, taking turns."""
    large, small = (Catalogue.shipped().find(name) for name in bench.options.pair)
    own_file().write_text(f'[models."{large.name}"]\ndraft = "{small.name}"')
    (loaded,) = await bench.lobby.pool.load([large], 1)
    backend = loaded.backend
    assert isinstance(backend, LocalBackend)
    header = plan_for(speed.SpeedSettings(models=(large.name,), village="aiwolf5", lang="en")).header
    steps = await record(header, model_used(large, loaded), Assist.MEMO, backend)
    turns = [turn for step in steps for turn in step if turn.spoken][: 1 if bench.small else 4]
    totals: dict[str, tuple[Usage, Usage]] = {}
    profiles: tuple[list[Profile], list[Profile]] = [], []
    for call in (call for turn in turns for call in turn.calls):
        # With no cue, the second way finds the whole prompt cached, and the run takes half as long.
        prompt = replace(call.prompt, history=call.prompt.history + call.prompt.cue, cue="", bookmark=0)
        asked = replace(call, prompt=prompt, max_tokens=8 if bench.small else 64, endless=False)
        with patch.object(Decoder, "_has_draft", return_value=False), profiled() as without_draft:
            plain = await backend.generate(asked)
        with profiled() as with_guesses:
            guessed = await backend.generate(asked)
        profiles[0].append(without_draft)
        profiles[1].append(with_guesses)
        kind = "plans" if call.schema else "speeches"
        print(f"    {'the same' if plain.text == guessed.text else 'OTHER'} words: {guessed.text!r}")
        for each in (kind, "all"):
            without, with_draft = totals.get(each, (Usage(), Usage()))
            totals[each] = without + plain.usage, with_draft + guessed.usage
    for kind, (without, with_draft) in sorted(totals.items()):
        rates = [usage.generated / usage.writing for usage in (without, with_draft)]
        judge(f"writing {kind} with a draft model / without", rates[1] / rates[0], least=1.4)
        print(f"    {without.generated} tokens at {rates[0]:.2f} a second, and at {rates[1]:.2f}")
    for name, each in zip(("without", "with"), profiles, strict=True):
        passes, seconds = sum(p.decode.count for p in each), sum(p.decode.seconds for p in each)
        print(f"    {name} the draft model: {passes} steps of {seconds / passes:.2f} s")


async def ballot(bench: Bench) -> None:
    """Times the first ballot of a real table. Catching up on the talk is counted on both sides."""
    await bench.warm()
    behind, casts = await speed_table.ballot(bench.lobby, SHORT_GAME if bench.small else GAME, ENTRY)
    for (lengths, (alone, batched)), least in zip(casts.items(), (1.5, 2), strict=True):
        ratio = (behind.seconds + alone.seconds) / (behind.seconds + batched.seconds)
        judge(f"ballot, one by one / batched, replies of {lengths} tokens", ratio, least=least)
        print(f"    with the histories already read ahead: {alone.seconds / batched.seconds:.3f}")
        bench.explain({"one by one": alone, "batched": batched})
    bench.explain({"catching up, which counts on both sides": behind})


async def games(bench: Bench) -> None:
    """Times the same eight one-round games against the logic bot. The batch narrows as games end."""
    await bench.warm()
    width, profiles = 2 if bench.small else 8, {}
    size = {"contestants": (ENTRY.name, "logic"), "deals": width // 2, "rounds": 1, "assist": ENTRY.assist}
    for parallel in (1, width):
        flags = size | {"lang": "en", "seed": 0, "parallel": parallel}
        run = tournament.begin(tournament.TournamentSettings.gather(None, flags))
        await bench.lobby.pool.forget()
        with profiled() as profiles[f"{parallel} at once"]:
            await tournament.resume(run, bench.lobby.pool)
        assert run.status == "finished"
    one, many = profiles.values()
    judge(f"games an hour, {width} at once / one", one.seconds / many.seconds, least=1.8)
    bench.explain(profiles)


async def wait(bench: Bench) -> None:
    """Times the next speaker's first word after a person has typed, at three places in the order."""
    await bench.warm()
    game, places = (replace(SHORT_GAME, rounds=2), (1,)) if bench.small else (GAME, (1, 4, 7))
    profiles = {
        f"after speaker {place + 1}, {name}": await speed_table.wait(bench.lobby, game, ENTRY, place, typing)
        for place in places
        for name, typing in (("no idle work", 0), ("idle work", TYPING))
    }
    waits = [profile.seconds for profile in profiles.values()]
    judge("wait for the first word, idle work / none", sum(waits[1::2]) / sum(waits[::2]), most=0.5)
    bench.explain(profiles)


async def outside(bench: Bench) -> None:
    """The share of a one-round game of five models that is not spent in forward passes."""
    await bench.warm()
    setup = replace(SHORT_GAME, model="logic", seats={1: ENTRY.name}) if bench.small else SHORT_GAME
    with profiled() as profile:
        await (await bench.lobby.start(setup)).run()
    judge("share of a game outside the forward passes", profile.outside / profile.seconds, most=0.03)
    bench.explain({"the game": profile})


async def memory(bench: Bench) -> None:
    """On a tiny model, which takes minutes where SmolLM2 takes an hour, and hides less behind its weights."""
    tiny, (few, many) = str(write_model(bench.work / "tiny")), (1, 2) if bench.small else (5, 50)
    setup = replace(SHORT_GAME, model="logic", seats={1: tiny, 2: tiny}, sampling={"speech_tokens": 8})
    sizes, freed, held = [], [], []
    for seed in range(many):
        await (await bench.lobby.start(replace(setup, seed=seed))).run()
        gc.collect()
        sizes.append(psutil.Process().memory_info().rss / 1e6)
        freed.append(mx.get_cache_memory() / 1e6)
        held.append(mx.get_active_memory() / 1e6)
    judge(f"memory after {many} games / after {few}", sizes[-1] / sizes[few - 1], most=1.1)
    for name, series in (
        ("resident", sizes),
        ("in MLX's pool of freed buffers", freed),
        ("in use by MLX", held),
    ):
        print(f"    MB {name}, every {few}: {', '.join(f'{size:.0f}' for size in series[few - 1 :: few])}")


ROWS: dict[str, Callable[[Bench], Awaitable[None]]] = {
    row.__name__: row for row in (tokens, replay, memo, draft, ballot, games, wait, outside, memory)
}


async def measure(row: str, options: argparse.Namespace) -> None:
    weights = weights_of(ENTRY)
    with tempfile.TemporaryDirectory() as work:
        os.environ["WOLFDESK_HOME"], began = work, time.monotonic()
        with closing(Lobby()) as lobby:
            await ROWS[row](Bench(lobby, weights, Path(work), options))
        print(f"    ({row} took {time.monotonic() - began:.0f} s)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--small", action="store_true", help="only to see that it works")
    parser.add_argument("--seats", type=int, default=1, help="those that replay times")
    parser.add_argument("--pair", nargs=2, default=("smollm2-1.7b", ENTRY.name), help="a model and its draft")
    parser.add_argument("--servers", nargs="*", choices=speed_servers.NAMES, default=speed_servers.NAMES)
    parser.add_argument("--programs", type=Path, default=Path("build/servers"))
    options = parser.parse_args()
    if unknown := [row for row in options.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]}")
    if len(options.rows) == 1:
        asyncio.run(measure(options.rows[0], options))
        return
    # A process for each, so that no row inherits another's memory, and one that fails stops no other.
    flags = [word for word in sys.argv[1:] if word not in ROWS]
    command = [sys.executable, "-u", "-m", "benchmarks.speed_targets"]
    sys.exit(max(abs(subprocess.call([*command, row, *flags])) for row in options.rows or ROWS))


if __name__ == "__main__":
    main()
