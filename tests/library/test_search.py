from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.library.specimens import auction, cut, saturated, specimen, theft, truce
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import Executed, Speech
from wolfdesk.library import store
from wolfdesk.library.search import hits, searchable
from wolfdesk.library.store import Facets, Library, Query

PLAYING = cut(theft(), 15)


@pytest.fixture
def library():
    with Library() as library:
        yield library


def saying(text):
    opening = cut(specimen(), 12)
    return replace(opening, events=(*opening.events, Speech(1, 1, text)))


@pytest.mark.parametrize(
    ("said", "typed", "marked"),
    [
        ("ボブさんが人狼です。", "狼", ["狼"]),
        ("ボブさんが人狼です。", "人狼", ["人狼"]),
        ("ボブさんが人狼です。", "人狼　ﾎﾞﾌﾞ", ["ボブ", "人狼"]),
        ("ﾎﾞﾌﾞさんがＣＯした", "ボブ co", ["ﾎﾞﾌﾞ", "ＣＯ"]),
        ("ホ\u3099フ\u3099です", "ボブ", ["ホ\u3099フ\u3099"]),
        ("Straße … I’m the Seer", "STRASSE i'm seer", ["Straße", "I’m", "Seer"]),
        ("🐺 100% a_b", "% _ 🐺", ["🐺", "%", "_"]),
        ('"x" OR y*', '"x" OR y*', ['"x"', "OR", "y*"]),
        ("'); DROP TABLE games;--", "'); --", ["');", "--"]),
        ("あ" * 500 + "占い師" + "い" * 500, "占い 占い師", ["占い師"]),
    ],
)
def test_words_are_found_and_marked_in_any_width_or_case(library, said, typed, marked):
    library.create(saying("おはよう。"))
    game = library.create(saying(said))
    assert library.matching(Query(typed)) == [game]
    (hit,) = hits(library.load(game), typed)
    assert (hit.at, hit.day, hit.speaker, hit.kind) == (13, 1, "アリス", "speech")
    assert [hit.snippet[start:end] for start, end in hit.marks] == marked


@pytest.mark.parametrize(
    "typed", ["%", "_", "*", '"', "人間 襲おう", "解説", "ホフ", "\0", "\udcff", "speech"]
)
def test_nothing_is_found_that_one_line_does_not_say(library, typed):
    library.create(specimen())
    assert library.matching(Query(typed)) == []


@given(st.text(max_size=30), st.data())
def test_any_part_of_a_line_finds_it(text, data):
    folded = searchable(text)
    word = folded[data.draw(st.integers(0, len(folded))) :][:3]
    assert bool(list(hits(saying(text), word))) == bool(word.strip())


def test_an_overlong_search_is_refused(library):
    with pytest.raises(WolfdeskError, match="at most 200 characters"):
        library.matching(Query("a " * 101))


def test_a_search_spans_batches_and_finds_each_step_as_it_is_saved(library, monkeypatch):
    monkeypatch.setattr(store, "_BATCH_SIZE", 2)
    games = [library.create(cut(specimen(), 12)) for _ in range(5)]
    for game in games[::2]:
        library.append(game, 12, [Speech(1, 1, "おはよう。")] * 2, ())
    assert library.matching(Query("はよ")) == [5, 3, 1]
    assert [summary.game for summary in library.summaries([3, 9, 5, 1])] == [3, 5, 1]


def test_a_persons_unfinished_game_matches_no_secret_until_they_are_out(library):
    game = library.create(PLAYING)
    secrets = (Query("lucky"), Query(model="served"))
    assert [library.matching(query) for query in secrets] == [[], []]
    assert library.facets() == Facets(("attic",), ())
    assert library.matching(Query("took", mine=True, model="human")) == [game]
    library.append(game, 15, [Executed(1, 1)], ())
    assert [library.matching(query) for query in secrets] == [[game], [game]]
    assert library.facets().models == ("logic", "served")


@pytest.mark.parametrize(
    ("query", "games"),
    [
        (Query(), [5, 4, 3, 2, 1]),
        (Query(village="ＡＴＴＩＣ"), [4, 3]),
        (Query(language="ja"), [2, 1]),
        (Query(outcome="unfinished"), [5, 2]),
        (Query(outcome="finished"), [4, 3, 1]),
        (Query(outcome=theft().board.winner), [4, 3]),
        (Query(model="Random"), [1]),
        (Query(model="big"), []),
        (Query(mine=True), [3]),
        (Query(mine=False), [5, 4, 2, 1]),
        (Query(imported=True), [4]),
        (Query("werewolf", village="attic", imported=False), [3]),
    ],
)
def test_a_game_must_meet_every_filter(library, query, games):
    for record in (specimen(), cut(specimen(), 12), theft()):
        library.create(record)
    library.add(truce())
    library.create(auction())
    assert library.matching(query) == games


def test_a_model_of_any_name_can_be_filtered_by(library):
    game = library.create(saturated('a"\\\ud800%'))
    assert library.matching(Query(model=library.facets().models[0])) == [game]
