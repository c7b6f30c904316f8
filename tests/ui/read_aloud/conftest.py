import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest
from PySide6.QtTextToSpeech import QTextToSpeech

from tests.ui.desk import PATIENCE
from tests.ui.table.conftest import open_desk  # noqa: F401 - a fixture
from wolfdesk.ui.read_aloud import synthesiser


class Said(NamedTuple):
    text: str
    voice: str
    pitch: float
    rate: float


class Mock:
    """Qt's mock engine, with a log. `say(engine, text)` decides what it does with each text."""

    def __init__(self):
        self.said, self.engines, self.say = [], [], self.briefly

    @staticmethod
    def briefly(engine, text):
        QTextToSpeech.say(engine, "word")

    @staticmethod
    def endlessly(engine, text):
        QTextToSpeech.say(engine, "word " * 100_000)

    @property
    def is_speaking(self):
        return any(engine.state() is QTextToSpeech.State.Speaking for engine in self.engines)


@pytest.fixture
def mock(qapp, monkeypatch):
    log = Mock()

    class Logged(QTextToSpeech):
        def __init__(self, *args):
            super().__init__(*args)
            log.engines.append(self)

        def say(self, text):
            log.said.append(Said(text, self.voice().name(), self.pitch(), self.rate()))
            log.say(self, text)

    monkeypatch.setattr(synthesiser, "QTextToSpeech", Logged)
    monkeypatch.setattr(synthesiser, "system_engine", lambda: "mock")
    monkeypatch.setattr(synthesiser, "_RETIRED_MILLISECONDS", 10 * PATIENCE)
    return log


class Dispatcher:
    """A Speech Dispatcher of the test's own, whose sound goes to a file."""

    RATE = 22_050

    def __init__(self, folder):
        self.socket, self._sound, self._taken = folder / "socket", folder / "sound.raw", 0
        (folder / "speechd.conf").write_text(
            'AudioOutputMethod "alsa"\nAddModule "espeak-ng" "sd_espeak-ng" "espeak-ng.conf"\n'
        )
        (folder / "modules").mkdir()
        (folder / "modules" / "espeak-ng.conf").touch()
        (folder / "alsa.conf").write_text(
            f'pcm.default {{ type file; slave.pcm {{ type null }}; file "{self._sound}"; format raw }}'
        )
        places = {"--config-dir": folder, "--log-dir": folder, "--pid-file": folder / "pid"}
        self.process = subprocess.Popen(
            ["speech-dispatcher", "--run-single", "--timeout=0", f"--socket-path={self.socket}"]
            + [f"{option}={path}" for option, path in places.items()],
            stderr=subprocess.DEVNULL,  # It logs each of its 13,000 voices.
            stdout=subprocess.DEVNULL,
            env={
                "PATH": os.environ["PATH"],
                "HOME": str(folder),
                "XDG_RUNTIME_DIR": str(folder),
                "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
            },
        )

    def take_sound(self):
        """The samples played since the last call."""
        samples = np.fromfile(self._sound, np.int16)[self._taken :]
        self._taken += len(samples)
        return samples / 2**15


@pytest.fixture
def dispatcher(qtbot, tmp_path_factory, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("Speech Dispatcher is Linux's")
    # A socket's path must be short.
    server = Dispatcher(tmp_path_factory.mktemp("sd"))
    monkeypatch.setenv("SPEECHD_ADDRESS", f"unix_socket:{server.socket}")
    try:
        qtbot.waitUntil(server.socket.exists, timeout=PATIENCE)
        yield server
    finally:
        server.process.terminate()
        server.process.wait()
