import json

from wolfdesk.ui.doctor import checks


def test_the_self_test_passes_here_and_leaves_no_trace(wolfdesk, home):
    status, out, err = wolfdesk("doctor", "--json")
    report = json.loads(out)
    assert [each for each in report["checks"] if each["verdict"] == "failed"] == []
    assert (status, report["passed"], report["version"]) == (0, True, 1)
    assert [each["check"] for each in report["checks"]] == [each.name for each in checks.checks_for(None)]
    assert "1/" in err
    assert not home.exists()


def test_a_qt_that_aborts_is_one_failure_in_a_whole_report(wolfdesk, monkeypatch):
    system, *_, window = checks.checks_for(None)
    monkeypatch.setattr(checks, "checks_for", lambda *_: [system, window])
    monkeypatch.setenv("QT_QPA_PLATFORM", "absent")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    status, out, _ = wolfdesk("doctor")
    assert status == 1
    assert all(part in out for part in ("[ok] Platform", "[FAILED] Window", '"absent"', "Next: ", "1 of 2"))


def test_an_unknown_model_is_refused_before_any_check(wolfdesk):
    status, out, err = wolfdesk("doctor", "--model", "smolm2-135m")
    assert (status, out) == (2, "")
    assert "Did you mean smollm2-135m" in err


def test_timing_wired_memory_needs_a_model(wolfdesk):
    status, out, err = wolfdesk("doctor", "--time-wired")
    assert (status, out) == (2, "")
    assert "Name one with --model" in err
