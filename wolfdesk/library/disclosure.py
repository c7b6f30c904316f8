"""How much of a record may be revealed in an export, a listing or an import's check for duplicates."""

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.game.events import ALL, PUBLIC, Viewer
from wolfdesk.game.view import ConfinedError, UnseenError, View
from wolfdesk.library.safe_text import one_line


def disclosed(record: View, viewer: Viewer | None = None) -> View:
    """The record as `viewer` may see it. With no viewer, the widest view that may be shown."""
    person = record.confined_to
    if viewer is None:
        viewer = person if person and record.viewer == ALL else record.viewer
    try:
        view = record.shown_to(viewer)
    except UnseenError as error:
        if person and isinstance(error, ConfinedError):
            name = one_line(record.header.name(person))
            raise WolfdeskError("library.still_playing", name=name, seat=person) from error
        held, wanted = view_name(record.viewer), view_name(viewer)
        raise WolfdeskError("library.view_not_held", held=held, wanted=wanted) from error
    return view.short_of_first_dawn() if person else view


def view_name(viewer: Viewer) -> Message | Viewer:
    """A view's name for an error message. A seat's view goes by its number."""
    if viewer in (ALL, PUBLIC):
        return Message("library.view_all" if viewer == ALL else "library.view_public")
    return viewer
