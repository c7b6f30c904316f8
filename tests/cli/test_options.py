import inspect
import re
import subprocess
import sys
from itertools import product
from typing import get_args

import typer

from wolfdesk.cli.main import app


def commands(group):
    for each in group.commands.values():
        yield from commands(each) if hasattr(each, "commands") else [each]


def test_every_number_is_read_in_either_width():
    typed = {int: ("　１２", 12), float: ("０．５", 0.5)}
    read = set()
    for command in commands(typer.main.get_command(app)):
        parameters = inspect.signature(command.callback, eval_str=True).parameters.values()
        hints = {each.name: next(iter(get_args(each.annotation)), None) for each in parameters}
        for option, (kind, (text, value)) in product(command.params, typed.items()):
            if hints[option.name] in (kind, kind | None):
                context = command.make_context(command.name, [option.opts[0], text], resilient_parsing=True)
                assert context.params[option.name] == value, (command.name, option.name)
                read.add(option.name)
    assert {"hours", "deals", "bits", "games", "top_p"} <= read


def test_a_fraction_is_refused_where_a_whole_number_belongs(wolfdesk):
    code, out, err = wolfdesk("bench", "tournament", "--deals", "０．５")
    assert (code, out, "not a whole number" in err) == (2, "", True)


def test_the_command_starts_without_the_heavy_libraries():
    """The window's start-up goes through it too."""
    heavy = {"numpy", "PySide6", "huggingface_hub", "mlx", "jinja2", "distributed", "websockets"}
    script = (
        "import sys; from wolfdesk.cli.main import app; app(['--help'], standalone_mode=False);"
        "print(*sys.modules, file=sys.stderr)"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    loaded = {*ran.stderr.split()}
    assert ("bench" in ran.stdout, "typer" in loaded, heavy & loaded) == (True, True, set())


def test_help_says_what_each_option_does_and_takes():
    for command in commands(typer.main.get_command(app)):
        context = command.context_class(command)
        for parameter in command.params:
            usage, words = parameter.get_help_record(context)
            assert words, (command.name, usage)
            assert not (usage.startswith("-") and re.search("<(str|path|list)", usage)), (command.name, usage)
