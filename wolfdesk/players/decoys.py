"""Decoy requests, which keep a night's length from telling a person or a bystander who is awake."""

from itertools import cycle, islice

from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.holder import Model
from wolfdesk.game.requests import Choose, Request, Speak
from wolfdesk.game.roles import Action, Role
from wolfdesk.game.view import View
from wolfdesk.game.village import FirstNight


def decoys(night: View, actions: int) -> tuple[list[Request], list[Request]]:
    """Decoys for the whispers, and for the night actions, that a night with every role alive would add.

    `night` is the record as the night's real actions are asked, and `actions` is how many those are.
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
    heard = sum(isinstance(event, ev.Whisper) and event.day == board.day for event in night.events)
    asked = (
        Choose(seat, board.day, Phase.VOTE, 0, (), Action.VOTE, tuple(s for s in board.alive if s != seat))
        for seat in cycle(models)
    )
    # A whisper is far longer than a choice, so only another whisper takes as long.
    whispered = (Speak(seat, board.day, Phase.NIGHT, 1, (seat,)) for seat in cycle(models))
    return list(islice(whispered, max(0, whispers - heard))), list(islice(asked, most - actions))
