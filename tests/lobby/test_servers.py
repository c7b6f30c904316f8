"""Whole games against a fake server, from the user's models.toml to the library."""

import json
import os
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from tests.inference.fake_server import APIS, KEY, Refuses, Says, listening, serving
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import Speech, Vote
from wolfdesk.game.holder import Assist
from wolfdesk.game.notes import Cost, Draft, Fault, Mend, Mended
from wolfdesk.lobby import Lobby, Setup

SETUP = Setup(
    "one-night", model="logic", seats={1: "mine"}, language="en", rounds=1, seed=3, assist=Assist.NONE
)


def obliging(body, speech="Good morning, all."):
    """Takes the last option of each field."""
    schema = body.get("format") or body.get("response_format", {}).get("json_schema", {}).get("schema")
    if not schema:
        return Says(speech)
    return Says(json.dumps({key: f.get("enum", ["Hm."])[-1] for key, f in schema["properties"].items()}))


def cue(body):
    return body["messages"][0]["content"]


@pytest.fixture
def fake(monkeypatch, home):
    with serving(monkeypatch) as fake:
        home.mkdir()
        (home / "models.toml").write_text(fake.table("openai"))
        fake.answer = obliging
        yield fake


@pytest.fixture
def lobby(fake):
    with closing(Lobby()) as lobby:
        yield lobby


def on_seat_one(record, kind):
    index, event = next(
        (index, e)
        for index, e in enumerate(record.events)
        if isinstance(e, kind) and (e.speaker if kind is Speech else e.voter) == 1
    )
    return event, record.notes_on(index)


def faults(notes):
    forms = (Fault.FORM, Fault.NO_CHOICE)
    return [(n.attempt, *n.faults) for n in notes if isinstance(n, Draft) and n.faults[0] in forms]


def voting(fake, answer):
    """The vote is answered so, and everything else by the schema."""
    fake.answer = lambda body: Says(answer(body)) if "Cast your vote" in cue(body) else obliging(body)


def test_a_game_on_servers_reaches_only_them_imports_no_mlx_and_saves_no_key(fake, home):
    (home / "models.toml").write_text(
        "".join(f'{fake.table(api, api)}api_key_env = "MY_KEY"\n' for api in APIS)
    )
    fake.answer = lambda body: obliging(body, f"Your key is {KEY}.")
    arguments = "play --village one-night --rounds 1 --lang en --model logic --seat 1=ollama --seat 2=openai"
    script = (
        "import sys; reached = set();"
        "sys.addaudithook(lambda event, given: event == 'socket.connect' and reached.add(given[1]));"
        "from wolfdesk.cli.main import app; app(sys.argv[1:], standalone_mode=False);"
        f"assert reached == {{{fake.server_address}}}, reached;"
        "assert not {'mlx', 'mlx_lm', 'transformers'} & sys.modules.keys()"
    )
    ambient = {"MY_KEY": KEY, "OPENAI_LOG": "debug", "OLLAMA_HOST": "127.0.0.1:99999999"}
    ambient["all_proxy"] = fake.url.replace("http", "socks5")
    command = [sys.executable, "-c", script, *arguments.split(), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | ambient)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["winner"]
    saved = b"".join(path.read_bytes() for path in home.iterdir() if path.name != "models.toml")
    assert b"Your key is [key]" in saved
    assert KEY not in done.stdout + done.stderr + saved.decode(errors="ignore")
    assert fake.url.encode() not in saved


