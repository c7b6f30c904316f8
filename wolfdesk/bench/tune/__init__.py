"""Tuning: a model revises a playbook from lost games, and the revision is kept only if it wins more."""

from wolfdesk.bench.tune.plan import begin
from wolfdesk.bench.tune.reporting import report
from wolfdesk.bench.tune.running import downloads, resume
from wolfdesk.bench.tune.settings import TuneSettings

__all__ = ["TuneSettings", "begin", "downloads", "report", "resume"]
