"""`wolfdesk bench probes`, against a fake server on loopback and a tiny model on MLX."""

import json

import pytest
from typer.testing import CliRunner

from tests.inference.fake_server import Refuses, Says, serving
from wolfdesk.bench.probes import ProbeSettings, begin
from wolfdesk.bench.probes.store import ProbeStore
from wolfdesk.bench.runs import Run, all_runs
from wolfdesk.cli.bench import app
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.library.importing import read
from wolfdesk.library.store import Library

SMALL = ("--deals", "1", "--lang", "EN", "--village", "aiwolf5", "--json")


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def fake(monkeypatch, home):
    with serving(monkeypatch) as fake:
        home.mkdir()
        (home / "models.toml").write_text(fake.table("openai"))
        yield fake


def test_a_server_that_fails_stops_the_run_and_one_without_logprobs_finishes_it_by_generation(fake, home):
    fake.answer = lambda body: Refuses(401) if "In private" in body["messages"][0]["content"] else Says()
    with pytest.raises(WolfdeskError, match="bench resume 1"):
        command("probes", "--model", "mine", *SMALL)
    fake.answer = lambda body: Says('{"answer": "2"}')
    whole = json.loads(command("resume", "1", "--json"))["results"][0]
    assert (whole["accuracy"]["value"], whole["generated"]) == (0.5, whole["questions"])
    assert fake.url not in (home / "runs/1/manifest.json").read_text()


def test_two_quantizations_are_compared_and_a_positions_questions_share_its_cache(tmp_path):
    pytest.importorskip("mlx.core")
    models = [write_model(tmp_path / str(bits) / "tiny", bits=bits) for bits in (None, 8)]
    data = json.loads(command("probes", "--model", models[0], "--model", models[1], *SMALL))
    assert data["flips"][0]["models"] == ["tiny (1)", "tiny (2)"]
    assert abs(data["tables"]["differences"]["rows"][0][3]["value"]) < 0.1
    for given in ProbeStore.of(Run.open("last")).answers.values():
        assert given.usage.evaluated < given.usage.prompt / 3


def test_a_contests_log_gives_positions(fake, shared):
    record = read(shared / "aiwolf/logs/jsai2026_truck9-game1.log")
    with Library() as library:
        library.create(record)
    fake.answer = lambda body: Says("No", top={"はい": -2.0, "いいえ": -0.1})
    command("probes", "--model", "mine", "--game", "last")
    all_given = ProbeStore.of(Run.open("last")).answers.values()
    assert len(all_given) == len({ballot.day for ballot in record.board.ballots})
    first = next(iter(all_given)).guesses
    assert (len(first), sum(guess.werewolf for guess in first)) == (8, 2)


def test_a_file_is_read_as_people_type_it_and_flags_override_it(tmp_path):
    (tmp_path / "mine.toml").write_text("[roles]\nwerewolf = 1\nvillager = 4\n")
    file = tmp_path / "probes.toml"
    text = 'Models = "smollm2-135m"\r\nLANGUAGES = ["ＪＡ"]\r\ndeals = "１２"\r\nvillages = "mine.toml"\r\n'
    file.write_text(text, encoding="utf-8-sig")
    clean = ProbeSettings(
        models=["smollm2-135m"], languages=["ja"], deals=12, villages=[str(tmp_path / "mine.toml")]
    )
    assert ProbeSettings.gather(file, {"seed": None}) == clean
    assert ProbeSettings.gather(file, {"hours": 2}) == clean.model_copy(update={"hours": 2, "deals": None})
    file.write_text("deal = 3")
    with pytest.raises(WolfdeskError, match=r"probes\.toml: deal: unknown key"):
        ProbeSettings.gather(file, {})


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"models": ["logic"]}, "is a bot"),
        ({"models": ["Logic:30"]}, "is a bot.*bench compare"),
        ({"models": ["smollm2-135m", "SmolLM2-135M"]}, "named twice"),
        ({"villages": ["one-night"]}, "lasts one night"),
        ({"games": ["7"]}, "7"),
        ({"deals": 0}, "deals"),
        ({"hours": float("nan")}, "hours"),
    ],
)
def test_a_mistake_is_refused_before_a_run_is_made(flags, message):
    with pytest.raises(WolfdeskError, match=message):
        begin(ProbeSettings.gather(None, flags))
    assert not all_runs()
