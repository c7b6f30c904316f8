import re
import runpy
import struct
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CHECKS = runpy.run_path(str(ROOT / "packaging" / "bundle_checks.py"))
problems, speech_problems = CHECKS["problems"], CHECKS["speech_problems"]
trim = runpy.run_path(str(ROOT / "packaging" / "trim_addons.py"))["trim"]


def binary(major, minor):
    """An arm64 Mach-O library whose one load command is LC_BUILD_VERSION."""
    header = struct.pack("<8I", 0xFEEDFACF, 0x0100000C, 0, 6, 1, 24, 0, 0)
    return header + struct.pack("<6I", 0x32, 24, 1, major << 16 | minor << 8, 26 << 16, 0)


def linked_to(*libraries):
    """An arm64 Mach-O library with an LC_LOAD_DYLIB for each of these."""
    loads = [struct.pack("<6I104s", 0xC, 128, 24, 0, 0, 0, name.encode()) for name in libraries]
    return struct.pack("<8I", 0xFEEDFACF, 0x0100000C, 0, 6, len(loads), 128 * len(loads), 0, 0) + b"".join(
        loads
    )


@pytest.fixture
def app(tmp_path):
    (tmp_path / "mlx" / "lib").mkdir(parents=True)
    (tmp_path / "mlx" / "lib" / "mlx.metallib").write_bytes(b"MTLB")
    (tmp_path / "mlx.metallib").symlink_to("mlx/lib/mlx.metallib")
    return tmp_path


def test_every_binary_that_needs_a_newer_macos_is_named_whatever_its_suffix(app):
    for name, version in {
        "old.so": (11, 0),
        "same.dylib": (15, 0),
        "QtGui": (15, 4),
        "mlx/new.so": (26, 0),
    }.items():
        (app / name).write_bytes(binary(*version))
    assert problems(app, "15.0") == [
        "QtGui needs macOS 15.4.0, and we state 15.0.",
        "mlx/new.so needs macOS 26.0.0, and we state 15.0.",
    ]


def test_the_metal_library_may_be_linked_to_but_not_copied_or_missing(app):
    assert problems(app, "15.0") == []
    (app / "mlx.metallib").unlink()
    (app / "mlx.metallib").write_bytes(b"MTLB")
    assert "2 copies" in problems(app, "15.0")[0]
    assert "0 copies" in problems(app / "empty", "15.0")[0]


def test_the_speech_plugin_must_come_with_all_that_it_links_to_and_without_ffmpeg(app):
    assert "speechdarwin.dylib is missing" in speech_problems(app)[0]
    (app / "libqtexttospeech_speechdarwin.dylib").write_bytes(
        linked_to("@rpath/QtTextToSpeech.framework/Versions/A/QtTextToSpeech", "/usr/lib/libc++.1.dylib")
    )
    (app / "QtTextToSpeech").write_bytes(linked_to("@rpath/QtMultimedia"))
    assert speech_problems(app) == ["QtMultimedia is missing, and speech needs it."]
    (app / "QtMultimedia").write_bytes(linked_to())
    (app / "QtPdf.pyi").touch()
    assert speech_problems(app) == []
    (app / "libavcodec.61.dylib").touch()
    assert speech_problems(app) == ["libavcodec.61.dylib should not be bundled."]


def test_trimming_leaves_of_addons_only_speech_and_what_essentials_shares(tmp_path):
    shared = ["__init__.py"]
    speech = [
        "QtTextToSpeech.abi3.so",
        "Qt/plugins/texttospeech/libqtexttospeech_speechdarwin.dylib",
        "Qt/lib/QtMultimedia.framework/Versions/A/QtMultimedia",
        "Qt/lib/libQt6TextToSpeech.so.6",
    ]
    rest = [
        "QtMultimedia.abi3.so",
        "Qt/plugins/texttospeech/libqtexttospeech_mock.so",
        "Qt/plugins/multimedia/libffmpegmediaplugin.so",
        "Qt/lib/QtMultimediaQuick.framework/Versions/A/QtMultimediaQuick",
    ]
    for wheel, names in (("essentials", shared), ("addons", shared + speech + rest)):
        (info := tmp_path / f"pyside6_{wheel}-6.dist-info").mkdir()
        (info / "RECORD").write_text("".join(f"PySide6/{name},,\n" for name in names))
        for path in (tmp_path / "PySide6" / name for name in names):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
    trim(tmp_path)
    assert [
        name for name in shared + speech + rest if (tmp_path / "PySide6" / name).exists()
    ] == shared + speech


@pytest.mark.parametrize("page", ["docs/maintainers.md", "README.md", "README.ja.md"])
def test_the_docs_state_the_macos_that_the_build_checks(page):
    [built] = re.findall(r"(?m)^OLDEST_MACOS := (\d+)\.0$", (ROOT / "Makefile").read_text())
    assert re.search(r"macOS (\d+)", (ROOT / page).read_text(encoding="utf-8"))[1] == built
