import pytest

from tests.review.plots import ANN, BEN, CAL, GUARD, MADMAN, MEDIUM, OTHER_WOLF, SEER, WOLF, index_of, plotted
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Action
from wolfdesk.lobby.branch import past
from wolfdesk.review.review import review_of
from wolfdesk.review.turning_points import Turn

FALSE_BLACK = {(1, MADMAN): ["COMINGOUT Agent[04] SEER", "DIVINED Agent[07] WEREWOLF"]}
NARROW = {1: {None: ANN, ANN: WOLF, SEER: WOLF, MEDIUM: WOLF, GUARD: WOLF}}
"""Ann has five votes, with Ben's and Cal's, and the werewolf has four."""


def points(game, kind):
    return [point for point in review_of(game).turning_points if point.kind is kind]


def test_a_game_with_nothing_planted_has_only_its_executions():
    assert [point.kind for point in review_of(plotted()).turning_points] == [Turn.ENEMY_EXECUTED] * 2


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Alice, the real seer, is executed. The village side supplied 5 of the 8 voters."),
        ("ja", "本物の占い師だったアリスが処刑されました。投票した8人のうち、5人が村人陣営でした。"),
    ],
)
def test_a_seers_execution_is_found_and_lowers_the_curve(language, text):
    game = plotted(votes={1: SEER, 2: BEN}, nights={(1, Action.DIVINE): WOLF}, language=language)
    (point,) = points(game, Turn.POWER_EXECUTED)
    assert (point.index, point.day, point.text) == (index_of(game, ev.Executed), 1, text)
    assert not point.helps_village


def test_the_curve_falls_when_a_seer_dies_with_a_result_untold():
    game = plotted(votes={1: BEN, 2: SEER}, nights={(1, Action.DIVINE): WOLF})
    first, _, dawn, executed = (point.nearness for point in review_of(game).curve[:4])
    assert first == pytest.approx(2 / 8, abs=0.02)
    assert dawn > first + 0.1
    assert executed < dawn - 0.02


def test_a_believed_false_result_is_found_at_its_speech():
    game = plotted(FALSE_BLACK, {1: ANN})
    (point,) = points(game, Turn.FALSE_RESULT)
    assert point.index == index_of(game, ev.Speech, speaker=MADMAN)
    assert point.text == (
        "David (madman) falsely reports Grace (villager) as a werewolf. "
        "Grace is then executed, with 5 votes from the village side."
    )


@pytest.mark.parametrize(
    "votes",
    [
        {},
        {
            1: {
                MADMAN: ANN,
                WOLF: ANN,
                OTHER_WOLF: ANN,
                BEN: ANN,
                SEER: WOLF,
                MEDIUM: WOLF,
                None: GUARD,
                GUARD: CAL,
            }
        },
    ],
)
def test_a_false_result_that_the_village_does_not_follow_is_no_turning_point(votes):
    assert points(plotted(FALSE_BLACK, votes), Turn.FALSE_RESULT) == []


def test_a_false_clearing_is_found_if_the_werewolf_is_never_voted_for():
    says = {(1, MADMAN): ["DIVINED Agent[05] HUMAN"]}
    votes = {1: {None: ANN, ANN: BEN}, 2: {None: BEN, BEN: SEER}, 3: {None: MEDIUM, MEDIUM: SEER}}
    (point,) = points(plotted(says, votes), Turn.FALSE_CLEARING)
    assert point.seat == MADMAN
    assert points(plotted(says, votes | {1: {None: ANN, ANN: WOLF}}), Turn.FALSE_CLEARING) == []


def test_a_decisive_switched_vote_is_found():
    game = plotted({(1, BEN): ["VOTE Agent[05]"]}, NARROW)
    (point,) = points(game, Turn.SWITCHED_VOTE)
    assert point.index == index_of(game, ev.Vote, voter=BEN)
    assert point.text == (
        "Harry (villager) promises a vote for Eve (werewolf), but votes for Grace (villager). "
        "Without that switch, Eve would have had the most votes."
    )


@pytest.mark.parametrize(("promise", "votes"), [("VOTE Agent[05]", {1: ANN}), ("VOTE Agent[07]", NARROW)])
def test_a_switch_that_changes_nothing_and_a_kept_promise_are_not(promise, votes):
    assert points(plotted({(1, BEN): [promise]}, votes), Turn.SWITCHED_VOTE) == []


def test_a_save_and_a_true_black_result_help_the_village():
    nights = {(1, Action.DIVINE): WOLF, (1, Action.GUARD): SEER, (1, Action.ATTACK): SEER}
    game = plotted({(2, SEER): ["DIVINED Agent[05] WEREWOLF"]}, {1: CAL}, nights)
    (save,), (found,) = points(game, Turn.SAVE), points(game, Turn.WEREWOLF_FOUND)
    assert (save.when, save.text) == (
        "Night 1",
        "The werewolves attack Alice (seer), but Charlie (bodyguard) is on guard.",
    )
    assert save.helps_village
    assert found.helps_village


def test_a_branch_from_a_turning_point_plays_it_again():
    nights = {(2, Action.ATTACK): MEDIUM}
    game = plotted(FALSE_BLACK | {(1, BEN): ["VOTE Agent[05]"]}, {1: ANN, 2: SEER}, nights)
    found = review_of(game).turning_points
    assert {Turn.FALSE_RESULT, Turn.POWER_EXECUTED} <= {point.kind for point in found}
    for point in found:
        then = past(game, point.fork)
        assert len(then.events) <= point.index
        assert then.board.day == point.day


def test_a_false_result_is_not_believed_by_those_who_could_tell_that_it_was_false():
    game = plotted(FALSE_BLACK | {(2, SEER): ["DIVINED Agent[07] HUMAN"]}, {1: BEN, 2: ANN})
    assert "executed on day 2" in points(game, Turn.FALSE_RESULT)[0].text
    outed = {(1, seat): [f"COMINGOUT Agent[0{seat}] WEREWOLF"] for seat in (WOLF, OTHER_WOLF)}
    assert points(plotted(FALSE_BLACK | outed, {1: ANN}), Turn.FALSE_RESULT) == []
