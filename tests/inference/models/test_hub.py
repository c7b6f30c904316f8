import asyncio
import errno
import fcntl
import os
import shutil
import threading
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub import constants
from huggingface_hub.utils import _http

from tests.inference.fake_hub import COMMIT, MODEL, TOKEN, WEIGHTS
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.models.hub import endpoint, on_disk
from wolfdesk.inference.servers import keys

ENTRY = Entry(name="tiny", model=MODEL)


async def pull(pool, entry=ENTRY):
    seen = []
    await pool.download(await pool.missing(entry), lambda done, total: seen.append((done, total)))
    return seen


async def stalled(pool, hub, after):
    """A download that hangs once this many bytes of weights have arrived."""
    hub.breaks_after, hub.stalls = after, True
    reached = asyncio.Event()
    download = await pool.missing(ENTRY)
    task = asyncio.create_task(pool.download(download, lambda done, _: done >= after and reached.set()))
    await reached.wait()
    hub.breaks_after, hub.stalls = None, False
    return task


async def interrupt(pool, hub, after):
    task = await stalled(pool, hub, after)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


def weights():
    return (on_disk(ENTRY) / "model.safetensors").read_bytes()


async def test_the_size_is_known_before_anything_is_downloaded_and_leaves_out_what_is_not_needed(pool, hub):
    size = sum(map(len, hub.files.values()))
    hub.files |= dict.fromkeys(["README.md", "modeling.py", "model.gguf", "../outside.json"], b"unwanted")
    assert (await pool.missing(ENTRY)).size == size
    assert all(path.startswith("/api/models/") for path in hub.requests)
    assert not hub.cache.exists()


async def test_a_models_draft_is_among_its_downloads(pool, hub, tiny, home):
    hub.files = {path.name: path.read_bytes() for path in tiny().folder.iterdir()}
    home.mkdir()
    (home / "models.toml").write_text(f'[models.mine]\nmodel = "{tiny().model}"\ndraft = "{MODEL}"')
    [download] = await pool.downloads_for([tiny(), tiny()])
    await pool.download(download, lambda done, total: None)
    assert (download.entry.model, await pool.downloads_for([tiny()])) == (MODEL, [])
    [loaded] = await pool.load([tiny()], seats=1)
    assert loaded.backend._engine().network.draft.folder == on_disk(ENTRY)


async def test_progress_rises_from_nothing_to_the_size(pool, hub):
    seen, size = await pull(pool), sum(map(len, hub.files.values()))
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == ((0, size), (size, size))
    assert len(set(seen)) > len(hub.files)


async def test_a_downloaded_model_loads_with_no_network_and_knows_its_revision(pool, hub, tiny):
    hub.files = {path.name: path.read_bytes() for path in tiny().folder.iterdir()}
    await pull(pool)
    asked = len(hub.requests)
    for entry in (ENTRY, Entry(name="resumed", model=MODEL, revision=COMMIT)):
        assert await pool.missing(entry) is None
        assert (await pool.load([entry], seats=2))[0].revision == COMMIT
    assert len(hub.requests) == asked


async def test_other_programs_find_the_download_in_the_standard_cache(pool, hub):
    await pull(pool)
    [repo] = huggingface_hub.scan_cache_dir(hub.cache).repos
    assert (repo.repo_id, repo.nb_files, list(repo.refs)) == (MODEL, 3, ["main"])


async def test_loading_never_downloads(pool, hub):
    with pytest.raises(WolfdeskError, match="wolfdesk models pull someone/tiny"):
        await pool.load([ENTRY], seats=2)
    assert hub.requests == []


async def test_a_cancelled_download_resumes_without_fetching_a_byte_twice(pool, hub):
    await interrupt(pool, hub, after=150_000)
    assert on_disk(ENTRY) is None
    seen = await pull(pool)
    assert seen[0][0] >= 150_000
    assert weights() == WEIGHTS
    assert hub.served == len(WEIGHTS)


async def test_a_connection_that_keeps_dropping_is_picked_up_where_it_broke(pool, hub):
    hub.breaks_after = 70_000
    await pull(pool)
    assert weights() == WEIGHTS
    assert hub.served == len(WEIGHTS)


async def test_a_server_that_ignores_ranges_still_yields_the_right_file(pool, hub):
    await interrupt(pool, hub, after=150_000)
    hub.honours_ranges = False
    assert all(done <= total for done, total in await pull(pool))
    assert weights() == WEIGHTS


async def test_a_damaged_file_is_discarded_and_the_next_try_succeeds(pool, hub):
    hub.corrupts = True
    with pytest.raises(WolfdeskError, match="arrived damaged"):
        await pull(pool)
    assert on_disk(ENTRY) is None
    hub.corrupts = False
    await pull(pool)
    assert weights() == WEIGHTS


async def test_two_programs_never_write_one_file(pool, hub):
    await interrupt(pool, hub, after=1000)
    [partial] = hub.cache.glob("*/blobs/*.incomplete")
    with partial.open("rb") as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        with pytest.raises(WolfdeskError, match="Another Wolfdesk is downloading tiny"):
            await pull(pool)


async def test_a_second_download_in_one_program_follows_the_first_and_takes_over(pool, hub):
    first = await stalled(pool, hub, after=100_000)
    following = asyncio.Event()
    second = asyncio.create_task(pool.download(await pool.missing(ENTRY), lambda *_: following.set()))
    await following.wait()
    assert hub.served == 100_000
    first.cancel()
    await second
    assert (weights(), hub.served) == (WEIGHTS, len(WEIGHTS))


