from types import SimpleNamespace

from wolfdesk.ui.session import downloads


def test_progress_is_throttled_and_its_speed_leaves_out_the_bytes_already_on_disk(monkeypatch):
    clock, reports = SimpleNamespace(), []
    monkeypatch.setattr(downloads, "time", clock)
    meter = downloads.ByteMeter("big", "downloading", reports.append)
    for now, done in ((10, 400), (10.01, 401), (11, 500), (14, 800), (14.01, 1000)):
        clock.monotonic = lambda now=now: now
        meter(done, 1000)
    assert [(each.share, each.seconds_left) for each in reports] == [
        (0.4, None),
        (0.5, None),
        (0.8, 2),
        (1, 0),
    ]
