"""The check of the voices that read speeches aloud. It makes no sound."""

import sys

from wolfdesk.doctor.context import CheckContext
from wolfdesk.doctor.findings import CheckStatus, Finding
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.ui.doctor.window_checks import start_qt
from wolfdesk.ui.read_aloud.casting import SystemVoice
from wolfdesk.ui.read_aloud.loading import INSTALL_ADVICE, load_synthesiser
from wolfdesk.ui.wording import Wording

_MOST_NAMES = 5


def voices(ctx: CheckContext) -> Finding:
    start_qt()
    say, synthesiser = Wording(ctx.say.language), load_synthesiser()
    # From source on Linux, the libraries come with Speech Dispatcher, which the user may not want.
    is_promised = sys.platform == "darwin" or getattr(sys, "frozen", False)
    if is_promised and not (synthesiser and synthesiser.is_loaded):
        return ctx.say.finding(CheckStatus.FAILED, "missing", missing="Qt TextToSpeech")
    found = {language: synthesiser.voices[language] if synthesiser else [] for language in LANGUAGES}
    lines = [
        ctx.say(f"found.voices_{language}", count=len(each), names=_names(each))
        if each
        else say(f"read_aloud.no_voice_{language}")
        for language, each in found.items()
    ]
    if found["ja"] and not any(voice.reads_kanji for voice in found["ja"]):
        lines.append(say("read_aloud.kana_only"))
    figures = {str(language): [voice.identifier for voice in each] for language, each in found.items()}
    if all(found.values()):
        return Finding(CheckStatus.OK, "\n".join(lines), figures=figures)
    return Finding(CheckStatus.WARNING, "\n".join(lines), say(INSTALL_ADVICE), figures)


def _names(voices: list[SystemVoice]) -> str:
    return ", ".join(voice.name for voice in voices[:_MOST_NAMES]) + ", …" * (len(voices) > _MOST_NAMES)
