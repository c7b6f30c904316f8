import re
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from wolfdesk.paths import ASSETS
from wolfdesk.ui import theme


@pytest.mark.parametrize("reduced", [True, False])
def test_a_macs_reduce_motion_setting_is_followed(monkeypatch, reduced):
    appkit = Mock()
    appkit.NSWorkspace.sharedWorkspace().accessibilityDisplayShouldReduceMotion.return_value = reduced
    monkeypatch.setitem(sys.modules, "AppKit", appkit)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert theme.still() is reduced


def test_every_class_that_a_style_sheet_names_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(theme.__file__).parent.rglob("*.py"))
    sheets = "".join(path.read_text(encoding="utf-8") for path in (ASSETS / "styles").glob("*.qss"))
    selectors = re.sub(r"/\*.*?\*/|\{.*?\}", " ", sheets, flags=re.DOTALL)
    named = set(re.findall(r"\b(?!Q[A-Z])[A-Z]\w+", selectors))
    assert named
    assert named - set(re.findall(r"class (\w+)", source)) == set()
