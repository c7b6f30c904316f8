"""Every reason why a village cannot be played, in the window's words. `Village` itself stops at the first."""

from collections import Counter
from collections.abc import Iterator

from wolfdesk.game.roles import Role
from wolfdesk.game.village import FEWEST_SEATS, MOST_SEATS, Village
from wolfdesk.ui.new_game.deal_fields import counted
from wolfdesk.ui.wording import Wording

_SINGLE = (Role.SEER, Role.THIEF, Role.HUNTER, Role.TANNER)


def obstacles(draft: Village, say: Wording) -> Iterator[str]:
    """Takes one that is not yet validated, with only the roles and options that its rules have."""
    size, werewolves = draft.size, draft.count(Role.WEREWOLF)
    if size < FEWEST_SEATS:
        yield say("obstacle.few", fewest=FEWEST_SEATS, count=FEWEST_SEATS - size)
    if size > MOST_SEATS:
        yield say("obstacle.many", most=MOST_SEATS, count=size - MOST_SEATS)
    if not werewolves:
        yield say("obstacle.tame")
    if draft.one_night:
        yield from _in_the_box(draft, say)
    elif werewolves and 2 * werewolves >= size:
        yield say("obstacle.overrun", werewolves=werewolves, others=size - werewolves)


def _in_the_box(draft: Village, say: Wording) -> Iterator[str]:
    always = draft.always_dealt
    if doubled := [role for role in _SINGLE if draft.count(role) > 1]:
        yield say("obstacle.doubled", roles=counted(doubled, say))
    if lacking := Counter(always) - Counter(draft.cards):
        yield say("obstacle.lacking", roles=counted(lacking, say))
    if always and len(always) > draft.size:
        yield say("obstacle.crowded")
    if draft.werewolf_chance:
        if Role.WEREWOLF in always or draft.count(Role.WEREWOLF) > draft.centre:
            yield say("obstacle.certain")
        elif always and len(always) >= draft.size:
            yield say("obstacle.fixed")
