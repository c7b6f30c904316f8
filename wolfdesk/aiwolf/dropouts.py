"""Works out which opponents have lost their connection.

No packet says so. The server goes on listing such a player as alive, but asks it nothing more, and discards
every vote, divination, guard and attack aimed at it.
"""

from collections.abc import Iterator, Sequence

from wolfdesk.aiwolf.live_packets import LiveInfo, LiveSetting
from wolfdesk.game.events import Speech
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Action, Seat
from wolfdesk.game.statements import Control
from wolfdesk.game.view import View
from wolfdesk.library.aiwolf.records import TalkLine
from wolfdesk.reasoning.ledger import ledger


def passed_over(talk: Sequence[TalkLine], seats: Sequence[Seat], ended: bool) -> Iterator[Seat]:
    """Seats that got no turn in a whole round without saying Over. `talk` is a day of turn-based talk.

    The server logs Skip for the turn in which a player disconnects. Yields nothing if a line is missing.
    """
    if not talk or [said.number for said in talk] != list(range(len(talk))):
        return
    last_whole_round = talk[-1].turn - (not ended)
    latest = {said.seat: said for said in talk}
    for seat in seats:
        said = latest.get(seat)
        if (said is None or said.text == Control.SKIP) and (said.turn if said else -1) < last_whole_round:
            yield seat


def was_discarded(request: Choose, dawn: LiveInfo, setting: LiveSetting) -> bool:
    """Whether the next day's first packet shows that a reply, sent in time, did not count."""
    if request.action is Action.DIVINE:
        return dawn.divine_result is None
    if request.action is Action.GUARD:
        return False
    if setting.vote_visibility:
        votes = dawn.vote_list if request.action is Action.VOTE else dawn.attack_vote_list
        return all(vote.agent != dawn.agent for vote in votes or ())
    # One valid vote is enough for an execution, so no execution means that our vote was discarded.
    return request.action is Action.VOTE and dawn.executed_agent is None


def missing_from_ballot(view: View, names: Sequence[str], dawn: LiveInfo) -> Iterator[Seat]:
    """Silent seats absent from an open ballot, where a player who promised them a vote is absent too."""
    votes = dawn.vote_list or ()
    voters, targets = {vote.agent for vote in votes}, {vote.target for vote in votes}
    spoke = {said.speaker for said in view.events if isinstance(said, Speech) and said.day == view.board.day}
    missing = {seat for seat in view.board.alive if names[seat - 1] not in voters | targets} - spoke
    book = ledger(view)
    for seat in view.board.alive:
        promised = book.stated_vote(seat)
        if isinstance(promised, int) and promised in missing and names[seat - 1] not in voters:
            yield promised
