"""Finds where the ledger disagrees with itself or with the rules, using only public information."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Instead, Power, Revenge, Role, Seat, Species, Winner
from wolfdesk.game.village import FirstNight, Village
from wolfdesk.reasoning.contradiction_kinds import Contradiction, ContradictionKind
from wolfdesk.reasoning.ledger import (
    CastPeace,
    CastVote,
    Claim,
    ClaimedResult,
    Intention,
    Ledger,
    NightReport,
    Retraction,
    result_kind,
)
from wolfdesk.reasoning.one_night.reports import faults_in_reports

__all__ = [
    "Contradiction",
    "ContradictionKind",
    "claimable",
    "contradictions",
    "objections",
    "victims_read_human",
]


def contradictions(ledger: Ledger) -> tuple[Contradiction, ...]:
    """Every contradiction, most serious first. Retracting a claim clears its faults, but not past changes."""
    found = [*_changes(ledger), *_rivalries(ledger), *_broken_words(ledger)]
    for claim in ledger.claims:
        if not ledger.most_dealt(claim.role):
            found.append(Contradiction(ContradictionKind.ABSENT_ROLE, (claim,)))
        elif (
            claim.seat in ledger.unavenged
            and claim.role.definition.revenge
            and not claim.role.definition.dies_if_divined
        ):
            found.append(Contradiction(ContradictionKind.NO_REVENGE, (claim,)))
        if not ledger.village.one_night:
            found += _faults_in(ledger, ledger.results_of(claim.seat))
    found += faults_in_reports(ledger) if ledger.village.one_night else _against_mediums(ledger)
    return tuple(sorted(found, key=lambda contradiction: list(ContradictionKind).index(contradiction.kind)))


def objections(ledger: Ledger, seat: Seat, statements: Iterable[st.Statement]) -> tuple[Contradiction, ...]:
    """The contradictions that these statements would add to the seat's own story.

    Disputing another's claim, or revealing a power role after claiming villager, does not count.
    """
    before = contradictions(ledger)
    after = contradictions(ledger.after(seat, statements))
    return tuple(found for found in after if found.liar == seat and found not in before)


def claimable(ledger: Ledger, seat: Seat, role: Role) -> tuple[tuple[Seat, Species], ...]:
    """The new results that the seat could claim as this role without a contradiction. Multi-day only."""
    kind = result_kind(role)
    if not kind or not ledger.village.count(role) or ledger.village.one_night:
        return ()
    given = [result for result in ledger.results_of(seat) if result.role is kind]
    known = list(_faults_in(ledger, given))
    results = (
        ClaimedResult(seat, ledger.now, kind, target, species, claimed=role)
        for target in ledger.seats
        if all(result.target != target for result in given)
        for species in (Species if kind in (Role.SEER, Role.MEDIUM) else [Species.HUMAN])
    )
    return tuple((r.target, r.species) for r in results if list(_faults_in(ledger, [*given, r])) == known)


def _changes(ledger: Ledger) -> Iterator[Contradiction]:
    # A retraction counts anywhere in the speech that makes the change.
    retracted = {(e.seat, e.line, e.role) for e in ledger.history if isinstance(e, Retraction)}
    # A thief may have named its new card first.
    loot = {(e.seat, e.card) for e in ledger.history if isinstance(e, NightReport) and e.role is Role.THIEF}
    for entry in ledger.history:
        match entry:
            case ClaimedResult(replaces=ClaimedResult() as earlier) if not ledger.village.one_night:
                yield Contradiction(ContradictionKind.CHANGED_RESULT, (earlier, entry))
            case NightReport(replaces=NightReport() as first):
                yield Contradiction(ContradictionKind.CHANGED_REPORT, (first, entry))
            case Claim(seat, line, role, Claim() as old) if (seat, line, old.role) not in retracted:
                cover = old.role is Role.VILLAGER and role.side is Winner.VILLAGE
                kind = ContradictionKind.COVER if cover else ContradictionKind.CHANGED_ROLE
                if not (role is Role.THIEF and (seat, old.role) in loot):
                    yield Contradiction(kind, (old, entry))


def _rivalries(ledger: Ledger) -> Iterator[Contradiction]:
    for role in Role if ledger.village.one_night else POWERS:
        claims = tuple(claim for claim in ledger.claims if claim.role is role)
        if len(claims) > ledger.most_dealt(role) > 0:
            yield Contradiction(ContradictionKind.RIVALS, claims)


def _against_mediums(ledger: Ledger) -> Iterator[Contradiction]:
    for reading, seen in permutations(ledger.results, 2):
        differ = seen.target == reading.target and seen.species != reading.species
        if differ and (seen.role, reading.role) == (Role.SEER, Role.MEDIUM):
            yield Contradiction(ContradictionKind.SEER_AGAINST_MEDIUM, (seen, reading))


def _broken_words(ledger: Ledger) -> Iterator[Contradiction]:
    words: dict[tuple[Seat, int], list[Intention]] = {}
    for said in ledger.intentions:
        if said.action is Action.VOTE and said.target != said.seat:
            words.setdefault((said.seat, said.line.day), []).append(said)
    votes: tuple[CastVote | CastPeace, ...] = (*ledger.votes, *ledger.peace_votes)
    for vote in votes:
        key = (vote.seat, vote.line.day)
        if broken := _broken(ledger, vote, [said for said in words.get(key, ()) if said.line < vote.line]):
            del words[key]
            yield Contradiction(ContradictionKind.BROKEN_WORD, (broken, vote))


def _broken(ledger: Ledger, vote: CastVote | CastPeace, words: Sequence[Intention]) -> Intention | None:
    """The stated intention that a vote breaks, if any. A runoff, a death or a later claim can excuse it."""
    runoff = vote.runoff if isinstance(vote, CastVote) else ()
    last_on = {said.target: said for said in words}
    refusal = last_on.get(vote.target)
    if refusal and not refusal.affirmed:
        return None if runoff else refusal
    if not ledger.village.one_night and ledger.has_lapsed(vote.seat, vote.line.day):
        return None
    promises = [said for said in words if said.affirmed]
    # If one speech names two targets, a vote for either keeps the promise.
    standing = [said for said in promises if said.line == promises[-1].line and last_on[said.target].affirmed]
    if any(said.target == vote.target for said in standing):
        return None
    for said in standing:
        if isinstance(said.target, Instead):
            return said
        if (dropped := ledger.dropped.get(said.target)) and dropped.day <= vote.line.day:
            continue
        death = ledger.deaths.get(said.target)
        if (death is None or death.day >= vote.line.day) and said.target in (runoff or ledger.seats):
            return said
    return None


def _faults_in(ledger: Ledger, results: Sequence[ClaimedResult]) -> Iterator[Contradiction]:
    """The faults in one seat's results. An impossible result is not counted against the others."""
    village = ledger.village
    sound: list[ClaimedResult] = []
    for result in results:
        blacks = [other for other in (*sound, result) if other.species is Species.WEREWOLF]
        alike = [other for other in sound if other.role is result.role]
        if kind := _impossibility(ledger, result):
            yield Contradiction(kind, (result,))
        elif len(alike) >= _most_results(ledger, result):
            yield Contradiction(ContradictionKind.TOO_MANY_RESULTS, (*alike, result))
        elif result.role is Role.SEER and not _has_a_night_each(ledger, [*alike, result]):
            yield Contradiction(ContradictionKind.IMPOSSIBLE_TARGET, (*alike, result))
        elif blacks and len(blacks) > village.count_where(lambda role: role.species is Species.WEREWOLF):
            yield Contradiction(ContradictionKind.TOO_MANY_WEREWOLVES, tuple(blacks))
        else:
            sound.append(result)
            revealed = ledger.revealed.get(result.target)
            killed = isinstance(ledger.deaths.get(result.target), ev.Killed)
            if result.species is Species.WEREWOLF and killed and victims_read_human(village):
                yield Contradiction(ContradictionKind.BLACK_VICTIM, (result,))
            elif revealed and not _fits_card(result, revealed):
                yield Contradiction(ContradictionKind.REVEALED_OTHERWISE, (result,))


