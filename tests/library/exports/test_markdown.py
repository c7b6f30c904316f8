"""The Markdown is judged by what a real parser makes of it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.games import played
from tests.library.specimens import saturated, specimen, theft, truce
from wolfdesk.library.exports import export

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = [
    *("<script>alert(1)</script>", "<!--", "![x](http://a.example/x.png)", "[x]: y", "<http://a.example>"),
    *("www.a.example", "me@a.example", "**", "*", "_", "__x__", "~~x~~", "`", "```", "|", "\\", "&amp;", "&"),
    *("#", "# x", "---", "===", "- x", "+ x", "1. x", "1)", "> x", "    ", "\n", "\n\n", "\r", " ", "　"),
    *("x", "狼", "(", "）", "!", ":::", "$x$", "{{x}}", "1.5"),
]


def markdown(view):
    return export(view, "md").decode()


def shape(text):
    """Every element, less plain text and the breaks that a speech may have."""
    tokens = (token for block in PARSER.parse(text) for token in block.children or [block])
    tags = " ".join(token.type for token in tokens if token.type not in ("text", "code_inline", "hardbreak"))
    return re.sub(r"(paragraph_open paragraph_close )+(?=blockquote_close)", "", tags)


def words_of(text):
    inlines = (block.children for block in PARSER.parse(text) if block.children)
    return "".join("".join(token.content for tokens in inlines for token in tokens).split())


def test_each_day_has_its_table_its_talk_its_vote_and_its_night():
    day = markdown(specimen()).split("\n## ")[2]
    expected = [
        "| 名前 | 役職 | 生存状態 | モデル名 |\n",
        "| アリス | 占い師 | ❤️ 生存 | big-27b |\n",
        "### 1日目 議論 2巡目\n\n"
        "**アリス**（占い師、修正あり） 【占い師CO】 【占い結果：チャーリー→人間】\n\n"
        "> 私が占い師です。  \n> チャーリーさんは",
        "*元の出力 1回目*（解説、宣言の言い漏らし）\n",
        "**ボブ**（人狼、定型文） 【投票しない：アリス】\n",
        "### 1日目 投票\n",
        "| フランツ | 3 | アリス、チャーリー、イブ |\n",
        "### 1日目 決選投票\n",
        "| グレース | 2 | ボブ、デイヴィッド |\n",
        "### 1日目の夜\n",
        "狩人のイブはアリスを護衛しました。",
    ]
    assert re.search(".*".join(map(re.escape, expected)), day, re.DOTALL)


def test_a_days_table_shows_what_was_so_at_dawn():
    _, _, first, second, result, _ = markdown(specimen()).split("\n## ")
    assert "| イブ | 狩人 | ❤️ 生存 | logic |" in first
    assert "| イブ | 狩人 | ❤️ 生存 | random |" in second
    assert [day.count("⚰️") for day in (first, second, result)] == [0, 1, 2]
    _, _, first, second, *_ = markdown(specimen().seen_by("public")).split("\n## ")
    assert "| グレース | ？ | ❤️ 生存 | ？ |" in first
    assert "| グレース | 村人 | ⚰️ 1日目 処刑 | ？ |" in second


def test_a_one_night_game_has_dealt_and_final_cards_and_peace_among_the_votes():
    expected = [
        "| In the centre | tanner, madman, villager |\n",
        "| Name | Dealt | Final card | Alive | Model |\n",
        "| Bob | thief | werewolf | ❤️ alive | served |\n",
        "**Bob** (thief → werewolf) \\[Swap: Eve → villager\\]\n",
        "| Dee | 2 | Bob, Cy |\n| peace | 2 | Ann, Eve |\n| Bob | 1 | Dee |\n",
        "| Bob | thief | werewolf | ⚰️ taken by the hunter | served |\n",
    ]
    assert re.search(".*".join(map(re.escape, expected)), markdown(theft()), re.DOTALL)


def test_the_centre_shows_only_the_cards_that_the_view_has_seen():
    assert "| In the centre | werewolf, hunter, ? |" in markdown(truce().seen_by(1))
    assert "| In the centre | ?, ?, ? |" in markdown(truce().seen_by(2))


def test_a_robbed_seat_is_not_told_that_its_card_is_final():
    assert "| Cy | werewolf | ? |" in markdown(theft().seen_by(3))


def test_an_english_game_is_in_english():
    text = markdown(played(language="en"))
    assert "| Name | Role | Alive | Model |" in text
    assert not re.search("[ぁ-ヶ一-龠（）]", text)


SHAPE = shape(markdown(saturated("x")))
ONE_NIGHT_SHAPE = shape(markdown(saturated("x", theft())))


def stays_text(text):
    exported = markdown(saturated(text))
    assert shape(exported) == SHAPE
    assert shape(markdown(saturated(text, theft()))) == ONE_NIGHT_SHAPE
    assert f"→人間】{''.join(text.split())}心の声" in words_of(exported)


@pytest.mark.parametrize("text", [text for text in MARKUP if text.strip()])
def test_markup_stays_text(text):
    stays_text(text)


@settings(max_examples=60)
@given(st.lists(st.sampled_from(MARKUP), min_size=2, max_size=8).map("".join).filter(str.strip))
def test_any_mix_of_markup_stays_text(text):
    stays_text(text)


@pytest.mark.parametrize(
    "address",
    ["https://a.example/x_y?z=1", "WWW.a.example", "a.example", "me@a.example", "@octocat", ":wolf:"],
)
def test_what_a_renderer_would_link_goes_in_a_code_span(address):
    assert f"> See `{address}`.\n" in markdown(saturated(f"See {address}."))


def test_an_address_in_japanese_is_not_linked_either():
    assert "> `www.`例え.jp `https://`例え.jp\n" in markdown(saturated("www.例え.jp https://例え.jp"))


def test_ordinary_speech_is_left_alone():
    speech = "Well - I'm 99.5% sure (really!): Bob... he's lying, isn't he?Yes.Really. 「ボブさん、黒です！」"
    assert f"> {speech}\n" in markdown(saturated(speech))
