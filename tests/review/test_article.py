import re
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.games import played, random_answer
from tests.review.plots import ANN, MADMAN, SEER, index_of, plotted
from tests.tables import FAKE
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.holder import Bot, Model
from wolfdesk.game.notes import Seated, Thought
from wolfdesk.game.requests import Choose, Words
from wolfdesk.game.roles import Action, Role
from wolfdesk.game.village import Village
from wolfdesk.paths import home
from wolfdesk.review.article import MOST_LINES, article_of
from wolfdesk.review.review import review_of

HOSTILE = '"x": \\ <b>\n---\n# [a](b) ![c](d) | `e` :::\u2028\ufffe'


def story(language="en", model=FAKE):
    game = plotted({(1, MADMAN): ["DIVINED Agent[07] WEREWOLF"]}, {1: ANN}, language=language)
    seated = (Seated(seat, Model(model)) for seat in game.header.seats)
    thought = Thought(MADMAN, "A secret plan.", anchor=index_of(game, ev.Speech, speaker=MADMAN))
    return replace(game, notes=(*seated, thought))


def written(game, path="game.md", **options):
    _, front, body = article_of(review_of(game), **options).markdown(Path(path)).split("---\n", 2)
    return yaml.safe_load(front), body


def shape(body):
    tokens = MarkdownIt("commonmark").enable("table").parse(body)
    inner = (child for token in tokens for child in token.children or ())
    return [token.type for token in (*tokens, *inner) if token.type not in ("text", "code_inline")]


@pytest.mark.parametrize(
    ("language", "title"),
    [
        ("en", "A false result sticks, but the village wins: Werewolf with fake"),
        ("ja", "偽の黒出しが通っても、村が勝った：fakeが遊ぶ9人村"),
    ],
)
def test_the_title_tells_the_story_in_front_matter_for_zenn(language, title):
    front, _ = written(story(language))
    assert front | {"topics": len(front["topics"])} == {
        "title": title,
        "emoji": "🐺",
        "type": "idea",
        "topics": 4,
        "published": False,
    }


def test_an_article_has_the_cast_the_days_the_board_the_turning_points_and_the_result():
    _, body = written(story())
    headings = "The cast|The first night|Day 1|Day 2|Day 3|The board and the votes|Turning points|The result"
    assert re.findall(r"^## (.*)", body, re.MULTILINE) == headings.split("|")
    assert "David (madman) claims to be the seer. From the seer claims: David calls Grace a werewolf." in body
    assert "**David** (madman)\n> Line 1 of 4." in body
    assert "The vote goes Grace 8, Eve 1. The village executes Grace, who is a villager." in body


def test_thoughts_and_the_transcript_each_have_a_switch():
    assert "A secret plan." in written(story())[1]
    assert written(story())[1].count("> Line") < 15
    _, whole = written(story(), thoughts=False, transcript=True)
    assert "A secret plan." not in whole
    assert all(event.text in whole for event in story().events if isinstance(event, ev.Speech))


def test_players_text_stays_text_everywhere():
    def dressed(text):
        game = story(model=replace(FAKE, name=text, source=text, quantization=text))
        characters = tuple(replace(each, name=f"{text}{n}") for n, each in enumerate(game.header.characters))
        events = (replace(e, text=text) if isinstance(e, ev.Speech) else e for e in game.events)
        notes = (replace(n, text=text) if isinstance(n, Thought) else n for n in game.notes)
        header = replace(game.header, characters=characters, setting=text)
        return written(replace(game, header=header, events=tuple(events), notes=tuple(notes)))

    (front, body), (plain_front, plain_body) = dressed(HOSTILE), dressed("x" * len(HOSTILE))
    assert front.keys() == plain_front.keys()
    assert shape(body) == shape(plain_body)
    assert written(story(model=replace(FAKE, name='": #\n')))[0]["title"].endswith('with ": #')


def test_a_models_folder_is_not_named():
    _, body = written(story(model=replace(FAKE, source="/Users/someone/models/tiny")))
    assert "tiny" in body
    assert "someone" not in body


