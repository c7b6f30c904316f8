"""Turns a user's picture into a portrait: a small square PNG that is made from the pixels alone.

Every picture comes through here, from a file or from an imported game. So the window and the exports get
only PNGs that Wolfdesk wrote, with no EXIF, colour profile, comment or trailing data.
"""

import hashlib
import io
import warnings
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from wolfdesk.errors import InvalidValueError, WolfdeskError
from wolfdesk.files import MEGABYTE

SIDE = 256
"""A portrait's width and height, in pixels."""
MOST_ZOOM = 6
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_BACKDROP = "#d8d2c4"
"""What shows through the transparent parts of a picture."""

# Pillow warns of large pictures, which `Limits` refuses, and of damaged metadata, which is dropped.
warnings.filterwarnings("ignore", module=r"PIL\.")


@dataclass(frozen=True)
class Limits:
    """The largest picture that is decoded."""

    megabytes: int
    megapixels: int


FILE = Limits(megabytes=20, megapixels=50)
EMBEDDED = Limits(megabytes=1, megapixels=1)
"""For a picture inside an imported game, which should be a portrait already."""


@dataclass(frozen=True)
class Crop:
    """A square of a picture. `across` and `down` run from 0 at the left or top edge to 1 at the other."""

    zoom: float = 1
    across: float = 0.5
    down: float = 0.25
    """Above the middle, where the face is in most tall pictures."""


_USUAL_CROP = Crop()


def decode(data: bytes, limits: Limits) -> Image.Image:
    """The picture upright and opaque, and no larger than the closest crop needs. A GIF's first frame."""
    if len(data) > limits.megabytes * MEGABYTE:
        raise InvalidValueError("pictures.too_many_bytes", most=limits.megabytes)
    too_large = InvalidValueError("pictures.too_many_pixels", most=limits.megapixels)
    try:
        # Opening reads only the header.
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height <= limits.megapixels * 1_000_000:
                return _flattened(image)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise InvalidValueError("pictures.not_a_picture") from error
    except Exception as error:  # Pillow's decoders report damage with many types of exception.
        raise InvalidValueError("pictures.damaged") from error
    raise too_large


def open_picture(path: Path) -> Image.Image:
    """`decode` for a file, with errors that name it."""
    try:
        path.stat()
        if not path.is_file():
            raise InvalidValueError("pictures.not_a_picture")
        with path.open("rb") as file:
            return decode(file.read(FILE.megabytes * MEGABYTE + 1), FILE)
    except OSError as error:
        raise WolfdeskError("files.cannot_read", path=path, error=error) from error
    except InvalidValueError as error:
        raise WolfdeskError("files.at", place=path, problem=error.message) from error


def portrait_of(image: Image.Image, crop: Crop = _USUAL_CROP) -> bytes:
    """A square of a decoded picture, as a PNG. A portrait that is decoded and cropped again is unchanged."""
    side = min(image.size) / crop.zoom
    left, top = (image.width - side) * crop.across, (image.height - side) * crop.down
    box = left, top, min(left + side, image.width), min(top + side, image.height)
    square = image.resize((SIDE, SIDE), Image.Resampling.LANCZOS, box)
    png = io.BytesIO()
    Image.frombytes("RGB", square.size, square.tobytes()).save(png, "PNG")
    return png.getvalue()


def read_portrait(path: Path) -> bytes:
    """The portrait for a picture file, which is decoded again only if it has changed."""
    try:
        status = path.stat()
    except OSError as error:
        raise WolfdeskError("files.cannot_read", path=path, error=error) from error
    return _read_portrait(path, (status.st_ino, status.st_ctime_ns, status.st_size))


def digest(portrait: bytes) -> str:
    """A name for a portrait that depends only on its contents."""
    return hashlib.sha256(portrait).hexdigest()[:32]


@lru_cache(maxsize=64)
def _read_portrait(path: Path, version: tuple[int, ...]) -> bytes:
    return portrait_of(open_picture(path))


def _flattened(image: Image.Image) -> Image.Image:
    needed = SIDE * MOST_ZOOM
    image.draft(None, (needed, needed))
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "I;16":
        # Converting 16-bit grey would clip it to white.
        image = image.point(lambda level: level / 256).convert("L")
    image = image.convert("RGBA").reduce(max(1, min(image.size) // needed))
    flat = Image.new("RGB", image.size, _BACKDROP)
    flat.paste(image, mask=image)
    return flat
