"""The bots in conversation with a person."""

import pytest

from tests.players.logic.matches import match
from tests.players.logic.talks import PERSON, Talk, moments, open_village
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Choose, Speak, Words
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.statements import ANY
from wolfdesk.game.village import SpeakingOrder, Village
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.players.logic.voice import remarks
from wolfdesk.reasoning.contradictions import contradictions
from wolfdesk.reasoning.ledger import Ledger

V, W, S, M, B, P = Role.VILLAGER, Role.WEREWOLF, Role.SEER, Role.MEDIUM, Role.BODYGUARD, Role.MADMAN
DEAL = (V, V, V, S, M, B, P, W, W)
WOLF_DEAL = (W, V, V, S, M, B, P, V, W)
OVER = st.Control.OVER


def vote(seat):
    return st.Will(Action.VOTE, seat)


def call(seat):
    return st.Ask(ANY, vote(seat))


def why(seat, act):
    return st.Inquire(seat, st.Why(act))


def says(line, key, language="en", **seats):
    """Whether the line has one of the remark's wordings."""
    names = Talk(language=language).header.names
    fields = {
        field: phrases(language, "logic")["name"].format(name=names[s - 1]) for field, s in seats.items()
    }
    table, name = key.split(".")
    return any(wording.format(**fields) in line.text for wording in remarks(language, False)[table][name])


def after_claims(*claims, deal=DEAL, seed=1):
    talk = Talk(deal=deal, seed=seed)
    for seat, *said in claims:
        talk.put(seat, *said, OVER)
    return talk


@pytest.mark.parametrize("seat", [2, 8], ids=["a villager", "a werewolf"])
@pytest.mark.parametrize("act", [vote(3), st.Estimate(3, W), st.Other()])
def test_asked_why_a_bot_gives_the_reason_on_the_table(seat, act):
    talk = after_claims((3, st.Divined(seat, Species.WEREWOLF)), (seat, vote(3)))
    line = talk.say(why(seat, act))
    assert line.speaker == seat
    assert says(line, "lie.impossible", target=3, other=seat)


def test_asked_why_about_what_it_never_did_a_bot_says_so():
    talk = Talk(deal=DEAL)
    assert says(talk.say(why(2, st.Estimate(5, W))), "why.not_accused", target=5)
    assert says(talk.say(why(3, st.Did(Action.VOTE, 3))), "why.no_vote_yet")
    assert says(talk.say(why(6, st.Did(Action.GUARD, 5))), "why.not_a_guard")


def test_a_true_seer_and_a_false_one_explain_the_first_result_alike():
    talk = after_claims((7, st.Divined(2, Species.HUMAN)))
    result = next(e for e in talk.record.events if isinstance(e, ev.Divination))
    talk.put(4, st.Divined(result.target, Species.HUMAN))
    assert says(talk.say(why(7, st.Divined(2, ANY))), "why.oracle")
    assert says(talk.say(why(4, st.Divined(result.target, ANY))), "why.oracle")


def test_asked_which_a_bot_chooses():
    talk = after_claims((5, st.ComingOut(5, M)), (7, st.ComingOut(7, M)))
    chosen = {st.Estimate(5, M), st.Estimate(7, M)} & {
        *talk.say(st.Inquire(2, st.Estimate(ANY, M))).statements
    }
    assert len(chosen) == 1
    options = (st.Estimate(6, W), st.Estimate(9, W))
    line = talk.say(st.Inquire(3, st.Joined(st.Connective.XOR, options)))
    assert (
        sum(
            option in line.statements or says(line, "read.if_forced", target=option.target)
            for option in options
        )
        == 1
    )
    assert st.ComingOut(5, M) in talk.say(st.Inquire(5, st.Estimate(ANY, M))).statements


