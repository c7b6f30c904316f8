import sys

import pytest

from tests.doctor.conftest import found  # noqa: F401
from tests.ui.read_aloud.conftest import dispatcher, mock  # noqa: F401
from wolfdesk.ui.read_aloud import synthesiser


@pytest.fixture
def check(qapp, request):
    return request.getfixturevalue("found")


@pytest.mark.usefixtures("mock")
async def test_a_language_without_a_voice_is_a_warning_and_the_others_voices_are_named(check):
    japanese, english = (await check("voices", "warning")).text.splitlines()
    assert japanese.startswith("No Japanese voice")
    assert english == "English (4): Charly, Mary, Bob, Anne"


@pytest.mark.usefixtures("dispatcher")
async def test_a_real_engines_voices_are_reported_with_their_limit(check):
    finding = await check("voices", "ok")
    assert "espeak-ng/Japanese+female1" in finding.figures["ja"]
    assert "not kanji" in finding.text


async def test_a_bundle_without_its_speech_plugin_fails(check, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(synthesiser, "system_engine", lambda: "")
    assert "Qt TextToSpeech" in (await check("voices", "failed")).text