async def test_losing_the_network_is_explained_and_keeps_what_arrived(pool, hub):
    download = await pool.missing(ENTRY)
    task = await stalled(pool, hub, after=150_000)
    hub.go_down()
    with pytest.raises(WolfdeskError, match=r"Cannot reach Hugging Face.*Check the network"):
        await task
    assert download.done() >= 150_000
    with pytest.raises(WolfdeskError, match="Cannot reach Hugging Face"):
        await pool.missing(ENTRY)


async def test_too_little_disk_is_refused_with_the_figures_before_downloading(pool, hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=5_000_000))
    with pytest.raises(WolfdeskError, match=r"needs 200 MB of disk space .* 5 MB is free"):
        await pull(pool)
    assert hub.served == 0


async def test_a_disk_that_fills_up_is_explained_and_the_download_resumes(pool, hub, monkeypatch):
    def sync(descriptor):
        if os.fstat(descriptor).st_size == len(WEIGHTS):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        with pytest.raises(WolfdeskError, match=r"No space left on device\. Make room"):
            await pull(pool)
    await pull(pool)
    assert weights() == WEIGHTS
    assert hub.served == len(WEIGHTS)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((401, {}, b""), "offers no model someone/tiny.*spelling"),
        ((403, {"X-Error-Code": "GatedRepo"}, b""), "is gated.*HF_TOKEN"),
        ((401, {"X-Error-Message": "Invalid credentials in Authorization header"}, b""), "accept your token"),
        ((429, {}, b""), "HTTP 429.*Try later"),
        ((503, {}, b""), "HTTP 503.*Try later"),
        ((200, {}, b"<html>Sign in to use the Wi-Fi</html>"), "Check the network"),
    ],
)
async def test_each_refusal_names_its_cause_and_fix(pool, hub, answer, message):
    download = await pool.missing(ENTRY)
    hub.answer = answer
    with pytest.raises(WolfdeskError, match=message):
        await pool.missing(ENTRY)
    with pytest.raises(WolfdeskError, match="damaged" if answer[0] == 200 else message):
        await pool.download(download, lambda done, total: None)


async def test_a_revision_is_fetched_by_name_and_a_wrong_one_is_named(pool, hub):
    tagged = Entry(name="tiny", model=MODEL, revision="v1")
    await pull(pool, tagged)
    assert on_disk(tagged).name == COMMIT
    with pytest.raises(WolfdeskError, match="has no revision v2"):
        await pool.missing(Entry(name="tiny", model=MODEL, revision="v2"))


async def test_a_repository_of_gguf_files_is_refused_before_downloading(pool, hub):
    hub.files = {"config.json": b"{}", "tiny-Q4_K_M.gguf": b"GGUF"}
    with pytest.raises(WolfdeskError, match="only GGUF"):
        await pool.missing(ENTRY)


async def test_a_snapshot_that_lacks_a_shard_is_still_missing(pool, hub):
    del hub.files["model.safetensors"]
    hub.files |= {f"model-0000{n}-of-00002.safetensors": bytes([n]) for n in (1, 2)}
    await pull(pool)
    (on_disk(ENTRY) / "model-00002-of-00002.safetensors").resolve().unlink()
    assert (await pull(pool))[0][0] == sum(map(len, hub.files.values())) - 1
    assert await pool.missing(ENTRY) is None


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("request_", ["/revision/", "/tree/", "/tokenizer.json", "/storage/"])
async def test_a_busy_hub_is_waited_for_and_the_download_goes_on(pool, hub, status, request_):
    hub.refusals, hub.breaks_after = {request_: [(status, {})] * 2}, 250_000
    await pull(pool)
    assert (weights(), hub.served, hub.refusals[request_]) == (WEIGHTS, len(WEIGHTS), [])


async def test_a_rate_limit_is_waited_out_for_as_long_as_the_hub_says(pool, hub):
    hub.refusals = {"/storage/": [(429, {"RateLimit": '"resolvers";r=0;t=200'})]}
    await pull(pool)
    assert hub.waits == [201]


async def test_stop_does_not_wait_for_a_rate_limit_and_nothing_is_written_after_it(pool, hub, monkeypatch):
    await interrupt(pool, hub, after=150_000)
    download, waiting, over, sleepers = await pool.missing(ENTRY), threading.Event(), threading.Event(), []

    def sleep(_):
        sleepers.append(threading.current_thread())
        waiting.set()
        over.wait()

    monkeypatch.setattr(_http.time, "sleep", sleep)
    hub.refusals, before = {"/storage/": [(429, {"Retry-After": 300})]}, download.done()
    task = asyncio.create_task(pool.download(download, lambda *_: None))
    await asyncio.to_thread(waiting.wait)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    over.set()
    sleepers[0].join()
    assert (download.done(), sleepers[0].daemon) == (before, True)


async def test_a_gated_model_is_called_gated_until_a_token_with_access_is_in_the_keychain(pool, hub):
    hub.gated = True
    with pytest.raises(WolfdeskError, match=r"is gated\. Accept its licence at http.*/someone/tiny, then"):
        await pool.missing(ENTRY)
    keys.store_for(endpoint(), "hf_another12345")
    with pytest.raises(WolfdeskError, match="is gated, and your token has no access"):
        await pool.missing(ENTRY)
    keys.store_for(endpoint(), TOKEN)
    await pull(pool)
    assert weights() == WEIGHTS


async def test_hf_token_comes_before_the_keychain(pool, hub, monkeypatch):
    keys.store_for(endpoint(), "hf_another12345")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    await pull(pool)
    assert set(hub.tokens) == {TOKEN}


async def test_a_mirror_is_not_sent_the_token_of_another_hub(pool, hub):
    keys.store_for(f"{endpoint()}/another", TOKEN)
    await pull(pool)
    assert set(hub.tokens) == {""}
