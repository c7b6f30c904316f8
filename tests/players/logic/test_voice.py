from string import Formatter

import pytest

from tests.games import header_for
from tests.reasoning.scenes import Scene
from wolfdesk.game.roles import POWERS, Role
from wolfdesk.language.lists import together
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.reader import heard, read


def remarks(language, topic):
    tables = {name: table for name, table in phrases(language, topic).items() if isinstance(table, dict)}
    return {f"{name}.{key}": lines for name, table in tables.items() for key, lines in table.items()}


def fields(lines):
    return {field for line in lines for _, field, _, _ in Formatter().parse(line) if field}


@pytest.mark.parametrize("topic", ["logic", "logic_one_night"])
def test_both_languages_have_the_same_remarks(topic):
    assert remarks("ja", topic).keys() == remarks("en", topic).keys()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("claimed", [None, Role.SEER, Role.MEDIUM])
def test_no_remark_asserts_anything(language, claimed):
    header = header_for(language=language)
    names = [phrases(language, "logic")["name"].format(name=name) for name in header.names[1:]]
    asserting = set()
    for key, lines in remarks(language, "logic").items():
        for role in () if key.startswith("thought.") else POWERS:
            values = dict(zip(sorted(fields(lines)), names, strict=False))
            values |= dict.fromkeys(("seats", "seers", "greys"), together(names[-2:], language))
            values |= {"role": Narrator(header).role(role), "day": "2", "alive": "7", "left": "3"}
            asserting |= {line for line in lines if read(line.format(**values), 1, header.names, claimed)}
    assert not asserting


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("claimed", ["VILLAGER", "SEER", "THIEF"])
def test_no_one_night_remark_asserts_anything(language, claimed):
    view = Scene("one-night", language).say(1, f"COMINGOUT #1 {claimed}").view()
    names = [phrases(language, "logic")["name"].format(name=name) for name in view.header.names[1:]]
    asserting = set()
    for key, lines in remarks(language, "logic_one_night").items():
        if key.startswith(("thought.", "turned.")):
            continue
        values = dict(zip(sorted(fields(lines)), names, strict=False))
        values |= dict.fromkeys(("seats", "others"), together(names[-2:], language))
        for role in set(view.header.village.cards):
            said = {line.format(**values | {"role": Narrator(view.header).role(role)}) for line in lines}
            asserting |= {line for line in said if heard(view, 1, line)}
            if "role" not in values:
                break
    assert not asserting
