"""The commands of docs/reference/benchmarks.md, as processes on loopback."""

import asyncio
import signal
import subprocess
import sys

import psutil
import pytest

from tests.bench.tournament.made_up import Pool, begun, games, played, results
from wolfdesk.bench.tournament import report, resume
from wolfdesk.bench.tournament.cluster import Address, connected
from wolfdesk.errors import WolfdeskError

pytest.importorskip("distributed")
BENCH = [sys.executable, "-c", "from wolfdesk.cli.main import main; main()", "bench"]


@pytest.fixture
def start():
    started = []

    def begin(*arguments):
        started.append(subprocess.Popen([*BENCH, *arguments], stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.communicate()


def address_of(process):
    return process.stdout.readline().split()[-1]


def listening(pid=None):
    family = [psutil.Process(pid), *(psutil.Process(pid).children(recursive=True) if pid else ())]
    sockets = (each for process in family for each in process.net_connections("inet"))
    return [
        f"tcp://{each.laddr.ip}:{each.laddr.port}" for each in sockets if each.status == psutil.CONN_LISTEN
    ]


async def test_two_workers_with_one_killed_midway_give_what_one_process_does(start):
    scheduler = start("scheduler", "--listen", "127.0.0.1:0")
    at = address_of(scheduler)
    workers = [start("worker", at), start("worker", at)]
    ports = {process.pid: address_of(process) for process in workers} | {scheduler.pid: at}
    run, before = begun("logic:60", "random", deals=5), listening()

    def kill_a_worker(now):
        if now.done == 4:
            assert all(listening(pid) == [port] and "//127.0.0.1:" in port for pid, port in ports.items())
            assert listening() == before
            # Frozen first, so that it is sure to die with a game in hand.
            workers[0].send_signal(signal.SIGSTOP)
            asyncio.get_running_loop().call_later(1, workers[0].kill)

    async with connected(Address.parse(at)) as executor:
        assert executor.width == 2
        await resume(run, Pool(), kill_a_worker, executor)
    alone = await played("logic:60", "random", deals=5)
    assert (run.status, len(results(run)), workers[0].wait()) == ("finished", 10, -signal.SIGKILL)
    assert games(run) == games(alone)
    assert report(run, "en").data["ratings"] == report(alone, "en").data["ratings"]

    cut_off = begun("logic:60", "random", deals=5)
    async with connected(Address.parse(at)) as executor:
        with pytest.raises(WolfdeskError, match="has stopped answering"):
            await resume(cut_off, Pool(), lambda now: now.done == 3 and scheduler.kill(), executor)
    assert cut_off.status == "unfinished"
    await resume(cut_off, Pool())
    assert games(cut_off) == games(alone)
    assert await asyncio.to_thread(workers[1].wait, 60) == 0
