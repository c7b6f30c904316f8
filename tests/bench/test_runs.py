import json

import pytest

from wolfdesk.bench.progress import ProgressMeter
from wolfdesk.bench.runs import Run, all_runs
from wolfdesk.errors import WolfdeskError


def test_a_run_opens_by_its_number_or_as_the_last():
    first, second = (Run.create("probes", title, {"名": 1}) for title in "ab")
    assert [Run.open(typed) for typed in ("１", " LAST ")] == all_runs() == [first, second]
    with pytest.raises(WolfdeskError, match="no run '3'"):
        Run.open("3")


def test_a_result_counts_once_wherever_the_writing_stopped():
    run = Run.create("probes", "", {})
    with run.writing() as writer:
        for key in "ab":
            writer.append(key, {"n": 1})
    path = run.folder / "results.jsonl"
    whole = path.read_bytes()
    for cut in range(len(whole) + 1):
        path.write_bytes(whole[:cut])
        saved = whole[:cut].count(b"\n")
        assert len(list(run.results())) == saved
        with run.writing() as writer:
            for key in "ab":
                writer.append(key, {"n": 2})
        assert list(run.results()) == [(key, {"n": 1 if i < saved else 2}) for i, key in enumerate("ab")]


def test_one_writer_has_a_run_at_a_time():
    run = Run.create("probes", "", {})
    assert run.status == "unfinished"
    with run.writing() as writer:
        assert run.status == "running"
        with pytest.raises(WolfdeskError, match="another window"), Run.open(1).writing():
            pass
        writer.finish()
    assert run.status == "finished"


def test_a_newer_or_damaged_run_says_so():
    run = Run.create("probes", "", {})
    (run.folder / "results.jsonl").write_text("{\n")
    with pytest.raises(WolfdeskError, match="Line 1"):
        list(run.results())
    (run.folder / "manifest.json").write_text(json.dumps({"version": 2}))
    with pytest.raises(WolfdeskError, match="newer"):
        Run.open("last")


def test_time_remaining_counts_only_this_sessions_work():
    now, seen = [0.0], []
    meter = ProgressMeter(seen.append, clock=lambda: now[0])
    meter.total = 100
    meter.start(80)
    meter.begin("m")
    now[0] = 30
    meter.advance(5)
    assert [each.remaining for each in seen] == [None, 90]
