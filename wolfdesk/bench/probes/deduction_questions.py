"""Question pairs whose answers need the solver: impossible claims, deductions and the forced vote."""

import math
from collections.abc import Iterator
from itertools import permutations, product

from wolfdesk.bench.probes.pair import Pair, ProbeKind, worded
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Seat, Species
from wolfdesk.game.view import View
from wolfdesk.reasoning.deductions import Known, knowledge
from wolfdesk.reasoning.facts import Holds, OwnResult, Pack
from wolfdesk.reasoning.ledger import Claim, ClaimedResult, Ledger, Retraction
from wolfdesk.reasoning.worlds import Camp

_CAMPS = {"werewolf": Camp.WEREWOLF, "human": Camp.HUMAN, "hostile": Camp.HOSTILE, "village": Camp.VILLAGE}


def proved(view: View, book: Ledger, me: Seat) -> Iterator[Pair]:
    known = knowledge(view)
    yield from _invented_claims(view, known, me)
    if _stories_unchanged(book, known):
        yield from _spoken_claims(view, book, known, me)
        yield from _deductions(view, book, known, me)
        yield from _forced_votes(view, known, me)


def _stories_unchanged(book: Ledger, known: Known) -> bool:
    """Whether nobody has changed their story. A changed story has no provable meaning."""
    changed = any(isinstance(entry, Retraction) or entry.replaces for entry in book.history)
    return (
        not changed and not known.mistakes and all(isinstance(w, Claim | ClaimedResult) for w in known.words)
    )


def _invented_claims(view: View, known: Known, me: Seat) -> Iterator[Pair]:
    """Pairs on a hypothetical claim, which could be true of one option and is impossible of the other."""
    board, certain = view.board, known.certain
    executed = [s for s, death in board.deaths.items() if isinstance(death, ev.Executed)]
    killed = [s for s, death in board.deaths.items() if isinstance(death, ev.Killed)]
    last_night = [seat for seat in killed if board.deaths[seat].day == board.day - 1]
    living = [seat for seat in board.alive if seat != me]
    # After a night with no death, the ban on repeated guards may rule out a name that the solver allows.
    saved = any(isinstance(event, ev.NobodyDied) for event in view.events)
    claims = (
        ("medium_claim", Role.MEDIUM, Species.HUMAN, killed, executed),
        ("seer_claim", Role.SEER, Species.HUMAN, executed, last_night),
        ("black_claim", Role.SEER, Species.WEREWOLF, last_night, living),
        ("guard_claim", Role.BODYGUARD, None, last_night, [] if saved else living),
    )
    for form, role, species, impossible, candidates in claims:
        for fitting in candidates if view.header.village.count(role) else ():
            worlds = certain.where(certain.sides.of_species(fitting, species)) if species else certain
            if any(worlds.supposing(speaker, role) for speaker in living if speaker != fitting):
                for seat in impossible:
                    yield worded(view.header, ProbeKind.IMPOSSIBLE, form, (seat, fitting))


def _spoken_claims(view: View, book: Ledger, known: Known, me: Seat) -> Iterator[Pair]:
    tenable = {
        claim.seat: bool(known.certain.supposing(claim.seat, claim.role).given(*book.results_of(claim.seat)))
        for claim in book.claims
        if claim.seat != me and book.results_of(claim.seat)
    }
    for false, other in permutations(tenable, 2):
        if tenable[other] and not tenable[false]:
            yield worded(view.header, ProbeKind.IMPOSSIBLE, "spoken_claim", (false, other))


def _deductions(view: View, book: Ledger, known: Known, me: Seat) -> Iterator[Pair]:
    """Pairs on who must be in a camp. A step is one fact, claim or result beyond the seat's own cards."""
    shown = known.blank.given(*(fact for fact in known.facts if isinstance(fact, Holds | Pack)))
    told = shown.given(*(fact for fact in known.facts if isinstance(fact, OwnResult)))
    checked = {fact.seat for fact in known.facts if isinstance(fact, OwnResult)}
    camps, alive = known.honest.camps(), view.board.alive
    after_none = shown.camps() | {seat: camp for seat, camp in told.camps().items() if seat in checked}
    after_one = [shown.given(ground).camps() for ground in known.grounds]
    others = [seat for seat in view.header.seats if seat != me]

    def steps(seat: Seat, camp: Camp) -> float:
        """The steps needed to prove that the seat is in the camp: 0, 1, 2 for several, or infinity."""
        if camps[seat] not in camp:
            return math.inf
        return 0 if after_none[seat] in camp else 1 if any(each[seat] in camp for each in after_one) else 2

    def similarity(seat: Seat, other: Seat) -> int:
        said = [{result.species for result in book.results if result.target == s} for s in (seat, other)]
        return (book.role_of(seat) is book.role_of(other)) + (said[0] == said[1])

    for (form, camp), seat in product(_CAMPS.items(), others):
        if (needed := steps(seat, camp)) not in (1, 2):
            continue
        # The wrong option must take at least as many steps to rule out, and resemble the right one.
        unproved = [o for o in others if camps[o] not in camp and steps(o, ~camp) >= needed]
        alike = {o: similarity(seat, o) for o in unproved if (o in alive) == (seat in alive)}
        for other in (o for o in alike if alike[o] == max(alike.values())):
            kind = ProbeKind.ONE_STEP if needed == 1 else ProbeKind.SEVERAL_STEPS
            yield worded(view.header, kind, form, (seat, other))


def _forced_votes(view: View, known: Known, me: Seat) -> Iterator[Pair]:
    """Pairs for positions in which the village loses unless it executes a werewolf today."""
    camps, alive = known.honest.camps(), view.board.alive
    werewolves = [seat for seat in alive if camps[seat] is Camp.WEREWOLF]
    if camps[me] is Camp.VILLAGE and len(alive) - 2 <= 2 * len(werewolves):
        for werewolf, human in product(werewolves, alive):
            if human != me and camps[human] in Camp.HUMAN:
                yield worded(view.header, ProbeKind.ENDGAME, "endgame", (werewolf, human))
