"""The board: what it says, and that it fits."""

from dataclasses import replace
from itertools import combinations

import pytest
from PySide6.QtCore import QRectF, QSize, Qt

from tests.reasoning.scenes import Scene
from tests.ui.table.charts.crowd import HUMAN, WEREWOLF, crowd, tell
from tests.ui.table.charts.test_charts import spoken
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import ALL
from wolfdesk.game.roles import Action, Role
from wolfdesk.library.marks import Mark
from wolfdesk.table import Shown
from wolfdesk.ui.table.charts.board_chart import BoardChart
from wolfdesk.ui.table.claim_tags import ClaimTags

ROOMY = QSize(960, 600)


@pytest.fixture
def board_of(qtbot):
    def built(view, room=ROOMY):
        qtbot.addWidget(board := BoardChart(ClaimTags(view)))
        board.resize(room)
        board.fit(room)
        return board

    return built


def assert_tidy(board):
    boxes = [chip.box for row in board.placed.rows for chip in row.chips]
    assert all(QRectF(board.rect()).contains(box) for box in boxes)
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_the_board_has_each_claimants_results_by_day_then_the_deaths_and_the_greys(board_of):
    scene = Scene().say(3, "COMINGOUT #3 MEDIUM").say(1, "DIVINED #4 HUMAN").say(2, "DIVINED #4 HUMAN")
    scene.night(5, 2).say(1, "DIVINED #6 WEREWOLF").say(3, "IDENTIFIED #5 HUMAN")
    assert spoken(board_of(scene.view())) == [
        "Executions left: 3",
        "Alice (Claims seer): Day 1 David → human; Day 2 Franz → werewolf",
        "Bob (Claims seer, killed night 1): Day 1 David → human",
        "Charlie (Claims medium): Day 2 Eve → human",
        "Executed: Eve (executed day 1)",
        "Died: Bob (killed night 1)",
        "All ○: David",
        "Greys: Grace; Harry; Isabella",
    ]


def test_results_told_late_go_under_their_own_days_and_too_many_share_one(board_of):
    scene = Scene().say(2, "DIVINED #3 HUMAN", "DIVINED #4 HUMAN").night(8).night(9)
    scene.say(1, "DIVINED #3 HUMAN", "DIVINED #4 HUMAN", "DIVINED #5 WEREWOLF")
    scene.say(6, "IDENTIFIED #9 HUMAN", "IDENTIFIED #8 HUMAN").say(7, "GUARDED #1", "GUARDED #2")
    board = board_of(scene.view())
    assert [
        [(entry.day, entry.seat) for entry in placed.row.entries] for placed in board.placed.rows[:4]
    ] == [
        [(1, 3), (1, 4)],
        [(1, 3), (2, 4), (3, 5)],
        [(2, 8), (3, 9)],
        [(2, 1), (3, 2)],
    ]
    assert_tidy(board)


def test_fellows_potions_and_retractions_are_on_the_board(board_of):
    scene = Scene("witch12").say(1, "DIVINED #9 WEREWOLF")
    tell(scene, 1, st.Retract(Role.SEER))
    tell(scene, 2, st.Did(Action.CURE, 3), st.Did(Action.POISON, 4))
    for seat, fellow in ((5, 6), (6, 5), (7, 5)):
        tell(scene, seat, st.ComingOut(fellow, Role.MASON))
    tell(scene, 8, st.ComingOut(8, Role.HUNTER))
    assert spoken(board_of(scene.view()))[1:] == [
        "Eve (Claims mason): Franz (mutual fellow)",
        "Grace (Claims mason): Eve (named as fellow)",
        "Bob (Claims witch): Cured Charlie; Poisoned David",
        "Others: Harry (Claims hunter); Alice (Takes back seer)",
        "Greys: Alice; David; Isabella; Jack; Karen; Leo",
    ]


