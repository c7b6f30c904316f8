import platform

import pytest

from wolfdesk.doctor import system_checks
from wolfdesk.inference import machine
from wolfdesk.inference.checks import mlx_info
from wolfdesk.inference.engine import runtime


@pytest.mark.parametrize(
    ("release", "chip", "translated", "verdict", "word"),
    [
        ("15.1", "arm64", "0", "ok", "macOS 15.1"),
        ("15.1", "x86_64", "1", "failed", "Rosetta"),
        ("15.1", "x86_64", "", "failed", "Apple silicon"),
        ("14.7", "arm64", "0", "failed", "macOS 15"),
    ],
)
async def test_a_mac_must_be_one_that_mlx_runs_on(
    found, monkeypatch, release, chip, translated, verdict, word
):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "machine", lambda: chip)
    monkeypatch.setattr(platform, "mac_ver", lambda: (release, (), chip))
    monkeypatch.setattr(
        system_checks, "_sysctl", {"sysctl.proc_translated": translated, "machdep.cpu.brand_string": "M2"}.get
    )
    assert word in (await found("system", verdict)).text


async def test_a_package_that_is_not_installed_is_named(found, monkeypatch):
    monkeypatch.setattr(system_checks, "_PACKAGES", ("mlx", "left-out"))
    assert "left-out" in (await found("versions", "failed")).text


@pytest.mark.parametrize(
    ("gpu", "verdict"), [("Apple M2 Ultra", "ok"), ("Apple Paravirtual device", "warning"), (None, "warning")]
)
async def test_a_virtual_or_absent_gpu_is_no_failure(found, monkeypatch, gpu, verdict):
    monkeypatch.setattr(machine, "has_apple_gpu", lambda: True)
    monkeypatch.setattr(mlx_info, "device", lambda: mlx_info.Device(gpu, 1, 1e-3))
    await found("accelerator", verdict)


@pytest.mark.parametrize(("factor", "verdict"), [(1.002, "ok"), (0.9, "failed"), (float("nan"), "failed")])
async def test_a_wrong_kernel_fails_and_a_rounding_one_does_not(found, monkeypatch, factor, verdict):
    right = runtime.mx.quantized_matmul
    monkeypatch.setattr(machine, "has_apple_gpu", lambda: False)
    monkeypatch.setattr(runtime, "ON_GPU", False)
    monkeypatch.setattr(runtime.mx, "quantized_matmul", lambda *a, **k: right(*a, **k) * factor)
    await found("accelerator", verdict)


async def test_the_reference_blas_is_a_warning_that_names_the_package(found, monkeypatch):
    monkeypatch.setattr(mlx_info, "blas", lambda: None)
    assert "libopenblas0" in (await found("blas", "warning")).advice


@pytest.mark.parametrize(("budget", "verdict"), [(10**11, "ok"), (10**6, "warning")])
async def test_the_budget_must_hold_the_default_model(found, monkeypatch, budget, verdict):
    monkeypatch.setattr(runtime, "prepare", lambda: budget)
    assert (await found("memory", verdict)).figures["budget"] == machine.room()


async def test_memory_is_given_in_the_figures_of_the_models_screen(found, monkeypatch):
    monkeypatch.setattr(runtime, "prepare", lambda: 10**11)
    monkeypatch.setattr(machine, "memory", lambda: 192 * 2**30)
    monkeypatch.setattr(machine, "working_set", lambda: 0)
    said = (await found("memory", "ok")).text
    assert (said.startswith("192 GB installed"), "154.6 GB for models" in said) == (True, True)
