import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games import ONE_NIGHT, SHIPPED, played
from tests.library.specimens import auction, contest, cut, saturated, specimen, theft, truce, with_notes
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.prompt_log import whole_prompts
from wolfdesk.library import jsonl
from wolfdesk.library.exports import FORMATS, export
from wolfdesk.library.store import Library

SPEECH = 13
"""The index of the specimen's first speech among the file's lines."""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "game.jsonl"

    def read(content):
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        path.write_bytes(text.encode())
        return jsonl.read(path)

    return read


def rows(viewer="all", record=specimen):
    return [json.loads(line) for line in jsonl.write(record().seen_by(viewer)).splitlines()]


def test_a_header_is_followed_by_one_event_a_line_with_players_by_name():
    header, *events = rows()
    assert (header["format"], header["version"], header["view"]) == ("wolfdesk", 3, "all")
    assert (
        header["seats"][2] | {"name": "チャーリー", "role": "medium", "model": "logic"} == header["seats"][2]
    )
    assert [event["day"] for event in events] == [event.day for event in specimen().events]
    assert events[SPEECH] == {
        "type": "speech",
        "day": 1,
        "speaker": "ボブ",
        "text": "アリスさんには投票しません。",
        "statements": ["NOT (VOTE Agent[01])"],
        "notes": [
            {
                "type": "draft",
                "seat": "ボブ",
                "text": "僕は人狼です。",
                "faults": ["confession"],
                "attempt": 2,
            },
            {"type": "mended", "seat": "ボブ", "how": "phrasebook"},
        ],
    }


def test_a_header_gives_only_the_roles_that_the_view_knows():
    roles = [seat.get("role") for seat in rows(2)[0]["seats"]]
    assert roles == [None, "werewolf", None, "werewolf", None, None, "villager"]


def test_a_header_gives_the_final_cards_and_who_won_as_far_as_the_view_knows():
    def column(key, viewer):
        return [seat.get(key) for seat in rows(viewer, theft)[0]["seats"]]

    assert column("role", "all") == ["seer", "thief", "werewolf", "hunter", "villager"]
    assert column("card", "all") == ["seer", "werewolf", "thief", "hunter", "villager"]
    assert column("won", "all") == [True, False, True, True, True]
    assert column("card", 2) == [None, "werewolf", "thief", None, None]
    assert column("card", 3) == column("won", 3) == [None] * 5


def test_a_header_has_only_the_options_of_its_own_rules():
    multi_day, one_night = (set(rows("all", record)[0]["village"]) for record in (specimen, theft))
    assert multi_day & one_night == {"name", "rules", "roles", "rounds", "order"}
    assert one_night - multi_day == {"centre", "always_dealt", "werewolf_chance", "announce"}


@pytest.mark.parametrize(
    "record",
    [
        specimen(),
        cut(specimen(), 1),
        theft(),
        truce(),
        auction(),
        contest(),
        *(with_notes(played(v)) for v in SHIPPED | ONE_NIGHT),
    ],
)
@pytest.mark.parametrize("viewer", ["all", "public", 2])
def test_export_import_export_gives_the_same_bytes(read, record, viewer):
    view = record.seen_by(viewer)
    with Library() as library:
        game, _ = library.add(read(jsonl.write(view)))
        assert library.load(game) == view
        assert jsonl.write(library.load(game)) == jsonl.write(view)


def test_an_event_is_one_line_for_any_reader_and_every_string_survives(read):
    view = saturated('\0\n\r\x0b\x1b\x1c\x85\x9b\u2028\u2029\ud800\\"🐺')
    text = export(view, "jsonl").decode()
    assert len(text.splitlines()) == len(view.events) + 1
    assert read(text) == view


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n \n" + text.replace("\n", "\n\n"),
        lambda text: [dict(sorted(json.loads(line).items())) for line in text.splitlines()],
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, resave):
    assert read(resave(jsonl.write(specimen()))) == specimen()


