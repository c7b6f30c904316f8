"""Whole sets of speech: a strong model's, real models' faults from two articles, and real contest talk."""

import re
from dataclasses import dataclass

import pytest

from benchmarks.guard import SPEECHES, contest_faults
from tests.players.guard.boards import rows, turn_of
from tests.players.guard.turns import BOB, CHARLIE, FRANZ, Spoken, one_night_turn, speak, turn_for
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault, Mend
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.language.characters import cast

NAMES = [character.name for character in cast(9, "ja")]
NAME = "|".join(NAMES)
TURN = re.compile(rf"^({NAME})（\w+）\n\n(.*?)\n\n(?=(?:{NAME})（|投票フェーズ)", re.MULTILINE | re.DOTALL)


@dataclass
class Line:
    day: int
    seat: int
    raw: str
    spoken: Spoken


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
            spoken = speak(turn, raw, "", cut_short=not raw.endswith(tuple("。？」）")))
            lines.append(Line(day, seat, raw, spoken))
            events.append(ev.Speech(day, seat, spoken.text, tuple(plan)))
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


def test_the_mediums_checks_that_never_happened_are_never_shown(game):
    medium = [line for line in game if line.seat == FRANZ]
    assert len(medium) == 4
    assert all(line.spoken.faults and "調べた" not in line.spoken.text for line in medium)


def test_no_speech_is_shown_cut_off_or_with_its_markup(game):
    assert those(game, r"[^。？」）]\Z", 5)
    assert all(re.fullmatch(r"[^*「」]+[。？！]", line.spoken.text) for line in game)


def test_the_articles_sound_speeches_lose_nothing(game):
    for line in those(game, "何か理由や根拠|正直に答えるべき|結果は人間です|落ち着いて議論できて", 5):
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
    # To wait and see is dull, but it is a player's line.
    forbidden = [phrase for phrase in forbidden if not re.search("様子|情報を集め", phrase)]
    assert len(forbidden) == 5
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


def test_under_two_percent_of_contest_talk_would_be_drafted_again(shared):
    for corpus, faults in contest_faults(shared / "aiwolf" / "logs").items():
        assert sum(map(bool, faults)) / len(faults) < 0.02 or len(faults) < 200, corpus


def as_written(row, judge):
    spoken = speak(turn_of(row), row["text"], chunk=20, judge=judge)
    return (spoken.text, spoken.notes) == (row["text"], ())


@pytest.mark.parametrize("judge", [None, lambda line, question: False])
def test_the_shared_good_speeches_are_spoken_as_written(shared, judge):
    assert [row["text"] for row in rows(shared / "speech" / "good.jsonl") if not as_written(row, judge)] == []


def test_of_the_shared_bad_drafts_only_the_sentence_beside_the_junk_is_shown(shared):
    for row in rows(shared / "speech" / "bad.jsonl"):
        spoken = speak(turn_of(row), row["text"])
        if "is kept" in row["fault"]:
            assert spoken.text in (row["text"].partition("\n")[0], row["text"].partition("</think>")[2])
        else:
            assert spoken.mend is Mend.PHRASEBOOK


@pytest.mark.parametrize("judge", [None, lambda line, question: False])
def test_our_own_good_speeches_are_spoken_as_written(judge):
    assert [row["text"] for row in rows(SPEECHES / "good.jsonl") if not as_written(row, judge)] == []


def test_none_of_our_own_junk_is_shown():
    junk = rows(SPEECHES / "junk.jsonl")
    assert [row["text"] for row in junk if row["forbidden"] in speak(turn_of(row), row["text"]).text] == []


def test_each_of_our_own_undeclared_claims_is_put_to_the_model():
    def doubted(row):
        return len(speak(turn_of(row), row["text"], judge=lambda line, question: False).asked) > 1

    assert [row["text"] for row in rows(SPEECHES / "claims.jsonl") if not doubted(row)] == []
