from itertools import pairwise
from typing import Annotated

import pytest
from pydantic import Field
from PySide6.QtCore import Qt

from wolfdesk.bench.kinds import KINDS, begin
from wolfdesk.bench.runs import all_runs
from wolfdesk.bench.settings.base import Flag
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models.inventory import survey
from wolfdesk.paths import ASSETS
from wolfdesk.ui.bench.forms.form import RunForm


def test_untouched_forms_ask_for_what_the_commands_do(bench):
    page = bench()
    page.form("probes")
    for kind, settings_type in KINDS.items():
        page.dialog.tabs[kind].click()
        seed = {} if kind == "probes" else {"seed": 7}
        page.dialog.form.widgets["seed"].setText(str(seed.get("seed", "")))
        assert page.dialog.form.read()().settings == begin(settings_type(**seed)).settings


def test_a_new_setting_gets_a_field_that_keeps_to_its_limits(bench):
    class Longer(KINDS["probes"]):
        rounds: Annotated[int, Field(ge=1, le=4), Flag("Rounds.")] = 2

    page = bench()
    form = RunForm(page.screen.app, survey(), Longer)
    field = form.widgets["rounds"]
    assert (form.more.body.isAncestorOf(field), field.placeholderText()) == (True, "2")
    field.setText("4")
    assert form.read().args[0].rounds == 4
    field.setText("5")
    with pytest.raises(WolfdeskError, match="1 to 4"):
        form.read()


def test_tuning_offers_the_villages_roles_and_runs_to_a_report(bench):
    page = bench()
    form = page.form("tune")
    assert form.widgets["roles"].findData("medium") < 0
    form.widgets["village"].choose("standard")
    assert form.widgets["roles"].findData("medium") > 0
    form.widgets["village"].choose("aiwolf5")
    form.widgets["model"].choose("tiny")
    form.widgets["roles"].choose("seer")
    for field in (
        form.extent.number,
        form.widgets["attempts"],
        form.widgets["study"],
        form.widgets["rounds"],
    ):
        field.setText("1")
    page.click("Start")
    page.until_states({1: "Needs a download"})
    assert all_runs()[0].settings["roles"] == ["seer"]
    page.click("Download and start")
    page.until_states({1: "Finished"})
    assert page.until_drawn().data["games"] > 0
    assert "--" not in page.notes()
    assert not page.screen.results.made.isVisible()


def test_a_tournament_takes_each_contestants_assist_memory_and_playbooks(bench):
    form = bench().form("tournament")
    first, second, third, fourth = form.entrants.lines[0], *(form.entrants.add() for _ in range(3))
    for line in (first, second):
        line.model.choose("tiny")
    for line in (second, third):
        line.assist.choose("coach")
    second.memory.choose("digest")
    second.playbooks.take(ASSETS / "playbooks")
    third.model.choose("logic:30")
    form.entrants._removers[fourth].click()
    form.extent.unit.choose("hours")
    form.extent.number.setText("０．５")
    form.widgets["seed"].setText("0")
    plan = form.read()().settings
    names = [each["name"] for each in plan["entrants"]]
    assert names == ["tiny", "tiny (coach, digest, playbooks)", "logic:30"]
    assert plan["entrants"][1]["playbooks"]
    assert (plan["hours"], plan["deals"], plan["seed"]) == (0.5, None, 0)


def test_a_comparison_comes_first_and_says_what_gap_its_size_can_show(bench):
    page = bench()
    form = page.form("compare")
    assert next(iter(page.dialog.tabs)) == "compare"
    assert form.widgets["outlook"].text().startswith("100 deals can show a gap of about 6.2 points")
    form.extent.number.setText("４００")
    assert "about 3.1 points" in form.widgets["outlook"].text()
    form.extent.unit.choose("hours")
    assert "in 8 h." in form.widgets["outlook"].text()
    form.widgets["listeners"].choose("tiny")
    form.widgets["margin"].setText("1.5")
    plan = form.read()().settings
    assert (plan["listeners"], plan["margin"], plan["hours"]) == (["tiny"], 0.015, 8)


def test_mixed_tables_and_whole_sides_exclude_each_other(bench):
    boxes = bench().form("tournament").schedules
    for name, ticked in (("anchors", 1), ("self-play", 2), ("mixed", 1)):
        boxes[name].click()
        assert (boxes[name].isChecked(), sum(box.isChecked() for box in boxes.values())) == (True, ticked)


def test_a_mistake_is_named_in_the_form_and_begins_nothing(bench):
    page = bench()
    form = page.form("tournament")
    for typed in ("", "0", "1.5", "many", "9" * 30):
        form.extent.number.setText(typed)
        page.click("Start")
        assert page.refusal() == "Give a whole number of deals from 1 to 100,000."
    form.extent.number.setText("1")
    form.schedules["round-robin"].setChecked(True)
    page.click("Start")
    assert "Nobody has an opponent" in page.refusal()
    assert all_runs() == []


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_run_starts_from_a_file_once_it_is_right(bench, tmp_path, language):
    page, path = bench(language=language), tmp_path / "run.toml"
    page.form("tournament")
    path.write_text("dealz = 1")
    page.dialog.file.click()
    page.pick(path)
    assert "run.toml: dealz: " in page.refusal()
    path.write_text('contestants = ["random", "random"]\r\ndeals = 1', encoding="utf-8-sig")
    page.dialog.file.click()
    page.pick(path)
    page.until_states({1: page.screen.app.say("bench_status.finished")})
    assert (page.until_drawn().data["games"], page.until_drawn().language) == (2, language)


def test_the_tab_key_goes_through_a_form_from_top_to_bottom(bench):
    page = bench()
    form = page.form("tournament")
    form.entrants.add()
    page.desk.settle()
    widget, heights = page.dialog.tabs["probes"], []
    while widget is not page.dialog.start:
        if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            heights.append(widget.mapTo(page.dialog, widget.rect().center()).y())
        widget = widget.nextInFocusChain()
    assert len(heights) > 20
    assert all(below > above - 5 for above, below in pairwise(heights))


def test_a_run_begun_in_a_japanese_window_is_in_japanese_whatever_the_locale(bench, tmp_path, home):
    (home / "models.toml").write_text('default = "both"\n[models.both]\nmodel = "test/both"\n')
    page = bench(language="ja")
    page.form("probes")
    for name, text in {
        "tournament": 'contestants = ["logic"]',
        "tune": 'model = "both"',
        "speed": "",
    }.items():
        page.dialog.tabs[name].click()
        runs = [page.dialog.form.read()()]
        if text:
            (tmp_path / "run.toml").write_text(text)
            runs.append(page.dialog.form.from_file(tmp_path / "run.toml"))
        assert {run.settings.get("games", run.settings)["table"]["language"] for run in runs} == {"ja"}
