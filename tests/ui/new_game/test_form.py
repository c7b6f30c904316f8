import json
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from tests.ui.desk import saved
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import Assist, Memory
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.library.villages import load_village, own_villages, save_village, village_names
from wolfdesk.lobby import Lobby, PersonSeat, Setup
from wolfdesk.ui.app_context import preferences
from wolfdesk.ui.new_game.assist_fields import RANGES
from wolfdesk.ui.new_game.saved_setup import KEY, recall, remember
from wolfdesk.ui.session.game_session import SessionState

RICH = Setup(
    village="classic",
    options={"order": "bid", "tie": "lot", "last_words": True, "repeat_guard": False, "rounds": 3},
    players=15,
    announce=False,
    combination=[],
    person=PersonSeat(15, "健太", "olivia", "seer"),
    model="served",
    werewolves="logic",
    seats={14: "local"},
    planner="local",
    language="ja",
    assist=Assist.COACH,
    memory=Memory.DIGEST,
    guard=False,
    sampling={"temperature": 0, "top_p": 0.5, "speech_tokens": 80, "thinking": False},
    personas=False,
    setting='A "quiet", <b>lighthouse</b>',
)


class Shut(Lobby):
    """Seats nobody, so that a test may ask for any model."""

    async def downloads(self, wanted):
        raise WolfdeskError("files.sentence", clause="Shut")


@pytest.fixture
def open_form(open_desk, models):
    return lambda **more: open_desk(Shut, **more).window.play.form


@pytest.fixture
def form(open_form):
    return open_form()


def submitted(form):
    wanted = []
    form.window().app.play_wanted.connect(wanted.append)
    form.start.click()
    return wanted[0]


def offered(choice):
    return [choice.itemData(row) for row in range(choice.count())]


def test_the_form_asks_for_all_that_was_chosen(form):
    form.village.choose("one-night-box")
    form.deal.players.choose(3)
    form.deal.combination.choose("werewolf werewolf seer")
    form.deal.announce.choose(True)
    form.you.part.choose(True)
    form.you.seat.choose(2)
    form.you.name.setText("健太")
    form.you.portrait.choose("leo")
    form.you.role.choose("seer")
    for seat in (2, 3, 5):
        form.seats.choices[seat].choose("served")
    assert form.preview.header.names == ("Alice", "健太", "Charlie")
    assert submitted(form) == Setup(
        village="one-night-box",
        players=3,
        combination=["werewolf", "werewolf", "seer"],
        announce=True,
        person=PersonSeat(2, "健太", "leo", "seer"),
        model="local",
        seats={3: "served"},
        language="en",
    )
    assert "1 set" in form.seats.unfold.text()


def test_only_what_can_be_dealt_is_offered(form):
    form.village.choose("one-night")
    assert len(offered(form.deal.combination)) == 1 + 35
    form.deal.combination.choose("werewolf hunter thief tanner")
    assert offered(form.you.role) == ["", "villager", "werewolf", "hunter", "thief", "tanner"]
    form.village.choose("one-night-box")
    assert offered(form.deal.players) == [3, 4, 5, 6, 7]
    form.deal.players.choose(7)
    assert "2 lie in the centre: villager\N{NO-BREAK SPACE}×5" in form.cards.text()


def test_one_night_choices_do_not_follow_into_another_village(form):
    form.village.choose("one-night")
    form.deal.combination.setCurrentIndex(35)
    form.deal.announce.choose(True)
    form.you.part.choose(True)
    form.you.role.choose("tanner")
    form.village.choose("standard")
    setup = submitted(form)
    assert (setup.combination, setup.announce, setup.person.role, form.problem.text()) == ([], False, "", "")


def test_a_name_that_cannot_be_used_is_explained_as_it_is_typed(form):
    form.you.part.choose(True)
    form.you.name.setText("Seer")
    assert "Choose another name" in form.problem.text()
    form.you.name.setText("Seera")
    assert form.problem.isHidden()