def victims_read_human(village: Village) -> bool:
    """Whether nobody who reads as a werewolf can die at night."""
    return not village.count_where(
        lambda role: (
            role.power is Power.POTIONS
            or role.definition.revenge is Revenge.TAKE_ALONG
            or (
                role.species is Species.WEREWOLF and (role.definition.dies_if_divined or not role.is_werewolf)
            )
        )
    )


def _most_results(ledger: Ledger, result: ClaimedResult) -> int:
    """How many results of this kind the seat could have had when it gave this one."""
    most = {
        Role.SEER: result.line.day - _first_night(ledger, Role.SEER),
        Role.WITCH: 1,
        Role.MASON: ledger.village.count(result.claimed) - 1,
    }
    return most.get(result.role, len(ledger.seats))


def _fits_card(result: ClaimedResult, card: Role) -> bool:
    if result.role is Role.MASON:
        return card is result.claimed
    return not card.is_werewolf if result.role is Role.WITCH else card.species is result.species


def _impossibility(ledger: Ledger, result: ClaimedResult) -> ContradictionKind | None:
    day = result.line.day
    if result.role is Role.MASON:
        return ContradictionKind.IMPOSSIBLE_TARGET if result.target == result.seat else None
    if day <= _first_night(ledger, result.role):
        return ContradictionKind.TOO_EARLY
    if result.role is Role.MEDIUM:
        death = ledger.deaths.get(result.target)
        readable = isinstance(death, ev.Executed) and death.day < day
        return None if readable else ContradictionKind.IMPOSSIBLE_TARGET
    if result.target == result.seat:
        return ContradictionKind.IMPOSSIBLE_TARGET
    if _nights(ledger, result):
        return None
    return ContradictionKind.BLACK_ORACLE if day == 1 else ContradictionKind.IMPOSSIBLE_TARGET


def _first_night(ledger: Ledger, kind: Role) -> int:
    """The first night that can give this kind of result."""
    seer = int(ledger.village.first_night is FirstNight.NOTHING)
    return {Role.SEER: seer, Role.WITCH: ledger.village.first_attack_night}.get(kind, 1)


def _nights(ledger: Ledger, result: ClaimedResult) -> range:
    """The nights that could have given a result. A stated day is ignored: players number nights freely."""
    oracle = ledger.village.first_night is FirstNight.RANDOM_HUMAN
    later = oracle and result.species is Species.WEREWOLF
    end = min(result.line.day, ledger.last_night_of(result.target) + 1)
    return range(1 if later else _first_night(ledger, result.role), end)


def _has_a_night_each(ledger: Ledger, results: Iterable[ClaimedResult]) -> bool:
    """Whether each result can be assigned a different night. Assigns greedily, earliest deadline first."""
    taken: set[int] = set()
    for nights in sorted((_nights(ledger, result) for result in results), key=lambda nights: nights.stop):
        free = next((night for night in nights if night not in taken), None)
        if free is None:
            return False
        taken.add(free)
    return True
