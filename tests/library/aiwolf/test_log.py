import random

import pytest

from tests.library.aiwolf.samples import LOGS, from_log, of_kind, spoken
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.roles import Action, Role, Species, Winner
from wolfdesk.game.statements import ANY, Ask, ComingOut, Control, Will
from wolfdesk.library import jsonl
from wolfdesk.library.aiwolf import writer
from wolfdesk.library.exports import FORMATS, export
from wolfdesk.reasoning.contradictions import contradictions
from wolfdesk.reasoning.deductions import knowledge
from wolfdesk.reasoning.ledger import ledger


def test_a_log_gives_its_cast_deaths_votes_and_winner():
    view = from_log(LOGS["turns"])
    assert view.header.names == ("ツバキ", "カエデ", "スミレ", "ヒイラギ", "アザミ")
    assert (view.header.language, view.header.village.name, view.header.seed) == ("ja", "aiwolf5", None)
    assert [holder.name for holder in view.holders.values()][1:3] == ["foxes1", "hares-B1"]
    assert view.board.roles[4] is Role.MADMAN
    assert list(view.board.deaths.values()) == [ev.Executed(1, 3, True), ev.Killed(1, 1), ev.Executed(2, 5)]
    assert view.board.ballots[0].tally == [(2, [1, 3]), (3, [2, 4]), (5, [5])]
    assert view.events[-1] == ev.GameEnded(2, Winner.WEREWOLVES)


def test_a_spoken_line_is_whole_and_only_an_exact_over_is_a_pass():
    speeches = of_kind(from_log(LOGS["turns"]), ev.Speech)[:5]
    texts = [' "こんにちは",みなさん,よろしく', "over", "", "電話番号は,1234567890", ""]
    assert [speech.text for speech in speeches] == texts
    assert [speech.statements for speech in speeches] == [(), (), (), (), (Control.OVER,)]


def test_a_speak_anytime_log_has_no_rounds_and_its_times_are_not_speech():
    view = from_log(LOGS["anytime"])
    assert spoken(view) == ["Well, I am the seer.", "Peace", "Call 555,1234567890", ""]
    assert of_kind(view, ev.PhaseBegan) == [ev.PhaseBegan(0, Phase.TALK)]
    assert of_kind(view, ev.Speech)[1].statements == ()
    assert (view.header.language, view.board.winner) == ("en", None)


@pytest.mark.parametrize(
    ("name", "results"), [("turns", [(1, 2), (4, 3)]), ("java", [(6, 7), (1, 2), (3, 2)])]
)
def test_claims_are_read_from_speech_and_from_protocol(name, results):
    book = ledger(from_log(LOGS[name]).seen_by("public"))
    assert [(result.seat, result.target) for result in book.results] == results
    assert len(book.claimants(Role.SEER)) == 2
    assert contradictions(book)


def test_protocol_of_any_version_is_parsed_and_what_is_not_stays_as_text():
    said = {speech.text: speech.statements for speech in of_kind(from_log(LOGS["java"]), ev.Speech)}
    assert said["Agent[01] COMINGOUT Agent[01] SEER"] == (ComingOut(1, Role.SEER),)
    assert said["REQUEST(VOTE Agent[07])"] == (Ask(ANY, Will(Action.VOTE, 7)),)
    assert said["VOTE Agent[99]"] == said["VOTE nobody"] == ()


def test_a_repeated_voter_starts_a_new_ballot():
    view = from_log(LOGS["java"])
    first, second, *_ = view.board.ballots
    assert (first.runoff, second.runoff, second.tally[0]) == (False, True, (2, [1, 3, 5]))
    assert of_kind(view, ev.Tied) == [ev.Tied(1, (2, 7))]
    assert view.board.deaths[2] == ev.Executed(1, 2, by_lot=False)


def test_each_seat_sees_only_its_own_night():
    view = from_log(LOGS["java"])
    readings = [ev.MediumReading(1, 3, 2, Species.WEREWOLF), ev.MediumReading(2, 3, 5, Species.HUMAN)]
    assert of_kind(view.seen_by(3), ev.MediumReading) == readings
    assert [bool(of_kind(view.seen_by(seat), ev.Whisper)) for seat in (2, 4, 6)] == [True, True, False]
    public = view.seen_by("public")
    assert (public.board.roles, public.notes) == ({}, ())
    assert of_kind(public, ev.NobodyDied) == [ev.NobodyDied(1)]


@pytest.mark.parametrize("name", LOGS)
def test_a_missed_attack_or_play_after_the_end_never_rules_out_the_true_deal(name):
    view = from_log(LOGS[name])
    for viewer in ("public", *view.header.seats):
        assert knowledge(view.seen_by(viewer)).certain.allows(list(view.board.roles.values()))


