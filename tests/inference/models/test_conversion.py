import asyncio
import json
import multiprocessing
import shutil
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.inference.fake_hub import MODEL
from tests.inference.on_disk import write_files
from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.inference.backend import Prompt
from wolfdesk.inference.checks.trial import try_out
from wolfdesk.inference.models import conversion, converted, folder
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.inference.models.inventory import DiskState, status_of


def nothing_is_left():
    return not (
        list(converted.default_folder().iterdir())
        or Catalogue.load().own
        or multiprocessing.active_children()
    )


async def test_a_conversion_is_smaller_plays_like_its_source_and_keeps_its_settings(tiny, pool, tmp_path):
    original = shutil.copytree(tiny("gemma2").folder, tmp_path / "original")
    (original / "modeling.py").write_text("raise SystemExit")
    source = Entry(name="Wolf", model=str(original), languages=("ja",), context=999, assist="coach")
    write_files(converted.default_folder() / ".wolfdesk-converting-crashed")
    seen = []
    entry = await conversion.convert(await conversion.plan(source, 8), lambda *now: seen.append(now))
    assert entry == Catalogue.load().find("wolf-8bit")
    assert (entry.languages, entry.context, entry.assist) == (("ja",), 999, "coach")
    assert list(converted.default_folder().iterdir()) == [entry.folder]
    assert (status_of(entry).held, list(entry.folder.glob("*.py"))) == (DiskState.CONVERTED, [])
    assert folder.size(entry.folder) < folder.size(original) / 3
    assert seen == sorted(seen)
    assert (seen[0][0], seen[-1][0]) == (0, seen[-1][1])
    before, after = await pool.load([source, entry], seats=1)
    asked = Prompt("", "", "Who is the seer?", "me"), ["Bob", "Eve", "私"]
    assert after.quantization == "8-bit"
    wanted = (await before.backend.score(*asked)).logprobs
    # Eight bits move each of this model's logits by about 0.03, and an option has up to three tokens.
    assert (await after.backend.score(*asked)).logprobs == pytest.approx(wanted, abs=0.2)
    trial = await try_out(pool, entry, "ja")
    assert (trial.logprobs, trial.follows_schema, trial.context, trial.speed > 0) == (True, True, 999, True)


@pytest.mark.parametrize("family", ["gemma2", "gemma4", "qwen3_5"])
def test_weights_written_shard_by_shard_are_those_of_mlx_lms_own_converter(
    tiny, tmp_path, monkeypatch, family
):
    source, ours, theirs = tiny(family).folder, tmp_path / "ours", tmp_path / "theirs"
    ours.mkdir()

    def both():
        from wolfdesk.inference.engine.runtime import mx
        from wolfdesk.inference.models import quantizing

        # isort: split
        from mlx_lm import convert

        monkeypatch.setattr(quantizing, "_SHARD_GIBIBYTES", 0)
        quantizing.quantize(source, ours, 4, lambda *_: None)
        convert(str(source), theirs, quantize=True, q_bits=4)
        weights = [
            {
                key: array.tolist()
                for file in place.glob("*.safetensors")
                for key, array in mx.load(str(file)).items()
            }
            for place in (ours, theirs)
        ]
        mx.clear_streams()
        return weights

    with ThreadPoolExecutor(1) as thread:
        mine, reference = thread.submit(both).result()
    folder.check(ours)
    assert len(list(ours.glob("*.safetensors"))) > 1
    assert mine == reference
    assert (ours / "config.json").read_text() == (theirs / "config.json").read_text()


@pytest.mark.parametrize("killed", [False, True])
async def test_a_conversion_that_is_stopped_leaves_no_model_and_no_process(tiny, killed):
    task = asyncio.create_task(conversion.convert(await conversion.plan(tiny(), 4), lambda *_: None))
    await asyncio.sleep(0)
    [child], [draft] = multiprocessing.active_children(), converted.default_folder().iterdir()
    (draft / "model.safetensors").touch()
    (child.kill if killed else task.cancel)()
    with pytest.raises(WolfdeskError if killed else asyncio.CancelledError):
        await task
    assert nothing_is_left()


async def test_a_model_that_mlx_lm_does_not_know_is_explained(tiny, tmp_path):
    odd = shutil.copytree(tiny().folder, tmp_path / "odd")
    (odd / "config.json").write_text(json.dumps({"model_type": "unheard_of"}))
    planned = await conversion.plan(Entry(name="odd", model=str(odd)), 4)
    with pytest.raises(WolfdeskError, match=r"Cannot convert odd: .*unheard_of.*Nothing was kept") as caught:
        await conversion.convert(planned, lambda *_: None)
    assert worded(caught.value, "ja").startswith("odd を変換できません（unheard_of という種類のモデルには")
    assert nothing_is_left()


@pytest.mark.parametrize(
    ("quantized", "options", "message"),
    [
        (True, {}, "quantized already"),
        (False, {"bits": 7}, "no 7-bit weights"),
        (False, {"name": "../out"}, "cannot name a model"),
        (False, {"name": "Logic"}, "name of a bot"),
        (False, {"name": "qwen3-4b"}, "already a model"),
    ],
)
async def test_what_cannot_work_is_refused_before_it_starts(tmp_path, quantized, options, message):
    source = Entry(name="m", model=str(write_files(tmp_path / "m", quantized=quantized)))
    with pytest.raises(WolfdeskError, match=message):
        await conversion.plan(source, **{"bits": 4} | options)


async def test_a_folder_that_exists_is_never_written_to(tmp_path):
    source = Entry(name="m", model=str(write_files(tmp_path / "m")))
    with pytest.raises(WolfdeskError, match="never overwritten"):
        await conversion.plan(source, 4, output=source.folder)


async def test_the_disk_must_hold_the_download_and_the_result_before_either_begins(hub, monkeypatch):
    source = Entry(name="m", model=MODEL)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=200_450_000))
    with pytest.raises(WolfdeskError, match="needs 201 MB of disk space"):
        await conversion.plan(source, 4)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=200_550_000))
    assert (await conversion.plan(source, 4)).download.size == 400_005
    assert hub.served == 0
