import pytest

from tests.inference.fake_metal import WORKING_SET, record_wired_limits
from wolfdesk.doctor import wired_memory_check
from wolfdesk.doctor.checklist import model_test
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference import machine
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.engine.engine import Engine


@pytest.fixture
def limits(home, monkeypatch):
    write_model(home / "tiny")
    (home / "models.toml").write_text(
        'wired = true\n[models.tiny]\nmodel = "./tiny"\n[models.far]\nmodel = "x"\nbackend = "ollama"'
    )
    monkeypatch.setattr(wired_memory_check, "_TOKENS", 2)
    return record_wired_limits(monkeypatch)


async def test_the_concurrent_checks_are_unwired_even_if_games_are_wired(limits, found):
    await found("model_cache", "ok", "tiny")
    assert limits == []


def test_wiring_is_timed_only_on_request_and_only_for_a_local_model(limits):
    assert "model_wired" not in [check.name for check in model_test("tiny")]
    assert model_test("tiny", time_wired=True)[-1].name == "model_wired"
    with pytest.raises(WolfdeskError, match="far is on a server"):
        model_test("far", time_wired=True)


async def test_wiring_is_timed_one_request_at_a_time_and_then_undone(limits, found, monkeypatch):
    seen, real = [], Engine.generate

    def generate(engine, *arguments):
        seen.append((bool(limits), engine.scheduler.step()))
        real(engine, *arguments)

    monkeypatch.setattr(Engine, "generate", generate)
    monkeypatch.setattr(machine, "has_apple_gpu", lambda: True)
    finding = await found("model_wired", "ok", "tiny")
    assert seen == [(False, False)] * 3 + [(True, False)] * 3, "each is (wired, another request is open)"
    assert limits == [WORKING_SET, 0]
    assert "{unwired_speed:.1f} unwired, {wired_speed:.1f} wired".format(**finding.figures) in finding.text


async def test_a_failure_while_wired_undoes_the_wiring(limits, found, monkeypatch):
    real = Engine.generate
    monkeypatch.setattr(Engine, "generate", lambda *arguments: 1 / 0 if limits else real(*arguments))
    monkeypatch.setattr(machine, "has_apple_gpu", lambda: True)
    await found("model_wired", "failed", "tiny")
    assert limits == [WORKING_SET, 0]


async def test_without_apples_gpu_nothing_is_timed(limits, found, monkeypatch):
    monkeypatch.setattr(machine, "has_apple_gpu", lambda: False)
    assert (await found("model_wired", "ok", "tiny")).text.startswith("Not timed")
    assert limits == []
