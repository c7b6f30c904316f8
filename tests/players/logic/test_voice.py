import random
from dataclasses import replace
from string import Formatter

import pytest

from tests.games import header_for
from tests.players.logic.matches import match
from tests.reasoning.scenes import Scene
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.requests import Choose, Words
from wolfdesk.game.roles import POWERS, Role
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.language.lists import together
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.reader import heard, is_opinion, read
from wolfdesk.players.logic import LogicBot, voice
from wolfdesk.players.logic.voice import Remark, Voice
from wolfdesk.players.personas import with_personas


def remarks(language, topic):
    tables = {name: table for name, table in phrases(language, topic).items() if isinstance(table, dict)}
    return {f"{name}.{key}": lines for name, table in tables.items() for key, lines in table.items()}


def fields(lines):
    return {field for line in lines for _, field, _, _ in Formatter().parse(line) if field}


@pytest.mark.parametrize("topic", ["logic", "logic_replies", "logic_answers", "logic_one_night"])
def test_both_languages_have_the_same_remarks(topic):
    assert remarks("ja", topic).keys() == remarks("en", topic).keys()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("claimed", [None, Role.SEER, Role.MEDIUM])
@pytest.mark.parametrize("topic", ["logic", "logic_replies", "logic_answers"])
def test_a_remark_reads_as_an_opinion_at_most(language, claimed, topic):
    header = header_for(language=language)
    names = [phrases(language, "logic")["name"].format(name=name) for name in header.names[1:]]
    asserting = set()
    for key, lines in remarks(language, topic).items():
        for role in () if key.startswith("thought.") else POWERS:
            values = dict(zip(sorted(fields(lines)), names, strict=False))
            values |= dict.fromkeys(("seats", "seers", "greys"), together(names[-2:], language))
            values |= {
                "role": Narrator(header).role(role),
                "day": "2",
                "alive": "7",
                "count": "2",
                "left": "3",
            }
            said = {line.format(**values) for line in lines}
            asserting |= {
                line for line in said if not all(map(is_opinion, read(line, 1, header.names, claimed)))
            }
            if "role" not in fields(lines):
                break
    assert not asserting


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("claimed", ["VILLAGER", "SEER", "THIEF"])
@pytest.mark.parametrize("topic", ["logic_one_night", "logic_replies"])
def test_a_one_night_remark_reads_as_an_opinion_at_most(language, claimed, topic):
    view = Scene("one-night", language).say(1, f"COMINGOUT #1 {claimed}").view()
    names = [phrases(language, "logic")["name"].format(name=name) for name in view.header.names[1:]]
    asserting = set()
    for key, lines in remarks(language, topic).items():
        if key.startswith(("thought.", "turned.")):
            continue
        values = dict(zip(sorted(fields(lines)), names, strict=False))
        values |= dict.fromkeys(("seats", "others"), together(names[-2:], language))
        for role in set(view.header.village.cards):
            said = {line.format(**values | {"role": Narrator(view.header).role(role)}) for line in lines}
            asserting |= {line for line in said if not all(map(is_opinion, heard(view, 1, line)))}
            if "role" not in values:
                break
    assert not asserting


def in_character(header):
    return replace(header, characters=with_personas(header.characters, header.language, True))


def plans_of_a_game(header):
    """Each plan and choice of a game of bots."""
    machine, bot, decided = Machine(header.village, header.seed, None), LogicBot(header.seed), []

    def answer(record, request):
        view = record.seen_by(request.seat)
        if isinstance(request, Choose):
            decided.append(bot.choose(view, request))
            return decided[-1].target
        decided.append(plan := bot.plan(view, request))
        return Words(phrases(header.language, "logic")["space"].join(plan.lines), plan.statements)

    while machine.requests:
        record = View(header, tuple(machine.events))
        machine.answer([answer(record, request) for request in machine.requests])
    return decided


def without_wording(decided):
    return [
        (each.thought, getattr(each, "statements", None), len(getattr(each, "lines", ()))) for each in decided
    ]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("village", "seed"), [("standard", 1), ("standard", 2), ("one-night", 1)])
def test_voices_change_the_wording_of_a_game_and_nothing_else(language, village, seed):
    header = header_for(village, seed, language)
    neutral, voiced = plans_of_a_game(header), plans_of_a_game(in_character(header))
    assert neutral != voiced
    assert without_wording(neutral) == without_wording(voiced)


def after_bob_said(text):
    """The voice of Alice, in a Japanese game with personas in which Bob has made the only speech."""
    record, turns = match(language="ja", read=False)
    turn = next(turn for turn in turns if turn.request.phase is ev.Phase.TALK)
    said = next(event for event in record.events if isinstance(event, ev.Speech))
    said = replace(said, speaker=2, text=text, day=turn.request.day)
    view = View(in_character(turn.view.header), (*turn.view.events, said))
    return Voice(view, replace(turn.request, seat=1), random.Random(0))


def test_a_remark_made_in_another_voice_is_no_longer_news():
    alice = after_bob_said("いいか。チャーリーが噛まれたな。")
    assert not alice.is_news(Remark("news.killed", victim=3))
    assert alice.is_news(Remark("news.killed", victim=4))


def test_a_wording_used_in_another_voice_is_worn_whoever_it_was_about():
    worn = "イブは今日、こちらに票を向けてきた。"
    remark = Remark("whisper.hunter", target=3)
    assert after_bob_said(worn).can_rephrase(remark)
    assert not after_bob_said(worn + "ハリーは勘が鋭すぎる。").can_rephrase(remark)


def test_a_thought_stays_neutral_while_the_speech_is_in_character():
    turn = match(language="ja", read=False)[1][0]
    view = replace(turn.view, header=in_character(turn.view.header))
    isabella = Voice(view, replace(turn.request, seat=9), random.Random(0))
    plan = isabella.plan([Remark("seen", target=2)], [st.Estimate(2, Role.WEREWOLF)])
    assert plan.thought == "ボブさんは自分の黒だ。"
    assert "ボブ様" in plan.lines[0]


def test_replies_join_the_shared_tables_and_yield_to_one_night_lines(monkeypatch):
    files = {
        "logic": {"space": " ", "answer": {"old": ["a"]}},
        "logic_replies": {"answer": {"new": ["b"]}, "why": {"gut": ["c"]}},
        "logic_answers": {},
        "logic_one_night": {"answer": {"new": ["d"]}},
    }
    monkeypatch.setattr(voice, "phrases", lambda language, topic: files[topic])
    shared = {"space": " ", "answer": {"old": ["a"], "new": ["b"]}, "why": {"gut": ["c"]}}
    assert voice.remarks.__wrapped__("en", False) == shared
    assert voice.remarks.__wrapped__("en", True) == shared | {"answer": {"old": ["a"], "new": ["d"]}}
