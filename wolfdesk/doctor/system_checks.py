"""The checks of the machine: its system, its memory, and what MLX computes on."""

import platform
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import version

import psutil

from wolfdesk.doctor.context import CheckContext
from wolfdesk.doctor.findings import CheckStatus, Finding
from wolfdesk.inference import machine
from wolfdesk.inference.machine import amount
from wolfdesk.inference.models import inventory
from wolfdesk.inference.models.catalogue import Catalogue

_OLDEST_MACOS = 15
_PACKAGES = ("wolfdesk", "mlx", "mlx-lm", "transformers", "llguidance", "pyside6-essentials")
_KERNEL_TOLERANCE = 0.03
"""A GPU may multiply float32 with 10 bits of mantissa, and so err by 0.001. A wrong kernel errs by 1."""


def system(ctx: CheckContext) -> Finding:
    name, chip = f"{platform.system()} {platform.release()}", platform.machine()
    status, key = CheckStatus.OK, "system"
    if platform.system() == "Darwin":
        release = platform.mac_ver()[0]
        name, chip = f"macOS {release}", f"{_sysctl('machdep.cpu.brand_string')} {chip}".strip()
        if _sysctl("sysctl.proc_translated") == "1":
            status, key = CheckStatus.FAILED, "rosetta"
        elif not machine.has_apple_gpu() or int(release.partition(".")[0]) < _OLDEST_MACOS:
            status, key = CheckStatus.FAILED, "old_mac"
    return ctx.say.finding(status, key, system=name, chip=chip, cores=psutil.cpu_count())


def versions(ctx: CheckContext) -> Finding:
    found = {name: version(name) for name in _PACKAGES} | {"Python": platform.python_version()}
    listed = ", ".join(f"{name} {number}" for name, number in found.items())
    key = "bundle" if getattr(sys, "frozen", False) else "package"
    return replace(ctx.say.finding(CheckStatus.OK, key, versions=listed), figures=found)


def accelerator(ctx: CheckContext) -> Finding:
    from wolfdesk.inference.checks import mlx_info

    device = mlx_info.device()
    if not device.error < _KERNEL_TOLERANCE:
        status, key = CheckStatus.FAILED, "miscomputes"
    elif device.gpu and "virtual" in device.gpu.lower():
        status, key = CheckStatus.WARNING, "virtual_gpu"
    elif device.gpu:
        status, key = CheckStatus.OK, "gpu"
    else:
        status, key = (CheckStatus.WARNING, "no_gpu") if machine.has_apple_gpu() else (CheckStatus.OK, "cpu")
    return ctx.say.finding(status, key, device=device.gpu or "CPU", error=device.error)


def blas(ctx: CheckContext) -> Finding:
    from wolfdesk.inference.checks import mlx_info

    if name := mlx_info.blas():
        return Finding(CheckStatus.OK, name)
    return ctx.say.finding(CheckStatus.WARNING, "slow_blas")


def memory(ctx: CheckContext) -> Finding:
    from wolfdesk.inference.checks import mlx_info

    default = inventory.status_of(Catalogue.shipped().default())
    sizes = {
        "installed": machine.memory(),
        "available": psutil.virtual_memory().available,
        "budget": machine.room(),
    }
    # Without a GPU, loading is also held to the memory that is available at that moment.
    fits = (default.memory or 0) < min(sizes["budget"], mlx_info.device().budget)
    status, key = (CheckStatus.OK, "memory") if fits else (CheckStatus.WARNING, "little_memory")
    amounts = machine.memory_figures() | {"available": amount(sizes["available"])}
    return replace(ctx.say.finding(status, key, model=default.entry.name, **amounts), figures=sizes)


def _sysctl(name: str) -> str:
    """The value of a sysctl name, or an empty string if this Mac does not have it."""
    asked = subprocess.run(["/usr/sbin/sysctl", "-n", name], capture_output=True, text=True, check=False)
    return asked.stdout.strip()