@pytest.mark.parametrize("seed", range(4))
def test_a_bot_does_not_call_real_the_claimant_whom_it_votes_for(seed):
    talk = after_claims((5, st.ComingOut(5, M)), (7, st.ComingOut(7, M)), seed=seed)
    (pledge,) = (said for said in talk.say(st.Inquire(2, vote(ANY))).statements if isinstance(said, st.Will))
    assert (
        st.Estimate({5: 7, 7: 5}[pledge.target], M) in talk.say(st.Inquire(2, st.Estimate(ANY, M))).statements
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_bot_agrees_or_refuses_aloud_and_votes_as_it_last_said(seed):
    talk = Talk(seed=seed, deal=DEAL)
    line = talk.say(st.Ask(2, vote(3)))
    assert line.speaker == 2
    assert says(line, "reply.agree" if vote(3) in line.statements else "reply.refuse", asker=PERSON)
    votes = talk.votes()
    said = [i.target for i in Ledger(talk.record).intentions if (i.seat, i.action) == (2, Action.VOTE)]
    assert votes[2] == said[-1]


def test_two_plans_in_one_line_get_one_yes_or_no():
    talk = after_claims((5, st.ComingOut(5, M)), (7, st.ComingOut(7, M)))
    assert talk.say(st.Ask(2, st.Roller(5, M)), st.Ask(2, vote(5))).text.count("Alice") == 1


def test_a_bot_refuses_to_execute_the_only_seer():
    line = after_claims((4, st.Divined(3, Species.HUMAN))).say(st.Ask(2, vote(4)))
    assert says(line, "reply.refuse", asker=PERSON)
    assert vote(4) not in line.statements


@pytest.mark.parametrize("seer", [4, 7], ids=["true", "false"])
def test_a_seer_divines_whom_it_agreed_to(seer):
    def keeps_its_word(seed):
        talk = Talk(seed=seed, deal=DEAL)
        oracle = next(e.target for e in talk.record.events if isinstance(e, ev.Divination))
        talk.put(seer, st.Divined(oracle if seer == 4 else 5, Species.HUMAN), OVER)
        target = next(seat for seat in (2, 3) if seat != oracle)
        assert (
            st.Will(Action.DIVINE, target)
            in talk.say(st.Ask(seer, st.Will(Action.DIVINE, target))).statements
        )
        while talk.machine.requests and (talk.request.day, talk.request.phase) != (2, Phase.VOTE):
            talk.step()
        results = Ledger(talk.record).results_of(seer)
        return results[1].target == target if results[1:] and target in talk.record.board.alive else None

    assert {keeps_its_word(seed) for seed in range(5)} - {None} == {True}


def test_bots_leave_the_only_medium_who_claims_after_they_have_promised():
    talk = after_claims(*((seat, vote(5)) for seat in (2, 3, 4, 6)), (5, st.ComingOut(5, M)))
    votes = talk.votes()
    assert [seat for seat in (2, 3, 4, 6) if votes[seat] == 5] == []


def test_in_fixed_rounds_too_and_that_breaks_no_word():
    talk = Talk(open_village(order=SpeakingOrder.SHUFFLED, rounds=1), deal=DEAL, seed=2)
    order = []
    while isinstance(talk.request, Speak):
        order.append(seat := talk.request.seat)
        talk.put(seat, *([vote(5)] if 5 not in order else [st.ComingOut(5, M)] * (seat == 5)))
    earlier = [seat for seat in order[: order.index(5)] if seat in (2, 3, 4, 6)]
    votes = talk.votes()
    assert earlier
    assert all(votes[seat] != 5 for seat in earlier)
    assert not contradictions(Ledger(talk.record))


def test_rival_mediums_are_rollered_while_the_executions_allow():
    votes = after_claims((5, st.ComingOut(5, M)), (7, st.ComingOut(7, M))).votes()
    assert all(votes[seat] in (5, 7) for seat in (2, 3, 4, 6))
    small = Village(name="five", roles={W: 1, P: 1, M: 1, V: 2}, order="open")
    talk = Talk(small, deal=(V, V, M, P, W))
    for seat in (3, 4):
        talk.put(seat, st.ComingOut(seat, M), OVER)
    assert says(talk.say(st.Ask(2, st.Roller(ANY, M))), "reply.no_ropes", asker=PERSON)


def test_only_a_confirmed_player_takes_the_lead_and_the_village_follows():
    talk = after_claims((5, st.ComingOut(5, M)))
    assert says(talk.say(st.Ask(2, st.Lead())), "reply.cannot_lead", asker=PERSON)
    assert st.Lead() in talk.say(st.Ask(5, st.Lead())).statements
    votes = talk.votes()
    assert sum(target == votes[5] for target in votes.values()) >= 5


def test_a_free_vote_stays_among_the_greys():
    talk = after_claims((4, st.Divined(3, Species.HUMAN)))
    assert says(talk.say(st.Ask(2, st.FreeVote())), "reply.free_vote", asker=PERSON)


@pytest.mark.parametrize("order", ["open", "shuffled"])
@pytest.mark.parametrize("seed", range(4))
def test_the_partner_and_the_madman_join_a_persons_power_play(order, seed):
    village = Village(name="late", roles={W: 2, P: 1, S: 1, V: 2}, order=order, rounds=1)
    talk = Talk(village, seed, deal=(W, W, P, S, V, V))
    while order == "shuffled" and talk.request.seat != PERSON:
        talk.step()
    talk.put(PERSON, st.ComingOut(PERSON, W), st.Ask(ANY, st.ComingOut(ANY, P)), call(6))
    votes = talk.votes()
    assert (votes[2], votes[3]) == (6, 6)


@pytest.mark.parametrize("seed", range(4))
def test_a_werewolf_drops_a_vote_that_it_promised_before_the_madman_spoke_up(seed):
    village = Village(name="last", roles={W: 1, P: 1, V: 1}, order="open", rounds=1)
    talk = Talk(village, seed, deal=(P, W, V))
    talk.put(2, st.Will(Action.VOTE, PERSON))
    talk.put(PERSON, st.ComingOut(PERSON, P))
    assert talk.votes()[2] == 3


@pytest.mark.parametrize("seed", range(3))
def test_with_no_majority_the_partner_keeps_its_cover_and_cuts_the_person_loose(seed):
    talk = Talk(seed=seed, deal=WOLF_DEAL)
    talk.put(PERSON, st.ComingOut(PERSON, W), call(6))
    assert talk.votes()[9] == PERSON


@pytest.mark.parametrize(
    ("language", "text", "key"),
    [
        ("ja", "みなさんよろしくお願いします！", "greeting"),
        ("ja", "うーん、全然わからん", "lost"),
        ("ja", "今日は寒いね", "other"),
        ("en", "Thanks, all", "thanks"),
        ("en", "I could do with lunch", "aside"),
        ("en", "Does that add up?", "question"),
    ],
)
def test_a_line_with_no_act_gets_a_fitting_reply_even_when_all_are_ready(language, text, key):
    talk = Talk(language=language, deal=DEAL)
    for seat in range(2, 10):
        talk.put(seat, vote(2 + (seat == 2)), OVER)
    while talk.request.seat != PERSON:
        talk.step()
    assert says(talk.say(text=text), f"chat.{key}", language, asker=PERSON)


def test_a_question_to_the_dead_is_put_right():
    talk = Talk(deal=DEAL)
    while talk.request.day < 2:
        talk.step()
    dead = next(iter(talk.record.board.deaths))
    assert says(talk.say(why(dead, st.Other())), "chat.dead", target=dead)


def test_a_partner_warns_once_against_biting_the_madman_and_then_gives_way():
    talk = after_claims((7, st.Divined(3, Species.WEREWOLF), st.Divined(9, Species.HUMAN)), deal=WOLF_DEAL)
    while talk.request.phase is not Phase.NIGHT:
        talk.machine.answer(
            [2 + (r.seat == 2) if isinstance(r, Choose) else Words("") for r in talk.machine.requests]
        )
    bite = st.Will(Action.ATTACK, 7)
    objection = talk.say(bite)
    assert says(objection, "object.madman", target=7)
    assert bite not in objection.statements
    assert bite in talk.say(bite).statements
    assert isinstance(talk.request, Choose)


@pytest.mark.parametrize("name", ["standard", "aiwolf5", "witch9", "one-night"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_any_question_or_request_to_a_bot_gets_its_reply_next(name, language):
    chance = draw(1, name, language)
    for moment in [*moments(open_village(name), 2, language)][::2]:
        talk = moment()
        if not talk.request.open_to:
            continue
        seat = chance.choice([seat for seat in talk.record.board.alive if seat != PERSON])
        one, other = chance.sample(talk.header.seats, 2)
        role = chance.choice([ANY, *Role])
        acts = [
            *(
                kind(target, role)
                for kind in (st.Estimate, st.ComingOut, st.Roller, st.Saw)
                for target in (one, ANY)
            ),
            *(
                st.Will(action, target)
                for action in (Action.VOTE, Action.DIVINE, Action.GUARD)
                for target in (one, ANY)
            ),
            *(st.Did(action, one) for action in (Action.VOTE, Action.GUARD)),
            st.Joined(st.Connective.XOR, (vote(one), vote(other))),
            *(st.Divined(one, ANY), st.Not(vote(one)), st.Lead(), st.FreeVote(), st.Other(), st.Peace()),
        ]
        for said in (
            wrap(act)
            for act in chance.sample(acts, 2)
            for wrap in (
                lambda act, seat=seat: st.Inquire(seat, act),
                lambda act, seat=seat: st.Ask(seat, act),
                lambda act, seat=seat: why(seat, act),
            )
        ):
            line = moment().say(said)
            assert line, said
            assert line.speaker == seat, said


@pytest.mark.parametrize("seed", range(4))
def test_open_games_of_bots_replay_and_nobody_pleads_with_whom_it_accuses(seed):
    record, turns = match(open_village(), seed, read=False)
    Machine.replay(record.header.village, seed, record.events)
    for turn in turns:
        for said in turn.plan.statements:
            if isinstance(said, st.Will | st.Estimate) and said in (
                vote(said.target),
                st.Estimate(said.target, W),
            ):
                assert not says(turn.words, "defence.plain", accuser=said.target)
