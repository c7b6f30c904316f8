"""Probes: questions with provable answers, on positions from bot games, and suspicions on any game."""

from wolfdesk.bench.probes.reporting import report
from wolfdesk.bench.probes.running import ProbeRunner
from wolfdesk.bench.settings.probes import ProbeSettings

__all__ = ["ProbeSettings", "begin", "downloads", "report", "resume"]

begin, downloads, resume = ProbeRunner.begin, ProbeRunner.downloads, ProbeRunner.resume
