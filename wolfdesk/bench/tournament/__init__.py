"""Tournaments: contestants play each deal twice, with the sides swapped, and are rated on the results.

Fix a run's size beforehand: stopping as soon as a verdict appears makes false verdicts likelier than 5%.
"""

from wolfdesk.bench.settings.tournament import TournamentSettings
from wolfdesk.bench.tournament.reporting import report
from wolfdesk.bench.tournament.running import TournamentRunner

__all__ = ["TournamentSettings", "begin", "downloads", "report", "resume"]

begin, downloads, resume = TournamentRunner.begin, TournamentRunner.downloads, TournamentRunner.resume
