import subprocess
import sys

import pytest
import typer

from wolfdesk.bench.kinds import KINDS
from wolfdesk.bench.settings.base import SettingInfo
from wolfdesk.cli.bench import app
from wolfdesk.lobby.setup import SEED_BITS


@pytest.mark.parametrize("kind", KINDS)
def test_every_setting_has_a_flag_and_a_seed_has_the_range_of_a_games(kind):
    options = {each.name: each.help for each in typer.main.get_command(app).commands[kind].params}
    assert {key: each.flag.help for key, each in KINDS[kind].described().items()}.items() <= options.items()
    assert SettingInfo(KINDS[kind], "seed").limit("lt") == 2**SEED_BITS


def test_the_flags_are_made_without_importing_a_benchmark():
    code = "import sys, wolfdesk.cli.bench; sys.exit(bool({'numpy', 'wolfdesk.lobby'} & {*sys.modules}))"
    subprocess.run([sys.executable, "-c", code], check=True)
