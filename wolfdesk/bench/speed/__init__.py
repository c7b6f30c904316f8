"""Speed: one game's requests, replayed through Wolfdesk, mlx-lm with no cache, and servers."""

from wolfdesk.bench.settings.speed import SpeedSettings
from wolfdesk.bench.speed.reporting import report
from wolfdesk.bench.speed.running import SpeedRunner

__all__ = ["SpeedSettings", "begin", "downloads", "report", "resume"]

begin, downloads, resume = SpeedRunner.begin, SpeedRunner.downloads, SpeedRunner.resume
