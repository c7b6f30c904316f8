"""Tuning: a model revises a playbook from lost games, and the revision is kept only if it wins more.

Every attempt starts from the original, and the first that is better ends the run. Its gain tends to be
overstated, and is shown only for that model, village and language.
"""

from wolfdesk.bench.settings.tune import TuneSettings
from wolfdesk.bench.tune.reporting import report
from wolfdesk.bench.tune.running import TuneRunner

__all__ = ["TuneSettings", "begin", "downloads", "report", "resume"]

begin, downloads, resume = TuneRunner.begin, TuneRunner.downloads, TuneRunner.resume
