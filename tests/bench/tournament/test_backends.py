"""Tournaments through real backends: a fake server on loopback, and a tiny model on MLX."""

import json
from contextlib import closing

import pytest

from tests.bench.tournament import made_up
from tests.inference.fake_server import APIS, Refuses, Says, serving
from wolfdesk.bench.report import render
from wolfdesk.bench.tournament import report, resume
from wolfdesk.bench.tournament.results import GameResult, rows
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.pool import ModelPool


@pytest.fixture
def fake(monkeypatch, home):
    with serving(monkeypatch) as fake:
        home.mkdir(exist_ok=True)
        (home / "models.toml").write_text("".join(fake.table(api, api) for api in APIS))
        yield fake


def begun(*contestants, **settings):
    return made_up.begun(*contestants, deals=1, **settings)


async def played(run):
    with closing(ModelPool()) as pool:
        await resume(run, pool)
    return json.loads(render(report(run, "en"), "json"))


def chatty(body):
    """Makes every choice, but never in the bare form that was asked for."""
    schema = body.get("format") or body.get("response_format", {}).get("json_schema", {}).get("schema")
    if not schema:
        return Says("Good morning to you all.")
    fields = {key: field.get("enum", ["Hm."])[0] for key, field in schema["properties"].items()}
    return Says(f"Here it is: {json.dumps(fields)}")


@pytest.mark.parametrize("village", ["aiwolf5", "one-night"])
async def test_servers_share_a_budget_and_each_repaired_form_counts_once(fake, village):
    fake.answer = chatty
    run = begun(*APIS, village=village)
    data = await played(run)
    assert (data["status"], data["games"], len(data["ratings"])) == ("finished", 2, 2)
    assert len({model["context"] for model in dict(run.results())["models"]["models"].values()}) == 1
    for tally in (tally for row in rows(run) if isinstance(row, GameResult) for tally in row.tallies):
        faults, forms = tally["bad_form/form"]
        assert faults == forms > 0
    assert "suspicions" not in data["tables"]
    assert not [path for path in run.folder.iterdir() if fake.url.encode() in path.read_bytes()]


@pytest.mark.parametrize("failing", [Refuses(401), Says("No comment.")])
async def test_no_move_is_made_for_a_server_that_fails_and_its_games_are_played_later(fake, failing, village):
    fake.answer = lambda body: failing if "werewolf" in json.dumps(body) else Says()
    run = begun("openai", "random", village=str(village))
    data = await played(run)
    assert (data["status"], data["games"], data["failed"], data["forfeited"]) == ("unfinished", 0, 2, 2)
    if isinstance(failing, Refuses):
        for language, named in (("en", "The server of openai"), ("ja", "サーバー")):
            (row, _) = next(table for table in report(run, language).tables if table.key == "failures").rows
            assert (named in row[3], "127.0.0.1" in row[3]) == (True, False), "a report gives no address"
    assert "127.0.0.1" not in (run.folder / "results.jsonl").read_text()
    fake.answer = chatty
    data = await played(run)
    assert (data["status"], data["games"], data["failed"]) == ("finished", 2, 0)


async def test_a_model_on_mlx_is_rated_and_the_peak_includes_what_mlx_held(
    tmp_path, monkeypatch, home, village
):
    pytest.importorskip("mlx.core")
    monkeypatch.setattr("mlx.core.get_peak_memory", lambda: 2**36)
    home.mkdir(exist_ok=True)
    entry = f'[models.tiny]\nmodel = "{write_model(tmp_path / "tiny")}"\nspeech_tokens = 8\n'
    (home / "models.toml").write_text(entry)
    data = await played(begun("tiny", "logic", village=str(village), assist="none"))
    assert (data["games"], data["peak_memory"], data["anchor"]) == (2, 2**36, "logic")
    assert data["tables"]["suspicions"]["rows"]


async def test_a_tournament_plays_with_the_playbooks_of_a_folder_and_of_its_subfolder(fake, tmp_path):
    (tmp_path / "notes" / "en").mkdir(parents=True)
    (tmp_path / "notes" / "everyone.md").write_text("## always\n- Mind the moon.\n")
    (tmp_path / "notes" / "en" / "seer.md").write_text("## always\n- Mind the stars.\n")
    asked = []
    fake.answer = lambda body: asked.append(json.dumps(body)) or chatty(body)
    run = begun(f"openai,playbooks={tmp_path / 'notes'}", "random")
    data = await played(run)
    assert any("Mind the moon." in each and "Mind the stars." in each for each in asked)
    assert tmp_path.name not in json.dumps(data) + render(report(run, "en"), "html")
