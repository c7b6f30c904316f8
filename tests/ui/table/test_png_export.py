"""Saving the stage and the charts as pictures."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from tests.ui.table.charts.test_charts import EVENTS, RECORD
from wolfdesk.ui import portraits
from wolfdesk.ui.table.png_export import picture_of


@pytest.fixture
def desk(open_desk):
    desk = open_desk()
    desk.replay(RECORD, at=len(EVENTS))
    return desk


def name_it(desk, path):
    dialog = desk.window.findChildren(QFileDialog)[-1]
    dialog.findChild(QWidget, "fileNameEdit").setText(str(path))
    dialog.accept()


def test_each_picture_is_saved_from_the_menu(desk, tmp_path):
    for number, action in enumerate(desk.window.play.pictures.menu.actions()):
        action.trigger()
        name_it(desk, tmp_path / str(number))
        desk.until(lambda number=number: desk.window.news.text() == f"Saved {number}.png.")
    sizes = [QImage(str(tmp_path / f"{number}.png")).size() for number in range(4)]
    assert sizes[0] == desk.window.play.table.stage.size() * 2
    assert min(size.width() for size in sizes) >= 800


def test_a_picture_that_cannot_be_written_says_so(desk, tmp_path):
    desk.window.play.table.board.customContextMenuRequested.emit(QPoint(5, 5))
    (menu := QApplication.activePopupWidget()).actions()[0].trigger()
    menu.close()
    desk.window.findChild(QFileDialog).fileSelected.emit(str(tmp_path / "gone" / "board.png"))
    assert "Choose a file in a folder that exists" in desk.complaint()


def test_a_pictures_faces_and_sky_are_drawn_at_its_own_fineness(desk, monkeypatch):
    table, drawn, face = desk.window.play.table, [], portraits._face
    monkeypatch.setattr(portraits, "_face", lambda *how: drawn.append(how[2]) or face(*how))
    picture_of(table, "table")
    assert set(drawn) == {2 * table.stage.portraits[1].face.width()}
    assert table.stage._pictures[table.stage.hour].size() == table.stage.size() * 2


def test_the_heat_map_is_saved_from_its_context_menu(desk, tmp_path):
    desk.choose("Suspicion")
    desk.window.play.table.side_tabs.suspicion.heat.customContextMenuRequested.emit(QPoint(5, 5))
    (menu := QApplication.activePopupWidget()).actions()[0].trigger()
    menu.close()
    name_it(desk, tmp_path / "heat")
    desk.until(lambda: desk.window.news.text() == "Saved heat.png.")
    assert QImage(str(tmp_path / "heat.png")).width() >= 800
