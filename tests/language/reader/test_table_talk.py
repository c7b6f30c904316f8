"""Typed talk, heard at a table of nine."""

import json
import re

import pytest

from benchmarks.reader import canonical, implied_claims, scene
from tests.games import header_for
from tests.language.reader.test_speech import cases
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Rules
from wolfdesk.game.view import View
from wolfdesk.language.protocol import parse, write
from wolfdesk.language.reader import heard
from wolfdesk.language.reader.name_finder import name_finder


def acts(text):
    return [parse(re.sub(r"(\d)", r"Agent\1", one), 1) for one in text.split(";") if one.strip()]


def assert_understood(view, text, wanted):
    got = heard(view, 1, text)
    implied = implied_claims(wanted)
    assert set(map(canonical, got)) - implied == set(map(canonical, wanted)) - implied, text


@pytest.mark.parametrize(
    ("rules", "claimed", "text", "asserted"), [*cases("table_talk.txt", Rules.MULTI_DAY)]
)
def test_table_talk_is_understood(rules, claimed, text, asserted):
    assert_understood(scene(claimed, acts(asserted)), text, acts(asserted))


MEANINGS = {
    r"claims (\w+)": "COMINGOUT 1 {0}",
    r"calls for votes on (\d)": "REQUEST ANY (VOTE {0})",
    r"(?:divined )?(\d): (\w+)": "DIVINED {0} {1}",
    r"guarded (\d)": "GUARDED {0}",
    r"took (\d)'s (\w+) card": "STOLE {0} {1}",
    r"every claimant .* (\d) first": "REQUEST ANY (ROLLER {0} ANY)",
    r"a free vote": "REQUEST ANY (FREEVOTE)",
    r"asks (\d) to divine (\d)": "REQUEST {0} (DIVINATION {1})",
    r"(\d) human; asks \w+ to lead": "REQUEST {0} (LEAD)",
    r"(?:holds|thinks) (\d) human": "NOT (ESTIMATE {0} WEREWOLF)",
    r"trusts (\d)": "NOT (ESTIMATE {0} WEREWOLF)",
    r"(?<!he )(?:suspicion of|suspects) (\d)": "ESTIMATE {0} WEREWOLF",
    r"suspects \d and (\d)": "ESTIMATE {0} WEREWOLF",
    r"will vote for (\d)": "VOTE {0}",
    r"(\d) is not what": "NOT (ESTIMATE {0} SEER)",
    r"opposes executing (\d)": "REQUEST ANY (NOT (VOTE {0}))",
    r"asks (\d) which (\w+) is real": "INQUIRE {0} (ESTIMATE ANY {1})",
    r"asks (\d) why \w+ suspects (\d)": "INQUIRE {0} (WHY (ESTIMATE {1} WEREWOLF))",
    r"asks (\d) why \w+ voted for (\d)": "INQUIRE {0} (WHY (VOTED {1}))",
}
"""The samples' prose labels, with a seat's number for each name, in protocol text."""


def test_the_typed_samples_are_understood(shared):
    path = shared / "speech" / "typed.jsonl"
    if not path.exists():
        pytest.skip("../shared/speech/typed.jsonl is absent")
    finder = name_finder(header_for().names)
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        means = re.sub(
            "[\ua001-\ua009]", lambda name: str(ord(name[0]) - 0xA000), finder.mark(row["means"], 0)
        )
        means = means.replace("both", " and ".join(map(str, sorted(finder.named(row["text"])))))
        wanted = [
            act
            for pattern, shape in MEANINGS.items()
            for found in re.finditer(pattern, means)
            for act in acts(shape.format(*found.groups()).upper())
        ]
        assert wanted or means == "nothing", means
        view = scene(None, ())
        if "one-night" in means:
            view = View(header_for("one-night"), ())
        elif "what he claims" in means:
            view = View(view.header, (ev.Speech(1, 2, "…", (st.ComingOut(2, Role.SEER),)), *view.events))
        # A label need not mention that a power play also asks the madman to come out.
        got = set(map(canonical, heard(view, 1, row["text"]))) - {"REQUEST ANY (COMINGOUT ANY POSSESSED)"}
        assert got == set(map(canonical, wanted)), row["text"]


