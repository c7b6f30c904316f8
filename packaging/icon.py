"""The Mac's icon file, drawn from the SVG at each size."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

PIXELS = {
    "ic11": 32,
    "ic12": 64,
    "ic07": 128,
    "ic08": 256,
    "ic13": 256,
    "ic09": 512,
    "ic14": 512,
    "ic10": 1024,
}
"""The kinds of ICNS entry that hold a PNG."""


def write_icns(svg: Path, icns: Path) -> Path:
    entries = b"".join(_entry(kind, _png(svg, pixels)) for kind, pixels in PIXELS.items())
    icns.write_bytes(_entry("icns", entries))
    return icns


def _entry(kind: str, data: bytes) -> bytes:
    return struct.pack(">4sI", kind.encode(), len(data) + 8) + data


def _png(svg: Path, pixels: int) -> bytes:
    image, buffer = QImage(pixels, pixels, QImage.Format.Format_ARGB32), QBuffer()
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(svg)).render(painter)
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())
