import json
import random
import re

import pytest
from pydantic import ValidationError
from PySide6.QtWidgets import QMessageBox
from typer.testing import CliRunner

from wolfdesk.cli.main import app
from wolfdesk.game.roles import ROLES, Role, Rules
from wolfdesk.game.village import Village
from wolfdesk.library.villages import load_village, own_villages, save_village
from wolfdesk.ui.new_game.editor import VillageEditor, problem_text
from wolfdesk.ui.wording import Wording


def editing(desk, button):
    desk.click_on(button)
    (editor,) = (each for each in desk.window.findChildren(VillageEditor) if each.isVisible())
    return editor


def mine(name, like="aiwolf5"):
    save_village(village := load_village(like).model_copy(update={"name": name}))
    return village


def test_the_editor_has_words_for_every_reason_that_a_village_is_refused():
    chance, say, verdicts, keys_seen = random.Random(5), Wording("ja"), [], set()
    for _ in range(3000):
        rules = chance.choice(list(Rules))
        roles = sorted(ROLES[rules])
        keys = {
            "name": "x",
            "rules": rules,
            "roles": {role: chance.choice((0, 1, 1, 1, 1, 1, 2, 6)) for role in roles},
        }
        if rules is Rules.ONE_NIGHT:
            keys |= {"centre": chance.randint(2, 5), "werewolf_chance": chance.choice((None, 0.5))}
            keys["always_dealt"] = tuple(chance.choices(roles, k=chance.randint(0, 4)))
        try:
            playable = bool(Village(**keys))
        except ValidationError:
            playable = False
        problems = list(Village.model_construct(**keys).problems())
        assert playable != bool(problems), keys
        assert not any(re.search("[a-z]", problem_text(problem, say)) for problem in problems)
        keys_seen |= {problem.key for problem in problems}
        verdicts.append(playable)
    assert 500 < sum(verdicts) < 2500
    assert len(keys_seen) == 9


def test_every_reason_shows_as_the_village_changes(open_desk):
    desk = open_desk(language="ja")
    editor = editing(desk, desk.window.play.form.new_village)
    editor.name.setText("村")
    assert (editor.verdict.text()[:9], editor.save.isEnabled()) == ("✓ 9人で遊べます", True)
    editor.cards.counts[Role.WEREWOLF].choose(10)
    assert "2枚減らして" in editor.verdict.text()
    assert "人狼10人に対してほかが7人" in editor.verdict.text()
    assert not editor.save.isEnabled()


def test_a_saved_village_is_chosen_and_plays_by_name_in_the_terminal(open_desk):
    desk = open_desk()
    form = desk.window.play.form
    editor = editing(desk, form.new_village)
    editor.name.setText(" 金曜 Night ")
    editor.rules.choose("one_night")
    editor.cards.counts[Role.THIEF].choose(1)
    editor.cards.always[Role.SEER].choose(1)
    editor.options.choices["order"].choose("bid")
    editor.chance.setText("７０")
    desk.click_on(editor.save)
    assert (form.village.currentText(), form.edit_village.isVisible()) == ("金曜 Night · yours", True)
    assert form.preview.header.village == Village(
        name="金曜 Night",
        rules="one_night",
        roles={"villager": 3, "werewolf": 2, "seer": 1, "madman": 1, "thief": 1},
        order="bid",
        always_dealt=["seer"],
        werewolf_chance=0.7,
    )
    played = CliRunner().invoke(app, ["play", "--village", "金曜 night", "--model", "random", "--json"])
    assert len(json.loads(played.stdout)["seats"]) == 6


def test_a_name_that_is_taken_cannot_be_saved_even_if_it_was_free_a_moment_ago(open_desk):
    desk = open_desk()
    editor = editing(desk, desk.window.play.form.new_village)
    editor.name.setText("ＣＬＡＳＳＩＣ")
    assert ("already" in editor.verdict.text(), editor.save.isEnabled()) == (True, False)
    editor.name.setText("mine")
    other = mine("Mine")
    desk.click_on(editor.save)
    assert "already" in desk.complaint()
    assert (load_village("mine"), editor.isVisible()) == (other, True)


@pytest.mark.parametrize("like", ["aiwolf13", "one-night"])
def test_renaming_a_village_changes_nothing_else(open_desk, like):
    village = mine("old", like)
    desk = open_desk()
    desk.window.play.form.village.choose("old")
    editor = editing(desk, desk.window.play.form.edit_village)
    editor.name.setText("new")
    desk.click_on(editor.save)
    assert list(own_villages()) == [desk.window.play.form.village.currentData()] == ["new"]
    assert load_village("new") == village.model_copy(update={"name": "new"})


def test_a_village_is_deleted_only_after_a_yes(open_desk):
    mine("doomed")
    desk = open_desk()
    form = desk.window.play.form
    assert not form.edit_village.isVisible()
    form.village.choose("doomed")
    editor = editing(desk, form.edit_village)
    for answer, left in (("Cancel", ["doomed"]), ("Delete", [])):
        desk.click_on(editor.delete)
        (box,) = (box for box in desk.window.findChildren(QMessageBox) if box.isVisible())
        desk.click_on(next(button for button in box.buttons() if button.text() == answer))
        assert list(own_villages()) == left
    assert (form.village.currentData(), form.village.findData("doomed")) == ("standard", -1)
