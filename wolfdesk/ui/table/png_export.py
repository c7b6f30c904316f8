"""The table or one of its charts as a PNG, at twice the size on screen and without the user's marks."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QImage, QRegion
from PySide6.QtWidgets import QMenu, QWidget

from wolfdesk.game.view import View
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import discard
from wolfdesk.ui.file_dialogs import save_picture
from wolfdesk.ui.table.charts.board_chart import BoardChart
from wolfdesk.ui.table.charts.heat_map import NAME_WIDTH, HeatMap, size_for
from wolfdesk.ui.table.charts.trend_chart import TrendChart
from wolfdesk.ui.table.charts.vote_chart import VoteChart
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.table.table_screen import TableScreen

SUBJECTS = ("table", "votes", "board", "trend")
"""The menu's pictures. The heat map, which many views lack, is saved from its context menu."""
_SCALE = 2
_HEAT_CELL = QSize(44, 34)
_BOARD_WIDTH, _BOARD_HEIGHT = 960, 2000  # The room for the board, in pixels.


class PngExport(QObject):
    def __init__(self, app: AppContext, table: Callable[[], TableScreen]) -> None:
        super().__init__(app)
        self._app, self._table = app, table
        self.menu = app.menus["file"].addMenu(app.say("table_picture.menu"))
        for subject in SUBJECTS:
            self.menu.addAction(app.say(f"table_picture.{subject}"), partial(self._ask_where, subject))

    def offer_on(self, table: TableScreen) -> None:
        """Gives the stage and each chart a context menu that saves it."""
        page = table.side_tabs.suspicion
        parts = (table.stage, table.votes, table.board, page.heat, page.trend)
        for part, subject in zip(parts, ("table", "votes", "board", "heat", "trend"), strict=True):
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            part.customContextMenuRequested.connect(partial(self._pop_up, part, subject))

    def _pop_up(self, part: QWidget, subject: str, place: QPoint) -> None:
        menu = QMenu(self._app.window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(self._app.say("table_picture.save"), partial(self._ask_where, subject))
        menu.popup(part.mapToGlobal(place))

    def _ask_where(self, subject: str) -> None:
        # The picture is drawn first, since the game goes on while the user chooses a name.
        save_picture(self._app, f"wolfdesk-{subject}", picture_of(self._table(), subject))


def picture_of(table: TableScreen, subject: str) -> QImage:
    """Renders one of `SUBJECTS`, or "heat". A chart is rebuilt without buttons, and wide enough for names."""
    if subject == "table":
        marks = table.stage.marking.marks
        table.stage.marking.show_marks(marks and {})
        image = _rendered(table.stage)
        table.stage.marking.show_marks(marks)
        return image
    if subject == "votes":
        return votes_picture(table.view, table.votes.page)
    if subject == "board":
        return board_picture(table.claims, _BOARD_WIDTH)
    if subject == "heat":
        heat = HeatMap(table.view)
        width = size_for(len(heat.columns), _HEAT_CELL).width() + NAME_WIDTH
        return standalone(heat, QSize(max(420, width), size_for(len(heat.rows), _HEAT_CELL).height() + 8))
    trend = TrendChart(table.view, table.side_tabs.suspicion.suspecter.currentData())
    return standalone(trend, QSize(720, trend.height()))


def votes_picture(view: View, page: int) -> QImage:
    chart = VoteChart(view, page)
    return standalone(chart, QSize(560, 90 + 44 * max(2, len(chart.rows))))


def board_picture(claims: ClaimTags, width: int) -> QImage:
    chart = BoardChart(claims)
    chart.fit(QSize(width, _BOARD_HEIGHT))
    return standalone(chart, QSize(width, chart.minimumHeight() + 6))


def standalone(widget: QWidget, size: QSize) -> QImage:
    """Renders a widget that is in no window, and then deletes it."""
    widget.setStyleSheet(theme.style_sheet())
    widget.resize(size)
    image = _rendered(widget)
    discard(widget)
    return image


def _rendered(widget: QWidget) -> QImage:
    image = QImage(widget.size() * _SCALE, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(_SCALE)
    image.fill(Qt.GlobalColor.transparent)
    widget.render(image, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    return image
