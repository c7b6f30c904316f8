"""The checks of the machine: its system, its memory, and what MLX computes on."""

import platform
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import version

import psutil

from wolfdesk.doctor.findings import Finding, Verdict
from wolfdesk.doctor.visit import Visit
from wolfdesk.inference import machine
from wolfdesk.inference.machine import amount

_OLDEST_MACOS = 15
_PACKAGES = ("wolfdesk", "mlx", "mlx-lm", "transformers", "llguidance", "pyside6-essentials")
_KERNEL_TOLERANCE = 0.03
"""A GPU may multiply float32 with 10 bits of mantissa, and so err by 0.001. A wrong kernel errs by 1."""


def system(visit: Visit) -> Finding:
    name, chip = f"{platform.system()} {platform.release()}", platform.machine()
    verdict, key = Verdict.OK, "system"
    if platform.system() == "Darwin":
        release = platform.mac_ver()[0]
        name, chip = f"macOS {release}", f"{_sysctl('machdep.cpu.brand_string')} {chip}".strip()
        if _sysctl("sysctl.proc_translated") == "1":
            verdict, key = Verdict.FAILED, "rosetta"
        elif not machine.has_apple_gpu() or int(release.partition(".")[0]) < _OLDEST_MACOS:
            verdict, key = Verdict.FAILED, "old_mac"
    return visit.say.finding(verdict, key, system=name, chip=chip, cores=psutil.cpu_count())


def versions(visit: Visit) -> Finding:
    found = {name: version(name) for name in _PACKAGES} | {"Python": platform.python_version()}
    listed = ", ".join(f"{name} {number}" for name, number in found.items())
    key = "bundle" if getattr(sys, "frozen", False) else "package"
    return replace(visit.say.finding(Verdict.OK, key, versions=listed), figures=found)


def accelerator(visit: Visit) -> Finding:
    from wolfdesk.inference import inspection

    device = inspection.device()
    if not device.error < _KERNEL_TOLERANCE:
        verdict, key = Verdict.FAILED, "miscomputes"
    elif device.gpu:
        verdict, key = (
            (Verdict.WARNING, "virtual_gpu") if "virtual" in device.gpu.lower() else (Verdict.OK, "gpu")
        )
    else:
        verdict, key = (Verdict.WARNING, "no_gpu") if machine.has_apple_gpu() else (Verdict.OK, "cpu")
    return visit.say.finding(verdict, key, device=device.gpu or "CPU", error=device.error)


def blas(visit: Visit) -> Finding:
    from wolfdesk.inference import inspection

    if name := inspection.blas():
        return Finding(Verdict.OK, name)
    return visit.say.finding(Verdict.WARNING, "slow_blas")


def memory(visit: Visit) -> Finding:
    from wolfdesk.inference import inspection, stock
    from wolfdesk.inference.catalogue import Catalogue

    default = stock.stock_of(Catalogue.shipped().default())
    sizes = {
        "installed": machine.memory(),
        "available": psutil.virtual_memory().available,
        "budget": machine.room(),
    }
    # Without a GPU, loading is also held to the memory that is available at that moment.
    fits = (default.memory or 0) < min(sizes["budget"], inspection.device().budget)
    verdict, key = (Verdict.OK, "memory") if fits else (Verdict.WARNING, "little_memory")
    amounts = machine.memory_figures() | {"available": amount(sizes["available"])}
    return replace(visit.say.finding(verdict, key, model=default.entry.name, **amounts), figures=sizes)


def _sysctl(name: str) -> str:
    """Empty for a name that this Mac does not have."""
    asked = subprocess.run(["/usr/sbin/sysctl", "-n", name], capture_output=True, text=True, check=False)
    return asked.stdout.strip()
