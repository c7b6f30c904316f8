import re
import runpy
import struct
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
problems = runpy.run_path(str(ROOT / "packaging" / "bundle_checks.py"))["problems"]


def binary(major, minor):
    """An arm64 Mach-O library whose one load command is LC_BUILD_VERSION."""
    header = struct.pack("<8I", 0xFEEDFACF, 0x0100000C, 0, 6, 1, 24, 0, 0)
    return header + struct.pack("<6I", 0x32, 24, 1, major << 16 | minor << 8, 26 << 16, 0)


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


@pytest.mark.parametrize("page", ["docs/maintainers.md", "README.md", "README.ja.md"])
def test_the_docs_state_the_macos_that_the_build_checks(page):
    [built] = re.findall(r"(?m)^OLDEST_MACOS := (\d+)\.0$", (ROOT / "Makefile").read_text())
    assert re.search(r"macOS (\d+)", (ROOT / page).read_text(encoding="utf-8"))[1] == built