def test_a_one_night_board_has_cards_and_no_days_or_executions(board_of, painted):
    scene = Scene("one-night")
    tell(scene, 1, st.SawInCentre(Role.WEREWOLF), st.SawInCentre(Role.TANNER))
    tell(scene, 2, st.Divined(5, WEREWOLF))
    tell(scene, 3, st.Stole(4, Role.VILLAGER))
    board = board_of(scene.view())
    assert [[(e.seat, e.note, e.species) for e in placed.row.entries] for placed in board.placed.rows] == [
        [(None, "werewolf", WEREWOLF), (None, "tanner", HUMAN)],
        [(5, "werewolf", WEREWOLF)],
        [(4, "villager", HUMAN)],
        [(4, "", None), (5, "", None)],
    ]
    assert spoken(board)[-1] == "No claim: David; Eve"
    assert not any("Day" in line or "Executions" in line for line in painted(board))


def test_the_board_is_the_same_whatever_the_view_knows(board_of):
    scene = Scene().dealt(1, Role.SEER).dealt(2, Role.WEREWOLF, (2, 3)).say(2, "DIVINED #4 HUMAN")
    scene.night(5, 6, [ev.Divination(1, 1, 2, WEREWOLF)])
    public, *others = (
        board_of(view).grab().toImage() for view in (scene.view(), *map(scene.view, (1, 2, ALL)))
    )
    assert others == [public] * 3


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("size", [(1100, 700), (1280, 800)])
def test_a_crowds_seventh_day_fits_the_window_without_scrolling(open_desk, language, size):
    desk, record = open_desk(language=language, size=size), crowd(language).view(ALL)
    desk.replay(record, at=len(record.events))
    table = desk.window.play.table
    table.show_marks({1: Mark.TRUSTED, 4: Mark.UNSURE, 5: Mark.SUSPECT})
    desk.settle()
    assert desk.window.size() == QSize(*size)
    assert table.stage.geometry().bottom() < table.pair.parent().y()
    assert table.board.visibleRegion().boundingRect() == table.board.rect()
    assert list(table.board.placed.days) == [1, 2, 3, 4, 5, 6, 7]
    assert_tidy(table.board)


def test_a_board_too_tall_scrolls_to_the_row_that_the_keys_reach(open_desk):
    desk, scene = open_desk(), Scene("grand15")
    for seat in scene.header.seats:
        tell(scene, seat, st.Divined(seat % 15 + 1, HUMAN))
    desk.replay(scene.view(ALL), at=len(scene.events))
    board = desk.window.play.table.board
    desk.until(lambda: board.rows[-1].visibleRegion().isEmpty())
    board.rows[0].setFocus()
    desk.press(Qt.Key.Key_Up)
    assert desk.window.focusWidget().accessibleName() == "Greys: none"
    assert not board.rows[-1].visibleRegion().isEmpty()


def test_too_many_days_for_columns_wrap_instead(board_of):
    scene = Scene()
    for day in range(19):
        scene.say(1, f"GUARDED #{day % 8 + 2}").night()
    board = board_of(scene.view(), QSize(340, 200))
    assert (board.placed.days, len(board.placed.rows[0].chips)) == ({}, 20)
    assert_tidy(board)


def test_names_are_shortened_only_if_they_stay_distinct(board_of):
    scene = Scene()
    for target in range(2, 6):
        scene.say(1, f"DIVINED #{target} HUMAN").night()
    names = []
    for pattern in ("{}-Wolfgang-Amadeus", "Wolfgang-Amadeus-{}"):
        cast = tuple(
            replace(each, name=pattern.format(n)) for n, each in enumerate(scene.header.characters, 1)
        )
        view = replace(scene.view(), header=replace(scene.header, characters=cast))
        names.append(board_of(view, QSize(480, 200)).placed.rows[0].chips[1].name[:4])
    assert names == ["2-Wo", ""]


def test_a_crowds_players_and_votes_share_a_panel_until_there_is_room(open_desk):
    desk, scene = open_desk(), Scene("aiwolf13")
    desk.replay(scene.view(ALL), at=2)
    table = desk.window.play.table

    def visible():
        return [chart.isVisible() for chart in (table.players, table.votes, table.board)]

    assert visible() == [True, False, True]
    table.receive(Shown(scene.ballot({1: 2}).view(table.view.viewer)))
    assert visible() == [False, True, True]
    desk.click("Players")
    table.receive(Shown(scene.add(ev.Vote(1, 2, 1)).view(table.view.viewer)))
    assert visible() == [True, False, True]
    desk.window.resize(1920, 1200)
    desk.until(lambda: all(visible()))
