"""Decoy requests, which pad a night so that its length does not reveal which roles are still acting."""

from itertools import cycle, islice

from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.holder import Model
from wolfdesk.game.requests import Choose, Request, Speak
from wolfdesk.game.roles import Action, Role
from wolfdesk.game.view import View
from wolfdesk.game.village import FirstNight


def decoys(night: View, actions: int) -> tuple[list[Request], list[Request]]:
    """Returns (decoy whispers, decoy actions) that pad the night to its length with every role alive.

    `night` is the record when the real night actions are requested, and `actions` is their number.
    """
    board, village = night.board, night.header.village
    models = [seat for seat in board.alive if isinstance(night.holders.get(seat), Model)]
    if board.phase is not Phase.NIGHT or not models:
        return [], []
    pack = village.count(Role.WEREWOLF)
    if village.one_night:
        whispers, most = 0, village.count(Role.SEER) + village.count(Role.THIEF)
    elif board.day:
        whispers, most = pack * (pack > 1), pack + village.count(Role.SEER) + village.count(Role.BODYGUARD)
    else:
        whispers, most = 0, village.count(Role.SEER) * (village.first_night is FirstNight.SEER_CHOICE)
    whispers_made = sum(isinstance(event, ev.Whisper) and event.day == board.day for event in night.events)
    asked = (
        Choose(seat, board.day, Phase.VOTE, 0, (), Action.VOTE, tuple(s for s in board.alive if s != seat))
        for seat in cycle(models)
    )
    # A whisper is far longer than a choice, so only another whisper takes as long.
    whispered = (Speak(seat, board.day, Phase.NIGHT, 1, (seat,)) for seat in cycle(models))
    return list(islice(whispered, max(0, whispers - whispers_made))), list(islice(asked, most - actions))
