"""Real schedulers and workers on loopback, in this process, so that their models can be made up."""

import asyncio
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.bench.tournament.made_up import Pool, begun, games, played, results
from tests.bench.tune import coached
from wolfdesk.bench import tune
from wolfdesk.bench.file_hashes import weights
from wolfdesk.bench.tournament import resume
from wolfdesk.bench.tournament.cluster import (
    Address,
    build_digest,
    connected,
    serve_scheduler,
    serve_worker,
    worker,
)
from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.inference.models.catalogue import Entry

distributed = pytest.importorskip("distributed")


class Cluster:
    def __init__(self):
        self.tasks, self.pools = [], []

    async def scheduler(self, listen="127.0.0.1:0"):
        self.address = Address.parse(await self._started(serve_scheduler, Address.parse(listen)))

    async def worker(self, pool):
        """Workers take their pools in the order in which they are first given work."""
        pool.close = lambda: None
        self.pools.append(pool)
        return await self._started(serve_worker, self.address, Address("127.0.0.1", 0, self.address.tls), 1)

    async def _started(self, serve, *arguments):
        ready = asyncio.get_running_loop().create_future()
        self.tasks.append(asyncio.create_task(serve(*arguments, ready.set_result)))
        done, _ = await asyncio.wait((ready, self.tasks[-1]), return_when=asyncio.FIRST_COMPLETED)
        return done.pop().result()

    async def carry_out(self, run, on_progress=None, patience=60):
        async with connected(self.address, patience) as executor:
            await resume(run, Pool(), on_progress, executor)


@pytest.fixture
async def cluster(monkeypatch):
    made = Cluster()
    monkeypatch.setattr(worker, "ModelPool", lambda: made.pools.pop(0))
    yield made
    for task in reversed(made.tasks):
        task.cancel()
        with suppress(asyncio.CancelledError, WolfdeskError):
            await task


async def test_workers_load_a_model_once_and_get_the_runs_own_village_and_playbooks(
    cluster, village, tmp_path
):
    (notes := tmp_path / "notes").mkdir()
    (notes / "everyone.md").write_text("## always\n- Trust the owl.\n")
    contestants, pools = (f"test/a,playbooks={notes}", "random"), [Pool(a=32_000), Pool(a=32_000)]
    run = begun(*contestants, deals=3, village=str(village))
    alone = await played(*contestants, pool=Pool(a=32_000), deals=3, village=str(village))
    (notes / "everyone.md").unlink()
    village.unlink()
    await cluster.scheduler()
    for pool in pools:
        await cluster.worker(pool)
    await cluster.carry_out(run)
    assert games(run) == games(alone)
    for pool in pools:
        assert pool.loads == ["a"]
        assert {"Trust the owl." in cue for cue in pool.backends["a"].turn_cues} == {True}


async def test_workers_with_different_revisions_are_refused_before_any_game(cluster):
    await cluster.scheduler()
    other, run = Pool(a=32_000), begun("test/a", "random")
    other.revision = "def"
    for pool in (Pool(a=32_000), other):
        await cluster.worker(pool)
    with pytest.raises(WolfdeskError, match=r"worker tcp://.* has the revision (abc|def), where others have"):
        await cluster.carry_out(run)
    assert not results(run)


async def test_a_worker_that_joins_late_is_held_to_the_same_model(cluster, village):
    await cluster.scheduler()
    first, late, run = (
        Pool(a=32_000),
        Pool(a=32_000),
        begun("test/a", "random", deals=50, village=str(village)),
    )
    late.revision, joining = "def", []
    await cluster.worker(first)

    async def replace_it():
        await cluster.worker(late)
        cluster.tasks[1].cancel()

    with pytest.raises(WolfdeskError, match=r"has the revision def.*stop this one\.$") as refused:
        await cluster.carry_out(
            run, lambda now: now.done == 1 and joining.append(asyncio.create_task(replace_it()))
        )
    assert worded(refused.value, "ja").startswith("ワーカー")
    assert results(run)
    assert not late.backends["a"].generations


async def test_a_worker_with_another_build_is_refused_before_it_opens_its_order(cluster):
    await cluster.scheduler()
    await cluster.worker(Pool())
    async with distributed.Client(str(cluster.address), asynchronous=True, set_as_default=False) as client:
        refusal = await client.submit(worker.serve, "Wolfdesk 9.9", b"not a pickle")
    assert "このマシンは Wolfdesk 9.9" in refusal
    assert "this machine has Wolfdesk 9.9" in refusal
    assert build_digest.build() in refusal