def test_a_server_is_not_said_to_run_on_this_computer(form):
    form.model.choose("served")
    assert form.model.currentText() == "served · server"
    assert form.about.text().startswith("Runs on a server")


def test_every_folded_choice_reaches_the_game_and_is_counted(form):
    form.village.choose("classic")
    form.deal.players.choose(15)
    options, you, assist = form.options, form.you, form.assist
    for choice, value in (
        *((options.choices["order"], "bid"), (options.choices["tie"], "lot"), (options.rounds, 3)),
        *((you.part, True), (you.seat, 15), (you.portrait, "olivia"), (you.role, "seer")),
        *((form.model, "served"), (form.language, "ja"), (form.seats.choices[14], "local")),
        *((form.seats.werewolves, "logic"), (form.seats.planner, "local")),
        *((assist.assist, "coach"), (assist.memory, "digest"), (assist.guard, "off")),
        *((assist.thinking, "off"), (form.persona.personas, "off"), (form.persona.setting, "own")),
    ):
        choice.choose(value)
    options.switches["last_words"].click()
    options.switches["repeat_guard"].click()
    you.name.setText("健太")
    form.persona.words.setText(RICH.setting)
    for key, typed in {"temperature": "０", "top_p": "　０。５", "speech_tokens": "８０"}.items():
        assist.numbers[key].setText(typed)
    counts = [part.unfold.text()[-7:] for part in (form.rules, form.seats, assist, form.persona)]
    assert counts == ["(5 set)", "(3 set)", "(7 set)", "(2 set)"]
    assert submitted(form) == RICH


@pytest.mark.parametrize(
    "setup",
    [
        RICH,
        Setup(
            "one-night-box",
            {"order": "bid"},
            3,
            ["werewolf", "werewolf", "seer"],
            True,
            model="random",
            language="ja",
        ),
    ],
)
def test_the_next_launch_has_all_that_was_chosen_but_the_seed(open_form, setup):
    first = open_form()
    first.adopt(setup)
    first.seed.setText("42")
    assert submitted(first) == replace(setup, seed=42)
    first.window().close()
    assert submitted(open_form()) == setup


def test_a_seed_serves_one_game_unless_it_is_asked_for_again(open_desk):
    desk = open_desk()
    form = desk.window.play.form
    form.village.choose("one-night")
    form.options.choices["order"].choose("bid")
    desk.start("one-night", seed="42")
    desk.until_state(SessionState.OVER)
    header = saved()[0][0].header
    assert (header.seed, header.village.order, form.seed.text()) == (42, "bid", "")
    form.same_seed.click()
    assert form.seed.text() == "42"


def test_what_has_gone_is_named_and_the_rest_is_kept(open_form, tmp_path):
    lost = {"village": "sunk", "model": "retired", "personas": tmp_path / "cast.toml", "seats": {2: "left"}}
    remember(preferences(), replace(RICH, **lost, prompts=tmp_path / "drafts"))
    form = open_form()
    assert form.gone.isVisible()
    assert form.gone.text().endswith("sunk, drafts, cast.toml, retired, left")
    back = {
        "village": "standard",
        "options": {},
        "players": 9,
        "model": "local",
        "seats": {},
        "personas": True,
    }
    assert submitted(form) == replace(RICH, **back, person=replace(RICH.person, seat=1))


@pytest.mark.parametrize(
    "stored",
    [
        "{",
        json.dumps({"version": 2, "setup": {"village": "classic"}}),
        json.dumps(
            {"version": 1, "setup": {"players": 99, "options": {"tie": [], "fox": 1}, "combination": ["fox"]}}
        ),
    ],
)
def test_a_memory_that_cannot_be_read_leaves_the_defaults(open_form, stored):
    preferences().setValue(KEY, stored)
    setup = submitted(open_form())
    assert (setup.village, setup.players, setup.model, setup.options) == ("standard", 9, "local", {})


def test_version_1_of_the_memory_is_read():
    preferences().setValue(
        KEY, '{"version":1,"setup":{"village":"classic","seats":{"2":"logic"},"guard":false}}'
    )
    assert recall(preferences()) == Setup(village="classic", seats={2: "logic"}, guard=False)


