"""Which checks are made, and in what order. The window's are the front's to add."""

from functools import partial

from wolfdesk.doctor import audition, belongings, computer, engine, installation, wiring
from wolfdesk.doctor.visit import Check
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.catalogue import Catalogue

_SLOW = 1800
"""Seconds in which the largest model loads or takes a turn."""
_MACHINE = (
    Check("system", computer.system),
    Check("versions", computer.versions),
    Check("accelerator", computer.accelerator, "mlx"),
    Check("blas", computer.blas, "mlx"),
    Check("memory", computer.memory, "mlx"),
)


def self_test() -> list[Check]:
    return [
        *_MACHINE,
        Check("folder", belongings.data_folder, "unwritable"),
        Check("library", belongings.library, "mend"),
        Check("models", belongings.models, "mend"),
        Check("assets", installation.assets),
        Check("architectures", installation.architectures),
        Check("clients", installation.clients),
        *(Check(f"cache_{kind}", partial(engine.cache, kind), "mlx") for kind in engine.KINDS),
        Check("constraints", engine.constraints, "mlx"),
        Check("game", installation.bot_game),
    ]


def model_test(model: str, time_wired: bool = False) -> list[Check]:
    """A server needs no MLX, and has no cache of ours to check."""
    entry = Catalogue.load().find(model)
    if time_wired and entry.on_server:
        raise WolfdeskError(f"{entry.name} is on a server. Wired memory can be timed only for a local model.")
    slow = partial(Check, advice="model", patience=_SLOW)
    return [
        *(_MACHINE[:2] if entry.on_server else _MACHINE),
        slow("model", partial(audition.loads, model)),
        *([] if entry.on_server else [slow("model_cache", partial(audition.agrees, model))]),
        *(slow(f"model_{each}", partial(audition.plays, model, each)) for each in entry.languages),
        *([slow("model_wired", partial(wiring.compare_speeds, model))] if time_wired else []),
    ]
