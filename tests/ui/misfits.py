"""Finds text that its widget cuts off, and widgets that cover one another or stick out of their parent."""

from itertools import combinations

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QComboBox,
    QLabel,
    QLayout,
    QScrollArea,
    QStyle,
    QStyleOptionButton,
    QStyleOptionComboBox,
    QWidget,
)


def _named(widget):
    text = widget.text() if isinstance(widget, QLabel | QAbstractButton) else widget.accessibleName()
    return f"{type(widget).__name__} {text[:40]!r}"


def _is_clipped(widget):
    metrics, style = widget.fontMetrics(), widget.style()
    if isinstance(widget, QLabel) and widget.text():
        if widget.wordWrap():
            return widget.heightForWidth(widget.width()) > widget.height() + 1
        return widget.sizeHint().width() > widget.width() + 1
    if isinstance(widget, QAbstractButton) and widget.text():
        widget.initStyleOption(option := QStyleOptionButton())
        part = (
            QStyle.SubElement.SE_CheckBoxContents
            if widget.inherits("QCheckBox")
            else QStyle.SubElement.SE_PushButtonContents
        )
        # A centred text is drawn over the padding too.
        centred = widget.objectName() in ("", "primary", "command", "tab") and not widget.inherits(
            "QCheckBox"
        )
        room = widget.width() - 4 if centred else style.subElementRect(part, option, widget).width()
        return metrics.horizontalAdvance(widget.text().replace("&&", "&")) > room + 1
    if isinstance(widget, QComboBox):
        widget.initStyleOption(option := QStyleOptionComboBox())
        field = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
        return metrics.horizontalAdvance(widget.currentText()) > style.subControlRect(*field, widget).width()
    return False


def _laid_out(widget):
    """The visible children that the widget's layout places. `itemAt` is unsafe: see `dangling.py`."""
    layouts = [widget.layout(), *widget.layout().findChildren(QLayout)] if widget.layout() else []
    children = (each for each in widget.children() if isinstance(each, QWidget) and each.isVisible())
    return [child for child in children if any(layout.indexOf(child) >= 0 for layout in layouts)]


def misfits(window):
    found = []
    for widget in (window, *window.findChildren(QWidget)):
        if not widget.isVisible() or widget.window() is not window:
            continue
        if _is_clipped(widget):
            found.append(f"clipped: {_named(widget)}")
        page = widget.widget() if isinstance(widget, QScrollArea) else None
        if page and page.width() > widget.viewport().width() and not widget.horizontalScrollBar().isVisible():
            found.append(f"too wide to scroll: {_named(page)}")
        if isinstance(widget, QAbstractScrollArea):
            continue
        children = [child for child in _laid_out(widget) if not child.size().isEmpty()]
        found += [
            f"outside: {_named(each)}" for each in children if not widget.rect().contains(each.geometry())
        ]
        found += [
            f"overlap: {_named(one)} and {_named(other)}"
            for one, other in combinations(children, 2)
            if one.geometry().intersects(other.geometry())
        ]
    return found