def test_the_longest_game_stays_short():
    def answer(_, request):
        if not isinstance(request, Choose):
            return Words("Hello. " * 200)
        later = [seat for seat in request.options if seat > request.seat]
        return (later or request.options)[0] if request.action is Action.VOTE else request.options[-1]

    village = Village(name="long", roles={"werewolf": 1, "villager": 14}, tie="nobody", rounds=1)
    game = played(
        village, 1, deal=sorted(village.cards, key=lambda role: not role.is_werewolf), answer=answer
    )
    assert game.board.day > 11
    _, body = written(game)
    assert body.count("\n") + 7 <= MOST_LINES
    assert f"Day {game.board.day}" in body


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("game.md", "images/game."),
        ("記事 (1)].md", r"images/[0-9a-f]{12}\."),
        ("articles/game.md", "/images/game-"),
    ],
)
def test_pictures_go_beside_the_article_or_where_zenn_reads_them(tmp_path, name, link):
    (tmp_path / "articles").mkdir()
    article_of(review_of(story())).save(tmp_path / name, lambda scene: scene.subject.encode())
    links = re.findall(r"^!\[.*\]\((.*)\)$", (tmp_path / name).read_text(encoding="utf-8"), re.MULTILINE)
    assert all(re.match(link, each) for each in links)
    drawn = {(tmp_path / each.lstrip("/")).read_bytes() for each in links}
    assert drawn == {b"table", b"votes", b"board", b"curve"}
    assert len(list((tmp_path / "images").iterdir())) == len(links)


@pytest.mark.parametrize("name", ["missing/game.md", "folder", "blocked/game.md"])
def test_an_article_that_cannot_be_written_leaves_nothing(tmp_path, name):
    for folder in ("out/folder", "out/blocked"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "out" / "blocked" / "images").write_text("A file.")
    before = sorted((tmp_path / "out").rglob("*"))
    with pytest.raises(WolfdeskError, match="Cannot write"):
        article_of(review_of(story())).save(tmp_path / "out" / name, lambda scene: b"")
    assert sorted((tmp_path / "out").rglob("*")) == before


def test_an_article_is_not_written_over_the_library():
    with pytest.raises(WolfdeskError, match="library"):
        article_of(review_of(story())).save(home() / "library.sqlite3", lambda scene: b"")
    assert not (home() / "images").exists()


def test_a_contests_players_are_agents_and_a_night_that_its_log_lacks_makes_no_liar():
    game = plotted({(1, SEER): ["DIVINED Agent[05] WEREWOLF"]})
    assert review_of(game).lies
    teams = tuple(Seated(seat, Bot(f"team{seat}")) for seat in game.header.seats)
    game = replace(game, header=game.header.unseeded, notes=teams)
    front, body = written(game)
    assert not review_of(game).lies
    assert "AIWolf agents (team1, team2" in body
    assert "read from its prose" in body
    assert "bot" not in front["title"]


def test_a_result_is_told_before_the_retraction_that_follows_it():
    said = ["DIVINED Agent[07] HUMAN", "RETRACT SEER", "COMINGOUT Agent[05] WEREWOLF"]
    _, body = written(plotted({(1, 5): said}))
    assert re.search("Eve clears Grace. .*takes back .* Eve claims to be a werewolf", body)


def test_two_like_cards_in_the_centre_are_two():
    def answer(seed, request):
        pair = (st.SawInCentre(Role.VILLAGER),) * 2
        return random_answer(seed, request) if isinstance(request, Choose) else Words("Hi.", pair)

    assert "Alice reports two villager cards in the centre." in written(played("one-night", answer=answer))[1]


def test_the_board_is_drawn_before_a_last_days_retraction_wipes_its_results():
    game = plotted({(1, MADMAN): ["DIVINED Agent[07] HUMAN"], (2, MADMAN): ["RETRACT SEER"]})
    (board,) = (each.subject for each in article_of(review_of(game)).pictures if each.name == "board")
    assert board.count == index_of(game, ev.Speech, speaker=MADMAN, day=2)
