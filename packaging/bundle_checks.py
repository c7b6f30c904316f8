"""Checks of the Mac app's files, or of its libraries on any machine: `bundle_checks.py FOLDER 15.0`."""

import sys
from pathlib import Path

from macholib.MachO import MachO
from macholib.util import is_platform_file
from PyInstaller.utils.osx import macosx_version_min

_SPEECH_PLUGIN = "libqtexttospeech_speechdarwin.dylib"
_UNWANTED = ("QtWebEngineCore", "QtVirtualKeyboard", "QtPdf", "libavcodec")


def problems(folder: Path, oldest_macos: str) -> list[str]:
    """Each Mach-O binary that needs a newer macOS, and any count of Metal libraries but one."""
    files = [path for path in sorted(folder.rglob("*")) if path.is_file() and not path.is_symlink()]
    oldest = tuple(map(int, f"{oldest_macos}.0.0".split(".")[:3]))
    found = []
    for path in files:
        if is_platform_file(str(path)) and (needed := macosx_version_min(str(path))) > oldest:
            version = ".".join(map(str, needed))
            found.append(f"{path.relative_to(folder)} needs macOS {version}, and we state {oldest_macos}.")
    if (copies := sum(path.name == "mlx.metallib" for path in files)) != 1:
        found.append(f"There are {copies} copies of mlx.metallib, and there should be one.")
    return found


def speech_problems(folder: Path) -> list[str]:
    """Each library that the speech plugin needs and lacks, and each large one that came along with it."""
    files = {path.name: path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyi"}
    found = [f"{name} should not be bundled." for name in sorted(files) if name.split(".")[0] in _UNWANTED]
    needed = [_SPEECH_PLUGIN]
    for name in needed:
        if name not in files:
            found.append(f"{name} is missing, and speech needs it.")
            continue
        links = (link for header in MachO(str(files[name])).headers for *_, link in header.walkRelocatables())
        needed += sorted({Path(link).name for link in links if link.startswith("@")} - {*needed})
    return found


def check(folder: Path, oldest_macos: str) -> None:
    """Exits with the problems, if there are any."""
    if found := problems(folder, oldest_macos) + speech_problems(folder):
        sys.exit("\n".join(found))


if __name__ == "__main__":
    check(Path(sys.argv[1]), sys.argv[2])
