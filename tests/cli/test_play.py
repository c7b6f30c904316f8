import json
import signal
import subprocess
import sys
from unittest.mock import AsyncMock

import pytest

from tests.aiwolf.entrants import SMALLEST
from tests.cli.conftest import last
from tests.tables import FakeBackend
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Assist, Bot, Memory
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.pool import Loaded, ModelPool
from wolfdesk.players.personas_file import Persona, save_own_cast

SMALL = ("--village", "aiwolf5", "--rounds", "1")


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


def test_with_no_display_the_bare_command_plays_the_default_model_in_the_terminal(wolfdesk, monkeypatch):
    async def load(pool, entries, seats):
        return [Loaded(FakeBackend(), "abc", "float32") for _ in entries]

    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SSH_CONNECTION", "somewhere")
    monkeypatch.setattr("wolfdesk.inference.machine.has_apple_gpu", lambda: False)
    monkeypatch.setattr(ModelPool, "missing", AsyncMock(return_value=None))
    monkeypatch.setattr(ModelPool, "load", load)
    code, out, _ = wolfdesk()
    header, holder = last().header, last().holders[9]
    assert (code, header.language, header.village.rounds) == (0, "en", 1)
    assert (holder.name, holder.assist, holder.speaker.revision) == ("smollm2-135m", Assist.SCRIPT, "abc")
    assert "times fewer" in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--seat", "10=logic"), "There is no seat 10"),
        (("--seat", "logic"), "as in 3=logic"),
        (("--seat", "1=logic", "--seat", "1=random"), "two models"),
        (("--seat", "1=lojic"), "Did you mean logic?"),
        (("--planner", "1=smollm2-135m"), "takes no planner"),
        (("--village", "nowhere"), "standard"),
        (("--human", "--name", "Seer"), "word for a role"),
        (("--human", "--name", "Bob: hi"), "A name cannot contain"),
        (("--human", "--portrait", "zed"), "no portrait called"),
        (("--role", "tanner"), "no role called 'tanner'"),
        (("--village", "aiwolf5", "--role", "medium"), "no player can be dealt"),
        (("--seat", "1=human", "--seat", "2=human"), "only one seat"),
        (("--combination", "seer"), "for one-night villages"),
        (("--village", "one-night", "--combination", "seer,thief"), "a combination is 4 of these cards"),
        (("--village", "one-night-box", "--players", "1"), "takes 3 to 15 players"),
        (("--announce",), "for one-night villages"),
        (("--rounds", "0"), "rounds"),
        (("--seed", "-1"), "A seed is"),
        (("--personas", "nothing.toml"), "Cannot read nothing.toml"),
        (("--playbooks", "nowhere"), "nowhere is not a folder"),
        (("--seat", "1=smollm2-135m", "--temperature", "-1"), "temperature"),
    ],
)
def test_a_mistake_exits_2_with_one_message_and_saves_nothing(wolfdesk, arguments, message):
    code, out, err = wolfdesk("play", "--model", "logic", *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert json.loads(wolfdesk("games", "--json")[1]) == []


def test_a_one_night_game_takes_a_combination_and_a_number_of_players(wolfdesk):
    wolfdesk(
        "play",
        "--model",
        "random",
        "--village",
        "one-night",
        "--combination",
        "狩人、Tanner,fortune teller, ｔｈｉｅｆ",
    )
    assert set(last().board.roles.values()) == {"hunter", "tanner", "seer", "thief", "villager"}
    wolfdesk("play", "--model", "random", "--village", "one-night-box", "--players", "３", "--announce")
    assert (len(last().board.roles), len(last().board.centre)) == (3, 2)
    assert any(isinstance(event, ev.CombinationAnnounced) for event in last().events)


def test_a_finished_or_unknown_game_is_not_resumed(wolfdesk):
    wolfdesk("play", "--model", "random", *SMALL)
    assert wolfdesk("resume", "last")[::2] == (
        2,
        "Game 1 is over. Export it to read it, or play a new one.\n",
    )
    assert "There is no game 7" in wolfdesk("resume", "7")[2]


def test_a_model_game_killed_midway_ends_as_it_would_have_and_records_its_settings(wolfdesk, tmp_path):
    model = write_model(tmp_path / "tiny", changes=SMALLEST)
    arguments = ["play", *SMALL, "--seed", "1", "--lang", "en", "--model", str(model), "--seat", "5=logic"]
    arguments += ["--seat", "4=logic", "--seat", "3=logic", "--personas", "off"]
    arguments += ["--speech-tokens", "1", "--temperature", "0", "--memory", "digest", "--assist", "none"]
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
    assert (holder.assist, holder.memory, resumed.holders[5]) == (Assist.NONE, Memory.DIGEST, Bot("logic"))
    assert (holder.speaker.source, holder.speaker.temperature) == (str(model), 0)


@pytest.mark.parametrize(("option", "name"), [((), "Taro"), (("--personas", "ＳＨＩＰＰＥＤ"), "Alice")])
def test_the_terminal_plays_the_windows_cast_unless_told_otherwise(wolfdesk, option, name):
    save_own_cast({"alice": Persona(name="Taro")})
    code, out, _ = wolfdesk("play", "--village", "aiwolf5", "--model", "random", "--lang", "en", *option)
    assert (code, name in out) == (0, True)