def test_players_of_one_name_are_not_written_as_one():
    view = specimen()
    with pytest.raises(WolfdeskError, match="same name"):
        jsonl.write(replace(view, header=replace(view.header, characters=view.header.characters[:1] * 7)))


def noted(kind, **fields):
    return {"notes": [{"type": kind, "seat": "アリス", **fields}]}


def test_a_prompt_keeps_no_more_than_the_whole_of_the_seats_last_one(read):
    lines = rows(record=auction)
    notes = next(line["notes"] for line in lines if line.get("text") == "Bob is quiet.")
    whole = len("You are Ann. Speak.")
    notes.append({"type": "prompted", "seat": "Ann", "text": "", "reply": "", "kept": whole})
    assert list(whole_prompts(read(lines).notes))[-1].text == "You are Ann. Speak."
    for change in ({"kept": whole + 1}, {"kept": 1, "seat": "Bob"}):
        notes[-1] |= change
        with pytest.raises(WolfdeskError, match="line 12: kept is"):
            read(lines)


def test_a_bid_is_within_the_range(read):
    lines = rows(record=auction)
    lines[7]["urge"] = 4
    with pytest.raises(WolfdeskError, match="line 8: the urge is 4"):
        read(lines)


def seats_with(**changes):
    first, *rest = rows()[0]["seats"]
    return {"seats": [first | changes, *rest]}


@pytest.mark.parametrize(
    ("index", "changes", "message"),
    [
        (0, {"format": "other"}, "not the header"),
        (0, {"version": 4}, "Update Wolfdesk"),
        (0, {"view": 8}, "the view is 8"),
        (0, {"view": "public"}, "cannot see the seed"),
        (0, {"language": "fr"}, "language: "),
        (0, {"seats": rows()[0]["seats"][:6]}, "6 seats in a village of 7"),
        (0, seats_with(name="ﾎﾞﾌﾞ"), 'two players are called "ボブ"'),
        (0, seats_with(name=" "), "1 to 100 characters"),
        (0, seats_with(name=7), r"seats\.0\.name: "),
        (0, seats_with(role="werewolf"), 'is "werewolf" here, but "seer" in the lines below'),
        (0, seats_with(won=True), '"won" of "アリス" is true here, but false'),
        (0, seats_with(model="other"), 'is "other" here, but "big-27b"'),
        (SPEECH, {"speaker": "ゾーイ"}, '"ゾーイ" is not one of the players'),
        (SPEECH, {"speaker": 1}, "1 is not one of the players"),
        (SPEECH, {"speaker": ["アリス"]}, "speaker: "),
        (SPEECH, {"type": "song"}, 'the type is "song"'),
        (SPEECH, {"text": None}, "text: "),
        (SPEECH, {"\x1b[2Jmood": "calm"}, "^[^\x1b]*mood: unknown key"),
        (SPEECH, {"day": 0}, "day 0 comes after day 1"),
        (SPEECH, {"day": 10**30}, "from 0 to 100"),
        (SPEECH, {"statements": ["HOWL"]}, "not AIWolf protocol"),
        (SPEECH, {"statements": ["VOTE Agent[08]"]}, "no seat 8"),
        (SPEECH, {"statements": ["NOT (" * 5000]}, "levels deep"),
        (SPEECH, {"notes": [{"type": "thought", "seat": "アリス"}]}, "text: Field required"),
        (
            1,
            {"notes": [{"type": "seated", "seat": "ボブ", "holder": {"type": "bot", "name": "x" * 1001}}]},
            "1000",
        ),
        (SPEECH, {"notes": {}}, "notes: expected a list"),
        (SPEECH, noted("suspicion", chances=[0.5] * 6), "there are 6 for 7 seats"),
        (SPEECH, noted("suspicion", chances=[None, 1.5, *[0] * 5]), "from 0 to 1"),
        (SPEECH, noted("suspicion", chances=[None, -0.1, *[0] * 5]), "from 0 to 1"),
        (SPEECH, noted("prompted", text="", reply="", kept=1), "last prompt has 0 characters"),
        (SPEECH, noted("prompted", text="", reply="", kept=-1), "kept is -1"),
        (SPEECH, noted("cost", prompt=1, evaluated=1, generated=1, seconds=1, writing=-1), "negative"),
        (SPEECH, noted("numbered", number=-1, turn=0), "negative"),
        (SPEECH, noted("logged", text="1,attack,-1,true\n2,result,1,1,WEREWOLF"), "one line"),
    ],
)
def test_wrong_content_is_refused_with_its_line(read, index, changes, message):
    lines = rows()
    lines[index] |= changes
    with pytest.raises(WolfdeskError, match=message) as refusal:
        read(lines)
    assert f"game.jsonl, line {index + 1}: " in str(refusal.value)