def said(view, text):
    return "; ".join(re.sub(r"Agent\[0(\d)\]", r"\1", write(act)) for act in heard(view, 1, text))


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("なんで？", "INQUIRE 4 (WHY (OTHER))"),
        ("理由は？", "INQUIRE 4 (WHY (OTHER))"),
        ("why", "INQUIRE 4 (WHY (OTHER))"),
        ("なんでボブに入れるの？", "INQUIRE 4 (WHY (VOTE 2))"),
        ("あなたは誰に入れる？", "INQUIRE 4 (VOTE ANY)"),
        ("Who do you suspect?", "INQUIRE 4 (ESTIMATE ANY WEREWOLF)"),
        ("What do you mean?", "INQUIRE 4 (OTHER)"),
        ("誰に入れる？", "INQUIRE ANY (VOTE ANY)"),
        ("Who are you all voting for?", "INQUIRE ANY (VOTE ANY)"),
        ("イブ、なんで？", "INQUIRE 5 (WHY (OTHER))"),
        ("イブ、ボブに入れてたよね。なんで？", "INQUIRE 5 (WHY (VOTED 2))"),
    ],
)
def test_a_question_with_no_name_may_be_put_to_the_last_speaker(text, asked):
    view = scene(None, ())
    assert said(View(view.header, (*view.events, ev.Speech(2, 4, "…"), ev.Speech(2, 6, ""))), text) == asked


def test_nobody_is_the_last_speaker_after_ones_own_speech_or_in_a_new_phase():
    view = scene(None, ())
    for later in (ev.Speech(2, 1, "…"), ev.PhaseBegan(3, ev.Phase.TALK)):
        after = View(view.header, (*view.events, ev.Speech(2, 4, "…"), later))
        assert said(after, "なんで？") == "INQUIRE ANY (WHY (OTHER))"


@pytest.mark.parametrize(
    ("text", "by_day", "in_a_whisper"),
    [
        ("Let's kill Bob.", "REQUEST ANY (VOTE 2)", "REQUEST ANY (ATTACK 2)"),
        ("I'll go for Bob.", "VOTE 2", "ATTACK 2"),
        ("ボブにしよう", "REQUEST ANY (VOTE 2)", "REQUEST ANY (ATTACK 2)"),
        ("今夜はボブでいこう", "REQUEST ANY (VOTE 2)", "REQUEST ANY (ATTACK 2)"),
        ("今日はボブかな", "VOTE 2", "ATTACK 2"),
        ("ボブ噛みで", "REQUEST ANY (ATTACK 2)", "REQUEST ANY (ATTACK 2)"),
        ("噛み先はボブでどう？", "REQUEST ANY (ATTACK 2)", "REQUEST ANY (ATTACK 2)"),
        ("ボブは噛まないで", "REQUEST ANY (NOT (ATTACK 2))", "REQUEST ANY (NOT (ATTACK 2))"),
        ("誰にする？", "INQUIRE ANY (VOTE ANY)", "INQUIRE ANY (ATTACK ANY)"),
        ("イブ、誰噛む？", "INQUIRE 5 (ATTACK ANY)", "INQUIRE 5 (ATTACK ANY)"),
        ("Eve, who should we kill?", "INQUIRE 5 (VOTE ANY)", "INQUIRE 5 (ATTACK ANY)"),
        ("イブ、なんでボブ？", "INQUIRE 5 (WHY (VOTE 2))", "INQUIRE 5 (WHY (ATTACK 2))"),
        ("イブ、なんでボブを噛むの？", "INQUIRE 5 (WHY (ATTACK 2))", "INQUIRE 5 (WHY (ATTACK 2))"),
        ("Eve, why kill Bob?", "INQUIRE 5 (WHY (VOTE 2))", "INQUIRE 5 (WHY (ATTACK 2))"),
    ],
)
def test_the_phase_says_whether_a_choice_is_a_vote_or_an_attack(text, by_day, in_a_whisper):
    day = scene(None, ())
    night = View(day.header, (*day.events, ev.PhaseBegan(2, ev.Phase.NIGHT)))
    assert (said(day, text), said(night, text)) == (by_day, in_a_whisper)


@pytest.mark.parametrize("text", ["昨日はボブ護衛", "今夜はボブにつきます", "次はボブ見ます", "I was on Bob"])
def test_a_loose_word_for_a_power_needs_a_claim_to_it(text):
    assert said(scene(None, ()), text) == ""
