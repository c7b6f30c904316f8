import json
import signal
import subprocess
import sys

import pytest

from tests.tiny_models import write_model
from wolfdesk.cli import main as entry
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Assist, Bot, Memory
from wolfdesk.library.store import Library

SMALL = ("--village", "aiwolf5", "--rounds", "1")


@pytest.fixture
def wolfdesk(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wolfdesk", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            entry.main()
        return exit_.value.code, *capsys.readouterr()

    return run


def last():
    with Library() as library:
        return library.load(library.find("last"))


def test_json_is_one_object_on_standard_output(wolfdesk):
    code, out, err = wolfdesk("play", "--model", "logic", "--seat", "２＝ Random", "--lang", "JA", "--json")
    result, record = json.loads(out), last()
    assert code == 0
    assert (result["game"], result["winner"], result["days"]) == ("1", record.board.winner, record.board.day)
    assert result["seats"][1] == {"name": "ボブ", "role": record.board.roles[2], "model": "random"}
    assert [seat["model"] for seat in result["seats"]].count("logic") == 8
    assert result["tokens"] == {"prompt": 0, "evaluated": 0, "generated": 0}
    assert "1日目 投票" in err


def test_a_seed_repeats_a_bot_game_and_no_seed_does_not(wolfdesk):
    def talk(*seed):
        return wolfdesk("play", "--model", "logic", *SMALL, "--json", *seed)[2]

    assert talk("--seed", 0) == talk("--seed", 0)
    assert talk() != talk()


def test_the_terminal_shows_every_speech_and_the_public_view_no_secret(wolfdesk):
    everything = wolfdesk("play", "--model", "random", "--seed", 3, "--lang", "en")[1]
    public = wolfdesk("play", "--model", "random", "--seed", 3, "--lang", "en", "--view", "public")[1]
    speeches = [event for event in last().events if isinstance(event, ev.Speech)]
    lines = [f"{last().header.name(speech.speaker)}: {speech.text}" for speech in speeches]
    assert [line for line in public.splitlines() if line in lines] == lines
    for secret in ("(werewolf)", "seer", "attack"):
        assert secret in everything
        assert secret not in public


def test_with_no_display_the_bare_command_plays_in_the_terminal(wolfdesk, monkeypatch, home, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SSH_CONNECTION", "somewhere")
    home.mkdir()
    (home / "models.toml").write_text(
        f'default = "mine"\n[models.mine]\nmodel = "{write_model(tmp_path / "tiny")}"\n'
        'assist = "script"\nrounds = 1\nspeech_tokens = 1\nlanguages = ["en"]\n'
    )
    code, out, _ = wolfdesk()
    assert code == 0
    assert "times fewer" in out
    assert (last().header.village.rounds, last().holders[9].assist) == (1, Assist.SCRIPT)
    assert last().board.winner


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--seat", "10=logic"), "There is no seat 10"),
        (("--seat", "logic"), "as in 3=logic"),
        (("--seat", "1=logic", "--seat", "1=random"), "two models"),
        (("--seat", "1=lojic"), "Did you mean logic?"),
        (("--planner", "1=smollm2-135m"), "takes no planner"),
        (("--village", "nowhere"), "standard"),
        (("--rounds", "0"), "rounds"),
        (("--seed", "-1"), "A seed is"),
        (("--personas", "nothing.toml"), "Cannot read nothing.toml"),
        (("--playbooks", "nowhere"), "holds no playbooks"),
        (("--seat", "1=smollm2-135m", "--temperature", "-1"), "temperature"),
    ],
)
def test_a_mistake_exits_2_with_one_message_and_saves_nothing(wolfdesk, arguments, message):
    code, out, err = wolfdesk("play", "--model", "logic", *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert json.loads(wolfdesk("games", "--json")[1]) == []


def test_a_finished_or_unknown_game_is_not_resumed(wolfdesk):
    wolfdesk("play", "--model", "random", *SMALL)
    assert wolfdesk("resume", "last")[::2] == (
        2,
        "Game 1 is over. Export it to read it, or play a new one.\n",
    )
    assert "There is no game 7" in wolfdesk("resume", "7")[2]


def test_a_model_game_killed_midway_ends_as_it_would_have_and_records_its_settings(wolfdesk, tmp_path):
    model = write_model(tmp_path / "tiny")
    arguments = ["play", *SMALL, "--seed", "1", "--lang", "en", "--model", str(model), "--seat", "5=logic"]
    arguments += ["--speech-tokens", "1", "--temperature", "0", "--memory", "digest", "--assist", "coach"]
    with subprocess.Popen([sys.executable, "-m", "wolfdesk", *arguments], stdout=subprocess.PIPE) as child:
        next(line for line in child.stdout if b"Day 1: vote" in line)
        child.send_signal(signal.SIGKILL)
    killed = last()
    assert not killed.board.winner
    assert wolfdesk("resume", "last", "--json")[0] == 0
    resumed = last()
    assert resumed.events[: len(killed.events)] == killed.events
    wolfdesk(*arguments)
    assert resumed.events == last().events
    holder = resumed.holders[1]
    assert (holder.assist, holder.memory, resumed.holders[5]) == (Assist.COACH, Memory.DIGEST, Bot("logic"))
    assert (holder.speaker.source, holder.speaker.temperature) == (str(model), 0)
