"""Speed: one game's requests, replayed through Wolfdesk, mlx-lm with no cache, and servers."""

from wolfdesk.bench.speed.reporting import report
from wolfdesk.bench.speed.running import begin, downloads, resume
from wolfdesk.bench.speed.settings import SpeedSettings

__all__ = ["SpeedSettings", "begin", "downloads", "report", "resume"]
