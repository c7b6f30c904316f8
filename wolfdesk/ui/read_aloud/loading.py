"""Starts the synthesiser on first use, so that a silent window needs none of its libraries."""

import logging
import sys
from typing import TYPE_CHECKING

from PySide6.QtCore import QLoggingCategory, QObject

if TYPE_CHECKING:
    from wolfdesk.ui.read_aloud.synthesiser import Synthesiser

INSTALL_ADVICE = "read_aloud.install_mac" if sys.platform == "darwin" else "read_aloud.install_linux"
"""The window's phrase that says how to install a voice."""


def load_synthesiser(parent: QObject | None = None) -> "Synthesiser | None":
    """None if Qt's speech library cannot be loaded."""
    # Qt Multimedia reports each sound server that it lacks, though speech uses none of them.
    QLoggingCategory.setFilterRules("qt.multimedia.symbolsresolver=false")
    try:
        from wolfdesk.ui.read_aloud.synthesiser import Synthesiser
    except ImportError as error:
        logging.getLogger("wolfdesk").warning("Speeches cannot be read aloud: %s", error)
        return None
    return Synthesiser(parent)
