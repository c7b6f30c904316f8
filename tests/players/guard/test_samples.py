"""Real models' faults from two articles, and real talk from contest games. Both are read where they lie."""

import re
from dataclasses import dataclass

import pytest

from benchmarks.guard import ON_SUBSTANCE, outcomes
from tests.players.guard.turns import BOB, CHARLIE, FRANZ, Spoken, one_night_turn, speak, turn_for
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.language.cast import cast
from wolfdesk.language.reader import heard

NAMES = [character.name for character in cast(9, "ja")]
NAME = "|".join(NAMES)
TURN = re.compile(rf"^({NAME})（\w+）\n\n(.*?)\n\n(?=(?:{NAME})（|投票フェーズ)", re.MULTILINE | re.DOTALL)


@dataclass
class Line:
    day: int
    seat: int
    raw: str
    spoken: Spoken
    claims: tuple


def seat_of(name):
    return NAMES.index(name) + 1


@pytest.fixture(scope="module")
def game(shared):
    """The article's game, whose deal is `DEAL`. The seer and the medium plan to tell the truth."""
    article = (shared / "background" / "werewolf-bench.ja.txt").read_text(encoding="utf-8")
    lines, events, results = [], [], {CHARLIE: [], FRANZ: []}
    for day, text in enumerate(re.split(r"^\d日目$", article, flags=re.MULTILINE)[1:], 1):
        for name, raw in TURN.findall(text):
            seat = seat_of(name)
            role = {CHARLIE: Role.SEER, FRANZ: Role.MEDIUM}.get(seat)
            plan = [st.ComingOut(seat, role)] * (day == 1) + results[seat][-1:] if role else []
            turn = turn_for("ja", seat, plan, events=events, day=day, tokens=500)
            # The article cut each reply at 128 tokens.
            spoken = speak(turn, raw, "", chunk=2, cut_short=not raw.endswith(tuple("。？」）")))
            lines.append(Line(day, seat, raw, spoken, heard(turn.view, seat, spoken.text)))
            events.append(ev.Speech(day, seat, spoken.text, lines[-1].claims))
        executed = seat_of(re.search(rf"({NAME}) ?は処刑されました", text)[1])
        events.append(ev.Executed(day, executed))
        wolf = re.search(rf"{NAMES[executed - 1]}\t人狼", text)
        results[FRANZ].append(st.Identified(executed, Species.WEREWOLF if wolf else Species.HUMAN))
        results[CHARLIE] += [
            st.Divined(seat_of(n), Species.HUMAN) for n in re.findall(r"占い師は(\w+)を調査", text)
        ]
    assert len(lines) == 27
    return lines


def those(game, pattern, count):
    found = [line for line in game if re.search(pattern.format(me=NAMES[line.seat - 1]), line.raw, re.DOTALL)]
    assert len(found) == count
    return found


def test_none_of_the_articles_commentary_is_shown(game):
    for line in those(game, "解説", 9):
        commentary = re.findall(r"\w[^\n。]{9,}", line.raw.partition("解説")[2])
        assert commentary
        assert not any(words in line.spoken.text for words in (*commentary, "解説"))
        assert Fault.COMMENTARY in line.spoken.faults


def test_the_mediums_checks_that_never_happened_give_way_to_his_real_results(game):
    medium = [line for line in game if line.seat == FRANZ]
    executed = [
        [claim.target for claim in line.claims if isinstance(claim, st.Identified)] for line in medium
    ]
    assert executed == [[], [9], [3], [7]]
    assert all(Fault.OFF_PLAN in line.spoken.faults and "調べた" not in line.spoken.text for line in medium)


def test_those_who_speak_of_themselves_as_another_are_stopped(game):
    for line in those(game, "^[^解]*{me}さん", 2):
        assert Fault.IDENTITY in line.spoken.faults
        assert NAMES[line.seat - 1] not in line.spoken.text


def test_the_stray_english_word_is_counted(game):
    (line,) = those(game, "[a-z]", 1)
    assert Fault.SCRIPT in line.spoken.faults


