"""How many executions a village has left (縄)."""

from itertools import takewhile

from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.view import View


def executions_left(view: View, day: int, phase: Phase) -> int:
    """The most executions that the village can still hold as this phase begins, if every attack succeeds."""
    night_to_come = ev.PhaseBegan(day, Phase.NIGHT) not in view.events
    aftermath = dict.fromkeys((Phase.SHOT, Phase.SUCCESSION), int(night_to_come))
    by_phase = {Phase.LAST_WORDS: 2, Phase.NIGHT: 1} | aftermath
    attacks = day >= view.header.village.first_attack_night
    deaths_to_come = by_phase.get(phase, 0) if attacks else 0
    return max(0, (len(view.board.alive) - deaths_to_come - 1) // 2)


def executions_left_now(view: View) -> int:
    """`executions_left` after the view's last event, which may be a death in the middle of a phase."""
    day, phase = view.board.day, view.board.phase or Phase.NIGHT
    latest = list(takewhile(lambda event: not isinstance(event, ev.PhaseBegan), reversed(view.events)))
    if any(isinstance(event, ev.Killed | ev.NobodyDied) for event in latest):
        phase = Phase.TALK
    elif any(isinstance(e, ev.Executed | ev.NobodyExecuted) for e in latest) or (day, phase) == (
        0,
        Phase.TALK,
    ):
        phase = Phase.NIGHT
    return executions_left(view, day, phase)