def test_an_edited_shipped_playbook_makes_another_build(tmp_path, monkeypatch):
    same = build_digest.build.__wrapped__()
    shutil.copytree(build_digest.ASSETS, tmp_path / "assets")
    monkeypatch.setattr(build_digest, "ASSETS", tmp_path / "assets")
    assert build_digest.build.__wrapped__() == same
    (tmp_path / "assets" / "playbooks" / "ja" / "seer.md").write_text("## always\n- Hide.\n")
    assert build_digest.build.__wrapped__() != same


async def test_a_model_in_a_folder_must_have_the_same_weights(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"one")
    requirements = worker.WorkerRequirements(
        (Entry(name="a", model=str(tmp_path)).model_dump(),), (weights(tmp_path),), 5
    )
    (tmp_path / "model.safetensors").write_bytes(b"other")
    host = worker._WorkerState(1)
    with pytest.raises(WolfdeskError, match="differs from this machine's"):
        await host.serve(requirements, None)
    host.close()


async def test_tuning_plays_on_the_workers_and_revises_here(cluster, village):
    here, there = (coached.pool_of(coached.reply(coached.edit(coached.HELPFUL))) for _ in range(2))
    await cluster.scheduler()
    await cluster.worker(there)
    run = coached.begun(village, deals=1, attempts=1)
    async with connected(cluster.address) as executor:
        await tune.resume(run, here, None, executor)
    assert (len(here.backends["a"].reviews), here.backends["a"].generations) == (1, [])
    assert any(coached.HELPFUL in each.prompt.text for each in there.backends["a"].generations)


async def test_no_scheduler_and_no_worker_are_each_named(cluster):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        cluster.address = Address(*closed.getsockname())
        with pytest.raises(WolfdeskError, match="No scheduler answers"):
            await cluster.carry_out(begun("random", "random"), patience=0.2)
    await cluster.scheduler()
    with pytest.raises(WolfdeskError, match="has had no worker"):
        await cluster.carry_out(begun("random", "random"), patience=2)
    with pytest.raises(WolfdeskError, match="Cannot listen"):
        await cluster.scheduler(str(cluster.address))


@pytest.mark.skipif(not shutil.which("openssl"), reason="the certificate is made with openssl")
async def test_tls_lets_in_only_those_with_the_certificate(cluster, home):
    def certify():
        doc = (Path(__file__).parents[4] / "docs/reference/benchmarks.md").read_text(encoding="utf-8")
        command = next(line for line in doc.splitlines() if line.startswith("openssl "))
        (home / "cluster").mkdir(parents=True, exist_ok=True)
        subprocess.run(command.split(), cwd=home / "cluster", check=True, capture_output=True)

    with pytest.raises(WolfdeskError, match="TLS needs a certificate"):
        await cluster.scheduler("tls://127.0.0.1:0")
    certify()
    await cluster.scheduler("tls://127.0.0.1:0")
    assert (await cluster.worker(Pool())).startswith("tls://127.0.0.1:")
    await cluster.carry_out(run := begun("random", "random", deals=1))
    assert run.status == "finished"
    certify()
    for tls in (True, False):
        cluster.address = Address("127.0.0.1", cluster.address.port, tls)
        with pytest.raises(WolfdeskError, match="No scheduler answers"):
            await cluster.carry_out(begun("random", "random"), patience=0.2)


@pytest.mark.parametrize("typed", ["0.0.0.0", "[::]:8786", "tcp://studio.local"])
async def test_nothing_listens_beyond_loopback_without_tls(typed, monkeypatch):
    monkeypatch.setattr(distributed, "Scheduler", lambda **_: pytest.fail("it would have listened"))
    monkeypatch.setattr(distributed, "Worker", lambda *_, **__: pytest.fail("it would have listened"))
    with pytest.raises(WolfdeskError, match="open to the network"):
        await serve_scheduler(Address.parse(typed), print)
    with pytest.raises(WolfdeskError, match="open to the network"):
        await serve_worker(Address.parse("localhost"), Address.parse(typed), 1, print)


def test_an_address_is_read_as_it_is_typed_or_refused():
    for typed in ("localhost", " TCP://127.0.0.1:8786/ ", "１２７．０．０．１：８７８６"):
        assert str(Address.parse(typed)) == "tcp://127.0.0.1:8786"
    for typed in ("", ":8786", "http://127.0.0.1", "127.0.0.1:99999", "a b"):
        with pytest.raises(WolfdeskError, match="is not an address"):
            Address.parse(typed)


def test_without_dask_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(WolfdeskError, match=r"pip install '\.\[cluster\]'"):
        Address.parse("localhost").security()
