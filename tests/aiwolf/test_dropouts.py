import json

import pytest

from tests.aiwolf.entrants import bots, contest, models
from tests.tables import FakeBackend
from wolfdesk.aiwolf import report
from wolfdesk.aiwolf.dropouts import missing_from_ballot, passed_over
from wolfdesk.aiwolf.live_packets import LiveInfo
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action
from wolfdesk.game.view import View
from wolfdesk.library.aiwolf.records import TalkLine
from wolfdesk.library.aiwolf.vocabulary import header_of
from wolfdesk.library.store import Library
from wolfdesk.library.villages import load_village

PLAYS_ON = {"error_ratio": 0.5, "max_day": 4}


def hanging_up(role="VILLAGER", request="DAILY_INITIALIZE"):
    """The first guest of this role leaves at this request of day 1."""

    async def meddle(game, guest, packet):
        first = next(other for other in game.guests if other.role == role)
        if (game.day, guest, packet["request"]) == (1, first, request):
            guest.socket.transport.abort()

    return meddle


def dropout(referee):
    (gone,) = referee.games[0].lost
    return gone


def stayed(referee, heard):
    return [o.record for o in heard.outcomes if o.connection != dropout(referee).connection]


def aiming_at(names):
    """A model that picks one of these names whenever it may."""
    return FakeBackend(
        lambda _: "Hm.", prefer=lambda key, options: next((o for o in options or () if o in names), None)
    )


@pytest.mark.parametrize("open_votes", [True, False])
async def test_in_turns_a_dropout_is_noticed_before_anybody_aims_at_it(open_votes):
    referee, heard = await contest(
        [(bots(), 9)], talks=2, open_votes=open_votes, meddle=hanging_up("WEREWOLF"), **PLAYS_ON
    )
    gone = dropout(referee)
    assert referee.games[0].discarded == []
    assert heard.news.count(f"{gone.name} has dropped out.") == 8
    for record in stayed(referee, heard):
        seat = record.header.names.index(gone.name) + 1
        assert list(record.board.dropped) == [seat]
        assert seat in record.board.alive
        later = [e for e in record.events if isinstance(e, ev.Speech | ev.Whisper) and e.day > 1]
        acts = [said for e in later for said in e.statements if hasattr(said, "action")]
        assert acts
        assert seat not in {said.target for said in acts}
    with Library() as library:
        assert all(library.load(outcome.game) == outcome.record for outcome in heard.outcomes)


@pytest.mark.parametrize("open_votes", [True, False])
async def test_once_its_vote_has_vanished_a_model_is_not_offered_that_target_again(open_votes):
    wanted = []
    backend, hang_up = aiming_at(wanted), hanging_up(request="TALK_PHASE_START")

    async def meddle(game, guest, packet):
        wanted[:] = [next(other.name for other in game.guests if other.role == "VILLAGER")]
        await hang_up(game, guest, packet)

    referee, heard = await contest(
        [(models(backend), 5)], talks=1, duration=120, open_votes=open_votes, meddle=meddle, **PLAYS_ON
    )
    game = referee.games[0]
    assert [day for day, request, _ in game.discarded if request == "VOTE"] == [1] * 4
    assert {day for day, _, _ in game.discarded} == {1}
    assert "executed_agent" in game.days[2]
    assert wanted[0] not in json.dumps([g.schema for g in backend.generations[-3:]])
    for record in stayed(referee, heard):
        assert {ballot.day for ballot in record.board.ballots}.isdisjoint({1})


@pytest.mark.parametrize(("spoke", "voted", "gone"), [(0, 0, [3]), (1, 0, []), (0, 1, [])])
def test_a_silent_player_is_a_dropout_if_a_vote_promised_to_it_vanished(spoke, voted, gone):
    names = ("Asuka", "Ben", "Clara", "Emma", "Rin")
    talk = [ev.Speech(1, 2, "Clara.", (st.Will(Action.VOTE, 3),)), *[ev.Speech(1, 3, "Hello.")] * spoke]
    view = View(header_of(load_village("aiwolf5"), "en", names), tuple(talk))
    votes = [{"day": 1, "agent": name, "target": "Rin"} for name in ("Asuka", *["Ben"] * voted)]
    dawn = LiveInfo(day=2, agent="Asuka", status_map={}, vote_list=votes)
    assert list(missing_from_ballot(view, names, dawn)) == gone


async def test_a_night_without_a_death_proves_no_save_once_the_attack_may_have_been_discarded():
    async def meddle(game, guest, packet):
        if (game.day, guest.role, packet["request"]) == (1, "WEREWOLF", "DAILY_INITIALIZE"):
            guest.socket.transport.abort()

    referee, heard = await contest([(bots("random"), 9)], talks=2, error_ratio=0.5, max_day=2, meddle=meddle)
    assert "attacked_agent" not in referee.games[0].days[1]
    assert not any(isinstance(e, ev.NobodyDied) for outcome in heard.outcomes for e in outcome.record.events)


async def test_a_game_that_reaches_the_last_day_is_saved_as_a_draw():
    referee, heard = await contest([(bots("random"), 9)], talks=1, max_day=1)
    assert referee.games[0].winner is None
    assert {outcome.record.board.winner for outcome in heard.outcomes} == {"draw"}
    assert {report.summary(outcome)["status"] for outcome in heard.outcomes} == {"no_result"}


@pytest.mark.parametrize(
    ("lines", "ended", "gone"),
    [
        ("1:Hi 2:Skip | 1:Hi", True, [2]),
        ("1:Hi 2:Skip | 1:Hi", False, []),
        ("1:Hi | 1:Hi", False, [2]),
        ("1:Hi", False, []),
        ("1:Hi 2:Over | 1:Hi", True, []),
        ("1:Hi 2:Hi | 1:Hi", True, []),
        ("1:Hi 2:Skip | 1:Hi 2:Skip", True, []),
        ("1:Hi lost | 1:Hi", True, []),
        ("", True, []),
    ],
)
def test_only_a_seat_that_the_server_stops_asking_is_taken_for_a_dropout(lines, ended, gone):
    spoken = [(turn, line) for turn, each in enumerate(lines.split("|")) for line in each.split()]
    talk = [
        TalkLine(1, False, number, turn, int(line[0]), line[2:])
        for number, (turn, line) in enumerate(spoken)
        if line != "lost"
    ]
    assert list(passed_over(talk, (1, 2), ended)) == gone
