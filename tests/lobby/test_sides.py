from contextlib import closing
from dataclasses import replace

import pytest

from tests.tables import FakeBackend, memory_library
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.roles import Role
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.inference.pool import Loaded, ModelPool
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.lobby.branch import Branch
from wolfdesk.lobby.person_seat import PersonSeat
from wolfdesk.lobby.setup import line_up


async def test_the_werewolves_model_takes_their_whole_side_and_no_view_says_where():
    with closing(Lobby(memory_library())) as lobby:
        record = (await lobby.start(Setup(model="logic", werewolves="random"))).record
    hostile = {seat for seat, role in record.board.roles.items() if role in (Role.WEREWOLF, Role.MADMAN)}
    assert {seat for seat, holder in record.holders.items() if holder.name == "random"} == hostile
    assert not record.seen_by(PUBLIC).holders
    assert set(record.seen_by(4).holders) == {4}


async def test_a_table_with_nobody_on_the_werewolves_side_does_not_show_that_all_are_alike():
    setup = Setup("one-night", combination=["seer", "hunter", "thief", "tanner"], model="logic")
    with closing(Lobby(memory_library())) as lobby:
        alike, sided = [(await lobby.start(s)).record for s in (setup, replace(setup, werewolves="random"))]
    assert alike.holders == sided.holders == alike.seen_by(PUBLIC).holders
    assert not sided.seen_by(PUBLIC).holders


def test_what_is_loaded_does_not_depend_on_the_deal():
    def loaded(role):
        person = PersonSeat(1, role=role)
        setup = Setup("aiwolf5", person=person, model="logic", werewolves="qwen3-4b", language="en")
        return [entry.name for entry in line_up(setup, Catalogue.load()).entries]

    assert loaded("werewolf") == loaded("villager") == ["qwen3-4b"]


class Pool:
    """Notes what a person could watch being downloaded and loaded."""

    downloads_for = ModelPool.downloads_for

    def __init__(self):
        self.asked = []

    async def missing(self, entry):
        self.asked.append(entry.name)

    async def load(self, entries, seats):
        self.asked.append(([entry.name for entry in entries], seats))
        return [Loaded(FakeBackend(context=4096), None, "4-bit") for _ in entries]

    def close(self):
        pass


@pytest.mark.parametrize("model", ["logic", "smollm2-135m"])
async def test_starting_resuming_and_branching_fetch_and_load_alike_whatever_was_dealt(model):
    async def asked(cards, seed):
        setup = Setup("one-night", combination=cards.split(), model=model, werewolves="qwen3-4b", seed=seed)
        with closing(Lobby(memory_library(), Pool())) as lobby:
            game = (await lobby.start(replace(setup, language="en"))).game
            for wanted in (game, Branch(game, seats={2: "random"})):
                await lobby.downloads(wanted)
                await lobby.open(wanted)
            return lobby.pool.asked

    peaceful = await asked("seer hunter thief tanner", 0)
    assert peaceful.count("qwen3-4b") == 2
    for seed in range(4):
        assert await asked("werewolf madman thief tanner", seed) == peaceful


async def test_a_branch_that_reseats_everyone_needs_neither_sides_model():
    with closing(Lobby(memory_library(), Pool())) as lobby:
        game = (await lobby.start(Setup("aiwolf5", model="logic", werewolves="qwen3-4b", language="en"))).game
        lobby.pool.asked.clear()
        await lobby.open(Branch(game, seats=dict.fromkeys(range(1, 6), "random")))
        assert lobby.pool.asked == [([], 0), ([], 0)]
