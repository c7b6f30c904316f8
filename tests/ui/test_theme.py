import sys
from unittest.mock import Mock

import pytest

from wolfdesk.ui import theme


@pytest.mark.parametrize("reduced", [True, False])
def test_a_macs_reduce_motion_setting_is_followed(monkeypatch, reduced):
    appkit = Mock()
    appkit.NSWorkspace.sharedWorkspace().accessibilityDisplayShouldReduceMotion.return_value = reduced
    monkeypatch.setitem(sys.modules, "AppKit", appkit)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert theme.still() is reduced
