"""The checks that need Qt: the fonts, and the real window with each of its screens."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QGlyphRun, QIcon, QImage, QTextLayout
from PySide6.QtWidgets import QApplication, QWidget

from wolfdesk.doctor.context import CheckContext
from wolfdesk.doctor.findings import CheckStatus, Finding
from wolfdesk.doctor.install_checks import played_by_bots
from wolfdesk.errors import WolfdeskError
from wolfdesk.paths import ASSETS
from wolfdesk.ui import screens, theme
from wolfdesk.ui.app_context import Moment
from wolfdesk.ui.display import has_display
from wolfdesk.ui.main_window import MainWindow

_JAPANESE = "人狼占霊騎あア、。"
_FEWEST_COLOURS = 8
"""A screen with fewer shades is blank: any line of antialiased text has more."""


def fonts(ctx: CheckContext) -> Finding:
    start_qt()
    runs = {character: _glyphs(character) for character in _JAPANESE}
    # In every font, glyph 0 is the box that stands for a missing character.
    if missing := [c for c, each in runs.items() if not each or any(0 in r.glyphIndexes() for r in each)]:
        verdict = CheckStatus.WARNING if QApplication.platformName() == "offscreen" else CheckStatus.FAILED
        return ctx.say.finding(verdict, "no_japanese", missing="".join(missing))
    families = {run.rawFont().familyName() for each in runs.values() for run in each}
    return ctx.say.finding(CheckStatus.OK, "fonts", families=", ".join(sorted(families)))


async def window(ctx: CheckContext) -> Finding:
    start_qt()
    if QIcon(str(ASSETS / "icon.svg")).pixmap(32).isNull():
        return ctx.say.finding(CheckStatus.FAILED, "missing", missing="Qt SVG")
    record = await played_by_bots(ctx, "ja", "aiwolf5")
    names = ("welcome", *screens.TABS, "replay")
    with ctx.empty_data_folder(), _slot_errors() as errors:
        main_window = MainWindow(ctx.say.language)
        try:
            main_window.app.failed.connect(
                lambda failed: errors.append(
                    WolfdeskError("window.failure_shown", text=failed.worded(main_window.app.say))
                )
            )
            main_window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
            main_window.show()
            for name in names:
                if name == "replay":
                    main_window.app.replay_wanted.emit(Moment(record, at=len(record.events)))
                    await _until(lambda: bool(errors or main_window.play.table.view.board.winner))
                else:
                    main_window.go_to(name)
                await _caught_up(main_window)
                # Grabbing a widget whose painter raises would crash, and lose the error.
                is_blank = not errors and _is_blank(main_window.front)
                if errors:
                    raise errors[0]
                if is_blank:
                    return ctx.say.finding(CheckStatus.FAILED, "blank", screen=name)
        finally:
            main_window.close()
            main_window.deleteLater()
    return ctx.say.finding(
        CheckStatus.OK, "window", platform=QApplication.platformName(), screens=", ".join(names)
    )


def start_qt() -> None:
    if not QApplication.instance():
        if not has_display():
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication(["Wolfdesk"]).setStyle("Fusion")


def _glyphs(text: str) -> list[QGlyphRun]:
    layout = QTextLayout(text, theme.font(13))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return layout.glyphRuns()


@contextmanager
def _slot_errors() -> Iterator[list[BaseException]]:
    """Collects the exceptions that slots and painters raise, which Qt would only print."""
    errors: list[BaseException] = []
    before, sys.excepthook = sys.excepthook, lambda _kind, error, _trace: errors.append(error)
    try:
        yield errors
    finally:
        sys.excepthook = before


async def _caught_up(main_window: MainWindow) -> None:
    """Waits until the game thread has started the screen's pending tasks and Qt has handled events."""
    ended: list[bool] = []
    main_window.games.run_task(lambda *_: asyncio.sleep(0.1)).ended.connect(lambda: ended.append(True))
    await _until(lambda: bool(ended))


async def _until(condition: Callable[[], bool]) -> None:
    while not condition():
        await asyncio.sleep(0.01)
        QApplication.processEvents()


def _is_blank(widget: QWidget) -> bool:
    picture = widget.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    return picture.isNull() or len(set(bytes(picture.constBits()))) < _FEWEST_COLOURS
