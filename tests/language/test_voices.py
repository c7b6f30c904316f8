import re
from dataclasses import replace
from string import Formatter

import pytest

from tests.language.test_phrasebook import ME, flat
from tests.language.test_terms import texts
from wolfdesk.files import read_toml
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Rules
from wolfdesk.language.characters import cast
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.reader import is_opinion, read
from wolfdesk.language.voices import neutral_voice, stand_ins, unconverted, voice_of
from wolfdesk.paths import ASSETS
from wolfdesk.players.personas import with_personas

PORTRAITS = [character.portrait for character in cast(15, "en")]
TOPICS = ("logic", "logic_answers", "logic_replies", "logic_one_night")
A, B, C = stand_ins("abc")
NUMBERS_AND_ROLES = ("day", "count", "alive", "left", "role", "roles", "a_role", "species", "colour")


def voice(portrait, language="ja"):
    return voice_of(with_personas(cast(15, language), language, True)[PORTRAITS.index(portrait)], language)


def remark_lines(language, topics=TOPICS):
    tables = (item for topic in topics for item in phrases(language, topic).items())
    return [
        line
        for name, table in tables
        if isinstance(table, dict) and name not in ("thought", "turned", "taste")
        for line in texts(table)
    ]


def filled(line, language):
    fields = sorted({field for _, field, _, _ in Formatter().parse(line) if field})
    names = [phrases(language, "logic")["name"].format(name=name) for name in stand_ins("abcdef")[1:]]
    words = dict.fromkeys(NUMBERS_AND_ROLES, "2") | {"role": phrases(language, "roles")["seer"]["name"]}
    return line.format(**dict(zip(fields, names, strict=False)) | words)


def is_said_by_the_bot(statement):
    match statement:
        case st.Inquire(_, st.ComingOut(_, Role())):
            return False
    return True


@pytest.mark.parametrize(
    ("portrait", "said"),
    [
        ("bob", "俺は占い師だ。ミア、誰に入れる？みんな、聞いてくれ。"),
        ("franz", "私は占い師だ。ミア君、誰に入れるかね？諸君、聞いてもらいたい。"),
        ("isabella", "わたくしは占い師ですわ。ミア様、誰に入れますの？皆様、聞いてくださいな。"),
        ("charlie", "僕は占い師です。ミアさん、誰に入れますか？皆さん、聞いてください。"),
    ],
)
def test_a_voice_has_its_own_pronoun_address_and_register(portrait, said):
    line = f"私は占い師です。{A}さん、誰に入れますか？皆さん、聞いてください。"
    assert voice(portrait).say(line, ("ミア",)) == said


@pytest.mark.parametrize(
    ("portrait", "line", "said"),
    [
        ("bob", "決め手はありませんが、本物ですから守ります。", "決め手はないが、本物だから守る。"),
        ("bob", "グレーですので、待ってください、考えます。", "グレーなので、待ってくれ、考える。"),
        ("bob", "あなたが狩人なんですか？", "お前が狩人なのか？"),
        ("bob", "それはなぜですか？", "それはなぜだ？"),
        ("bob", "誰か疑っていますか？", "誰か疑ってるか？"),
        ("bob", "私見ですが、私視点では破綻です。", "私見だが、俺視点では破綻だ。"),
        ("eve", "残念ですが、嘘ですね。狼ではないんです。", "残念だけど、嘘ね。狼じゃないのよ。"),
        ("isabella", "残念ですが、嘘ですね。", "残念ですが、嘘ですわね。"),
        ("alice", "待ってください、決めましょう。", "待ってください、決めましょう！"),
        ("bob", "ご注意ください。ほほえましいぬます。", "ご注意ください。ほほえましいぬます。"),
    ],
)
def test_links_questions_and_particles_follow_the_register(portrait, line, said):
    assert voice(portrait).say(line, ()) == said


@pytest.mark.parametrize(
    ("portrait", "line", "said"),
    [
        ("bob", "I am not sure, but I am where I am.", "I'm not sure, but I'm where I am."),
        ("franz", "I don't know, so let's wait, everyone.", "I do not know, so let us wait, colleagues."),
        ("charlie", "Why don't you say it's been fun?", "Why don't you say it's been fun?"),
        ("leo", "That is odd. Who is next?", "That's odd! Who is next?"),
    ],
)
def test_an_english_voice_contracts_or_spells_out(portrait, line, said):
    assert voice(portrait, "en").say(line, ()) == said


