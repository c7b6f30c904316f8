"""Qt with no window, for drawing pictures from the command line. It needs no display."""

from PySide6.QtWidgets import QApplication

from wolfdesk.ui import theme


def start_offscreen() -> None:
    """Starts Qt, unless it is running, with the light colours that suit a web page."""
    if QApplication.instance() is None:
        QApplication(["wolfdesk", "-platform", "offscreen"]).setStyle("Fusion")
        theme.set_colours(dark=False)
