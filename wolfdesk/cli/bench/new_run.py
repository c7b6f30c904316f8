"""The commands that begin a run, each with the flags that its kind's settings class describes."""

from collections.abc import Callable
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import typer

from wolfdesk.bench.kinds import begin
from wolfdesk.bench.settings.base import RunSettings, SettingInfo
from wolfdesk.cli.bench.run_benchmark import Cluster, Outputs, carry_out, check_outputs, cluster_at, say
from wolfdesk.cli.options import AsJson, Lang, number, option
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.view import Language

SettingsFile = Annotated[Path | None, option("Settings in TOML, which flags override.", metavar="TOML")]


def command_for(settings_type: type[RunSettings]) -> Callable[..., None]:
    described = settings_type.described()

    def command(
        output: Outputs, as_json: AsJson, file: SettingsFile = None, cluster: Cluster = None, **flags: Any
    ) -> None:
        values = {key: _value(described[key], typed) for key, typed in flags.items()}
        check_outputs(output)
        address = cluster_at(cluster, settings_type.kind)
        settings = settings_type.gather(file, values)
        run = begin(settings)
        if settings.notice:
            typer.echo(say(settings.notice), err=True)
        carry_out(run, as_json, output, flags["lang"] if settings.reports_in_lang else None, address)

    options = [(key, _option(setting)) for key, setting in described.items()]
    if settings_type.example:
        options.insert(1, ("file", SettingsFile))
    if settings_type.plays_games:
        options.append(("cluster", Cluster))
    options += [("output", Outputs), ("as_json", AsJson)]
    # Typer reads a command's options from its signature.
    parameters = [Parameter(k, Parameter.KEYWORD_ONLY, default=None, annotation=each) for k, each in options]
    vars(command)["__signature__"] = Signature(parameters)
    return command


def _option(setting: SettingInfo) -> Any:
    flag = setting.flag
    if setting.type in (int, float):
        return Annotated[setting.type | None, number(flag.help, setting.type)]
    one: Any = str
    if not flag.as_text and (setting.choices or setting.type in (bool, Path)):
        one = Lang if setting.type == Language else setting.type
    typed = list[one] if setting.many or flag.twice else one
    return Annotated[typed | None, option(flag.help, flag.name or f"--{setting.key}", metavar=flag.metavar)]


def _value(setting: SettingInfo, typed: Any) -> object:
    """A flag's value for its setting, or None if the flag was not given."""
    if typed and (twice := setting.flag.twice):
        if len(typed) > 1:
            raise WolfdeskError(twice.key)
        return typed[0]
    return None if typed is False else typed