@pytest.mark.parametrize("portrait", PORTRAITS)
def test_no_voice_alters_a_name(portrait):
    japanese, english = ("ますみ", "私市", "皆さんです。"), ("I am", "Let's", "don't.")
    said = voice(portrait).say(f"{A}さんと{B}さん、{C}さんです。", japanese)
    assert re.fullmatch("ますみ.{0,2}と私市.{0,2}、皆さんです。.+", said)
    assert voice(portrait, "en").say(f"{A} and {B} doubt {C}?", english) == "I am and Let's doubt don't.?"


@pytest.mark.parametrize("language", LANGUAGES)
def test_only_a_shipped_character_with_a_persona_has_a_voice(language):
    bob = with_personas(cast(2, language), language, True)[1]
    assert voice_of(bob, language) is not neutral_voice(language)
    assert voice_of(replace(bob, persona=""), language) is neutral_voice(language)
    assert voice_of(replace(bob, name="Agent[02]"), language) is neutral_voice(language)
    for line in remark_lines(language):
        assert neutral_voice(language).rewrite(filled(line, language)) == filled(line, language)


@pytest.mark.parametrize("portrait", PORTRAITS)
def test_a_voice_uses_the_pronoun_that_its_persona_names(portrait):
    persona = read_toml(ASSETS / "personas" / "ja.toml")[portrait]["voice"]
    assert f"一人称は「{voice(portrait).rewrite('私')}」" in persona


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_characters_sound_alike(language):
    lines = [filled(line, language) for line in texts(phrases(language, "phrasebook")["flat"])]
    lines += [filled(line, language) for line in remark_lines(language)]
    assert len({tuple(map(voice(portrait, language).rewrite, lines)) for portrait in PORTRAITS}) == 15


def test_a_habit_opens_about_one_speech_in_four():
    habits = [voice("franz").habit(f"{number}人です。") for number in range(400)]
    assert set(habits) == {"", "ふむ。", "よいかね。"}
    assert 270 < habits.count("") < 330


def test_an_ending_with_no_rule_is_listed():
    line = "すみません、ご注意ください。晴れますように。ねむいです。決めます。"
    assert unconverted(line) == ["ご注意ください", "ねむいです", "晴れますように"]


def test_every_japanese_line_has_a_plain_form():
    """To mend a gap, list its word under [grammar] in voices.toml, or reword the line."""
    book, roles = phrases("ja", "phrasebook"), phrases("ja", "roles").values()
    claims = [words.get("claims", []) for role in roles for words in (role, role.get("one_night", {}))]
    whole = texts([book["flat"], book["control"], claims, phrases("ja", "logic_one_night")["turned"]])
    clauses = texts([book[form] for form in ("says", "denies", "asks", "who", "what")])
    lines = [*remark_lines("ja"), *whole, *(clause + "。" for clause in clauses)]
    assert [gap for line in lines for gap in unconverted(line)] == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("portrait", PORTRAITS)
def test_a_statement_reads_back_the_same_in_every_voice(language, portrait):
    speaker, names = voice(portrait, language), tuple(each.name for each in cast(5, language))
    misread = set()
    for rules in Rules:
        phrasebook = Phrasebook(language, stand_ins(names), rules)
        for statement in filter(is_said_by_the_bot, flat(2, 3, rules)):
            for line in phrasebook.wordings(statement, speaker=ME):
                said = speaker.say(line, names)
                said = speaker.habit(said) + phrases(language, "logic")["space"] + said
                if read(said, ME, names, rules=rules) != (statement,):
                    misread.add(said)
    assert sorted(misread) == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("portrait", PORTRAITS)
def test_a_remark_reads_as_an_opinion_at_most_in_any_voice(language, portrait):
    speaker, names = voice(portrait, language), tuple(each.name for each in cast(6, language))
    asserting = []
    for rules, topics in ((Rules.MULTI_DAY, TOPICS[:3]), (Rules.ONE_NIGHT, TOPICS[2:])):
        for line in remark_lines(language, topics):
            said = speaker.say(filled(line, language), names)
            asserting += [said] * (not all(map(is_opinion, read(said, ME, names, Role.SEER, rules))))
    assert asserting == []
