"""Tournaments: contestants play each deal twice, with the sides swapped, and are rated on the results."""

from wolfdesk.bench.tournament.reporting import report
from wolfdesk.bench.tournament.running import begin, downloads, resume
from wolfdesk.bench.tournament.settings import Contestant, Draws, Schedule, TournamentSettings

__all__ = ["Contestant", "Draws", "Schedule", "TournamentSettings", "begin", "downloads", "report", "resume"]
