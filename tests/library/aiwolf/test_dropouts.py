"""Games that a server ended without a winner: aborted, or drawn."""

import pytest

from tests.library.aiwolf.samples import NAMES, Server, from_json, from_log, of_kind
from wolfdesk.game import events as ev
from wolfdesk.language.narration import Narrator
from wolfdesk.library import jsonl
from wolfdesk.library.aiwolf.writer import write
from wolfdesk.reasoning.contradictions import contradictions
from wolfdesk.reasoning.ledger import ledger

ROLES = ("SEER", "VILLAGER", "VILLAGER", "WEREWOLF", "POSSESSED", "VILLAGER", "VILLAGER")


def statuses(day, **states):
    return "".join(
        f"{day},status,{seat},{role},{states.get(name, 'ALIVE')},owls{seat},{name}\n"
        for seat, (name, role) in enumerate(zip(NAMES, ROLES, strict=True), 1)
    )


DAY_ZERO = "0,talk,0,0,2,Skip\n0,divine,1,3,HUMAN\n"
ABORTED = statuses(0) + DAY_ZERO + statuses(1, Birch="") + "1,result,6,1,NONE\n"
PLAYED_ON = (
    statuses(0)
    + DAY_ZERO
    + statuses(1, Birch="")
    + "1,talk,0,0,1,I will vote for Birch.\n1,vote,1,4\n1,execute,4,WEREWOLF\n"
    + statuses(2, Birch="", Dahlia="DEAD")
    + "2,result,6,0,VILLAGER\n"
)
GONE_AT_ONCE = statuses(0, Birch="") + "0,talk,0,0,1,Over\n" + statuses(1, Birch="") + "1,result,6,1,NONE\n"
GONE_WHEN_DEAD = (
    statuses(0) + statuses(1) + "1,vote,1,2\n1,execute,2,VILLAGER\n" + statuses(2, Birch="")
) + "2,result,5,1,NONE\n"
DRAWN = statuses(0) + DAY_ZERO + statuses(1) + "1,result,6,1,NONE\n"


@pytest.mark.parametrize(
    ("text", "winner"),
    [(ABORTED, None), (PLAYED_ON, "village"), (GONE_AT_ONCE, None), (GONE_WHEN_DEAD, None)],
    ids=["aborted", "played on", "gone at once", "gone when dead"],
)
def test_a_blank_status_is_a_player_who_dropped_out_and_is_exported_blank(text, winner):
    view = from_log(text)
    (event,) = of_kind(view.seen_by("public"), ev.DroppedOut)
    assert Narrator(view.header).tell(event).startswith("Birch dropped out")
    assert view.board.winner == winner
    assert (2 in view.board.alive) == ("execute,2" not in text)
    assert write(jsonl.parse(jsonl.write(view), "game.jsonl")) == text


def test_nobody_is_held_to_a_vote_promised_to_a_dropout():
    assert contradictions(ledger(from_log(PLAYED_ON))) == ()
    assert contradictions(ledger(from_log(PLAYED_ON.replace(",,", ",ALIVE,"))))


def test_no_winner_with_everybody_connected_is_a_draw():
    assert from_log(DRAWN).board.winner == "draw"
    assert write(from_log(DRAWN)) == DRAWN
    server = Server()
    server.send("Ash", "DIVINE", "Birch")
    server.dawn("FINISH")
    assert from_json(server.file("NONE")).board.winner == "draw"


def test_a_servers_json_tells_a_lost_connection_from_a_timeout_and_discards_later_votes():
    server = Server()
    server.dawn()
    server.send("Gorse", "VOTE", error="リクエストのレスポンス受信がタイムアウトしました")
    server.vote(Ash="Gorse")
    server.send("Fern", "VOTE", error="websocket: close 1000 (normal)")
    server.vote(Birch="Fern")
    server.dead.add("Gorse")
    server.dawn("FINISH", executed_agent="Gorse")
    server.entries[-2]["error"] = "エージェントにエラーが発生しているため、リクエストを送信できません"
    view = from_json(server.file("NONE"))
    assert (of_kind(view, ev.DroppedOut), view.board.winner) == ([ev.DroppedOut(1, 6)], None)
    assert of_kind(view, ev.Vote) == [ev.Vote(1, 1, 7)]
    assert "2,status,6,POSSESSED,,owls2,Fern\n" in write(view)
