import pytest

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.game.statements import ANY
from wolfdesk.language.protocol import MAX_DEPTH, ProtocolError, parse, write

VOTE = st.Will(Action.VOTE, 5)


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ("Over", st.Control.OVER),
        ("Skip", st.Control.SKIP),
        ("ESTIMATE Agent[02] POSSESSED", st.Estimate(2, Role.MADMAN)),
        ("Agent[03] COMINGOUT Agent[03] SEER", st.ComingOut(3, Role.SEER, subject=3)),
        ("RETRACT MEDIUM", st.Retract(Role.MEDIUM)),
        ("DIVINATION Agent[12]", st.Will(Action.DIVINE, 12)),
        ("ANY ATTACKED Agent[03]", st.Did(Action.ATTACK, 3, subject=ANY)),
        ("DIVINED Agent[01] WEREWOLF", st.Divined(1, Species.WEREWOLF)),
        ("IDENTIFIED ANY ANY", st.Identified(ANY, ANY)),
        ("DISAGREE WHISPER day2 ID:7", st.Stance(False, 2, 7, whisper=True)),
        ("REQUEST ANY (VOTE Agent[05])", st.Ask(ANY, VOTE)),
        ("INQUIRE Agent[02] (VOTE ANY)", st.Inquire(2, st.Will(Action.VOTE, ANY))),
        (
            "BECAUSE (DAY 1 (VOTE Agent[05])) (NOT (VOTE Agent[05]))",
            st.Because(st.OnDay(1, VOTE), st.Not(VOTE)),
        ),
        ("OR (VOTE Agent[05]) (VOTE Agent[05]) (VOTE Agent[05])", st.Joined(st.Connective.OR, (VOTE,) * 3)),
    ],
)
def test_text_and_statement_correspond(text, statement):
    assert parse(text) == statement
    assert write(statement) == text


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("OVER", "Over"),
        (" ｖｏｔｅ　Ａｇｅｎｔ１\r\n", "VOTE Agent[01]"),
        ("REQUEST(VOTE Agent[05])", "REQUEST ANY (VOTE Agent[05])"),
        ("REQUEST(Agent[02] VOTE Agent[05])", "REQUEST Agent[02] (VOTE Agent[05])"),
        ("Agent3 REQUEST Agent2 (Agent2 GUARD Agent4)", "Agent[03] REQUEST Agent[02] (GUARD Agent[04])"),
        ("Agent3 INQUIRE Agent2 (Agent3 VOTE ANY)", "Agent[03] INQUIRE Agent[02] (Agent[03] VOTE ANY)"),
        ("Agent1 AND(Agent1 VOTE ANY)(Agent2 VOTE ANY)", "Agent[01] AND (VOTE ANY) (Agent[02] VOTE ANY)"),
        ("REQUEST Agent2 (NOT (Agent2 VOTE ANY))", "REQUEST Agent[02] (NOT (VOTE ANY))"),
    ],
)
def test_every_spelling_has_one_canonical_text(text, canonical):
    assert parse(text) == parse(canonical)
    assert write(parse(text)) == canonical


def test_the_speaker_is_the_understood_subject():
    assert parse("Agent[02] VOTE Agent[05]", speaker=2) == VOTE


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "expected a verb"),
        ("LYNCH Agent[01]", 'found "LYNCH"'),
        ("VOTE Agent[00]", "counted from Agent"),
        ("VOTE Agent" + "9" * 5000, "expected a player"),
        ("DIVINED Agent[01] SEER", '"HUMAN" or "WEREWOLF"'),
        ("NOT (Over)", "expected a verb"),
        ("NOT (VOTE ANY", r'expected "\)", found nothing'),
        ("AND (VOTE ANY)", r'expected "\("'),
        ("XOR (VOTE ANY) (VOTE ANY) (VOTE ANY)", "the end of the sentence"),
        ("AGREE TALK 1 ID:2", "as in day1"),
    ],
)
def test_an_error_says_what_was_expected(text, complaint):
    with pytest.raises(ProtocolError, match=complaint):
        parse(text)


def test_nesting_is_limited():
    deepest = "NOT (" * MAX_DEPTH + "VOTE ANY" + ")" * MAX_DEPTH
    assert write(parse(deepest)) == deepest
    with pytest.raises(ProtocolError, match="50 levels"):
        parse("NOT (" * 100_000)