@pytest.mark.parametrize(
    ("viewer", "line", "message"),
    [
        ("all", '{"type": "speech", "day"', "not valid JSON at column 25"),
        ("all", "[1]", "expected a JSON object"),
        ("all", "[" * 100_000, "nested too deeply"),
        ("all", '{"day": ' + "9" * 5000 + "}", "number is too long"),
        ("all", '{"day": 0, "day": 1}', 'the key "day" is given twice'),
        ("all", json.dumps(rows()[0]), "a second game"),
        ("all", json.dumps(dict.fromkeys(map(str, range(999)), 0) | {"type": "killed"}), "^.{,900}$"),
        ("public", json.dumps(rows()[2]), "view public cannot see this role_dealt event"),
        (3, json.dumps(rows()[9]), "view 3 cannot see this pack_met event"),
        (2, json.dumps(rows()[SPEECH] | {"day": 0}), "view 2 cannot see this thought note"),
        ("public", json.dumps(rows()[1]), "view public cannot see this seated note"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_line_is_refused_by_the_number_that_an_editor_shows(read, viewer, line, message):
    header, first, *rest = map(json.dumps, rows(viewer))
    with pytest.raises(WolfdeskError, match=message) as refusal:
        read("\n".join([header, "", first, line, *rest]))
    assert "game.jsonl, line 4: " in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "is empty"),
        ("# Werewolf: standard", "line 1: this is not the header"),
        (rows()[:1], "no events follow"),
        ([*rows(), {"type": "nobody_died", "day": 2}], "already ended"),
    ],
)
def test_a_file_that_is_not_one_game_is_refused(read, content, message):
    with pytest.raises(WolfdeskError, match=message):
        read(content)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.jsonl").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(WolfdeskError, match="limit of 50 MB"):
        jsonl.read(tmp_path / "huge.jsonl")


def places(value):
    """Each container within a JSON value, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


ODD = [
    None,
    True,
    0,
    -1,
    2,
    10**30,
    0.5,
    float("nan"),
    "",
    "\ud800",
    "ボブ",
    "night",
    "vote",
    "thief",
    [],
    ["ボブ"],
    {},
]


@settings(max_examples=250)
@given(
    st.sampled_from([specimen, theft, truce, auction, contest]),
    st.sampled_from(["all", "public", 2]),
    st.randoms(use_true_random=True),
)
def test_whatever_is_accepted_can_be_stored_listed_and_exported(read, record, viewer, chance):
    lines = rows(viewer, record)
    container, key = chance.choice(list(places(lines)))
    if (odds := chance.random()) < 0.3:
        del container[key]
    elif odds < 0.35 and isinstance(container, dict):
        container["\ud800"] = 1
    else:
        container[key] = chance.choice(ODD)
    try:
        view = read(lines)
    except WolfdeskError as refusal:
        message = str(refusal)
    else:
        with Library(Path(":memory:")) as library:
            game, _ = library.add(view)
            assert library.games()[0].winner == view.board.winner
            exports = {name: export(library.load(game), name) for name in FORMATS}
            with suppress(WolfdeskError):  # A log cannot hold every game, and says so.
                export(library.load(game), "aiwolf")
        assert read(exports["jsonl"].decode()) == view
        return
    assert "game.jsonl, line " in message
