from string import Formatter

from wolfdesk.game.events import Phase
from wolfdesk.game.roles import Action, Instead
from wolfdesk.language.phrases import phrases
from wolfdesk.library.exports import FORMATS
from wolfdesk.lobby import BOTS
from wolfdesk.paths import ASSETS
from wolfdesk.ui.wording import window_words


def fields(language):
    return {
        (table, key): {field for _, field, _, _ in Formatter().parse(text) if field}
        for table, lines in window_words(language).items()
        for key, text in lines.items()
    }


def test_both_languages_have_the_same_phrases_with_the_same_fields():
    assert fields("ja") == fields("en")


def test_every_phase_bot_and_format_has_a_name():
    named = {
        "phase": Phase,
        "bot": BOTS,
        "format": FORMATS,
        "confirm": (*Action, *{*Instead} - {Instead.NOBODY}, "no_cure", "no_poison", "no_shoot"),
    }
    assert {(table, key) for table, keys in named.items() for key in keys} <= fields("en").keys()


def test_no_screen_hides_a_table_of_another():
    files = (ASSETS / "phrases" / "en" / "window").glob("*.toml")
    tables = [name for path in files for name in phrases("en", f"window/{path.stem}")]
    assert sorted(tables) == sorted(window_words("en"))
