"""Keeps a Mac from idle sleep and App Nap, either of which stalls long work."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def awake() -> Iterator[None]:
    """Keep the Mac awake inside this block, though its display may sleep. Does nothing on other systems."""
    if sys.platform == "darwin":
        from Foundation import NSActivityUserInitiated, NSProcessInfo

        process = NSProcessInfo.processInfo()
        activity = process.beginActivityWithOptions_reason_(NSActivityUserInitiated, "Playing Werewolf")
        try:
            yield
        finally:
            process.endActivity_(activity)
    else:
        yield
