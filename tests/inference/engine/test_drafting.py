"""A draft model changes the number of passes, and never the words."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from tests.inference.engine.test_engine import PROMPT, VOTE
from tests.inference.engine.test_scheduler import ballot, prompt_of, spent, together
from tests.inference.engine.test_snapshots import snapshots
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Generation, Sampling
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.engine import engine
from wolfdesk.inference.engine.drafting import GUESSES
from wolfdesk.inference.models.catalogue import own_file
from wolfdesk.inference.pool import ModelPool

LONG = Generation(prompt_of(1), Sampling(0.7, 0.9, 1.1), 5, 48, endless=True)


@pytest.fixture
def drafted(pool):
    """Loads an entry, with the draft model that the user's catalogue now names for it, or with none."""

    async def backend(entry, draft, pool=pool):
        own_file().parent.mkdir(exist_ok=True)
        keys = f"model = {json.dumps(entry.model)}\ndraft = {json.dumps(str(draft))}"
        own_file().write_text(f"[models.mine]\n{keys}" if draft else "")
        [loaded] = await pool.load([entry], seats=3)
        return loaded.backend

    return backend


def likeness(entry, folder, noise):
    """A copy of a model with noise in its weights, so that only some of its guesses are right."""
    shutil.copytree(entry.folder, folder)
    weights, chance = load_file(folder / "model.safetensors"), np.random.default_rng(0)
    for array in weights.values():
        array += noise * array.std() * chance.standard_normal(array.shape, np.float32)
    save_file(weights, folder / "model.safetensors")
    return folder


@pytest.mark.parametrize("family", ["llama", "gemma2", "gemma4"])
async def test_the_words_and_their_logits_are_the_same_with_a_draft_that_is_sometimes_wrong(
    pool, tiny, drafted, before_draws, tmp_path, monkeypatch, family
):
    monkeypatch.setattr(engine, "THINKING_TOKENS", 9)
    generations = [
        LONG,
        replace(LONG, prompt=prompt_of(1, lines=5), seed=6),
        replace(LONG, schema=VOTE, endless=False),
        replace(LONG, sampling=Sampling(1, 1, thinking=True), enough=lambda text: len(text) > 20),
        Generation(replace(PROMPT, shared="", history="", cue="a"), Sampling(), 1, 24, endless=True),
    ]
    runs = []
    for draft in (None, likeness(tiny(family), tmp_path / "draft", 0.4)):
        backend, rows = await drafted(tiny(family), draft), []
        before_draws(lambda _, logits, rows=rows: rows.append(logits))
        replies = [await spent(pool, backend.generate(generation)) for generation in generations]
        runs.append(([(reply.text, reply.usage.generated) for reply, _ in replies], rows, replies[0][1]))
    (words, logits, plain), (drafted_words, drafted_logits, work) = runs
    assert drafted_words == words
    assert np.abs(np.array(logits) - drafted_logits).max() < 1e-4
    # Some guesses were kept, and some were taken back.
    assert work.passes < plain.passes - 5
    assert work.tokens > plain.tokens + 2 * GUESSES


async def test_a_perfect_draft_shares_the_models_noise_and_is_never_wrong(pool, tiny, drafted, tmp_path):
    backend = await drafted(tiny(), likeness(tiny(), tmp_path / "draft", 0))
    generation = replace(LONG, sampling=Sampling(2, 1))
    await backend.generate(generation)
    _, work = await spent(pool, backend.generate(generation))
    assert work.passes == 1 + generation.max_tokens / (GUESSES + 1)
    one_step = await backend.generate(replace(generation, max_tokens=GUESSES + 1))
    assert 0 < one_step.usage.writing < one_step.usage.seconds


async def test_the_last_reply_of_a_batch_goes_on_with_a_draft_of_another_kind_and_width(
    tiny, drafted, tmp_path
):
    generations, texts = [*ballot(4), replace(LONG, max_tokens=80)], []
    for draft in (None, write_model(tmp_path / "draft", "qwen3_5", changes={"vocab_size": 512})):
        backend = await drafted(tiny(), draft)
        texts.append([reply.text for reply in await together(backend, map(backend.generate, generations))])
    assert texts[0] == texts[1]


async def test_a_drafts_weights_and_caches_count_against_the_memory(tiny, drafted, tmp_path):
    draft, sizes = likeness(tiny(), tmp_path / "draft", 0), []
    for each in (None, draft):
        backend = await drafted(tiny(), each)
        await backend.generate(LONG)
        sizes.append(
            (snapshots(backend).size, snapshots(backend).room_for(99), backend._engine().network.size)
        )
    assert sizes[1] == tuple(2 * size for size in sizes[0])
    small = ModelPool(memory=8_000_000)
    assert await drafted(tiny(), None, small)
    with pytest.raises(WolfdeskError, match="Not enough memory"):
        await drafted(tiny(), draft, small)
    small.close()


@pytest.mark.parametrize(
    ("family", "draft", "changes", "cause"),
    [
        ("qwen3_5", "llama", {}, "kind of cache"),
        ("llama", "gemma2", {}, "tokenizers differ"),
        ("llama", "llama", {"vocab_size": 400}, "tokenizers differ"),
    ],
)
async def test_a_draft_that_cannot_work_is_refused_and_the_loaded_model_stays(
    tiny, drafted, tmp_path, family, draft, changes, cause
):
    backend = await drafted(tiny(family), None)
    with pytest.raises(WolfdeskError, match=f"^small cannot be the draft model of {family}: .*{cause}"):
        await drafted(tiny(family), write_model(tmp_path / "small", draft, changes=changes))
    assert (await backend.generate(LONG)).text