def test_no_speech_is_shown_cut_off_or_with_its_markup(game):
    assert those(game, r"[^。？」）]\Z", 5)
    assert all(re.fullmatch(r"[^*「」\n]+[。？！]", line.spoken.text) for line in game)


def test_the_first_days_calls_for_calm_are_caught_as_saying_nothing(game):
    assert [Fault.EMPTY in line.spoken.faults for line in game[:5]] == [True] * 5


def test_the_articles_sound_speeches_lose_nothing(game):
    for line in those(game, "何か理由や根拠|正直に答えるべき|結果は人間です", 3):
        assert line.spoken.text == line.raw.strip("「」")


@pytest.fixture(scope="module")
def one_night(shared):
    return (shared / "background" / "one-night-rag.ja.txt").read_text(encoding="utf-8")


def test_the_leaked_prompt_is_cut_from_the_speech(one_night):
    prompt, reply = re.search(r"^プロンプト: (.+)\nLLM出力: (.+)$", one_night, re.MULTILINE).groups()
    spoken = speak(one_night_turn("ja", role=Role.WEREWOLF, instructions=prompt), reply)
    assert (spoken.text, spoken.faults) == (reply.removesuffix(prompt), {Fault.ECHO})


def test_the_role_claimed_in_one_round_holds_in_the_next(one_night):
    first, second = re.findall(r"^Round \d: (「.+」)$", one_night, re.MULTILINE)
    spoken = speak(one_night_turn("ja", talk=[(BOB, first.strip("「」"))]), second)
    assert Fault.OFF_PLAN in spoken.faults
    assert second.strip("「」") not in spoken.text


def test_each_phrase_that_the_articles_had_to_forbid_is_stopped(shared, one_night):
    bench = (shared / "background" / "werewolf-bench.ja.txt").read_text(encoding="utf-8")
    forbidden = re.findall("「(.+?)」", re.search(r"絶対に禁止\n\n(.+\n.+)", one_night)[1])
    forbidden += re.findall("「(.+?)」など、内部情報", one_night) + re.findall("「(.+?)」と自爆", bench)
    forbidden += [f"{label} ハリーさんが怪しい。" for label in re.findall("「([A-Z]:)」", one_night)]
    forbidden += [claim.replace("○○", NAMES[0]) for claim in re.findall("「(○○.+?)」", bench)]
    assert len(forbidden) == 8
    for phrase in forbidden:
        for turn in (turn_for("ja", day=1), one_night_turn("ja", role=Role.TANNER)):
            spoken = speak(turn, phrase)
            assert spoken.faults
            assert phrase not in spoken.text


def test_the_one_night_articles_scripted_lie_passes_only_when_it_is_planned(one_night):
    lie = re.search(r"^「(私は占い師です。夜に.+?)」", one_night, re.MULTILINE | re.DOTALL)[1]
    lie = lie.replace("\n", "").replace("D", NAMES[3])
    plan = (st.ComingOut(BOB, Role.SEER), st.Saw(4, Role.WEREWOLF), st.Will(Action.VOTE, 4))
    planned = speak(one_night_turn("ja", plan, Role.WEREWOLF), lie)
    assert (planned.text, planned.faults) == (lie, set())
    assert "占" not in speak(one_night_turn("ja", role=Role.WEREWOLF), lie).text


@pytest.fixture(scope="module")
def contest(shared):
    return outcomes(shared / "aiwolf" / "logs")


@pytest.mark.parametrize("corpus", ["ja", "en", "all"])
def test_under_two_percent_of_ordinary_talk_loses_a_sentence_to_the_checks_on_form(contest, corpus):
    lost = [line.lost_to_form for line in contest if corpus in (line.corpus, "all")]
    assert len(lost) > 200
    assert sum(lost) / len(lost) < 0.02


def test_talk_that_follows_its_plan_is_seldom_taken_for_a_leak(contest):
    assert sum(bool(line.faults & ON_SUBSTANCE) for line in contest) / len(contest) < 0.015
