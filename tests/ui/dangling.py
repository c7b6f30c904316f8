"""Finds Python wrappers of layout items that Qt has deleted.

PySide wraps an item in `itemAt`, and when a filled layout is added to another. It is not told when the item
is deleted, so it may later return that wrapper for a new object at the same address, such as a `QAction`.
"""

import shiboken6
from PySide6.QtWidgets import QLayout, QLayoutItem


def dangling_items():
    wrappers = [each for each in shiboken6.getAllValidWrappers() if isinstance(each, QLayoutItem)]
    layouts = [each for each in wrappers if isinstance(each, QLayout)]
    items = [each for each in wrappers if not isinstance(each, QLayout) and not shiboken6.ownedByPython(each)]
    return [item for item in items if all(layout.indexOf(item) < 0 for layout in layouts)]