def test_reset_restores_every_default(form):
    form.adopt(RICH)
    form.reset.click()
    assert submitted(form) == Setup(players=9, combination=[], announce=False, model="local", language="en")


def test_the_lists_follow_the_catalogue(form, models, qtbot):
    form.model.choose("served")
    form.seats.choices[2].choose("local")
    models.write_text(models.read_text().replace("served", "fresh"))
    form.window().app.catalogue_changed.emit()
    qtbot.waitUntil(lambda: "fresh" in offered(form.seats.werewolves))
    assert "served" in form.gone.text()
    assert (form.model.currentData(), form.seats.seats) == ("local", {2: "local"})


def test_a_village_that_is_deleted_between_games_gives_way_to_the_default(form):
    save_village(load_village("aiwolf5").model_copy(update={"name": "mine"}))
    form.refresh()
    form.village.choose("mine")
    own_villages()["mine"].unlink()
    form.refresh()
    assert (form.village.currentData(), "mine" in offered(form.village)) == ("standard", False)
    assert "mine" in form.gone.text()


def test_a_language_that_a_model_forced_ends_with_that_model(open_form):
    form = open_form(language="ja")
    form.model.choose("smollm2-135m")
    assert form.language.currentData() == "en"
    form.model.choose("logic")
    assert form.language.currentData() == "ja"
    form.seats.werewolves.choose("smollm2-135m")
    assert "smollm2-135m は日本語を話せない" in form.about.text()


def test_mistakes_are_explained_in_the_windows_language(open_form):
    form = open_form(language="ja")
    for key, typed in (("temperature", "9"), ("top_p", "nan"), ("top_p", "0,5"), ("speech_tokens", "1.5")):
        form.assist.numbers[key].setText(typed)
        assert form.problem.text().startswith(form.assist.numbers[key].accessibleName() + "には")
        form.assist.numbers[key].clear()
    form.you.part.choose(True)
    form.you.name.setText("人狼")
    assert "別の名前" in form.problem.text()


def test_the_catalogue_takes_both_ends_of_each_range():
    for key, ends in RANGES.items():
        assert [getattr(Entry(name="a", model="a/b", **{key: end}), key) for end in ends] == list(ends)


def test_every_number_of_seats_that_is_offered_can_be_played(form):
    for name in village_names():
        form.village.choose(name)
        for size in (offered(form.deal.players)[end] for end in (0, -1)):
            form.deal.players.choose(size)
            assert (form.problem.text(), form.preview.header.village.size) == ("", size)


def test_a_persona_file_is_checked_when_it_is_chosen(form, tmp_path):
    (path := tmp_path / "cast.toml").write_text("[zorro]\n")
    personas = form.persona.personas
    personas.setCurrentIndex(personas.count() - 1)
    dialog = form.findChild(QFileDialog)
    dialog.findChild(QWidget, "fileNameEdit").setText(str(path))
    dialog.accept()
    assert "zorro" in form.problem.text()
    path.write_text('[alice]\nvoice = "Hums."\n')
    assert submitted(form).personas == path


@pytest.mark.parametrize("language", ["en", "ja"])
def test_fifteen_seats_unfolded_fit_the_width_and_tab_from_top_to_bottom(open_form, qtbot, language):
    form = open_form(language=language)
    form.adopt(RICH)
    for part in (form.rules, form.seats, form.assist, form.persona):
        part.unfold.click()
    page = form.scroller.widget()
    qtbot.waitUntil(lambda: page.height() > 1200)
    assert page.width() <= form.scroller.viewport().width()
    assert form.window().size().toTuple() == (1100, 700)
    form.village.setFocus()
    heights = []
    while page.isAncestorOf(field := form.window().focusWidget()):
        heights.append(field.mapTo(page, field.rect().center()).y())
        qtbot.keyClick(field, Qt.Key.Key_Tab)
    assert heights == sorted(heights)
    assert (len(heights) > 45, field) == (True, form.start)
