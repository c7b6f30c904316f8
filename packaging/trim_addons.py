"""Deletes all of PySide6-Addons but speech from the build's own libraries: `trim_addons.py FOLDER`.

PyInstaller collects every Qt plugin whose libraries it finds. With all of Addons there, that means FFmpeg,
a PDF reader, and a virtual keyboard that is under the GPL.
"""

import re
import sys
from importlib.metadata import distributions
from pathlib import Path

_SPEECH = re.compile(
    r"""PySide6/(
        QtTextToSpeech\.abi3\.so
      | Qt/plugins/texttospeech/(?!.*mock).+
      | Qt/lib/libQt6(TextToSpeech|Multimedia)\.so\.6
      | Qt/lib/Qt(TextToSpeech|Multimedia)\.framework/.+
    )""",
    re.VERBOSE,
)
"""The speech library links to Qt Multimedia, but the system plays the sound, so no media plugin is needed."""


def trim(site: Path) -> None:
    # A few files, such as the package's `__init__.py`, are in both wheels.
    for name in _files(site, "pyside6-addons") - _files(site, "pyside6-essentials"):
        if name.startswith("PySide6/") and not _SPEECH.fullmatch(name):
            (site / name).unlink(missing_ok=True)


def _files(site: Path, name: str) -> set[str]:
    (package,) = distributions(name=name, path=[str(site)])
    return {file.as_posix() for file in package.files or ()}


if __name__ == "__main__":
    trim(Path(sys.argv[1]))
