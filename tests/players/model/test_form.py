import pytest

from wolfdesk.players.model.form import OptionalChoice, Prose, ShortTexts, as_asked, recovered

NAMES = ["Ann", "Anna", "Bob", "イブ", "no swap", "J. R."]
VOTE = {"reason": Prose(100, 30), "target": dict.fromkeys(NAMES, 1)}
CLAIMS = {"say nothing new": (), "retract seer": (1,), "retract seer and claim medium": (2,)}
PLAN = {"thought": Prose(100, 30), "claim": CLAIMS, "suspect": {"nobody": None, "Bob": 2}}


def read(reply, form=VOTE, cut_short=False):
    return recovered(reply, form, ["Bob", "Dave"], cut_short)


@pytest.mark.parametrize(
    ("reply", "target"),
    [
        ('```json\n{"reason": "Ann is fine", "target": "Bob"}\n```', "Bob"),
        ('Sure {ok}! {"answer": {"Target": "ＢＯＢ "}} Ann is next.', "Bob"),
        ('{"reason": "Ann is\nfine", "target": ["bob"]}', "Bob"),
        ("{'reason': 'Ann is fine', 'target': 'Bob',}", "Bob"),
        ('{"reason": "She said "no" to Ann", "target": "Bob"', "Bob"),
        ("- **Reason:** Ann is fine\n- **Target:** Bob.", "Bob"),
        ("reason：アンは白\ntarget：イブさん", "イブ"),
        ('<think>{"target": "Ann"}</think>{"target": "Bob"}', "Bob"),
        ("<|channel>thought\ntarget: Ann<channel|>Bob", "Bob"),
        ("I vote for Anna. It is not an easy choice.", "Anna"),
        ("ｲﾌﾞに投票します。", "イブ"),
        ("I choose no swap tonight.", "no swap"),
        ("I vote for J. R. today", "J. R."),
        ("**Bob**\nAnn has been helpful.", "Bob"),
    ],
)
def test_a_choice_is_recovered_from_what_the_model_said(reply, target):
    assert as_asked(reply, VOTE) is None
    assert read(reply)["target"] == target


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Ann or Bob.",
        "I won't vote for Bob.",
        "Anyone but Bob.",
        "イブには投票しません。",
        "ドライブに行きます。",
        "Bobby.",
        "Dave, because Bob said so.",
        "<think>Bob",
        '{"reason": "Bob is the seer", "target": "Dave"}',
        '{"reason": "Bob is the seer", "target": 2}',
        '{"reason": "Bob is the seer", "target": null}',
        '{"reason": "Bob is the seer"}',
        '{"reason": "Bob is the se',
        '{"reason": "", "target": "Bob", "target": "Ann"}',
        '{"target": "Bob"} or {"target": "Ann"}',
        '{"target": ["Ann", "Bob"]}',
        pytest.param('{"a":' * 3000, id="nested"),
    ],
)
def test_no_choice_is_guessed(reply):
    assert as_asked(reply, VOTE) is None
    assert "target" not in read(reply)


@pytest.mark.parametrize("reply", ['{"reason": "x", "target": "Ann', "target: Ann", "I think Bob is"])
def test_a_reply_that_was_cut_off_is_not_completed(reply):
    assert "target" not in read(reply, cut_short=True)


def test_prose_is_its_own_reason():
    assert read("Bob lied.") == {"reason": "Bob lied.", "target": "Bob"}


def test_a_name_in_prose_settles_no_field_of_a_longer_form():
    assert read("Bob is the seer.", PLAN) == {"thought": "Bob is the seer."}


def test_the_longest_wording_wins_and_null_says_nothing():
    reply = '{"claim": "I retract seer and claim medium", "suspect": null}'
    assert read(reply, PLAN) == {"thought": "", "claim": "retract seer and claim medium", "suspect": "nobody"}


FREE = {
    "reads": ShortTexts(("Ann", "Bob"), 20),
    "trust": OptionalChoice({"nobody": None, "Bob": 2}),
    "vote": {"Bob": 2},
}


def test_reads_and_extra_choices_may_be_left_out_but_not_made_up():
    assert as_asked('{"vote": "Bob"}', FREE) == {"vote": "Bob", "reads": {}}
    assert as_asked('{"vote": "Bob", "trust": "Zed"}', FREE) is None


def test_reads_are_found_in_a_loose_reply_and_only_on_real_players():
    reply = 'Here:\n```json\n{"reads": {"ann": "quiet", "Zed": "odd", "Bob": 3}, "vote": "Bob"}\n```'
    assert read(reply, FREE) == {"reads": {"Ann": "quiet"}, "vote": "Bob"}
