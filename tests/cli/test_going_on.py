"""`resume` and `branch`: the view that they open in, and games that came from a file."""

import asyncio
import io
import json
import signal
from dataclasses import replace

import pytest

from tests.games import SHIPPED, played
from tests.library.specimens import cut, with_notes
from tests.lobby import test_servers
from tests.lobby.test_servers import cue
from tests.tables import FAKE
from wolfdesk.game.events import PUBLIC, Whisper
from wolfdesk.game.holder import Assist, Bot, Model
from wolfdesk.game.notes import Seated, Sided
from wolfdesk.inference.pool import ModelPool
from wolfdesk.library import jsonl
from wolfdesk.library.exports import SUFFIXES, export
from wolfdesk.library.store import Library, Query
from wolfdesk.players.logic import LogicBot

fake = test_servers.fake
NEW = ("play", "--village", "aiwolf5", "--model", "logic", "--seed", 2, "--lang", "en", "--rounds", 1)
SHORT = SHIPPED["aiwolf5"].model_copy(update={"rounds": 1})


@pytest.fixture
def interrupted(wolfdesk, monkeypatch):
    """Plays a new game, and presses Ctrl-C on day 1."""

    def play(*options):
        reply = LogicBot.reply

        async def until_day_one(self, view, request, say):
            if view.board.day == 1:
                signal.raise_signal(signal.SIGINT)
                await asyncio.Future()
            return await reply(self, view, request, say)

        with monkeypatch.context() as patch:
            patch.setattr(LogicBot, "reply", until_day_one)
            return wolfdesk(*NEW, *options)

    return play


@pytest.mark.parametrize("view", ["public", "all"])
def test_a_game_goes_on_in_the_view_that_it_was_watched_in(wolfdesk, interrupted, view):
    whole = wolfdesk(*NEW, "--view", view, "--json")[2]
    interrupted("--view", view)
    assert wolfdesk("branch", "last", "--day", 0, "--json")[2] == whole
    assert wolfdesk("resume", 2, "--json")[2] == whole


def test_a_view_that_is_asked_for_wins_and_is_kept_for_the_next_time(wolfdesk, interrupted):
    whole = wolfdesk(*NEW, "--view", "all", "--json")[2]
    interrupted("--view", "public")
    assert wolfdesk("resume", 2, "--view", "all", "--json")[2] == whole
    assert wolfdesk("branch", 2, "--day", 0, "--json")[2] == whole


def test_a_game_whose_view_was_never_recorded_goes_on_without_its_secrets(wolfdesk):
    public = wolfdesk(*NEW, "--view", "public", "--json")[2]
    with Library() as library:
        library.create(cut(library.load(1), 12))
    assert wolfdesk("resume", 2, "--json")[2] == public


def test_a_search_spoils_no_game_that_a_bystander_has_yet_to_finish(wolfdesk):
    record = played("aiwolf9")
    events = [replace(e, text="the mill at dusk") if isinstance(e, Whisper) else e for e in record.events]
    record = replace(record, events=tuple(events))
    with Library() as library:
        unfinished = cut(record, len(events) - 1)
        for game in (library.create(unfinished), library.create(record)):
            library.set_watched(game, PUBLIC)
        library.set_watched(library.create(unfinished), "all")
        assert library.matching(Query("mill")) == [3, 2]
        speech = next(e.text for e in events if hasattr(e, "text") and e.text and not isinstance(e, Whisper))
    found = json.loads(wolfdesk("games", speech[0], "--json")[1])
    assert {hit["type"] for hit in found[0]["hits"]} == {"speech"}


def imported(wolfdesk, tmp_path, holder):
    """A stranger's unfinished game, with this holder in seat 2."""
    record = with_notes(played(SHORT), lambda seat: holder if seat == 2 else Bot("logic"))
    record = cut(replace(record, notes=tuple(n for n in record.notes if isinstance(n, Seated))), 8)
    (tmp_path / "theirs.jsonl").write_text(jsonl.write(record))
    assert wolfdesk("import", tmp_path / "theirs.jsonl")[0] == 0


@pytest.mark.parametrize("command", [("resume", 1), ("branch", 1, "--day", 0)])
def test_an_imported_game_fetches_and_loads_nothing_before_it_is_shown_for_what_it_is(
    wolfdesk, tmp_path, monkeypatch, command
):
    touched = []
    for step in ("missing", "load"):
        monkeypatch.setattr(ModelPool, step, lambda *arguments: touched.append(arguments))
    imported(wolfdesk, tmp_path, Model(replace(FAKE, name="qwen3-4b\x1b[2K", source="somebody/else")))
    code, _, error = wolfdesk(*command)
    assert (code, touched, len(Library().games())) == (2, [], 1)
    assert "somebody/else@abc123 from Hugging Face, which the game calls “qwen3-4b" in error
    assert "--trust" in error
    assert "\x1b" not in error


