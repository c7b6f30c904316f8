"""The screens and dialogs besides the table. Each is imported when it is wanted, so the window opens fast."""

from typing import TYPE_CHECKING

from wolfdesk.ui.hall import Hall, Moment, Screen

if TYPE_CHECKING:
    from wolfdesk.ui.library.screen import LibraryScreen

TABS = ("table", "library", "bench", "models")


def build(name: str, hall: Hall) -> Screen:
    match name:
        case "welcome":
            from wolfdesk.ui.new_game.welcome import Welcome

            return Welcome(hall)
        case "library":
            from wolfdesk.ui.library.screen import LibraryScreen

            return LibraryScreen(hall)
        case "bench":
            from wolfdesk.ui.bench.screen import BenchScreen

            return BenchScreen(hall)
        case "models":
            from wolfdesk.ui.models.screen import ModelsScreen

            return ModelsScreen(hall)
    raise KeyError(name)


def export(hall: Hall, moment: Moment) -> None:
    from wolfdesk.ui.library.export_dialog import ExportDialog

    ExportDialog(hall, moment).open()


def branch(hall: Hall, moment: Moment) -> None:
    from wolfdesk.ui.library.branch_dialog import BranchDialog

    BranchDialog(hall, moment).open()


def how_to_play(hall: Hall) -> None:
    from wolfdesk.ui.new_game.how_to_play import HowToPlay

    HowToPlay(hall).open()


def doctor(hall: Hall, *, of_model: bool) -> None:
    from wolfdesk.ui.doctor.dialog import DoctorDialog

    DoctorDialog(hall, of_model=of_model).open()


def as_library(screen: Screen) -> "LibraryScreen":
    from wolfdesk.ui.library.screen import LibraryScreen

    assert isinstance(screen, LibraryScreen)
    return screen
