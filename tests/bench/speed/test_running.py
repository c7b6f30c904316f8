import json

import pytest
from typer.testing import CliRunner

from tests.inference.fake_server import Refuses, Says, serving
from wolfdesk.bench.report import render
from wolfdesk.bench.runs import all_runs
from wolfdesk.bench.speed import SpeedSettings, begin, report, resume
from wolfdesk.bench.speed.results import SpeedResults
from wolfdesk.cli.bench import app
from wolfdesk.errors import WolfdeskError
from wolfdesk.language.phrases import phrases

SMALL = {"village": "one-night", "rounds": 1, "lang": "en", "assist": "script"}


@pytest.fixture
def fake(monkeypatch, home):
    with serving(monkeypatch) as fake:
        home.mkdir(exist_ok=True)
        tables = (fake.table(api, name) + "context = 9000\n" for api, name in NAMES)
        (home / "models.toml").write_text("".join(tables))
        yield fake


NAMES = (("openai", "mine"), ("ollama", "yours"), ("openai", "uncached"))


def test_the_command_times_each_way_and_the_count_with_no_forward_pass_is_what_a_replay_evaluates(tiny):
    flags = [word for key, value in SMALL.items() for word in (f"--{key}", str(value))]
    command = ["speed", "--model", tiny, "--seats", "2", "--json", *flags]
    data = json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)
    (run,) = all_runs()
    assert data["runs"].keys() == {"wolfdesk", "uncached"}
    ours, plain, sample = data["runs"]["wolfdesk"], data["runs"]["uncached"], data["sample"]
    assert len(sample["seats"]) == 2
    assert ours["evaluated"] == sample["evaluated"] == pytest.approx(sample["floor"], rel=0.05)
    assert ours["evaluated"] < plain["evaluated"] == sample["prompt"] < data["game"]["prompt"]
    assert ours["generated"] == plain["generated"] > 0
    assert all(0 < each["first_word"] < each["seconds"] and each["peak_memory"] for each in (ours, plain))
    assert "ゲーム全体" in render(report(run, "ja"), "html")


async def test_a_run_outlasts_a_servers_failure_and_tells_what_each_generated(tiny, pool, fake):
    run = begin(SpeedSettings(models=("mine", tiny, "yours"), hours=1e-6, **SMALL))
    assert fake.url not in (run.folder / "manifest.json").read_text()
    fake.answer = lambda body: Says() if "Say OK" in str(body) else Refuses(401)
    with pytest.raises(WolfdeskError, match="mine"):
        await resume(run, pool)
    before = SpeedResults.of(run)
    assert (list(before.timed), len(before.game.seats)) == (["wolfdesk", "uncached"], 1)
    assert "not finished" in render(report(run, "en"), "txt")

    fake.answer = lambda body: Refuses(400, "unknown: ignore_eos") if "ignore_eos" in body else Says()
    fake.bodies.clear()
    await resume(run, pool)
    timed = SpeedResults.of(run).timed
    assert (run.status, timed["wolfdesk"]) == ("finished", before.timed["wolfdesk"])
    asked = [body for body in fake.bodies if "logit_bias" in body and "Say OK" not in str(body)]
    assert [body["max_tokens"] for body in asked if body["max_tokens"] > 1] == [
        *timed["wolfdesk"].lengths.values()
    ]
    assert not any("seed" in body or "response_format" in body for body in asked)
    assert timed["yours"].evaluated is None
    assert f"yours generated {timed['yours'].generated} tokens" in render(report(run, "en"), "txt")


async def test_a_run_begun_with_other_prompts_is_timed_again_and_keeps_its_old_lines(tiny, pool):
    run = begin(SpeedSettings(models=(tiny,), hours=1e-6, **SMALL))
    await resume(run, pool)
    game, ours, _ = map(json.loads, (path := run.folder / "results.jsonl").read_text().splitlines())
    game["result"]["whole"]["prompt"] -= 100
    ours["result"]["seconds"] = 12345.0
    path.write_text(old := f"{json.dumps(game)}\n{json.dumps(ours)}\n")
    (run.folder / "finished").unlink()
    await resume(run, pool)
    results = SpeedResults.of(run)
    assert (run.status, list(results.timed)) == ("finished", ["wolfdesk", "uncached"])
    assert results.timed["wolfdesk"].seconds != 12345.0
    assert results.game.whole.prompt == game["result"]["whole"]["prompt"] + 100
    assert path.read_text().startswith(old)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"models": ["smollm2-135m", "smollm2-360m"]}, "one MLX model"),
        ({"models": ["logic"]}, "bot"),
        ({"models": ["uncached"]}, "Rename"),
        ({"hours": 1, "seats": 1}, "Keep one"),
        ({"hours": float("nan")}, "hours"),
        ({"seats": 10}, "has 9 seats"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_saved(fake, flags, cause):
    with pytest.raises(WolfdeskError, match=cause):
        begin(SpeedSettings.gather(None, flags))
    assert not all_runs()


def test_both_languages_have_the_same_words():
    en, ja = phrases("en", "speed"), phrases("ja", "speed")
    assert en.keys() == ja.keys()
    assert {k: len(v) for k, v in en["table"].items()} == {k: len(v) for k, v in ja["table"].items()}
