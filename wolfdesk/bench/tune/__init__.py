"""Tuning: a model revises a playbook from lost games, and the revision is kept only if it wins more.

Every attempt starts from the original, and the first that is better ends the run. The measured gain tends
to be too high, and applies only to the model, village and language that were tested.
"""

from wolfdesk.bench.settings.tune import TuneSettings
from wolfdesk.bench.tune.reporting import report
from wolfdesk.bench.tune.running import TuneRunner

__all__ = ["TuneSettings", "begin", "downloads", "report", "resume"]

begin, downloads, resume = TuneRunner.begin, TuneRunner.downloads, TuneRunner.resume
