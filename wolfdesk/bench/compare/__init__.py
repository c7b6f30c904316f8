"""A comparison: every contestant meets the same positions, and the report says which plays best.

It is a run of probes that also has votes, speeches and a few whole games.
"""

from wolfdesk.bench.compare.reporting import report
from wolfdesk.bench.compare.running import CompareRunner
from wolfdesk.bench.settings.compare import CompareSettings

__all__ = ["CompareSettings", "begin", "downloads", "report", "resume"]

begin, downloads, resume = CompareRunner.begin, CompareRunner.downloads, CompareRunner.resume
