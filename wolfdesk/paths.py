"""Where the shipped files and the user's own files are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the shipped files inside the package; a checkout keeps them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent

ASSETS = _SHIPPED / "assets"
CATALOGUE = _SHIPPED / "models.toml"
NOTICES = _SHIPPED / "NOTICES.txt"
"""Third-party licences. The file exists only in the bundled app."""


def home() -> Path:
    """The data folder, which holds the library and the user's own `models.toml`. It may not exist yet."""
    return Path(os.environ.get("WOLFDESK_HOME") or platformdirs.user_data_dir("Wolfdesk")).expanduser()
