"""Finds declared statements that a speech's text leaves out. This matters when listeners see no badges."""

from collections.abc import Iterable

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Seat
from wolfdesk.game.view import View
from wolfdesk.language.reader import heard


def unspoken(view: View, speaker: Seat, text: str, declared: Iterable[st.Statement]) -> list[st.Sentence]:
    """The claims, retractions, results and votes among `declared` that the reader does not find in `text`."""
    binding = dict.fromkeys(act for each in declared if (act := _binding(each)))
    said = set(map(_binding, heard(view, speaker, text))) if binding else set()
    return [act for act in binding if act not in said]


def _binding(statement: st.Statement) -> st.Sentence | None:
    match statement:
        case st.ComingOut() | st.Retract() | st.Divined() | st.Identified():
            return statement
        case st.Did(Action.GUARD | Action.CURE | Action.POISON) | st.Will(Action.VOTE):
            return statement
        case st.Ask(_, st.Will(Action.VOTE) as vote):
            # Asking others to vote for someone counts as stating that vote.
            return vote
    return None
