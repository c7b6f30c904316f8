import subprocess
import sys

import pytest
import typer

from wolfdesk.cli.main import app


def parameters(command):
    yield from command.params
    for each in getattr(command, "commands", {}).values():
        yield from parameters(each)


def test_every_number_is_read_in_either_width():
    every = list(parameters(typer.main.get_command(app)))
    assert not [each.name for each in every if each.type.name in ("int", "integer", "float")]
    numbers = {each.name: each.type for each in every if each.metavar == "N"}
    assert {kind.convert("　１２", None, None) for kind in numbers.values()} == {12}
    assert numbers["hours"].convert("０．５", None, None) == 0.5
    with pytest.raises(typer.BadParameter, match="not a whole number"):
        numbers["deals"].convert("０．５", None, None)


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
