"""Pictures for tests."""

import io
import struct
import zlib

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from wolfdesk.pictures import portrait_of

RED, BLUE = (255, 0, 0), (0, 0, 255)
SECRET = "35.6586N-139.7454E"


def encoded(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def portrait(colour):
    return portrait_of(Image.new("RGB", (8, 8), colour))


def photo(format="JPEG", orientation=1):
    """Red on the left and blue on the right, with `SECRET` wherever the format can hold it."""
    image = Image.new("RGB", (400, 400), BLUE)
    image.paste(RED, (0, 0, 200, 400))
    exif, text, secret = Image.Exif(), PngInfo(), SECRET.encode()
    exif.update({0x010E: SECRET, 0x0112: orientation})
    text.add_text("Location", SECRET)
    return (
        encoded(image, format, exif=exif, comment=secret, xmp=secret, icc_profile=secret, pnginfo=text)
        + secret
    )


def claiming(width, height):
    """A tiny PNG whose header gives another size. Decoding it would report damage."""
    png = encoded(Image.new("RGB", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def chunks(png):
    """The kinds of chunk in a PNG, to the end of the file."""
    kinds, at = set(), 8
    while at < len(png):
        kinds.add(png[at + 4 : at + 8].decode("latin-1"))
        at += 12 + int.from_bytes(png[at : at + 4])
    return kinds


def colour_at(png, x, y):
    """A pixel's colour, rounded to hide a lossy format's errors."""
    return tuple(255 * (level > 127) for level in Image.open(io.BytesIO(png)).getpixel((x, y)))
