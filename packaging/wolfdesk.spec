# PyInstaller's recipe: Wolfdesk.app on a Mac, and a folder on Linux. `make app` runs it.
import os
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.depend.bindepend import resolve_library_path
from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_dynamic_libs,
    collect_submodules,
    copy_metadata,
)

HERE = Path(CONF["specpath"])
ROOT, WORK = HERE.parent, Path(CONF["workpath"])
MAC = sys.platform == "darwin"
sys.path.insert(0, str(HERE))

from bundle_checks import check  # noqa: E402
from icon import write_icns  # noqa: E402
from notices import write_notices  # noqa: E402

metal = collect_data_files("mlx", includes=["**/*.metallib"])
if MAC and not metal:
    sys.exit("MLX's Metal library is missing. Build with an arm64 Python, after `make setup`.")
# `inference/runtime.py` loads it by name.
blas = [] if MAC else [(resolve_library_path("libopenblas.so.0"), ".")]

analysis = Analysis(
    [str(HERE / "launch.py")],
    pathex=[str(ROOT)],
    binaries=collect_dynamic_libs("mlx", search_patterns=["*.dylib", "lib*.so*"]) + blas,
    datas=[
        (str(ROOT / "assets"), "wolfdesk/assets"),
        (str(ROOT / "models.toml"), "wolfdesk"),
        (str(write_notices(WORK / "NOTICES.txt")), "wolfdesk"),
        *copy_metadata("wolfdesk", recursive=True),
        *metal,
    ],
    # Each of these is imported by a name that is worked out at run time.
    hiddenimports=[
        *collect_submodules("wolfdesk"),
        *collect_submodules("mlx"),
        *collect_submodules("mlx_lm"),
        *collect_submodules("keyring.backends"),
        *collect_submodules(
            "transformers.models",
            lambda name: name.count(".") < 3 or ".tokenization_" in name or ".configuration_" in name,
        ),
    ],
    excludes=[
        "tkinter",
        "distributed",
        "dask",
        "mypy",
        "pytest",
        "hypothesis",
        "torch",
        "PySide6.QtMultimedia",
    ],
)
# MLX looks for it beside the path by which its library was loaded, and that library is linked at the top.
analysis.datas += [(Path(file).name, f"{place}/{Path(file).name}", "SYMLINK") for file, place in metal]
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    [("X utf8", None, "OPTION")],
    exclude_binaries=True,
    name="Wolfdesk" if MAC else "wolfdesk",
    console=not MAC,
    target_arch="arm64" if MAC else None,
    codesign_identity=os.environ.get("SIGN_IDENTITY") or None,
    entitlements_file=str(HERE / "entitlements.plist") if MAC else None,
)
folder = COLLECT(program, analysis.binaries, analysis.datas, name="wolfdesk")
if MAC:
    oldest_macos = os.environ["MACOSX_DEPLOYMENT_TARGET"]
    app = BUNDLE(
        folder,
        name="Wolfdesk.app",
        icon=str(write_icns(ROOT / "assets" / "icon.svg", WORK / "Wolfdesk.icns")),
        bundle_identifier="app.wolfdesk.Wolfdesk",
        version=version("wolfdesk"),
        info_plist={
            "CFBundleVersion": version("wolfdesk"),
            "CFBundleDevelopmentRegion": "en",
            "CFBundleLocalizations": ["en", "ja"],
            "LSApplicationCategoryType": "public.app-category.board-games",
            "LSMinimumSystemVersion": oldest_macos,
            "NSHighResolutionCapable": True,
            "NSLocalNetworkUsageDescription": "Wolfdesk connects only to the model servers that you add.",
        },
    )
    check(Path(app.name), oldest_macos)
