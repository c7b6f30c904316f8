import json
import random
from pathlib import Path

import pytest

from tests.library.aiwolf.samples import NAMES, Server, from_json, from_log, of_kind, served, spoken
from tests.library.test_jsonl import ODD, places
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Species
from wolfdesk.library import jsonl
from wolfdesk.library.aiwolf import server_log, writer
from wolfdesk.library.aiwolf.packets import Packet, PacketReader
from wolfdesk.library.aiwolf.to_events import EventBuilder
from wolfdesk.library.aiwolf.vocabulary import header_of
from wolfdesk.library.codec import checked
from wolfdesk.reasoning.ledger import ledger

DEATHS = [ev.Executed(1, 2), ev.Executed(2, 5), ev.Killed(2, 1), ev.Executed(3, 4)]


def test_initialize_links_each_connection_to_its_name_and_persona():
    view = from_json(served())
    assert view.header.names == NAMES
    assert (view.holders[1].name, view.header.characters[0].persona) == ("owls7", "Ash?")
    assert (view.board.roles[6], view.board.winner) == (Role.MADMAN, "village")


def test_a_line_is_as_it_was_heard_or_else_as_it_was_sent():
    view = from_json(served())
    assert spoken(view) == ["Good morning", "", "I am the seer. Birch is a werewolf."]
    assert spoken(view, ev.Whisper) == ["Lie low,", "Nobody hears this."]


def test_deaths_and_actions_count_once_and_bad_targets_not_at_all():
    view = from_json(served())
    assert list(view.board.deaths.values()) == DEATHS
    assert [ballot.tally for ballot in view.board.ballots] == [
        [(2, [1, 3]), (1, [2])],
        [(5, [1])],
        [(4, [3])],
    ]
    assert of_kind(view, ev.Divination) == [ev.Divination(0, 1, 2, Species.WEREWOLF)]
    assert of_kind(view, ev.Attack) == [ev.Attack(1, (4,), 1), ev.Attack(2, (4,), 1)]
    assert of_kind(view, ev.NobodyDied) == [ev.NobodyDied(1)]
    assert [reading.target for reading in of_kind(view, ev.MediumReading)] == [2, 5]
    assert from_log(writer.write(view)).events == view.events


def test_speak_anytime_talk_comes_from_the_end_of_the_day_and_an_abort_has_no_winner():
    server = Server(talk={"duration": 600000})
    talk = [server.line(n, n, "Ash", f"Line {n}.", time=1800000000500) for n in range(2)]
    server.send("Ash", "TALK_BROADCAST", new_talk=talk[0])
    for name in NAMES:
        server.send(name, "DAILY_FINISH", talk_history=talk)
    server.dawn("FINISH")
    view = from_json(server.file("NONE"))
    assert (spoken(view), len(of_kind(view, ev.PhaseBegan)), view.board.winner) == (
        ["Line 0.", "Line 1."],
        1,
        None,
    )
    lines = writer.write(view).splitlines()
    assert (lines[8], lines[-1]) == ("0,talk,1,1,1,Line 1.,1800000000", "1,result,5,2,NONE")


@pytest.mark.parametrize("seat", range(1, 8))
def test_one_seats_packets_give_that_seats_view(seat):
    entries = [entry for entry in served()["entries"] if entry["agent"] == NAMES[seat - 1]]
    packets = [checked(Packet, json.loads(entry["request"])) for entry in entries]
    roles = {NAMES.index(name) + 1: role for name, role in packets[0].info.role_map.items()}
    reader = PacketReader(NAMES, roles, packets[0].setting)
    for entry, packet in zip(entries, packets, strict=True):
        reader.hear(packet)
        reader.chose(packet.request, seat, entry.get("response", ""))
    builder = EventBuilder(header_of(packets[0].setting.village, "en", NAMES), roles, {}, seat)
    for record in reader.records:
        builder.take(record)

    view, whole = builder.view, from_json(served()).seen_by(seat)
    assert (view.viewer, view.board.roles) == (seat, whole.board.roles)
    assert list(view.board.deaths.values()) == DEATHS
    assert set(of_kind(view, ev.Vote)) == set(of_kind(whole, ev.Vote))
    for kind in (ev.Speech, ev.Divination, ev.Guarding, ev.NobodyDied):
        assert of_kind(view, kind) == of_kind(whole, kind)
    assert of_kind(view, ev.MediumReading) == of_kind(whole, ev.MediumReading)[:1]
    assert ledger(view).role_of(1) is Role.SEER


def test_a_broken_file_names_its_line_or_entry():
    game = served()
    with pytest.raises(WolfdeskError, match=r"game\.json, line 4: not valid JSON"):
        server_log.parse(json.dumps(game, indent=1).replace('"idx"', "idx"), Path("game.json"))
    game["entries"][8]["request"] = game["entries"][8]["request"].replace(
        '"agent": "Birch"', '"agent": "Yew"'
    )
    with pytest.raises(WolfdeskError, match='entry 9: "Yew" is not one of the players'):
        from_json(game)
    game["agents"][0]["role"] = "MEDIUM"
    with pytest.raises(WolfdeskError, match='agents: "owls7" is MEDIUM'):
        from_json(game)


def test_a_damaged_file_is_refused_clearly_or_can_be_exported_and_read_again():
    refusals = []
    for seed in range(250):
        chance, game = random.Random(seed), served()
        entry = chance.choice(game["entries"][: chance.choice([7, 99])])
        packet = json.loads(entry["request"])
        container, key = chance.choice(list(places(chance.choice([game, packet, packet]))))
        if chance.random() < 0.3:
            del container[key]
        else:
            container[key] = chance.choice([*ODD, "Ash", "DEAD", "FINISH", "A\n,B"])
        entry["request"] = json.dumps(packet)
        try:
            view = from_json(game)
        except WolfdeskError as error:
            refusals.append(str(error))
            continue
        assert jsonl.parse(jsonl.write(view), "game.jsonl") == view, seed
        assert from_log(writer.write(view)).board.deaths == view.board.deaths, seed
    assert 50 < len(refusals) < 220
    assert all(refusal.startswith("game.json, ") for refusal in refusals)
