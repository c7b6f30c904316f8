"""The list of checks, including the window's. Qt is imported only when a check runs, since that can fail."""

from wolfdesk.doctor.checklist import model_test, self_test
from wolfdesk.doctor.context import Check, CheckContext
from wolfdesk.doctor.findings import Finding


def checks_for(model: str | None, time_wired: bool = False) -> list[Check]:
    if model is not None:
        return model_test(model, time_wired)
    return [
        *self_test(),
        Check("fonts", _fonts, "qt"),
        Check("voices", _voices, "qt"),
        Check("window", _window, "qt"),
    ]


def _fonts(ctx: CheckContext) -> Finding:
    from wolfdesk.ui.doctor.window_checks import fonts

    return fonts(ctx)


def _voices(ctx: CheckContext) -> Finding:
    from wolfdesk.ui.doctor.voice_check import voices

    return voices(ctx)


async def _window(ctx: CheckContext) -> Finding:
    from wolfdesk.ui.doctor.window_checks import window

    return await window(ctx)
