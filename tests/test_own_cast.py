"""An edited cast, followed from its file through games, the library and the exports."""

import base64
import re
import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from tests.library.specimens import cut
from tests.pictures import SECRET, chunks, photo
from tests.tables import FakeBackend, model_player, play
from wolfdesk.game.events import Speech
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.language.characters import cast
from wolfdesk.language.reader import read
from wolfdesk.library import jsonl
from wolfdesk.library.exports import SUFFIXES, export
from wolfdesk.library.search import hits
from wolfdesk.library.store import Query
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.lobby.branch import Branch, forks
from wolfdesk.lobby.setup import line_up

NAMES = {
    "en": ("Dr. Watson", "Will", "Zoë", "O'Neil", "太郎"),
    "ja": ("山田 太郎", "ゆき", "光", "ずんだもん", "GPT-4"),
}


@pytest.fixture(params=NAMES)
def setup(request, tmp_path):
    (folder := tmp_path / "private-album").mkdir()
    (folder / "holiday.jpg").write_bytes(photo())
    tables = (
        f'[{each.portrait}]\nname = "{name}"'
        for each, name in zip(cast(5, "en"), NAMES[request.param], strict=True)
    )
    (folder / "cast.toml").write_text("\n".join(tables) + '\nportrait = "holiday.jpg"\nstyle = "isabella"')
    return Setup("aiwolf5", model="logic", language=request.param, seed=3, personas=folder / "cast.toml")


@pytest.fixture
def lobby():
    with closing(Lobby()) as lobby:
        yield lobby


def old_names_in(text):
    return [each.name for language in NAMES for each in cast(5, language) if each.name in text]


async def test_a_game_resumes_and_branches_after_its_files_are_gone(setup, lobby):
    whole = await (await lobby.open(setup)).run()
    shutil.rmtree(setup.personas.parent)
    middle = forks(whole)[5]
    resumed = await (await lobby.open(lobby.library.create(cut(whole, middle)))).run()
    branched = await (await lobby.open(Branch(1, middle, {1: "random"}))).run()
    assert (whole.header.names, bool(whole.header.characters[4].picture)) == (NAMES[setup.language], True)
    assert (resumed.header, resumed.events, branched.header) == (whole.header, whole.events, whole.header)


async def test_exports_have_the_new_names_and_neither_the_path_nor_the_metadata(setup, lobby, tmp_path):
    await (await lobby.open(setup)).run()
    shutil.rmtree(setup.personas.parent)
    record, pictures = lobby.library.load(1), {}
    for format in SUFFIXES:
        text = export(record, format).decode()
        pictures[format] = [chunks(base64.b64decode(png)) for png in re.findall(r"iVBOR[\w+/=]+", text)]
        assert NAMES[setup.language][0] in text
        assert not old_names_in(text)
        assert not re.search(f"holiday|private-album|{SECRET}", text)
    assert pictures["html"] == pictures["jsonl"] == [{"IHDR", "IDAT", "IEND"}]
    assert jsonl.parse(export(record, "jsonl").decode(), tmp_path) == record
    assert not re.search(f"holiday|private-album|{SECRET}".encode(), lobby.library.path.read_bytes())


async def test_the_reader_and_the_search_know_the_new_names(setup, lobby):
    record = await (await lobby.open(setup)).run()
    names, said = NAMES[setup.language], {"en": "I will vote for {}.", "ja": "{}さんに投票します。"}
    for seat, name in enumerate(names[1:], 2):
        (vote,) = read(said[setup.language].format(name), 1, record.header.names, None)
        assert vote.target == seat
    spoken = next(name for name in names for e in record.events if isinstance(e, Speech) and name in e.text)
    assert lobby.library.matching(Query(spoken)) == [1]
    assert {hit.speaker for hit in hits(record, spoken)} <= set(names)


async def test_a_model_reads_the_new_names_and_its_own_voice(setup):
    header = line_up(replace(setup, rounds=1), Catalogue(())).header
    backends = {seat: FakeBackend() for seat in header.seats}
    await play(header, {seat: model_player(seat, each, setup.language) for seat, each in backends.items()})
    prompts = [generation.prompt.text for generation in backends[5].generations]
    assert all(name in prompts[0] for name in header.names)
    assert {"en": "a touch of drama", "ja": "お嬢様口調"}[setup.language] in prompts[0]
    assert not old_names_in("".join(prompts))
