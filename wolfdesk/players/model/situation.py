"""The facts that decide which playbook advice applies. All come from the seat's own view."""

from functools import cache
from typing import NamedTuple

from wolfdesk.files import fold
from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.roles import Role, Seat, Species, Winner
from wolfdesk.game.view import View
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.role_words import role_words
from wolfdesk.reasoning.ledger import Ledger
from wolfdesk.reasoning.truth import survivors


class Condition(NamedTuple):
    fact: str
    holds: bool


def situation(view: View, me: Seat) -> set[str]:
    board, claims, village = view.board, Ledger(view), view.header.village
    role, story = board.roles[me], claims.role_of(me)
    partners = [s for s, card in board.roles.items() if card.is_werewolf and s != me and s in board.alive]
    last_night = [d for d in board.deaths.values() if isinstance(d, ev.Killed) and d.day == board.day - 1]
    seen = [e.target for e in view.events if isinstance(e, ev.VictimSeen) and e.day == board.day]
    found = [e.target for e in view.events if isinstance(e, ev.Divination) and e.species is Species.WEREWOLF]
    found += [e.target for e in view.events if isinstance(e, ev.CardSeen) and e.role is Role.WEREWOLF]
    contested = [r for r in Role if r is not Role.VILLAGER and len(claims.claimants(r)) > village.count(r)]
    power = story if story not in (None, Role.VILLAGER) else None
    mine = power or role
    rivals = [seat for seat in claims.claimants(mine) if seat != me]
    facts = {
        "always": True,
        "first_day": board.day <= 1,
        "talk": board.phase is Phase.TALK,
        "vote": board.phase in (Phase.VOTE, Phase.RUNOFF),
        "night": board.phase is Phase.NIGHT,
        "defence": board.phase is Phase.DEFENCE,
        "last_words": board.phase is Phase.LAST_WORDS,
        "before_election": village.sheriff and board.sheriff is None and board.phase is Phase.TALK,
        "election": board.phase is Phase.ELECTION,
        "shot": board.phase is Phase.SHOT,
        "succession": board.phase is Phase.SUCCESSION,
        "sheriff": board.sheriff == me,
        "endgame": board.day > 1 and len(board.alive) - 2 <= 2 * most_werewolves(view),
        "accused": bool(claims.accusers(me)),
        "claimed": power is not None,
        "posing": power not in (None, role),
        "rival": mine is not Role.VILLAGER and len(rivals) >= village.count(mine),
        "found_werewolf": any(seat in board.alive for seat in found),
        "partner_accused": role.side is Winner.WEREWOLVES and any(claims.accusers(seat) for seat in partners),
        "robbed": bool(claims.thefts_from(me)),
        "last_werewolf": role.is_werewolf and not partners,
        "peaceful_night": ev.NobodyDied(board.day - 1) in view.events,
        "several_died": len(last_night) > 1,
        "attack_survived": bool(survivors(view)),
        "can_cure": seen not in ([], [me]) and not isinstance(view.events[-1], ev.PotionKept),
        **{f"in_play {r}": bool(village.count(r)) for r in Role},
        **{f"role_claimed {r}": bool(claims.claimants(r)) for r in Role},
        f"holding {board.cards[me]}": True,
        **{f"in_centre {r}": True for r in board.centre},
        **{f"contested {r}": True for r in contested},
        **{f"unopposed {r}": r not in contested and _all_have_answered(view, claims, r, me) for r in Role},
    }
    return {fact for fact, holds in facts.items() if holds}


def _all_have_answered(view: View, claims: Ledger, role: Role, me: Seat) -> bool:
    """Whether a living player claims the role, and all the others have had a turn to dispute it."""
    made = [claim for claim in claims.claims if claim.role is role and claim.seat in claims.alive]
    if not made:
        return False
    spoken = {event.speaker for event in view.events[made[0].line.event :] if isinstance(event, ev.Speech)}
    return spoken | {me} >= {*view.board.alive}


def most_werewolves(view: View) -> int:
    """The most werewolves that may still be alive, as far as this view tells."""
    board = view.board
    dead = {seat for seat in board.deaths if seat in board.roles and board.roles[seat].is_werewolf}
    readings = (event for event in view.events if isinstance(event, ev.MediumReading))
    dead |= {reading.target for reading in readings if reading.species is Species.WEREWOLF}
    return min(view.header.village.werewolves - len(dead), (len(board.alive) - 1) // 2)


@cache
def conditions_by_name() -> dict[str, Condition]:
    """Every way to write a condition, in either language."""
    known = {}
    for language in LANGUAGES:
        wordings = dict(phrases(language, "prompt")["situation"])
        negation = wordings.pop("not")
        for key, wording in wordings.items():
            for role, words in role_words(language).items():
                fact, name = f"{key} {role}" if "{role}" in wording else key, wording.format(role=words.name)
                known[fold(name)] = Condition(fact, True)
                known[fold(negation.format(situation=name))] = Condition(fact, False)
    return known
