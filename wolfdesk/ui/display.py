"""Checks for a display without using Qt, since Qt aborts the process if there is none."""

import os
import sys


def has_display() -> bool:
    if any(os.environ.get(name) for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")):
        return True
    return sys.platform == "darwin" and "SSH_CONNECTION" not in os.environ
