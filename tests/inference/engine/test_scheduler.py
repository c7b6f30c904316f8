"""Batched, prefetched and evicted runs give the logits of plain ones, for each kind of cache."""

import asyncio
import json
import time
from dataclasses import replace

import numpy as np
import pytest

from tests.inference.engine.test_engine import NAMES, VOTE
from tests.inference.engine.test_snapshots import RULES, TALK, TOLERANCE, snapshots
from tests.inference.test_pool import ENDLESS, Gate, cancel
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Anticipating, Generation, Prompt, Sampling, Usage
from wolfdesk.inference.checks.tiny_models import CONFIGS
from wolfdesk.inference.engine import engine
from wolfdesk.inference.engine.network import Network
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.engine.scheduler import Scheduler
from wolfdesk.inference.pool import Switches

PLAIN = Switches(batching=False, caching=False)
KINDS = ["llama", "gemma4", "qwen3_5"]
"""A growing cache, a sliding window, and a recurrent state."""


def prompt_of(seat, lines=2, cue="Vote."):
    talk = "".join(TALK[line % 3] for line in range(lines + seat % 3))
    return Prompt(RULES, f"You are seat {seat}.\n{talk}", cue, f"seat {seat}")


def ballot(seats=4, lines=2):
    """Replies of unlike lengths and settings, every other one under a schema."""
    return [
        Generation(prompt_of(n, lines), Sampling(1, 0.9, 1 + n / 10), n, 5 + 2 * n, None if n % 2 else VOTE)
        for n in range(seats)
    ]


async def together(backend, requests):
    """All are open before the first pass, however the threads are scheduled."""
    tasks = [asyncio.ensure_future(request) for request in requests]
    gate = asyncio.Event()
    loop = asyncio.get_running_loop()
    backend.thread.post(lambda: asyncio.run_coroutine_threadsafe(gate.wait(), loop).result())
    await asyncio.sleep(0)
    gate.set()
    return await asyncio.gather(*tasks)


async def spent(pool, awaitable):
    before = await pool.work()
    result = await awaitable
    return result, await pool.work() - before


@pytest.fixture
def as_plain(pool, before_draws):
    """Checks the replies that were just given, and the logits behind them, against a plain run."""
    drawn = {}

    def record(reply, logits):
        seed = reply.choice.seed
        if seed not in drawn or drawn[seed][0] is not reply:
            drawn[seed] = reply, []
        drawn[seed][1].append(logits)

    before_draws(record)

    async def check(backend, generations, completions):
        tuned, pool.switches = dict(drawn), PLAIN
        for generation, completion in zip(generations, completions, strict=True):
            plain = await backend.generate(generation)
            assert (plain.text, plain.usage.evaluated) == (completion.text, completion.usage.prompt)
            assert tuned[generation.seed] is not drawn[generation.seed]
            assert np.abs(np.array(tuned[generation.seed][1]) - drawn[generation.seed][1]).max() < TOLERANCE
        pool.switches = Switches()

    return check


@pytest.mark.parametrize(("family", "bits"), [*((family, None) for family in CONFIGS), ("qwen3_5", 4)])
async def test_a_batch_gives_plain_logits_and_streams_each_reply_apart(pool, load, as_plain, family, bits):
    backend, generations, shown = await load(family, bits), ballot(), [[], [], [], []]
    requests = (backend.generate(g, texts.append) for g, texts in zip(generations, shown, strict=True))
    completions, batched = await spent(pool, together(backend, requests))
    await as_plain(backend, generations, completions)
    for completion, texts in zip(completions, shown, strict=True):
        assert texts[-1:] == [completion.text] * bool(completion.text)
    assert json.loads(completions[0].text)["target"] in NAMES
    shared = backend.chat.encode(prompt_of(0)).shared
    assert sum(c.usage.prompt - c.usage.evaluated for c in completions) >= 3 * shared

    await pool.forget()
    pool.switches = Switches(batching=False)
    _, in_turn = await spent(pool, together(backend, map(backend.generate, generations)))
    assert batched.tokens == pytest.approx(in_turn.tokens, abs=len(generations))
    assert batched.passes < 0.8 * in_turn.passes


@pytest.mark.parametrize("family", KINDS)
async def test_requests_join_and_leave_a_running_batch(load, as_plain, family):
    backend, begun, generations = await load(family), asyncio.Event(), ballot(3)
    endless = asyncio.create_task(backend.generate(replace(ENDLESS, seed=99), lambda _: begun.set()))
    await begun.wait()
    completions = [await backend.generate(generations[0])]
    late = asyncio.gather(*map(backend.generate, generations[1:]))
    await asyncio.sleep(0)
    assert not endless.done()
    await cancel(endless)
    await as_plain(backend, generations, completions + await late)


async def test_one_requests_fault_spares_the_rest_of_its_batch(load, as_plain):
    backend, generations = await load(), ballot(2)
    faulty = replace(ENDLESS, seed=99, enough=lambda text: 1 / 0)
    *completions, error = await asyncio.gather(
        *map(backend.generate, [*generations, faulty]), return_exceptions=True
    )
    assert isinstance(error, ZeroDivisionError)
    await as_plain(backend, generations, completions)


