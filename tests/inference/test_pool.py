import asyncio
import json
import shutil
import subprocess
import sys
import threading

import pytest

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.checks.tiny_models import CONFIGS
from wolfdesk.inference.engine.network import Network
from wolfdesk.inference.engine.runtime import mx
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import ModelPool

PROMPT = Prompt("We play Werewolf.\n", "You are the seer.\n", "Speak.", "alice")
SHORT = Generation(PROMPT, Sampling(), 0, 3)
ENDLESS = Generation(PROMPT, Sampling(), 0, 30_000, grammar="start: /[a-z]{30000}/")


class Gate:
    """Holds the inference thread at each call of a method, until opened."""

    def __init__(self, monkeypatch, owner, name):
        self.calls, self.threads = 0, set()
        self._reached, self._open = threading.Event(), threading.Event()
        real = getattr(owner, name)

        def held(*arguments):
            self.calls += 1
            self.threads.add(threading.current_thread().name)
            self._reached.set()
            assert self._open.wait(60)
            return real(*arguments)

        monkeypatch.setattr(owner, name, held)

    async def reached(self):
        assert await asyncio.to_thread(self._reached.wait, 60)

    def open(self):
        self._open.set()


async def cancel(task):
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


async def test_entries_of_one_model_share_one_copy_and_keep_their_own_contexts(pool, tiny, monkeypatch):
    loads = Gate(monkeypatch, Network, "load")
    loads.open()
    entries = [
        tiny(context=500),
        tiny("gemma4", 4),
        tiny(),
        tiny(context=10**9),
        tiny("gemma2", context=8192),
    ]
    loaded = await pool.load(entries, seats=9)
    await pool.load(entries, seats=9)
    assert (loads.calls, loads.threads) == (3, {"inference"})
    assert [each.backend.context for each in loaded] == [500, 32768, 32768, 32768, 8192]
    assert [(each.revision, each.quantization) for each in loaded[:2]] == [(None, "float32"), (None, "4-bit")]


async def test_a_model_that_is_no_longer_wanted_is_freed_though_its_backend_is_still_held(pool, load):
    backend = await load()
    await backend.generate(SHORT)
    before = mx.get_active_memory()
    await pool.load([], seats=0)
    assert before - mx.get_active_memory() > (backend.folder / "model.safetensors").stat().st_size
    with pytest.raises(WolfdeskError, match="unloaded"):
        await backend.generate(SHORT)


async def test_what_will_not_fit_is_refused_with_the_figures_before_any_weight_is_read(tiny, monkeypatch):
    loads = Gate(monkeypatch, Network, "load")
    loads.open()
    pool = ModelPool(memory=8_000_000)
    figures = r"llama: \d+ kB of weights and 12 MB of caches for 15 seats make 12 MB.* can give 8 MB"
    with pytest.raises(WolfdeskError, match=figures):
        await pool.load([tiny()], seats=15)
    with pytest.raises(WolfdeskError, match=r"memory for (llama and gemma2|gemma2 and llama)"):
        await pool.load([tiny(), tiny("gemma2")], seats=5)
    assert loads.calls == 0
    [loaded] = await pool.load([tiny()], seats=5)
    with pytest.raises(WolfdeskError, match="Not enough memory"):
        await pool.load([tiny("gemma2")], seats=30)
    assert (await loaded.backend.generate(SHORT)).usage.generated
    pool.close()


@pytest.mark.parametrize(
    "generation", [ENDLESS, Generation(Prompt("", "wolf " * 3000, "", ""), Sampling(), 0, 1)]
)
async def test_cancelling_stops_the_work_at_the_next_token_or_chunk(load, monkeypatch, generation):
    backend, shown = await load(), []
    passes = Gate(monkeypatch, Network, "forward")
    running = asyncio.create_task(backend.generate(generation, shown.append))
    queued = asyncio.create_task(backend.generate(generation, shown.append))
    await passes.reached()
    assert backend.count(PROMPT) > 0  # Neither of these waits for the thread.
    assert backend.defuse("<|im_end|>") == "＜|im_end|>"
    await cancel(running)
    await cancel(queued)
    passes.open()
    await backend.thread.run(lambda job: None)
    assert (passes.calls, shown) == (1, [])
    assert (await backend.generate(SHORT)).text == (await (await load()).generate(SHORT)).text


async def test_mlxs_freed_buffers_are_given_back_when_the_last_seat_leaves(load):
    backend, pooled = await load(), []
    for owner in "ab":
        await backend.generate(Generation(Prompt("Rules. ", f"{owner} " * 40, "?", owner), Sampling(), 0, 2))
    for owner in "ab":
        backend.release(owner)
        pooled.append(await backend.thread.run(lambda _: mx.get_cache_memory()))
    assert pooled[0] > 0 == pooled[1]


