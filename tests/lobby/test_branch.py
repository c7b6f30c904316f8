from contextlib import closing
from dataclasses import replace

import pytest

from tests.games import ONE_NIGHT, SHIPPED, played
from tests.library.specimens import LARGE, cut, with_notes
from tests.tables import memory_library
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Assist, Bot, Memory, Model, Person
from wolfdesk.game.notes import Seated
from wolfdesk.game.roles import Role
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.village import SpeakingOrder
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.inference.pool import Loaded
from wolfdesk.library import jsonl
from wolfdesk.library.disclosure import disclosed
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.lobby.branch import Branch, forks, past, place_in, plan_branch, reseated
from wolfdesk.players.random_bot import RandomBot

BY_BID = SHIPPED["aiwolf5"].model_copy(update={"order": SpeakingOrder.BID})
VILLAGES = [SHIPPED["standard"], SHIPPED["aiwolf9"], BY_BID, ONE_NIGHT["one-night-box"]]


@pytest.fixture
def lobby():
    with closing(Lobby(memory_library())) as lobby:
        yield lobby


def by_bots(village="aiwolf5", person=None, seed=1):
    return with_notes(played(village, seed), lambda seat: Person() if seat == person else Bot("random"))


def answerer(event):
    for key in ("speaker", "voter"):
        if hasattr(event, key):
            return getattr(event, key)
    chosen = ev.BidMade | ev.Divination | ev.Guarding | ev.CardSeen | ev.CentreSeen | ev.Swapped | ev.CardKept
    return event.seat if isinstance(event, chosen) and not getattr(event, "granted", False) else None


@pytest.mark.parametrize("village", VILLAGES)
def test_any_moment_can_be_taken_up_with_no_speech_lost_and_no_later_answer_kept(village):
    record = by_bots(village)
    for at in range(len(record.events) + 1):
        then = past(record, at)
        assert Machine.replay(village, 1, then.events).requests
        assert not any(map(answerer, then.events[at:]))
        assert not any(isinstance(event, ev.Speech) for event in record.events[len(then.events) : at])


@pytest.mark.parametrize("village", VILLAGES)
def test_a_person_can_take_any_living_seat_at_any_fork_and_is_credited_with_no_earlier_answer(village):
    record = by_bots(village)
    for at in forks(record)[:14]:
        for seat in cut(record, at).board.alive:
            then, joining = plan_branch(record, Branch(1, at, {seat: "ＨＵＭＡＮ"}), Catalogue(()))
            branch = reseated(then, joining)
            assert (
                branch.confined_to == disclosed(branch).person == branch.short_of_first_dawn().person == seat
            )
            (note,) = (note for note in branch.notes if isinstance(note, Seated) and note.holder == Person())
            assert seat not in map(answerer, branch.events[note.anchor + 1 :])


async def test_the_same_bots_play_the_same_game_again_and_the_original_is_untouched(lobby):
    original = await (await lobby.open(Setup("aiwolf5", model="random", seed=3, language="en"))).run()
    table = await lobby.open(Branch(1, 25))
    assert len(table.record.events) < len(original.events)
    assert (await table.run()) == original == lobby.library.load(1)
    assert [summary.parent for summary in lobby.library.games()] == [None, 1]


async def test_a_branch_says_who_held_each_seat_from_when_and_can_be_exported_and_branched(lobby, tmp_path):
    record = by_bots()
    at = forks(record)[3]
    wanted = Branch(lobby.library.create(record), at, {2: "Logic", 3: "random"})
    assert await lobby.downloads(wanted) == []
    branch = await (await lobby.open(wanted)).run()
    assert branch.events[:at] == record.events[:at]
    assert [n for n in branch.notes if isinstance(n, Seated) and n.anchor] == [
        Seated(2, Bot("logic"), anchor=at - 1)
    ]
    (tmp_path / "branch").write_text(jsonl.write(branch))
    assert jsonl.read(tmp_path / "branch") == branch
    assert (await lobby.open(Branch(2, 0))).record.holders[2] == Bot("random")


async def test_a_model_joins_with_the_memory_of_the_one_it_follows_which_is_not_loaded(lobby, monkeypatch):
    asked = []

    class Backend:
        context = 2048

    async def load(entries, seats):
        asked.extend(entry.name for entry in entries)
        return [Loaded(Backend(), "abc123", "4-bit") for _ in entries]

    monkeypatch.setattr(lobby.pool, "load", load)
    old = Model(LARGE, memory=Memory.DIGEST)
    record = with_notes(played("aiwolf5"), lambda seat: old if seat == 1 else Bot("random"))
    game = await lobby.branch(Branch(record, 20, {1: "smollm2-135m"}, Assist.COACH))
    new = lobby.library.load(game).holders[1]
    assert asked == [new.name] == ["smollm2-135m"]
    assert (new.speaker.revision, new.assist, new.memory) == ("abc123", Assist.COACH, Memory.DIGEST)


async def test_a_person_who_moves_leaves_their_seat_to_the_logic_bot(lobby):
    record = by_bots(person=1)
    table = await lobby.open(Branch(record, forks(record)[2], {4: "human"}), RandomBot(1))
    assert (table.record.confined_to, table.record.holders[1]) == (4, Bot("logic"))
    assert [table.record.seen_by(viewer).person for viewer in (4, "public")] == [4, 4]


@pytest.mark.parametrize("seats", [{}, {1: "logic"}, {2: "human"}])
async def test_a_person_cannot_branch_their_own_unfinished_game(lobby, seats):
    record = by_bots(person=1)
    game = lobby.library.create(cut(record, forks(record)[2]))
    for step in (lobby.downloads, lobby.open):
        with pytest.raises(WolfdeskError, match="Alice is still playing"):
            await step(Branch(game, 0, seats))
    assert lobby.library.matching() == [game]


def swapped_deal(record):
    return replace(record, events=(record.events[0], ev.RoleDealt(0, 1, Role.THIEF), *record.events[2:]))


@pytest.mark.parametrize(
    ("record", "seats", "message"),
    [
        (by_bots(), {6: "logic"}, "no seat 6"),
        (by_bots(), {1: "human", 2: "human"}, "only one seat"),
        (by_bots(), {1: "no-such-model"}, "no-such-model"),
        (by_bots("standard"), {next(iter(played().board.deaths)): "human"}, "dead by then"),
        (by_bots().seen_by(2), {}, "without its seed or its secrets"),
        (played(), {}, "Give that seat a model"),
        (swapped_deal(by_bots()), {}, "can be read but not branched"),
    ],
)
async def test_a_branch_that_cannot_be_played_is_refused_and_saves_nothing(lobby, record, seats, message):
    with pytest.raises(WolfdeskError, match=message):
        await lobby.open(Branch(record, None, seats))
    assert lobby.library.matching() == []


def test_a_moment_of_any_view_is_the_same_moment_of_the_record():
    record = by_bots("standard")
    for viewer in ("all", "public", 3):
        view = record.seen_by(viewer)
        for at in range(len(view.events) + 1):
            assert cut(record, place_in(record, viewer, at)).seen_by(viewer).events == view.events[:at]