SERVED = replace(FAKE, name="mine", source="wolf", backend="openai", revision=None)


def own_prompts(folder):
    folder.mkdir(parents=True)
    (folder / "brief.txt").write_text("My private diary.")
    return folder


class Typed(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("typed", "is_read"), [("n\n", False), ("\n", False), ("y\n", True), ("ｙ\n", True)])
def test_a_folder_that_an_imported_game_names_is_read_only_after_a_yes(
    wolfdesk, tmp_path, fake, monkeypatch, typed, is_read
):
    folder = own_prompts(tmp_path / "notes")
    imported(wolfdesk, tmp_path, Model(SERVED, assist=Assist.NONE, prompts=str(folder)))
    monkeypatch.setattr("sys.stdin", Typed(typed))
    code, _, error = wolfdesk("resume", 1)
    assert f"The prompt templates in the folder {folder}" in error
    assert (code == 0, bool(fake.headers)) == (is_read, is_read)
    assert any("My private diary." in cue(body) for body in fake.bodies) == is_read


def test_approval_is_kept_and_covers_only_what_was_shown(wolfdesk, tmp_path, fake):
    imported(wolfdesk, tmp_path, Model(SERVED, assist=Assist.NONE))
    assert wolfdesk("branch", 1, "--at", 8, "--seat", "2=logic")[0] == 0
    with Library() as library:
        assert library.approved(2) == set()
    assert wolfdesk("branch", 1, "--day", 0, "--seat", "2=logic", "--seat", "3=mine")[0] == 0
    assert wolfdesk("branch", 3, "--day", 0)[0] == 0
    assert wolfdesk("resume", 1)[0] == 2
    assert wolfdesk("resume", 1, "--trust")[0] == 0
    assert wolfdesk("branch", 1, "--day", 0)[0] == 0


def test_an_imported_game_of_bots_needs_no_approval(wolfdesk, tmp_path):
    imported(wolfdesk, tmp_path, Bot("random"))
    assert wolfdesk("resume", 1)[0] == 0


@pytest.mark.parametrize("name", ["notes", "../../notes"])
def test_a_folders_bare_name_is_looked_up_in_the_data_folder_and_never_beside_the_user(
    wolfdesk, tmp_path, fake, home, monkeypatch, name
):
    monkeypatch.chdir(own_prompts(tmp_path / "notes").parent)
    imported(wolfdesk, tmp_path, Model(SERVED, assist=Assist.NONE, prompts=name))
    code, _, error = wolfdesk("resume", 1, "--trust")
    assert (code, f"{home / 'prompts' / 'notes'} is not a folder" in error) == (2, True)
    own_prompts(home / "prompts" / "notes")
    assert wolfdesk("resume", 1)[0] == 0


def test_a_model_folders_name_is_looked_up_in_the_catalogue(wolfdesk, tmp_path, home):
    imported(wolfdesk, tmp_path, Model(replace(FAKE, source="my-8bit", revision=None)))
    assert "in a folder called 'my-8bit'" in wolfdesk("resume", 1)[2]
    (home / "models.toml").write_text(f'[models.other]\nmodel = "{tmp_path / "my-8bit"}"\n')
    assert f"The model in the folder {tmp_path / 'my-8bit'}" in wolfdesk("resume", 1)[2]


@pytest.mark.parametrize("format", SUFFIXES)
@pytest.mark.parametrize("root", ["/Users/hanako/", "~/hanako/", "C:\\Users\\hanako\\"])
def test_no_export_holds_a_local_path_and_a_game_knows_its_own_export(format, root, tmp_path):
    model = replace(FAKE, source=f"{root}weights")
    holder = Model(model, planner=model, playbooks=f"{root}books", prompts=f"{root}cues")
    record = with_notes(played(SHORT), lambda _: holder)
    record = replace(record, notes=(Sided(1, holder), *record.notes))
    written = export(record, format).decode()
    assert "hanako" not in written
    assert format == "aiwolf" or all(name in written for name in ("weights", "books", "cues"))
    if format == "jsonl":
        with Library() as library:
            game = library.create(record)
            assert library.add(jsonl.parse(written, tmp_path)) == (game, False)
