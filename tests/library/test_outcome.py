from dataclasses import replace

import pytest

from tests.games import ONE_NIGHT, played
from tests.library.specimens import cut, specimen, theft, truce
from wolfdesk.game.roles import Role
from wolfdesk.library.outcome import final_cards, winners


@pytest.mark.parametrize("announce", [False, True])
@pytest.mark.parametrize("name", ONE_NIGHT)
def test_a_final_card_that_any_view_gives_at_any_moment_is_the_true_one(name, announce):
    village, told = ONE_NIGHT[name].model_copy(update={"announce": announce}), 0
    for seed in range(12):
        record = played(village, seed)
        assert final_cards(record) == record.board.cards
        for length in range(1, 15):
            for viewer in ("all", *record.header.seats):
                cards = final_cards(cut(record, length).seen_by(viewer))
                assert cards.items() <= record.board.cards.items()
                told += viewer != "all" and len(cards)
    assert told


def test_a_seat_knows_its_final_card_once_it_knows_that_there_is_no_thief():
    village = ONE_NIGHT["one-night-box"]
    deal = [Role.WEREWOLF, Role.SEER, *[Role.VILLAGER] * 3, Role.THIEF, Role.WEREWOLF]
    secret, announced = (played(village.model_copy(update={"announce": a}), deal=deal) for a in (False, True))
    assert final_cards(secret.seen_by(1)) == {}
    assert final_cards(announced.seen_by(1)) == {1: Role.WEREWOLF}


def test_the_final_card_decides_who_won_and_the_madman_shares_a_peace():
    assert winners(theft()) == (1, 3, 4, 5)
    assert winners(truce()) == (1, 2, 4, 5)


def test_winners_are_not_guessed():
    cardless = replace(theft(), events=theft().events[2:])
    assert [winners(view) for view in (specimen().seen_by(6), cut(theft(), 20), cardless)] == [None] * 3
