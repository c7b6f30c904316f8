"""The contest's real games, against what a plain reading of each file finds."""

import json
from dataclasses import replace

import pytest

from tests.library.aiwolf.samples import of_kind
from wolfdesk.game import events as ev
from wolfdesk.language.reader.speech import heard
from wolfdesk.library import importing, jsonl
from wolfdesk.library.aiwolf import writer
from wolfdesk.library.aiwolf.vocabulary import ROLES, SIDES
from wolfdesk.library.exports import FORMATS, export
from wolfdesk.library.store import Library
from wolfdesk.reasoning.deductions import deduce, knowledge


@pytest.fixture(scope="module")
def games(shared):
    paths = sorted([*shared.glob("aiwolf/logs/*.log"), *shared.glob("aiwolf/packets/*.json")])
    assert {path.suffix for path in paths} == {".log", ".json"}
    return {path: importing.read(path) for path in paths}


def ending_in(games, suffix):
    return [(path, view) for path, view in games.items() if path.suffix == suffix]


def said(view, kind):
    return [(e.day, e.speaker, e.text or e.statements[0].value) for e in of_kind(view, kind)]


def test_a_log_has_its_roles_deaths_votes_winner_and_lines(games):
    for path, view in ending_in(games, ".log"):
        rows = [line.split(",", 5) for line in path.read_text(encoding="utf-8").splitlines()]
        assert view.board.roles == {int(row[2]): ROLES[row[3]] for row in rows if row[1] == "status"}
        assert set(view.board.deaths) == {
            int(row[2]) for row in rows if row[1] == "status" and row[4] == "DEAD"
        }
        votes = [ev.Vote(int(row[0]), int(row[2]), int(row[3])) for row in rows if row[1] == "vote"]
        assert of_kind(view, ev.Vote) == votes
        assert view.board.winner == SIDES[rows[-1][4]]
        end = -11 if "freeform" in path.name else None
        for word, kind in (("talk", ev.Speech), ("whisper", ev.Whisper)):
            assert said(view, kind) == [(int(r[0]), int(r[4]), r[5][:end]) for r in rows if r[1] == word]


def test_a_log_exported_again_holds_the_same_records(games):
    with Library() as library:
        for path, view in ending_in(games, ".log"):
            stored = jsonl.parse(jsonl.write(library.load(library.add(view)[0])), path)
            assert writer.write(stored).splitlines() == path.read_text(encoding="utf-8").splitlines()


def test_a_servers_json_has_its_roles_deaths_votes_winner_and_lines(games):
    for path, view in ending_in(games, ".json"):
        game, name = json.loads(path.read_bytes()), view.header.name
        packets = [json.loads(entry["request"]) for entry in game["entries"]]
        last = packets[-1]["info"]
        assert {name(s): role for s, role in view.board.roles.items()} == {
            agent: ROLES[role] for agent, role in last["role_map"].items()
        }
        assert set(map(name, view.board.deaths)) == {
            a for a, it in last["status_map"].items() if it == "DEAD"
        }
        replies = zip(game["entries"], packets, strict=True)
        votes = [(entry["agent"], entry["response"]) for entry, p in replies if p["request"] == "VOTE"]
        assert [(name(vote.voter), name(vote.target)) for vote in of_kind(view, ev.Vote)] == votes
        assert view.board.winner == SIDES[game["win_side"]]
        talk = {(t["day"], t["idx"]): t for packet in packets for t in packet.get("talk_history", ())}
        assert [(day, name(seat), text) for day, seat, text in said(view, ev.Speech)] == [
            (t["day"], t["agent"], t["text"]) for _, t in sorted(talk.items())
        ]


def test_a_byte_order_mark_and_crlf_change_nothing(games, tmp_path):
    for path, view in games.items():
        text = "\ufeff" + path.read_text(encoding="utf-8").replace("\n", "\r\n") + "\r\n"
        (tmp_path / path.name).write_bytes(text.encode())
        assert importing.read(tmp_path / path.name) == view


def test_the_solver_allows_the_true_deal_from_every_seat_and_every_format_exports(games):
    for view in games.values():
        for viewer in ("all", "public", *view.header.seats):
            seen = view.seen_by(viewer)
            known = knowledge(seen)
            assert known.certain.allows(list(view.board.roles.values()))
            deduce(seen, known)
        assert all(export(view, name) for name in FORMATS)


def test_a_line_is_read_as_it_would_be_at_the_table(games):
    for view in (view for view in games.values() if len(view.events) < 250):
        for index, event in enumerate(view.events):
            if isinstance(event, ev.Speech) and event.text:
                before = replace(view, events=view.events[:index], notes=())
                assert event.statements == heard(before, event.speaker, event.text)
