"""Every check, the window's included. Only the process that makes them imports Qt, which may fail to load."""

from wolfdesk.doctor.checks import model_test, self_test
from wolfdesk.doctor.findings import Finding
from wolfdesk.doctor.visit import Check, Visit


def checks_for(model: str | None, time_wired: bool = False) -> list[Check]:
    if model is not None:
        return model_test(model, time_wired)
    return [*self_test(), Check("fonts", _fonts, "qt"), Check("window", _window, "qt")]


def _fonts(visit: Visit) -> Finding:
    from wolfdesk.ui.doctor.painting import fonts

    return fonts(visit)


async def _window(visit: Visit) -> Finding:
    from wolfdesk.ui.doctor.painting import window

    return await window(visit)
