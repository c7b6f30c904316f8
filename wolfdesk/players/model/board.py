"""The variables of the `board.txt` template, which summarises the state of play in a prompt."""

from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.notes import Reads
from wolfdesk.game.requests import Bid, Request
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.statements import Retract
from wolfdesk.game.view import View
from wolfdesk.players.model.wording import PromptWording
from wolfdesk.reasoning.executions import executions_left
from wolfdesk.reasoning.greys import greys
from wolfdesk.reasoning.ledger import Ledger, Retraction
from wolfdesk.reasoning.story import told

_BEFORE_THE_VOTE = (Phase.TALK, Phase.ELECTION, Phase.VOTE)


def board(view: View, request: Request | Bid, claims: Ledger, wording: PromptWording) -> dict[str, object]:
    """The template's variables, all of which are public."""
    narrator, village = wording.narrator, view.header.village
    talking = request.phase is Phase.TALK
    stated = ((seat, claims.stated_vote(seat)) for seat in claims.alive if request.phase in _BEFORE_THE_VOTE)
    return {
        "round": request.round,
        # A contest may give more turns than its village has rounds.
        "rounds": max(village.rounds, request.round) if talking and not village.has_open_floor else 0,
        "sheriff": narrator.name(sheriff) if (sheriff := view.board.sheriff) else "",
        "waiting": narrator.names(_waiting(view, request.seat)) if talking else "",
        "claims": [line for seat in claims.seats if (line := _story(claims, seat, wording))],
        "greys": "" if village.one_night else narrator.names(greys(claims)),
        "executions": 0 if village.one_night else executions_left(view, request.day, request.phase),
        "votes": narrator.listed(f"{narrator.name(seat)}→{narrator.target(to)}" for seat, to in stated if to),
    }


def last_reads(view: View, me: Seat) -> tuple[str, ...]:
    """The seat's latest read on each seat, with those on the dead left empty."""
    mine = (note.texts for note in reversed(view.notes) if isinstance(note, Reads) and note.seat == me)
    texts = next(mine, ("",) * len(view.header.seats))
    return tuple(text if seat in view.board.alive else "" for seat, text in enumerate(texts, 1))


def _story(claims: Ledger, seat: Seat, wording: PromptWording) -> str:
    """The powers that the seat has taken back, then its claim and results. Empty if it has none."""
    taken_back = (each.role for each in claims.history if isinstance(each, Retraction) and each.seat == seat)
    story = [
        *(Retract(role) for role in dict.fromkeys(taken_back) if role is not Role.VILLAGER),
        *told(claims, seat),
    ]
    if not story:
        return ""
    name, points = wording.narrator.name(seat), wording.joined(wording.points(seat, story))
    if card := claims.revealed.get(seat):
        return wording.say(
            "line", "shown_story", name=name, role=wording.narrator.a_role(card), points=points
        )
    return wording.say("line", "story" if seat in claims.alive else "dead_story", name=name, points=points)


def _waiting(view: View, me: Seat) -> list[Seat]:
    """The seats yet to speak in this round, in seat order, so as not to reveal the speaking order."""
    spoken, is_open = {me}, view.header.village.has_open_floor
    for event in reversed(view.events):
        if isinstance(event, ev.PhaseBegan) and not (
            is_open and (event.round > 1 or event.phase is Phase.ELECTION)
        ):
            break
        if isinstance(event, ev.Speech):
            spoken.add(event.speaker)
    return [seat for seat in view.board.alive if seat not in spoken]
