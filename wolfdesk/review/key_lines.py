"""The speeches of a day that an article quotes."""

from collections import Counter

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat, Species
from wolfdesk.language import sentences
from wolfdesk.library.safe_text import one_line
from wolfdesk.reasoning.ledger import Claim, ClaimedResult, asserted
from wolfdesk.review.review import Review

_LONGEST = 360
_TELLING_LENGTH = 120
"""Among speeches that do the same, one is preferred for its length up to this many characters."""


def key_lines(review: Review, day: int, most: int) -> list[int]:
    """The indices of up to `most` speeches, in order. A second one by the same player must earn its place."""
    game = review.game
    events = enumerate(game.record.events)
    speeches = {i: e for i, e in events if isinstance(e, ev.Speech) and e.day == day and e.text.strip()}
    weights = Counter(
        {i: min(len(e.text), _TELLING_LENGTH) * 100 // _TELLING_LENGTH for i, e in speeches.items()}
    )

    def last_by(seat: Seat, before: int) -> list[int]:
        return [i for i, speech in speeches.items() if speech.speaker == seat and i < before][-1:]

    def weigh(indices: list[int], points: int) -> None:
        weights.update({index: 100 * points for index in indices if index in speeches})

    for entry in game.ledger.history:
        is_black = isinstance(entry, ClaimedResult) and entry.species is Species.WEREWOLF
        is_power = isinstance(entry, Claim) and entry.role is not Role.VILLAGER
        weigh([entry.line.event], 4 if is_power else 3 if is_black else 1)
    weigh([lie.index for lie in review.lies], 1)
    weigh([each.index for each in review.influence.speeches] if review.influence else [], 4)
    for point in review.turning_points:
        weigh([point.index], 5)
        weigh(last_by(point.seat, point.index) if point.day == day else [], 1)
    for placed in (placed for placed in game.ballots if placed.ballot.day == day):
        for execution in placed.executions.values():
            weigh(last_by(execution.seat, len(game.record.events)), 1)
            weigh([i for i, speech in speeches.items() if _accuses(speech, execution.seat)][:1], 3)
    weigh([i for i, speech in speeches.items() if speech.speaker == game.record.person], 2)
    chosen = []
    for _ in range(min(most, len(speeches))):
        chosen.append(best := max(weights, key=weights.__getitem__))
        del weights[best]
        weights.subtract({i: 300 for i in weights if speeches[i].speaker == speeches[best].speaker})
    return sorted(chosen)


def excerpt(text: str) -> str:
    """The text on one line. A long one is cut after a sentence, and ends with an ellipsis."""
    whole = one_line(text)
    if len(whole) <= _LONGEST:
        return whole
    kept = sentences.split(whole[:_LONGEST])[0]
    return f"{''.join(kept).rstrip() or whole[:_LONGEST]}…"


def _accuses(speech: ev.Speech, seat: Seat) -> bool:
    for said, affirmed in asserted(speech.statements, speech.speaker, speech.day):
        match said.content if isinstance(said, st.Ask) else said:
            case st.Will(Action.VOTE, target) | st.Roller(target) if affirmed and target == seat:
                return True
    return False
