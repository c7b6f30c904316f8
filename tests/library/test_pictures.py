import base64
import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tests.games import played
from tests.library.specimens import GOLDEN, masque
from tests.pictures import BLUE, RED, chunks, claiming, colour_at, photo, portrait
from wolfdesk.errors import WolfdeskError
from wolfdesk.library import jsonl
from wolfdesk.library.codec import with_pictures
from wolfdesk.library.exports import export
from wolfdesk.library.store import Library


def pictured(pictures, seed=1):
    game = played("aiwolf5", seed)
    return replace(game, header=with_pictures(game.header, pictures))


def imported(tmp_path, **seat):
    first, rest = jsonl.write(played("aiwolf5")).split("\n", 1)
    header = json.loads(first)
    header["seats"][1] |= seat
    return jsonl.parse(f"{json.dumps(header)}\n{rest}", tmp_path / "game.jsonl")


def text(data):
    return base64.b64encode(data).decode()


def test_a_picture_is_stored_once_apart_from_the_games_and_erased_with_the_last_of_them():
    red, blue = portrait(RED), portrait(BLUE)
    records = [pictured({1: red, 2: red, 5: blue}), pictured({3: red}, seed=2)]
    with Library() as library:
        games = list(map(library.create, records))
        assert list(map(library.load, games)) == records
        assert [library.path.read_bytes().count(png) for png in (red, blue)] == [1, 1]
        with closing(sqlite3.connect(library.path)) as db:
            assert db.execute("SELECT max(length(header)) FROM games").fetchone()[0] < 1000
        library.delete(games[:1])
        library.erase(games[:1])
        assert library.load(games[1]) == records[1]
        assert blue not in library.path.read_bytes()


def test_json_lines_of_version_3_hold_pictures_and_styles():
    ann, cy, charlie = jsonl.read(GOLDEN / "masque-3.jsonl").header.characters
    assert (colour_at(ann.picture, 9, 9), cy.style, charlie) == (RED, "leo", masque().header.characters[2])
    assert jsonl.write(masque()) == (GOLDEN / "masque-3.jsonl").read_text()


def test_a_game_is_a_duplicate_however_its_pictures_are_encoded():
    with Library() as library:
        game = library.create(pictured({1: portrait(RED)}))
        assert library.add(pictured({1: portrait(RED) + b"\0"})) == (game, False)


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_an_imported_picture_is_made_again_from_its_pixels(tmp_path, format):
    picture = imported(tmp_path, picture=text(photo(format, 3))).header.characters[1].picture
    assert (chunks(picture), colour_at(picture, 9, 9)) == ({"IHDR", "IDAT", "IEND"}, BLUE)


REFUSED = {
    "svg": (text(b"<svg/>"), "not a PNG"),
    "pixels": (text(claiming(1001, 1000)), "more than 1 million pixels"),
    "bytes": (text(photo() + bytes(1_000_000)), "larger than 1 MB"),
    "path": ("../me.png", "not Base64"),
    "kanji": ("顔", "not Base64"),
    "list": ([1], "not Base64"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_picture_is_refused_with_its_line_and_player(tmp_path, case):
    picture, cause = REFUSED[case]
    with pytest.raises(WolfdeskError, match=f'line 1: the picture of "Bob" .*{cause}'):
        imported(tmp_path, picture=picture)


def test_a_page_holds_each_picture_once_and_allows_pictures_only_if_it_has_any():
    page = export(pictured({2: portrait(RED)}), "html").decode()
    assert (page.count(text(portrait(RED))), "img-src data:;" in page) == (1, True)
    assert "img-src" not in export(pictured({}), "html").decode()