@pytest.mark.parametrize("name", LOGS)
def test_a_log_that_stops_at_any_line_is_kept_as_far_as_it_goes(name):
    lines = LOGS[name].splitlines(keepends=True)
    for length in range(len(from_log(LOGS[name]).header.seats), len(lines)):
        view = from_log(text := "".join(lines[:length]))
        assert view.board.winner is None
        written = writer.write(view)
        assert written == text


def test_keywords_and_numbers_are_read_in_any_case_and_width():
    retyped = (
        LOGS["turns"]
        .replace("status", "Status")
        .replace("SEER", "seer")
        .replace("1,vote,1,2", "１,VOTE, 1 ,２ ")
    )
    assert from_log("\n" + retyped.replace("\n", "\n \n")) == from_log(LOGS["turns"])


@pytest.mark.parametrize(
    ("number", "line", "message"),
    [
        (1, "Dear diary", "not a line of an AIWolf log"),
        (1, "0，status，1，SEER，ALIVE，owls1", "full-width"),
        (2, "0,status,2,FOX,ALIVE,foxes1,カエデ", 'POSSESSED, but found "FOX"'),
        (2, "0,status,2,WEREWOLF,ALIVE,foxes,1,カエデ", "expected day,status,seat"),
        (6, "0,song,1", 'found "song"'),
        (6, "0,talk,0,0", "expected day,talk,number,turn,speaker,text"),
        (6, "0,talk,0,0,6,hello", "player 6"),
        (6, "0,talk,0,0,1," + "NOT (" * 51 + "VOTE ANY" + ")" * 51, "50 levels"),
        (6, "101,vote,1,2", "from 0 to 100"),
        (6, "0,vote,1," + "9" * 5000, "expected a number"),
        (12, "1,status,1,MEDIUM,ALIVE,owls1,ツバキ", "another role, team or name"),
        (12, "1,status,1,SEER,DEAD,owls1,ツバキ", "no execute or attack line"),
        (20, "0,vote,1,2", "day 0 comes after day 1"),
        (25, "1,execute,3,SEER", "but VILLAGER above"),
        (29, "2,status,1,SEER,ALIVE,owls1,ツバキ", "died above"),
        (45, "3,vote,2,4", "only one game"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_line_is_named(number, line, message):
    lines = LOGS["turns"].split("\n")
    lines[number - 1] = line
    with pytest.raises(WolfdeskError, match=f"game.log, line {number}: .*{message}"):
        from_log("\n".join(lines))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("カエデ", "ﾂﾊﾞｷ", "two players are called"), ("WEREWOLF,", "VILLAGER,", "there is no werewolf")],
)
def test_a_cast_that_cannot_be_seated_is_refused(old, new, message):
    with pytest.raises(WolfdeskError, match=f"line 1: .*{message}"):
        from_log(LOGS["turns"].replace(old, new))


ODD = [
    "",
    "-1",
    "0",
    "1",
    "2",
    "7",
    "99",
    "9" * 40,
    "²",
    "\0",
    "\u2028",
    "DEAD",
    "SEER",
    "NONE",
    "true",
    "Over",
]
KINDS = ["status", "talk", "whisper", "vote", "execute", "divine", "guard", "attackVote", "attack", "result"]


def damaged(chance):
    lines = chance.choice(list(LOGS.values())).splitlines()
    for _ in range(chance.randint(1, 3)):
        place, fields = chance.randrange(len(lines)), chance.choice(lines).split(",")
        match chance.randrange(4):
            case 0:
                del lines[place]
            case 1:
                lines.insert(place, ",".join([lines[place][:1], *fields[1:]]))
            case 2:
                lines = [*lines[:place], lines[place][: chance.randrange(40)]]
            case 3:
                fields = lines[place].split(",")
                fields[chance.randrange(len(fields))] = chance.choice(ODD + KINDS)
                lines[place] = ",".join(fields)
        lines = lines or [""]
    return "\n".join(lines)


def test_a_damaged_log_is_refused_by_its_line_or_works_everywhere():
    refusals = []
    for seed in range(400):
        try:
            view = from_log(damaged(random.Random(seed)))
        except WolfdeskError as error:
            refusals.append(str(error))
            continue
        assert jsonl.parse(jsonl.write(view), "game.jsonl") == view, seed
        assert from_log(writer.write(view)).events == view.events, seed
        knowledge(view.seen_by("public"))
        assert export(view, FORMATS[seed % len(FORMATS)])
    assert 100 < len(refusals) < 350
    assert all(refusal.startswith("game.log, line ") for refusal in refusals)