@pytest.mark.parametrize("rows", [1, 2])
async def test_a_failed_pass_leaves_no_half_written_state_behind(load, as_plain, monkeypatch, rows):
    backend, generations, real = await load("qwen3_5"), ballot(2, lines=4), Network.forward
    await together(backend, map(backend.generate, ballot(2)))

    def failing(network, layers, tokens):
        logits = real(network, layers, tokens)
        if len(tokens) == rows:
            raise RuntimeError("out of memory")
        return logits

    with monkeypatch.context() as patch:
        patch.setattr(Network, "forward", failing)
        with pytest.raises(WolfdeskError, match="MLX stopped: out of memory"):
            await together(backend, map(backend.generate, generations))
    await as_plain(backend, generations, await together(backend, map(backend.generate, generations)))


@pytest.mark.parametrize("family", KINDS)
async def test_cues_on_one_history_share_it_and_their_own_beginning(pool, load, family):
    backend, options = await load(family), ["a", "イブ", "イザベラ", "Somebody else"]
    prompts = [prompt_of(1, cue=f"In private, and honestly: is {name} a werewolf?") for name in NAMES]
    scores, work = await spent(pool, together(backend, (backend.score(p, options) for p in prompts)))
    pool.switches = PLAIN
    for prompt, batched in zip(prompts, scores, strict=True):
        assert batched.logprobs == pytest.approx((await backend.score(prompt, options)).logprobs, abs=1e-3)
    common = backend.chat.encode(prompts[0]).history + len(backend.chat.ids("In private, and honestly:"))
    assert sum(each.usage.prompt - each.usage.evaluated for each in scores) >= 4 * common
    assert work.tokens > sum(each.usage.evaluated for each in scores)


async def test_options_of_one_token_cost_nothing_beyond_the_prompt(pool, load):
    backend = await load()
    scores, work = await spent(pool, backend.score(prompt_of(1), list("0123")))
    assert work.tokens == scores.usage.prompt
    assert len(set(scores.logprobs)) == 4


async def test_the_seconds_of_a_batch_are_divided_among_its_requests(pool, load):
    backend = await load()
    began = time.perf_counter()
    completions, work = await spent(pool, together(backend, map(backend.generate, ballot(6))))
    assert work.seconds < sum((c.usage for c in completions), Usage()).seconds < time.perf_counter() - began
    assert all(0 < c.usage.writing < c.usage.seconds for c in completions)


@pytest.mark.parametrize("family", CONFIGS)
async def test_a_prefetched_run_gives_plain_logits_and_has_only_its_cue_left(pool, load, as_plain, family):
    backend, generations = await load(family), ballot(2)
    assert isinstance(backend, Anticipating)
    for generation in (*ballot(2, lines=1), *generations):
        await backend.prefetch(generation.prompt)
    await backend.prefetch(prompt_of(0, lines=1))  # Old news takes nothing back.
    idle = await pool.work()
    completions, work = await spent(pool, together(backend, map(backend.generate, generations)))
    encoded = [backend.chat.encode(generation.prompt) for generation in generations]
    assert idle.tokens == idle.idle_tokens == sum(e.history for e in encoded) - encoded[0].shared
    assert work.tokens <= sum(c.usage.prompt + c.usage.generated for c in completions) - idle.tokens
    assert sum(c.usage.evaluated for c in completions) == sum(len(e.ids) for e in encoded) - encoded[0].shared
    await as_plain(backend, generations, completions)


async def test_idle_work_yields_after_one_short_pass_and_keeps_what_it_has_read(pool, load, monkeypatch):
    backend, long = await load(), prompt_of(1, lines=60)
    passes, begun = Gate(monkeypatch, Network, "prefill"), asyncio.Event()
    idle = asyncio.create_task(backend.prefetch(long))
    await passes.reached()
    unrelated = replace(ENDLESS, prompt=Prompt("", "", "Hello.", "other"))
    endless = asyncio.create_task(backend.generate(unrelated, lambda _: begun.set()))
    await asyncio.sleep(0)
    passes.open()
    await begun.wait()
    read = (await pool.work()).idle_tokens
    assert 0 < read <= 8
    await cancel(idle)
    await cancel(endless)
    _, work = await spent(pool, backend.score(long, "ab"))
    assert (work.tokens, work.idle_tokens) == (backend.count(long) - read, 0)


async def test_scoring_does_not_cost_an_owner_that_thinks_its_state(load, monkeypatch):
    monkeypatch.setattr(engine, "THINKING_TOKENS", 1)
    backend, thinking = await load("gemma4"), Generation(prompt_of(1), Sampling(thinking=True), 0, 1)
    await backend.prefetch(thinking.prompt, thinking=True)
    await backend.generate(thinking)
    await backend.score(thinking.prompt, "ab")
    usage = (await backend.generate(thinking)).usage
    assert usage.prompt - usage.evaluated == backend.chat.encode(thinking.prompt, thinking=True).history
    backend.release(thinking.prompt.owner)
    await backend.thread.run(lambda job: None)
    assert not snapshots(backend)._owned