async def test_a_form_filled_in_as_asked_is_not_marked(lobby):
    record = await (await lobby.start(SETUP)).run()
    assert not faults(record.notes)
    assert (record.holders[1].speaker.backend, record.holders[1].speaker.source) == ("openai", "wolf")


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["I vote for BOB."], [(1, Fault.FORM)]),
        (["Hard to say.", '{"target": "Bob"}'], [(1, Fault.NO_CHOICE)]),
        (['{"reason": "", "target": "Zed"}', "Hm.", "Bob"], [(1, Fault.NO_CHOICE), (2, Fault.NO_CHOICE)]),
    ],
)
async def test_a_repaired_vote_is_the_models_own_and_is_marked(fake, lobby, answers, expected):
    left = list(answers)
    voting(fake, lambda body: left.pop(0))
    record = await (await lobby.start(SETUP)).run()
    vote, notes = on_seat_one(record, Vote)
    assert record.header.name(vote.target) == "Bob"
    assert faults(notes) == expected
    assert [note.text for note in notes if isinstance(note, Draft)] == answers[: len(expected)]
    assert [note.how for note in notes if isinstance(note, Mended)] == [Mend.REPAIRED]
    assert [note.prompt for note in notes if isinstance(note, Cost)] == [100 * len(answers)]


async def test_a_plan_with_no_legal_choice_commits_the_seat_to_nothing(fake, lobby):
    def answer(body):
        if "# Plan in private" in cue(body):
            return Says("Hm.")
        return obliging(body) if "response_format" in body else Says("Good morning, all. And then we")

    fake.answer = answer
    speech, notes = on_seat_one(await (await lobby.start(SETUP)).run(), Speech)
    assert (speech.statements, faults(notes)[-1]) == ((), (3, Fault.NO_CHOICE))
    assert [note.how for note in notes if isinstance(note, Mended)].count(Mend.REPAIRED) == 1


async def test_a_model_that_will_not_vote_stops_the_game_and_gets_a_fresh_chance(fake, lobby):
    voting(fake, lambda body: "Hard to say.")
    table = await lobby.start(SETUP)
    with pytest.raises(WolfdeskError, match="mine was asked three times"):
        await table.run()
    assert not any(isinstance(event, Vote) for event in lobby.library.load(table.game).events)
    failed = fake.bodies[-1]
    voting(fake, lambda body: "Bob" if cue(body) == cue(failed) and body != failed else "Hard to say.")
    assert (await (await lobby.resume(table.game)).run()).board.winner


async def test_a_game_whose_server_stays_down_resumes_wherever_the_catalogue_now_says(fake, lobby, home):
    whole = await (await lobby.start(SETUP)).run()
    fake.answer = lambda body: Refuses(503) if "Cast your vote" in cue(body) else obliging(body)
    table = await lobby.start(SETUP)
    with pytest.raises(WolfdeskError, match="keeps failing"):
        await table.run()
    with listening() as moved, closing(Lobby()) as later:
        moved.answer = obliging
        (home / "models.toml").write_text(moved.table("openai"))
        assert await later.downloads(table.game) == []
        assert (await (await later.resume(table.game)).run()).events == whole.events


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "theirs"}, "an entry named 'theirs'"),
        ({"name": "smollm2-135m"}, "an entry named 'smollm2-135m'"),
        ({"source": "dearer-model"}, "played with 'dearer-model'"),
        ({"backend": "other"}, "the backend 'other'"),
        ({"speech_tokens": 10**9}, "not resumed.*speech_tokens"),
        ({"backend": "mlx", "source": "a/b", "revision": "../../x"}, "not resumed.*revision"),
        ({"backend": "mlx", "source": "a/b", "context": 0}, "not resumed.*context"),
        ({"backend": "mlx", "source": "/a\0b"}, "not resumed.*model"),
    ],
)
async def test_a_strangers_record_directs_nothing_and_is_refused_plainly(fake, lobby, changes, message):
    record = (await lobby.start(SETUP)).record
    first, *rest = record.notes
    holder = replace(first.holder, speaker=replace(first.holder.speaker, **changes))
    game = lobby.library.create(replace(record, notes=(replace(first, holder=holder), *rest)))
    fake.headers.clear()
    for step in (lobby.downloads, lobby.resume):
        with pytest.raises(WolfdeskError, match=message):
            await step(game)
    assert not fake.headers
