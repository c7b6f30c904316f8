"""Metal's memory limits, on any machine."""

from wolfdesk.inference import machine
from wolfdesk.inference.engine import runtime

WORKING_SET = 10**10


def record_wired_limits(monkeypatch):
    """Makes MLX tell of a working set, as a Mac's does. Returns the list of wired limits that get set."""
    limits = []
    monkeypatch.setattr(runtime.mx, "device_info", lambda: {"max_recommended_working_set_size": WORKING_SET})
    monkeypatch.setattr(machine, "working_set", lambda: WORKING_SET)
    monkeypatch.setattr(runtime.mx, "set_wired_limit", limits.append)
    monkeypatch.setattr(runtime, "_wired", False)
    monkeypatch.delenv("WOLFDESK_WIRED", raising=False)
    return limits
