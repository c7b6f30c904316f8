"""The lists of checks, in order. The front end adds the window's checks."""

from functools import partial

from wolfdesk.doctor import (
    data_checks,
    engine_checks,
    install_checks,
    model_checks,
    system_checks,
    wired_memory_check,
)
from wolfdesk.doctor.context import Check
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models.catalogue import Catalogue

_MODEL_TIMEOUT = 1800
"""Seconds allowed for the largest model to load or to take a turn."""
_MACHINE = (
    Check("system", system_checks.system),
    Check("versions", system_checks.versions),
    Check("accelerator", system_checks.accelerator, "mlx"),
    Check("blas", system_checks.blas, "mlx"),
    Check("memory", system_checks.memory, "mlx"),
)


def self_test() -> list[Check]:
    return [
        *_MACHINE,
        Check("folder", data_checks.data_folder, "unwritable"),
        Check("library", data_checks.library, "fix_file"),
        Check("models", data_checks.models, "fix_file"),
        Check("assets", install_checks.assets),
        Check("architectures", install_checks.architectures),
        Check("clients", install_checks.clients),
        *(Check(f"cache_{kind}", partial(engine_checks.cache, kind), "mlx") for kind in engine_checks.KINDS),
        Check("replies", engine_checks.replies, "mlx"),
        Check("constraints", engine_checks.constraints, "mlx"),
        Check("game", install_checks.bot_game),
    ]


def model_test(model: str, time_wired: bool = False) -> list[Check]:
    """The checks of one real model. A model on a server skips the MLX and cache checks."""
    entry = Catalogue.load().find(model)
    if time_wired and entry.on_server:
        raise WolfdeskError("doctor.wired_on_server", name=entry.name)
    slow = partial(Check, advice="model", timeout=_MODEL_TIMEOUT)
    return [
        *(_MACHINE[:2] if entry.on_server else _MACHINE),
        slow("model", partial(model_checks.loads, model)),
        *([] if entry.on_server else [slow("model_cache", partial(model_checks.agrees, model))]),
        *(slow(f"model_{each}", partial(model_checks.plays, model, each)) for each in entry.languages),
        *([slow("model_wired", partial(wired_memory_check.compare_speeds, model))] if time_wired else []),
    ]
