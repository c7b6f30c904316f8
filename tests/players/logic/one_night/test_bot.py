"""Whole games. `benchmarks/balance.py` plays the same games, thousands at a time."""

from collections import Counter
from functools import cache

import pytest

from tests.players.logic.matches import match, match_with_slips
from tests.players.logic.multi_day.test_bot import sentences
from tests.players.logic.one_night.tables import COMBINATIONS, with_combination
from tests.reasoning.one_night.scenes import any_village, nonsense, true_story
from tests.reasoning.scenes import Scene
from wolfdesk.game import statements as st
from wolfdesk.game.roles import ROLES, Instead, Role, Rules, Winner
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.logic.one_night.public_state import OneNightPublicState
from wolfdesk.reasoning.contradictions import contradictions, objections
from wolfdesk.reasoning.ledger import Ledger


@cache
def games():
    """Each combination once, the boxed game, and villages of every shape, in both languages."""
    villages = ["one-night-box"] * 6 + [any_village(seed) for seed in range(4)]
    return [with_combination(cards, seed) for seed, cards in enumerate(COMBINATIONS)] + [
        match(village, seed, LANGUAGES[seed % 2]) for seed, village in enumerate(villages)
    ]


def turns():
    return [turn for _, spoken in games() for turn in spoken]


def test_all_35_combinations_finish_and_each_side_can_win():
    assert len(COMBINATIONS) == 35
    assert {record.board.winner for record, _ in games()} - {Winner.NOBODY} == {
        Winner.VILLAGE,
        Winner.WEREWOLVES,
        Winner.TANNER,
    }


def test_a_table_without_a_werewolf_often_reaches_peace_and_one_with_seldom_does():
    ends = Counter((Role.WEREWOLF in r.board.cards.values(), bool(r.board.deaths)) for r, _ in games())
    assert ends[False, False] >= 5
    assert ends[True, True] > 2 * ends[True, False]


def test_the_reader_gets_what_was_planned_and_beyond_it_only_opinions():
    assert [turn.words.text for turn in turns() if not turn.is_read_as_planned] == []


def test_it_breaks_neither_its_story_nor_the_rules_and_votes_as_it_said():
    for record, _ in games():
        ledger = Ledger(record)
        assert not any(clash.liar for clash in contradictions(ledger))
        cast = {vote.seat: vote.target for vote in (*ledger.votes, *ledger.peace_votes)}
        assert cast == {seat: ledger.stated_vote(seat) for seat in ledger.seats}


def test_the_village_side_tells_its_whole_night_and_only_a_robbed_werewolf_names_an_enemy_card_as_its_own():
    for record, _ in games():
        ledger = Ledger(record)
        for seat in ledger.seats:
            told = (st.ComingOut(seat, ledger.role_of(seat)), *ledger.reports_of(seat))
            if record.seen_by(seat).board.cards[seat].side is Winner.VILLAGE:
                assert told == true_story(record, seat)
            elif ledger.role_of(seat) is Role.WEREWOLF:
                assert ledger.thefts_from(seat)
            elif ledger.role_of(seat) is None:
                assert record.seen_by(seat).board.cards[seat] is Role.TANNER
            else:
                assert all(
                    s.role.side is Winner.VILLAGE for s in told if isinstance(s, st.ComingOut | st.Stole)
                )


def test_a_tanner_that_has_not_been_robbed_never_votes_for_peace():
    for record, _ in games():
        ledger = Ledger(record)
        tanners = [seat for seat, card in record.board.cards.items() if card is Role.TANNER]
        assert all(ledger.stated_vote(s) is not Instead.PEACE or ledger.thefts_from(s) for s in tanners)


def test_a_speech_is_short_has_a_private_reason_and_parrots_nobody():
    assert sum(1 <= len(sentences(turn.words.text)) <= 3 for turn in turns()) > 0.97 * len(turns())
    assert all(turn.plan.thought for turn in turns())
    for _, spoken in games():
        said = [sentences(turn.words.text) for turn in spoken]
        assert all(map(set.isdisjoint, said, said[1:]))


def test_it_keeps_no_state():
    record, spoken = games()[0]
    assert all(LogicBot(record.header.seed).plan(t.view, t.request) == t.plan for t in spoken[::-1])


@pytest.mark.parametrize("seed", range(12))
def test_it_copes_with_nonsense_from_others_and_in_its_own_mouth(seed):
    village = any_village(seed, 3 + seed % 5) if seed % 3 else "one-night"
    record, spoken = match_with_slips(village, seed, nonsense, share=0.4)
    assert record.board.winner
    for turn in spoken:
        ledger, seat = Ledger(turn.view), turn.request.seat
        assert not objections(ledger, seat, turn.plan.statements)
        # The reader has no word for other roles in a one-night game, so no speech could have claimed them.
        if ledger.role_of(seat) in (None, *ROLES[Rules.ONE_NIGHT]):
            assert turn.is_read_as_planned, turn.words.text


def test_a_player_who_has_spoken_and_claimed_nothing_looks_worse_than_one_yet_to_speak():
    scene = Scene("one-night").dealt(1, Role.VILLAGER).say(2)
    odds = OneNightPublicState(scene.view(), 1).odds
    assert odds.final[2][Role.WEREWOLF] > 1.1 * odds.final[3][Role.WEREWOLF]
