"""How much of a record may leave the library, in an export, a listing or the answer to an import."""

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import ALL, Viewer
from wolfdesk.game.view import ConfinedError, UnseenError, View
from wolfdesk.library.safe_text import one_line


def disclosed(record: View, viewer: Viewer | None = None) -> View:
    """With no viewer, the most that may be shown."""
    person = record.confined_to
    if viewer is None:
        viewer = person if person and record.viewer == ALL else record.viewer
    try:
        view = record.shown_to(viewer)
    except UnseenError as error:
        if person and isinstance(error, ConfinedError):
            raise WolfdeskError(
                f"{one_line(record.header.name(person))} is still playing this game, so it opens only in "
                f"view {person} or the public view. Choose one of those, or finish the game first."
            ) from error
        raise WolfdeskError(
            f"This game was imported as view {record.viewer}, which does not contain view {viewer}. "
            "Choose the public view, or import the game's all-seeing export."
        ) from error
    return view.short_of_first_dawn() if person else view
