import json
import string
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.bench.tournament.made_up import plan
from tests.bench.tune.coached import edit, reply
from wolfdesk.bench.tune.revision import LONGEST_PLAYBOOK, Original, RefusedError
from wolfdesk.language.phrases import phrases
from wolfdesk.paths import ASSETS

TEXT = "# Seer\n\n## night\n- Check the loud.\n- Check the quiet.\n\n## talk, not claimed\n- Come out.\n"


@cache
def header(language="en"):
    return plan("logic", lang=language).header


def revised(*edits):
    return Original(TEXT, header()).revised(reply(*edits))


def test_advice_is_replaced_in_place_removed_or_added_under_a_heading_of_its_own():
    made = revised(edit("Check the leader.", 1, "night"), edit("", 3), edit("Keep calm.", 0, "ＮＩＧＨＴ"))
    assert (
        made.text == "# Seer\n\n## night\n- Check the leader.\n- Check the quiet.\n\n## night\n- Keep calm.\n"
    )
    assert [(each.added, each.when, each.advice) for each in made.changes] == [
        (False, "night", "Check the loud."),
        (False, "talk, not claimed", "Come out."),
        (True, "night", "Check the leader."),
        (True, "night", "Keep calm."),
    ]


@pytest.mark.parametrize(
    "path", sorted(ASSETS.glob("playbooks/*/*.md")), ids=lambda p: f"{p.parent.name}/{p.stem}"
)
def test_every_shipped_playbook_keeps_all_that_an_edit_does_not_touch(path):
    original = Original(path.read_text(encoding="utf-8"), header(path.parent.name))
    for when in original.situations[-2:]:
        after = Original(original.revised(reply(edit("New.", 0, when))).text, header(path.parent.name))
        assert after.items[:-1] == original.items
        assert after.heading(after.items[-1].when) == when


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Sure!", "form"),
        (reply(), "form"),
        (reply(*(edit(f"Do {n}.") for n in range(4))), "form"),
        ('{"edits": ' + "[" * 5000 + "}", "form"),
        (reply(edit("Run.", -1)), "form"),
        (reply(edit("Run.", 4)), "number"),
        (reply(edit("Run.", 1), edit("Hide.", 1)), "number"),
        (reply(edit("Run.", 0, "../../werewolf.md")), "situation"),
        (reply(edit("Run. " * 100)), "long"),
        (reply(edit("x" * 240)), "long"),
        (reply(edit("…")), "wordless"),
        (reply(edit("Hide <!-- the rest")), "markup"),
        (reply(edit("Hide\u202e it")), "markup"),
        (reply(edit("Hide\ud800")), "markup"),
        (reply(edit("Come out.", 3, "talk, not claimed")), "unchanged"),
        (reply(edit("Check the loud.", 0, "night")), "unchanged"),
        (reply(edit("")), "unchanged"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_a_bad_reply_is_refused_with_its_reason(text, reason):
    with pytest.raises(RefusedError, match=f"^{reason}$"):
        Original(TEXT, header()).revised(text)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_advice_may_not_name_a_player(language):
    advice = {"en": "Vote for {}.", "ja": "{}に投票しましょう。"}[language].format(header(language).names[0])
    with pytest.raises(RefusedError, match="name"):
        Original(TEXT, header(language)).revised(reply(edit(advice)))


def test_a_servers_wrapping_and_extra_keys_are_ignored():
    body = json.dumps({"file": "/tmp/x.md", "edits": [edit("Keep calm.") | {"path": "../x"}]})
    made = Original(TEXT, header()).revised(f"<think>{{hm}}</think>Here:\n```json\n{body}\n```")
    assert made.text == TEXT + "\n## always\n- Keep calm.\n"


def test_advice_that_the_schema_cut_off_keeps_its_whole_sentences():
    assert revised(edit(("Keep calm. And then " + "x" * 240)[:240])).changes[0].advice == "Keep calm."


def test_a_full_playbook_may_change_but_not_grow():
    full = Original("## always\n" + "- Some long advice.\n" * (LONGEST_PLAYBOOK // 20), header())
    with pytest.raises(RefusedError, match="size"):
        full.revised(reply(edit("More.")))
    assert "- Less." in full.revised(reply(edit("Less.", 1))).text


@given(
    st.lists(
        st.sampled_from(["\n", "\r", "## night", "- ", "---", "＃", "1. ", "a", " ", "\x85", "<!", "--"])
    )
)
def test_no_advice_can_add_a_heading_or_alter_another_piece(parts):
    with suppress(RefusedError):
        after = Original(revised(edit("".join(parts))).text, header())
        assert after.items[:-1] == Original(TEXT, header()).items


def test_both_languages_have_the_same_words_and_fields():
    def shape(language):
        return {
            (table, key): {field for _, field, _, _ in string.Formatter().parse(str(text)) if field}
            for table, words in phrases(language, "tune").items()
            for key, text in words.items()
        }

    assert shape("en") == shape("ja")


def test_a_revision_keeps_the_comments_above_the_advice_that_they_were_above():
    text = "<!-- Mine. -->\n# Seer\n## night\n- Loud.\n<!-- Worked\nin May. -->\n- Quiet.\n<!-- - Old. -->\n"
    made = Original(text, header()).revised(reply(edit("Leader.", 1, "night")))
    assert made.text == (
        "# Seer\n<!-- Mine. -->\n\n## night\n- Leader.\n<!-- Worked\nin May. -->\n- Quiet.\n<!-- - Old. -->\n"
    )