async def test_an_error_in_on_text_reaches_the_caller_and_stops_the_work(load):
    backend = await load()
    with pytest.raises(ZeroDivisionError):
        await backend.generate(ENDLESS, lambda text: 1 / 0)
    assert (await backend.generate(SHORT)).usage.generated


async def test_requests_made_together_each_get_their_own_reply(load):
    backend = await load("gemma4")
    generations = [Generation(PROMPT, Sampling(1, 1), seed, 5) for seed in range(4)]
    together = [completion.text for completion in await asyncio.gather(*map(backend.generate, generations))]
    assert together == [(await backend.generate(generation)).text for generation in generations]
    assert len(set(together)) == 4


async def test_a_cancelled_load_returns_at_once_and_can_be_repeated(pool, tiny, monkeypatch):
    loads = Gate(monkeypatch, Network, "load")
    loading = asyncio.create_task(pool.load([tiny(family) for family in CONFIGS], seats=3))
    await loads.reached()
    await cancel(loading)
    loads.open()
    [loaded] = await pool.load([tiny()], seats=3)
    assert loads.calls <= 2
    assert (await loaded.backend.generate(SHORT)).usage.generated


async def test_closing_does_not_wait_for_a_busy_thread_and_leaves_nobody_hanging(pool, load, monkeypatch):
    backend = await load()
    passes = Gate(monkeypatch, Network, "forward")
    waiting = [asyncio.create_task(backend.generate(ENDLESS)) for _ in range(2)]
    await passes.reached()
    pool.close()
    passes.open()
    for request in (*waiting, backend.generate(SHORT)):
        with pytest.raises(WolfdeskError, match="unloaded"):
            await request


_LEAVING = """
import asyncio, sys
from wolfdesk.inference.backend import *
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import ModelPool

async def leave():
    assert "mlx" not in sys.modules
    pool, started = ModelPool(), asyncio.Event()
    [loaded] = await pool.load([Entry(name="tiny", model=sys.argv[1])], 3)
    endless = Generation(Prompt("", "", "Hi", ""), Sampling(), 0, 9000, grammar="start: /[a-z]{30000}/")
    task = asyncio.create_task(loaded.backend.generate(endless, lambda text: started.set()))
    await started.wait()
    pool.close()

asyncio.run(leave())
"""


def test_a_process_that_leaves_in_mid_reply_exits_cleanly_and_prints_nothing(tiny):
    result = subprocess.run(
        [sys.executable, "-c", _LEAVING, tiny("gemma4").model], capture_output=True, timeout=120
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")


def _configured(**changes):
    return lambda text: json.dumps(json.loads(text) | changes).encode()


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("config.json", lambda text: b"{", "Expecting"),
        ("config.json", lambda text: b"{}", "model_type' is missing"),
        ("config.json", _configured(model_type="abacus"), "abacus not supported"),
        ("config.json", _configured(hidden_size=32), "shape"),
        ("config.json", _configured(model_file="code.py"), "custom module"),
        ("model.safetensors", lambda data: b"version https://git-lfs", "header"),
        ("model.safetensors", lambda data: data[: len(data) // 2], "damaged"),
        ("tokenizer.json", lambda text: text[:100], "tokenizer.json"),
        ("chat_template.jinja", None, "no chat template"),
    ],
)
async def test_a_broken_model_gets_one_line_that_names_the_cause(pool, tiny, tmp_path, file, change, cause):
    folder = shutil.copytree(tiny().folder, tmp_path / "broken")
    if change:
        (folder / file).write_bytes(change((folder / file).read_bytes()))
    else:
        (folder / file).unlink()
    with pytest.raises(WolfdeskError, match=f"^Cannot load mine from .*{cause}.*$"):
        await pool.load([Entry(name="mine", model=str(folder))], seats=3)
    assert await pool.load([tiny()], seats=3)


async def test_thinking_is_refused_without_a_thinking_template_unless_a_saved_game_goes_on(
    pool, tiny, tmp_path
):
    folder = shutil.copytree(tiny("qwen3_5").folder, tmp_path / "instruct")
    shutil.copy(tiny("llama").folder / "chat_template.jinja", folder)
    entry = Entry(name="instruct", model=str(folder), thinking=True)
    with pytest.raises(WolfdeskError, match="instruct cannot think first: its chat template"):
        await pool.load([tiny("qwen3_5", thinking=True), entry], seats=3)
    [loaded] = await pool.load([entry.model_copy(update={"resumed": True})], seats=3)
    thinking = await loaded.backend.generate(Generation(PROMPT, Sampling(thinking=True), 0, 3))
    assert thinking.usage.prompt == loaded.backend.count(PROMPT)


async def test_a_folder_that_has_gone_is_named_when_a_game_resumes(pool, tmp_path):
    with pytest.raises(WolfdeskError, match=r"Cannot read the model folder .*gone"):
        await pool.missing(Entry(name="mine", model=str(tmp_path / "gone")))
