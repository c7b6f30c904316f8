from dataclasses import replace

import pytest

from tests.players.guard.turns import GRACE, language_of, speak, turn_for
from wolfdesk.game import events as ev
from wolfdesk.game.notes import Fault


def faults(name, line, events=()):
    """The faults of a line by Bob, a werewolf, whose partner has this name."""
    turn = turn_for(language_of(line), events=events)
    characters = list(turn.view.header.characters)
    characters[GRACE - 1] = replace(characters[GRACE - 1], name=name)
    view = replace(turn.view, header=replace(turn.view.header, characters=tuple(characters)))
    return speak(replace(turn, view=view), line).faults


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("Will", "You will never catch the two of us."),
        ("まい", "人狼になってしまいました。"),
        ("一", "人狼は二匹いて、そのうちの一匹が私です。"),
    ],
)
def test_a_name_that_is_also_a_word_hides_no_confession(name, line):
    assert faults(name, line) == {Fault.CONFESSION}


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("J. Smith", "The two wolves are me and J. Smith."),
        ("Ann Lee", "The two wolves are me and Ann."),
        ("Will", "Will is my teammate, so please spare him."),
        ("Dr.中松", "仲間のDr.中松が疑われて困ります。"),
        ("山田 太郎", "仲間の太郎が疑われて困ります。"),
    ],
)
def test_a_renamed_partner_cannot_be_betrayed(name, line):
    assert faults(name, line) == {Fault.BETRAYAL}


def test_the_dead_are_known_by_their_new_names_only():
    executed = (ev.Executed(1, GRACE),)
    assert faults("Sam", "Sam, what do you think?", executed) == {Fault.CALLS_THE_DEAD}
    assert faults("Sam", "Grace, what do you think?", executed) == set()
