"""Opens the other screens and dialogs. Each is imported on first use, so that the window opens fast."""

from typing import TYPE_CHECKING

from wolfdesk.ui.app_context import AppContext, Moment, Screen

if TYPE_CHECKING:
    from wolfdesk.review.review import Review
    from wolfdesk.ui.library.screen import LibraryScreen

TABS = ("table", "library", "bench", "models")


def build(name: str, app: AppContext) -> Screen:
    match name:
        case "welcome":
            from wolfdesk.ui.new_game.welcome import Welcome

            return Welcome(app)
        case "library":
            from wolfdesk.ui.library.screen import LibraryScreen

            return LibraryScreen(app)
        case "bench":
            from wolfdesk.ui.bench.screen import BenchScreen

            return BenchScreen(app)
        case "models":
            from wolfdesk.ui.models.screen import ModelsScreen

            return ModelsScreen(app)
    raise KeyError(name)


def export(app: AppContext, moment: Moment) -> None:
    from wolfdesk.ui.library.export_dialog import ExportDialog

    ExportDialog(app, moment).open()


def article(app: AppContext, moment: Moment, review: "Review | None" = None) -> None:
    from wolfdesk.ui.article_export import offer_article

    offer_article(app, moment, review)


def branch(app: AppContext, moment: Moment) -> None:
    from wolfdesk.ui.library.branch_dialog import BranchDialog

    BranchDialog(app, moment).open()


def how_to_play(app: AppContext) -> None:
    from wolfdesk.ui.new_game.how_to_play import HowToPlay

    HowToPlay(app).open()


def as_library(screen: Screen) -> "LibraryScreen":
    from wolfdesk.ui.library.screen import LibraryScreen

    assert isinstance(screen, LibraryScreen)
    return screen
