import io
import os
import random

import pytest
from PIL import Image

from tests.pictures import BLUE, RED, SECRET, chunks, claiming, colour_at, encoded, photo
from wolfdesk import pictures
from wolfdesk.errors import InvalidValueError, WolfdeskError, worded
from wolfdesk.pictures import EMBEDDED, FILE, FORMATS, SIDE, Crop, decode, portrait_of, read_portrait


def made(data, **crop):
    return portrait_of(decode(data, FILE), Crop(**crop))


@pytest.mark.parametrize("format", FORMATS)
def test_a_portrait_holds_pixels_and_nothing_else(format):
    assert SECRET.encode() in photo(format)
    png = made(photo(format))
    assert chunks(png) == {"IHDR", "IDAT", "IEND"}
    assert Image.open(io.BytesIO(png)).size == (SIDE, SIDE)
    assert (colour_at(png, 20, 128), colour_at(png, 230, 128)) == (RED, BLUE)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(("orientation", "corners"), [(3, (BLUE, RED)), (6, (RED, RED)), (8, (BLUE, BLUE))])
def test_a_picture_is_turned_by_its_exif_orientation(format, orientation, corners):
    png = made(photo(format, orientation))
    assert (colour_at(png, 20, 20), colour_at(png, 230, 20)) == corners


def test_a_wide_picture_is_cropped_and_not_squeezed():
    wide = Image.new("RGB", (900, 300), BLUE)
    wide.paste(RED, (290, 0, 610, 300))
    assert {colour_at(made(encoded(wide)), x, 128) for x in (0, 255)} == {RED}
    assert colour_at(made(encoded(wide), across=1, zoom=1.37, down=1), 128, 128) == BLUE


def test_what_a_transparent_pixel_hides_is_dropped():
    red, blue = (made(encoded(Image.new("RGBA", (9, 9), (*colour, 0)))) for colour in (RED, BLUE))
    assert red == blue


@pytest.mark.parametrize(
    ("mode", "grey", "format"),
    [("I;16", 2**15, "PNG"), ("L", 128, "JPEG"), ("LA", (128, 255), "PNG"), ("CMYK", (0, 0, 0, 127), "JPEG")],
)
def test_grey_stays_grey_in_every_mode(mode, grey, format):
    png = made(encoded(Image.new(mode, (1, 1), grey), format))
    assert Image.open(io.BytesIO(png)).getpixel((9, 9)) == pytest.approx((128, 128, 128), abs=2)


def test_any_portrait_survives_an_import_unchanged():
    noise = made(encoded(Image.frombytes("RGB", (SIDE, SIDE), random.Random(0).randbytes(3 * SIDE**2))))
    assert portrait_of(decode(noise, EMBEDDED)) == noise


REFUSED = {
    "empty": (b"", "not a PNG, JPEG"),
    "svg": (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a PNG, JPEG"),
    "tiff": (encoded(Image.new("RGB", (9, 9)), "TIFF"), "not a PNG, JPEG"),
    "cut": (photo()[:1500], "damaged"),
    "at the limit": (claiming(10_000, 5_000), "damaged"),
    "over the limit": (claiming(10_000, 5_001), "more than 50 million pixels"),
    "far over": (claiming(100_000, 100_000), "more than 50 million pixels"),
    "heavy": (photo() + bytes(20_000_000), "larger than 20 MB"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_that_is_huge_or_no_picture_is_refused_by_name(tmp_path, case):
    data, cause = REFUSED[case]
    (path := tmp_path / "me.png").write_bytes(data)
    with pytest.raises(WolfdeskError, match=f"me.png: .*{cause}") as raised:
        read_portrait(path)
    assert "保存し直して" in worded(raised.value, "ja")


def test_a_folder_or_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.png")
    for path in (tmp_path, tmp_path / "pipe.png"):
        with pytest.raises(WolfdeskError, match="not a PNG"):
            read_portrait(path)


@pytest.mark.parametrize("format", FORMATS)
def test_a_damaged_picture_gives_a_portrait_or_a_message(format):
    chance, whole, refused = random.Random(format), photo(format), 0
    for _ in range(60):
        data = bytearray(whole[: chance.choice((len(whole), chance.randrange(1, len(whole))))])
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            assert chunks(portrait_of(decode(bytes(data), EMBEDDED))) == {"IHDR", "IDAT", "IEND"}
        except InvalidValueError:
            refused += 1
    assert refused


def test_a_file_is_decoded_once_until_it_changes(tmp_path, monkeypatch):
    decoded = []
    monkeypatch.setattr(pictures, "decode", lambda *given: decoded.append(1) or decode(*given))
    (path := tmp_path / "me.jpg").write_bytes(photo())
    assert read_portrait(path) == read_portrait(path)
    path.write_bytes(photo("PNG", 3))
    assert (colour_at(read_portrait(path), 9, 9), len(decoded)) == (BLUE, 2)
