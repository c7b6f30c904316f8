from contextlib import closing
from dataclasses import replace

from wolfdesk.game.events import PUBLIC
from wolfdesk.game.roles import Role
from wolfdesk.inference.catalogue import Catalogue
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.lobby.setup import line_up
from wolfdesk.lobby.sitting import Sitting


async def test_the_werewolves_model_takes_their_whole_side_and_no_view_says_where():
    with closing(Lobby()) as lobby:
        record = (await lobby.start(Setup(model="logic", werewolves="random"))).record
    hostile = {seat for seat, role in record.board.roles.items() if role in (Role.WEREWOLF, Role.MADMAN)}
    assert {seat for seat, holder in record.holders.items() if holder.name == "random"} == hostile
    assert not record.seen_by(PUBLIC).holders
    assert set(record.seen_by(4).holders) == {4}


async def test_a_table_with_nobody_on_the_werewolves_side_does_not_show_that_all_are_alike():
    setup = Setup("one-night", combination=["seer", "hunter", "thief", "tanner"], model="logic")
    with closing(Lobby()) as lobby:
        alike, sided = [(await lobby.start(s)).record for s in (setup, replace(setup, werewolves="random"))]
    assert alike.holders == sided.holders == alike.seen_by(PUBLIC).holders
    assert not sided.seen_by(PUBLIC).holders


def test_what_is_loaded_does_not_depend_on_the_deal():
    def loaded(role):
        person = Sitting(1, role=role)
        setup = Setup("aiwolf5", person=person, model="logic", werewolves="qwen3-4b", language="en")
        return [entry.name for entry in line_up(setup, Catalogue.load()).entries]

    assert loaded("werewolf") == loaded("villager") == ["qwen3-4b"]
