"""Whether a window can be shown, found without Qt, which aborts where it cannot."""

import os
import sys


def has_display() -> bool:
    if any(os.environ.get(name) for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")):
        return True
    return sys.platform == "darwin" and "SSH_CONNECTION" not in os.environ
