"""`wolfdesk bench`. Each command imports its benchmark late, so that the others start without NumPy."""

import typer

from wolfdesk.cli.bench import cluster, probes, runs, speed, tournament, tune

app = typer.Typer(help="Benchmark models.", no_args_is_help=True, rich_markup_mode=None)
app.command()(tournament.tournament)
app.command()(probes.probes)
app.command()(speed.speed)
app.command()(tune.tune)
app.command()(runs.resume)
app.command()(runs.repeat)
app.command()(runs.report)
app.command()(runs.runs)
app.command()(runs.keep)
app.command()(cluster.scheduler)
app.command()(cluster.worker)
