from dataclasses import replace

import pytest

from tests.inference.fake_server import serving
from wolfdesk.doctor.checklist import model_test
from wolfdesk.doctor.findings import DoctorWording
from wolfdesk.doctor.model_checks import PlayStats, play_finding
from wolfdesk.game.events import Speech
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.engine.caches import CacheState
from wolfdesk.library.store import Library

GOOD = PlayStats(12, 2, 1, {"echo": 2}, 10_000, 2_500, 600, 900.0, 70.0, 31.0, 5_000_000_000)


@pytest.fixture
def model(home):
    write_model(home / "tiny")
    (home / "models.toml").write_text(
        '[models.tiny]\nmodel = "./tiny"\nassist = "script"\nrounds = 1\nspeech_tokens = 6\n'
        '[models.far]\nmodel = "x"\nbackend = "ollama"\nlanguages = ["ja"]'
    )
    return "tiny"


def test_a_model_plays_in_each_of_its_languages_and_a_server_needs_no_mlx(model):
    assert [check.name for check in model_test(model)][-3:] == ["model_cache", "model_ja", "model_en"]
    assert [check.name for check in model_test("far")] == ["system", "versions", "model", "model_ja"]


async def test_a_babbling_model_is_reported_with_the_counts_of_its_game(found, model, home, tmp_path):
    finding = await found("model_ja", "warning", model)
    with Library(tmp_path / "scratch" / "games.sqlite3") as library:
        record = library.load(library.find("last"))
    speeches, figures = [e for e in record.events if isinstance(e, Speech)], finding.figures
    assert figures["speeches"] == figures["fallbacks"] == len(speeches)
    assert sum(figures["faults"].values()) >= figures["faulty"] > 0
    assert 0 < figures["evaluated"] < figures["prompt"]
    assert finding.quotes[0].endswith(f"{speeches[0].text} (phrasebook)")
    assert not Library().path.exists()


async def test_a_server_plays_and_has_no_memory_to_report(found, home, monkeypatch):
    with serving(monkeypatch) as fake:
        home.mkdir()
        (home / "models.toml").write_text(
            f'[models.near]\nmodel = "wolf"\nbackend = "openai"\nbase_url = "{fake.url}/v1"\n'
            'assist = "script"\nrounds = 1'
        )
        figures = (await found("model_en", "warning", "near")).figures
    assert (figures["peak_memory"], figures["speeches"] > 0) == (None, True)


async def test_a_models_own_cache_is_checked(found, model, monkeypatch):
    await found("model_cache", "ok", model)
    monkeypatch.setattr(CacheState, "copy", lambda state: CacheState(list(state.ids), state.caches))
    await found("model_cache", "failed", model)


async def test_damaged_weights_fail_to_load(found, model, home):
    (home / "tiny" / "model.safetensors").write_bytes(b"cut")
    assert "Cannot load tiny" in (await found("model", "failed", model)).text


@pytest.mark.parametrize(("fallbacks", "verdict"), [(4, "ok"), (5, "warning"), (12, "failed")])
@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_fallback_rate_decides_the_verdict(language, fallbacks, verdict):
    finding = play_finding(DoctorWording(language), replace(GOOD, fallbacks=fallbacks), "memo")
    assert finding.verdict == verdict
    assert all(part in finding.text for part in ("75%", "echo 2", "900.0", "5.0 GB", f"{fallbacks / 12:.0%}"))
