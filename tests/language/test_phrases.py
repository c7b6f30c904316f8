import multiprocessing
import sys
from types import SimpleNamespace

import pytest

from wolfdesk.language.phrases import LANGUAGES, choose_language, system_language, village_title
from wolfdesk.library.villages import village_names


@pytest.fixture
def finder(monkeypatch):
    """The environment of an app that the Finder opened, on a Mac that prefers these languages."""

    def opened(*preferred):
        for name in ("WOLFDESK_LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
            monkeypatch.delenv(name, raising=False)
        foundation = SimpleNamespace(NSLocale=SimpleNamespace(preferredLanguages=lambda: preferred))
        monkeypatch.setitem(sys.modules, "Foundation", foundation)
        monkeypatch.setattr(sys, "platform", "darwin")

    return opened


@pytest.mark.parametrize(
    ("preferred", "language"),
    [
        (("ja-JP", "en-JP"), "ja"),
        (("en-JP", "ja-JP"), "en"),
        (("zh-Hans-JP", "ja"), "ja"),
        (("jam-JM", "fr-FR"), "en"),
    ],
)
def test_an_app_with_no_locale_takes_the_first_language_that_the_mac_prefers(finder, preferred, language):
    finder(*preferred)
    assert system_language() == language


@pytest.mark.parametrize(
    ("locale", "preferred", "language"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "en-US", "ja"),
        ({"LANG": "en_GB.UTF-8"}, "ja-JP", "en"),
        ({"LC_ALL": "C", "LANG": "ja_JP.UTF-8"}, "ja-JP", "en"),
        ({"LC_ALL": "", "LC_MESSAGES": "ja", "LANG": "en_US"}, "en-US", "ja"),
    ],
)
def test_a_terminals_locale_comes_before_the_macs_languages(finder, monkeypatch, locale, preferred, language):
    finder(preferred)
    for name, value in locale.items():
        monkeypatch.setenv(name, value)
    assert system_language() == language


def test_the_chosen_language_holds_in_a_second_process(monkeypatch):
    monkeypatch.setenv("WOLFDESK_LANGUAGE", "")
    assert system_language() == "en"
    choose_language("ja")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert (system_language(), pool.apply(system_language)) == ("ja", "ja")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_shipped_village_has_a_title_and_any_other_keeps_its_name(language):
    assert not {village_title(name, language) for name in village_names()} & {*village_names()}
    assert village_title("{friday}.night", language) == "{friday}.night"
