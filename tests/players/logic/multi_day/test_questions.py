"""The bots' answers to questions that have no act of their own, and the facts behind a "why"."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.players.logic.multi_day.test_listening import DEAL, M, S, W, after_claims, says, vote, why
from tests.players.logic.talks import PERSON, Talk, moments, open_village
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.logic.multi_day import choices, questions, speech
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.multi_day.story import story
from wolfdesk.players.logic.question import question_in
from wolfdesk.players.logic.voice import Remark, remarks
from wolfdesk.reasoning.ledger import Ledger

BOB = 2
_ROWS = Path(__file__).with_name("questions.txt").read_text(encoding="utf-8").splitlines()[1:]
CASES = [
    (topic.strip(), text.strip())
    for topic, *texts in (row.split("|") for row in _ROWS)
    for text in texts
    if text.strip()
]


def ask(talk, text, seat=BOB):
    return talk.say(st.Inquire(seat, st.Other()), text=text.replace("Bob", talk.header.name(seat)))


def disputed(seed=1):
    """David and Grace claim seer."""
    return after_claims((4, st.ComingOut(4, S)), (7, st.Divined(2, Species.HUMAN)), seed=seed)


def on_day_two(seed=1):
    talk = Talk(deal=DEAL, seed=seed)
    while talk.request.day < 2:
        talk.step()
    return talk, next(seat for seat in talk.record.board.alive if seat != PERSON)


@pytest.mark.parametrize(("topic", "text"), CASES)
def test_a_question_finds_its_topic(topic, text):
    view = Talk().record
    view = replace(view, events=(*view.events, ev.Speech(1, PERSON, text)))
    assert question_in(view, len(view.events) - 1, BOB).clauses[-1].topic("exact") == topic


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_topic_has_an_answer_and_an_example(language):
    cues, lines = phrases(language, "question_cues"), remarks(language, False)
    assert all(callable(questions.answer_to(topic)) for topic in (*cues["exact"], *cues["loose"]))
    assert {*cues["exact"]} <= {topic for topic, _ in CASES}
    assert {*cues["asides"], "back"} == {*lines["aside"]}
    assert {*cues["terms"]} == {*lines["term"]}


@pytest.mark.parametrize("name", ["standard", "aiwolf5", "witch9"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_kind_is_answered_next_and_in_words_that_anyone_with_that_story_would_use(
    name, language, monkeypatch
):
    chance = draw(1, name, language)
    games = [*moments(open_village(name), 3, language)]
    for text in (text for _, text in CASES if text.isascii() == (language == "en")):
        talk = chance.choice(games)()
        if not talk.request.open_to:
            continue
        seat = chance.choice([seat for seat in talk.record.board.alive if seat != PERSON])
        called = talk.header.name(seat)
        talk.put(
            PERSON, st.Inquire(seat, st.Other()), text=text.replace("Bob", called).replace("ボブ", called)
        )
        view, request = talk.record.seen_by(seat), talk.request
        assert isinstance(request, Speak)
        assert request.seat == seat
        assert LogicBot(1).plan(view, request).lines, text
        villager = (replace(e, role=Role.VILLAGER) for e in view.events if isinstance(e, ev.RoleDealt))
        stranger = replace(view, events=(*villager, *view.seen_by(ev.PUBLIC).events))
        told = story(MultiDayPrivateState(1, view, request))
        with monkeypatch.context() as patch:
            patch.setattr(speech, "story", lambda private, told=told: told)
            patch.setattr(choices, "vote", lambda private, public, seats: (seats[0], Remark("listen")))
            assert LogicBot(1).plan(view, request).lines == LogicBot(1).plan(stranger, request).lines, text


@pytest.mark.parametrize("seat", [2, 8], ids=["a villager", "a werewolf"])
@pytest.mark.parametrize("text", ["Bob, what's the plan?", "Bob, what would change your vote?"])
def test_an_answer_about_the_plan_pledges_the_vote_that_is_then_cast(seat, text):
    talk = disputed()
    assert any(isinstance(said, st.Will) for said in ask(talk, text, seat).statements)
    votes = talk.votes()
    assert votes[seat] == [i.target for i in Ledger(talk.record).intentions if i.seat == seat][-1]


@pytest.mark.parametrize("seed", range(3))
def test_the_line_up_agrees_with_the_claimant_that_it_calls_real(seed):
    talk = disputed(seed)
    (real,) = (
        said
        for said in talk.say(st.Inquire(3, st.Estimate(st.ANY, S))).statements
        if isinstance(said, st.Estimate)
    )
    assert f"real seer is {talk.header.name(real.target)}" in ask(talk, "Bob, what is the line-up?", 3).text


def test_it_trusts_a_lone_claimant_most_and_says_why():
    line = ask(after_claims((5, st.ComingOut(5, M))), "Bob, who do you trust most?")
    assert says(line, "read.trusted", target=5)
    assert says(line, "favour.unopposed", target=5)


def test_it_counts_the_executions_left():
    assert (
        "With 9 alive, the number of executions left is 4"
        in ask(Talk(deal=DEAL), "Bob, how many lynches are left?").text
    )


def test_a_supposition_is_followed_through_or_ruled_out():
    assert says(ask(disputed(), "Bob, what if David is real?"), "if.exposed", seats=7)
    assert says(ask(disputed(), "Bob, what if David is real?", 7), "if.impossible")


def test_it_is_certain_of_one_who_framed_it():
    talk = after_claims((4, st.Divined(3, Species.HUMAN), st.Divined(2, Species.WEREWOLF)))
    assert says(ask(talk, "Bob, how sure are you about David?"), "sure.certain")


def test_a_change_of_mind_is_admitted_only_if_there_was_one():
    assert says(ask(Talk(deal=DEAL), "Bob, why did you change your mind?"), "own.nothing_said")
    talk = after_claims((2, vote(5)), (5, st.ComingOut(5, M)))
    assert (
        "I named Eve before, but the claim since then" in ask(talk, "Bob, why did you change your mind?").text
    )


def test_an_attack_that_never_was_is_put_right():
    talk, seat = on_day_two()
    assert says(ask(talk, "Bob, why was Alice attacked?", seat), "record.not_killed", target=PERSON)


def test_a_vote_that_it_never_cast_is_put_right_with_the_real_one():
    talk, seat = on_day_two()
    cast = [v.target for v in Ledger(talk.record).votes if v.seat == seat]
    other = next(each for each in talk.header.seats if each not in (seat, *cast))
    assert st.Did(Action.VOTE, cast[-1]) in talk.say(why(seat, st.Did(Action.VOTE, other))).statements


def test_a_why_spells_out_the_fact():
    talk = disputed()
    talk.put(3, st.Estimate(4, W))
    assert "David's seer claim clashes with that of Grace" in talk.say(why(3, st.Estimate(4, W))).text


def test_small_talk_gets_the_same_answer_each_time_and_a_return_to_the_game():
    talk = Talk(deal=DEAL)
    for _ in range(2):
        line = ask(talk, "Bob, what did you have for dinner?")
        assert "grilled fish" in line.text
        assert says(line, "aside.back")


def test_jargon_is_explained_even_where_it_is_a_topic():
    assert says(ask(Talk(deal=DEAL), "Bob, what is a roller?"), "term.roller")


def test_a_question_with_no_act_is_answered_unless_it_calls_on_another():
    assert "executions left" in Talk(deal=DEAL).say(text="How many executions are left?").text
    talk = Talk(deal=DEAL)
    other = next(seat for seat in (2, 3) if seat != talk.request.seat)
    line = talk.say(text=f"{talk.header.name(other)}, how many executions are left?")
    assert ("executions left" in line.text) == (line.speaker == other)
