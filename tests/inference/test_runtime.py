import pytest

from wolfdesk.inference import runtime


@pytest.mark.parametrize(("setting", "wired"), [(None, []), ("0", []), ("1", [10**10])])
def test_a_macs_memory_is_wired_only_on_request(monkeypatch, setting, wired):
    calls = []
    monkeypatch.setattr(runtime.mx, "device_info", lambda: {"max_recommended_working_set_size": 10**10})
    monkeypatch.setattr(runtime.mx, "set_wired_limit", calls.append)
    monkeypatch.delenv("WOLFDESK_WIRED", raising=False)
    if setting:
        monkeypatch.setenv("WOLFDESK_WIRED", setting)
    assert runtime.prepare() == 10**10 - runtime.BUFFER_POOL
    assert calls == wired
