import json

import pytest
import typer
from typer.testing import CliRunner

from tests.games import played
from tests.library.specimens import cut, theft, with_notes
from wolfdesk.cli.branch import branch
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import Speech
from wolfdesk.game.holder import Bot
from wolfdesk.library.store import Library

app = typer.Typer()
app.command()(branch)
RECORD = with_notes(played("aiwolf5"), lambda _: Bot("random"))
SPEECH = next(
    index for index, event in enumerate(RECORD.events) if isinstance(event, Speech) and event.day == 1
)


def run(*arguments):
    with Library() as library:
        library.create(RECORD)
        library.create(cut(theft(), 15))
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(("where", "kept"), [(("--day", "１"), SPEECH), (("--at", SPEECH + 3), SPEECH + 2)])
def test_a_branch_is_played_to_its_end_from_a_day_or_an_event(where, kept):
    result = json.loads(run(1, *where, "--model", "logic", "--seat", "2=random", "--json").stdout)
    assert (result["game"], bool(result["winner"])) == ("3", True)
    assert [seat["model"] for seat in result["seats"]] == ["logic", "random", "logic", "logic", "logic"]
    events = Library().load(3).events
    assert events[:kept] == RECORD.events[:kept]
    assert events[kept] != RECORD.events[kept]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([1], "one of --day N and --at N"),
        ([1, "--day", 9], "no day 9"),
        ([1, "--at", 999], "no event 999"),
        ([2, "--at", 999], "Ann is still playing"),
    ],
)
def test_a_wrong_branch_is_refused_and_saves_nothing(arguments, message):
    with pytest.raises(WolfdeskError, match=message):
        run(*arguments)
    assert Library().matching() == [2, 1]
