"""`wolfdesk bench`. Each command imports its benchmark late, so that the others start without NumPy."""

import typer

from wolfdesk.bench.kinds import KINDS
from wolfdesk.cli.bench import cluster, runs
from wolfdesk.cli.bench.new_run import command_for

app = typer.Typer(help="Benchmark models.", no_args_is_help=True, rich_markup_mode=None)
for kind, settings_type in KINDS.items():
    app.command(kind, help=settings_type.purpose)(command_for(settings_type))
app.command()(runs.resume)
app.command()(runs.repeat)
app.command()(runs.report)
app.command()(runs.rescore)
app.command()(runs.runs)
app.command()(runs.keep)
app.command()(cluster.scheduler)
app.command()(cluster.worker)