async def crowded(backend, seats):
    """A budget for the rules, so many seats' states, and one state in use."""
    kept = snapshots(backend)
    await backend.score(prompt_of(0, 12), "ab")
    [own] = kept._owned.values()
    kept.budget = kept.size + (seats - 1) * own.size + kept.room_for(len(own.ids) + 99) + own.size // 2
    backend.release("seat 0")
    return kept


@pytest.mark.parametrize("family", KINDS)
async def test_an_evicted_run_gives_plain_logits_within_the_budget(load, as_plain, monkeypatch, family):
    backend, peaks, real = await load(family), [], Scheduler._count
    kept = await crowded(backend, seats=2)

    def count(scheduler, *arguments):
        in_use = (request.task.state for request in scheduler._running)
        states = {id(state): state for state in (*kept._states(), *in_use)}
        batch = sum(cache.nbytes for cache in scheduler._decoder._caches)
        peaks.append(batch + sum(state.size for state in states.values()))
        return real(scheduler, *arguments)

    monkeypatch.setattr(Scheduler, "_count", count)
    for generations in (ballot(4, lines=11), ballot(4, lines=12)):
        completions = await together(backend, map(backend.generate, generations))
    assert max(peaks) <= kept.budget
    assert sum(c.usage.evaluated > c.usage.prompt / 2 for c in completions) >= 2
    await as_plain(backend, generations, completions)


async def test_a_short_request_waits_if_padding_it_to_a_long_one_would_pass_the_budget(load, before_draws):
    backend, order = await load(), []
    long, short = (
        Generation(prompt_of(n, lines), Sampling(), n, 9, endless=True) for n, lines in enumerate((90, 0))
    )
    await backend.generate(long)
    kept = snapshots(backend)
    kept.budget = kept.size + int(1.9 * kept.room_for(backend.count(long.prompt)))
    assert kept.room_for(backend.count(long.prompt)) > 4 * kept.room_for(backend.count(short.prompt))
    before_draws(lambda reply, _: order.append(reply.choice.seed))
    await together(backend, map(backend.generate, (long, short)))
    assert order == [0] * 9 + [1] * 9


@pytest.mark.parametrize("last", [0, 3, 6])
async def test_whoever_is_needed_last_is_evicted_and_idle_work_evicts_nobody_needed_sooner(load, last):
    backend = await load()
    kept = await crowded(backend, seats=3)
    for seat in (0, 3, 6):
        backend.expect(f"seat {seat}", 5 if seat == last else 2)
        await backend.score(prompt_of(seat, 12), "ab")
    backend.expect("seat 9", 6)
    await backend.prefetch(prompt_of(9, 12))
    assert set(kept._owned) == {"seat 0", "seat 3", "seat 6"}
    await backend.score(prompt_of(9, 12), "ab")
    assert set(kept._owned) == {f"seat {seat}" for seat in (0, 3, 6, 9) if seat != last}


async def test_the_next_game_finds_the_rules_warm_and_spares_a_running_games_states(load):
    backend = await load()
    backend.expect("seat 1", 0)
    await together(backend, (backend.score(prompt_of(seat), "ab") for seat in (1, 2)))
    backend = await load()
    for seat, held in ((1, "history"), (2, "shared")):
        usage = (await backend.score(prompt_of(seat), "ab")).usage
        assert usage.prompt - usage.evaluated == getattr(backend.chat.encode(prompt_of(seat)), held)


async def test_fifty_games_leave_no_more_behind_than_five(pool, load):
    held = []
    for game in range(50):
        backend = await load()
        prompts = [Prompt(f"Rules {game} here.\n", f"Seat {n} here.\n", "?", f"{game}/{n}") for n in range(3)]
        for prompt in prompts:
            backend.expect(prompt.owner, 1)
        await backend.prefetch(prompts[0])
        await together(backend, (backend.score(prompt, "ab") for prompt in prompts[1:]))
        for prompt in prompts:
            backend.release(prompt.owner)
        await pool.work()
        held.append(mx.get_active_memory())
    kept = snapshots(backend)
    assert held[-1] - held[4] < kept.size / 10
    assert (kept._owned, kept._turns, kept.ahead) == ({}, {}, {})


async def test_unloading_a_model_ends_its_open_requests(pool, load):
    backend, begun = await load(), asyncio.Event()
    waiting = [asyncio.create_task(backend.generate(ENDLESS, lambda _: begun.set()))]
    await begun.wait()
    waiting.append(asyncio.create_task(backend.prefetch(prompt_of(1))))
    await asyncio.sleep(0)
    await load("gemma2")
    for request in waiting:
        with pytest.raises(WolfdeskError, match="unloaded"):
            await request
