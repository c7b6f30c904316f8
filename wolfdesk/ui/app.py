"""Opens the window, and runs until it closes."""

import asyncio
import signal
import sys
from collections.abc import Callable

import qasync
from PySide6.QtCore import QLibraryInfo, QTimer, QTranslator
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from wolfdesk.game.view import Language
from wolfdesk.language.phrases import LANGUAGES, choose_language, system_language
from wolfdesk.lobby import Lobby
from wolfdesk.paths import ASSETS
from wolfdesk.ui.app_context import preferences
from wolfdesk.ui.error_dialog import keep_log, report_uncaught
from wolfdesk.ui.main_window import MainWindow


def window_language() -> Language:
    chosen = preferences().value("window/language")
    return next((language for language in LANGUAGES if language == chosen), system_language())


def build_window(language: Language, open_lobby: Callable[[], Lobby] = Lobby) -> MainWindow:
    """Builds the main window. The self-test is connected here, since it imports `MainWindow` itself."""
    window = MainWindow(language, open_lobby)

    def open_test(of_model: bool) -> None:
        from wolfdesk.ui.doctor.dialog import DoctorDialog

        DoctorDialog(window.app, of_model=of_model).open()

    window.menus.test_wanted.connect(open_test)
    return window


def run() -> int:
    """Opens the window, and returns the exit status once it has closed."""
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Wolfdesk")
    # The program ends when the asyncio loop stops, after the window has joined its worker threads.
    app.setQuitOnLastWindowClosed(False)
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    keep_log()
    language = window_language()
    choose_language(language)
    translator = QTranslator(app)
    if translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)
    status = 0

    def interrupted(number: signal.Signals) -> None:
        nonlocal status
        status = 128 + number
        # A second signal ends the program even if a worker hangs.
        signal.signal(number, signal.SIG_DFL)
        # Closing the window processes Qt events, which must not happen inside an asyncio callback.
        QTimer.singleShot(0, window.close)

    with qasync.QEventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, interrupted, number)
        window = build_window(language)
        sys.excepthook = lambda _kind, error, _trace: report_uncaught(window.app, error)
        window.show()
        window.closed.connect(loop.stop)
        try:
            loop.run_forever()
        finally:
            window.games.join()
    return status
