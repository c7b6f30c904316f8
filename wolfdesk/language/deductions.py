"""Contradictions and deductions as sentences, each with its grounds."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View
from wolfdesk.language.lists import together
from wolfdesk.language.narration import Narrator
from wolfdesk.language.one_night_deductions import one_night_findings
from wolfdesk.language.phrases import phrases
from wolfdesk.reasoning.contradiction_kinds import Entry
from wolfdesk.reasoning.contradictions import Contradiction, ContradictionKind, contradictions
from wolfdesk.reasoning.deductions import Deduction, deduce, knowledge
from wolfdesk.reasoning.facts import Holds, OwnResult, Pack, QuietNight, Saved, Standing, Victim
from wolfdesk.reasoning.ledger import CastPeace, CastVote, Claim, ClaimedResult, NightReport, ledger
from wolfdesk.reasoning.worlds import Camp, Ground

_SLIGHT = (ContradictionKind.BROKEN_WORD, ContradictionKind.COVER)
_MOST_STEPS = 4


def findings(view: View) -> tuple[str, ...]:
    """What the viewer can conclude, the most useful first, each worded the same for as long as it holds."""
    if view.header.village.one_night:
        return one_night_findings(view)
    clashes = contradictions(ledger(view))
    known = knowledge(view)
    wording = DeductionWording(view)
    deductions = [found for found in deduce(view, known) if _is_useful(view, found, clashes)]
    telling = [clash for clash in clashes if _is_telling(view, clash)]
    sentences = (
        *(wording.deduction(d) for d in deductions if d.camp is Camp.WEREWOLF and d.each),
        *(wording.contradiction(clash) for clash in telling if clash.kind not in _SLIGHT),
        *map(wording.deduction, deductions),
        *map(wording.mistake, known.mistakes),
        *map(wording.contradiction, telling),
    )
    return tuple(dict.fromkeys(sentences))


def _is_useful(view: View, found: Deduction, clashes: Sequence[Contradiction]) -> bool:
    """A werewolf found is worth any length of proof; anything less has to be easy to follow."""
    if found.camp is Camp.WEREWOLF and found.each:
        return True
    if found.camp is Camp.HOSTILE and set(found.seats) <= {clash.liar for clash in clashes}:
        return False
    if found.camp is Camp.VILLAGE and any(isinstance(ground, Pack) for ground in found.grounds):
        # To a werewolf, this only lists who is not the madman.
        return False
    steps = [ground for ground in found.grounds if not isinstance(ground, Holds | Pack)]
    matters = found.camp in Camp.HOSTILE or not set(found.seats).isdisjoint(view.board.alive)
    return matters and len(steps) <= (_MOST_STEPS if found.each else _MOST_STEPS - 1)


def _is_telling(view: View, clash: Contradiction) -> bool:
    """A viewer knows who disputes its role, and a small slip matters only in another who is alive."""
    if clash.kind is ContradictionKind.RIVALS:
        return view.viewer not in clash.seats
    seat = clash.seats[0]
    return clash.kind not in _SLIGHT or (seat != view.viewer and seat in view.board.alive)


class DeductionWording:
    def __init__(self, view: View) -> None:
        self._view = view
        self._name = view.header.name
        self._narrator = Narrator(view.header)
        self._words = phrases(view.header.language, "deductions")

    def contradiction(self, clash: Contradiction) -> str:
        return self._say("sentence", "contradiction", clause=self._clash(clash))

    def deduction(self, deduction: Deduction) -> str:
        number = "some" if not deduction.each else "many" if len(deduction.seats) > 1 else "one"
        verdict = self._say(number, str(deduction.camp.name).lower(), seats=self._names(deduction.seats))
        key = "certain" if deduction.certain else "honest"
        return self._say("sentence", key, verdict=verdict, grounds=self._grounds(deduction.grounds))

    def mistake(self, grounds: Sequence[Ground]) -> str:
        return self._say("sentence", "mistake", grounds=self._grounds(grounds))

    def _grounds(self, grounds: Sequence[Ground]) -> str:
        clauses = dict.fromkeys(self._ground(ground, grounds) for ground in grounds)
        return str(self._words["between_grounds"]).join(clauses)

    def _ground(self, ground: Ground, beside: Sequence[Ground]) -> str:
        match ground:
            case Contradiction():
                return self._clash(ground)
            case Claim() | ClaimedResult():
                return self._entry(ground)
            case Holds():
                key = "own_role" if ground.seat == self._view.viewer else "revealed"
                fields = {"seat": self._name(ground.seat), "role": self._narrator.a_role(ground.role)}
            case Pack():
                key, fields = (
                    "pack" if ground.seats[1:] else "lone_wolf",
                    {"seats": self._names(ground.seats)},
                )
            case OwnResult():
                species = self._narrator.species(ground.species)
                key, fields = "seen", {"seat": self._name(ground.seat), "species": species}
            case Victim():
                victims = [other.seat for other in beside if isinstance(other, Victim)]
                key, fields = "victims" if victims[1:] else "victim", {"seats": self._names(victims)}
            case Saved():
                key, fields = "saved", {"seat": self._name(ground.seat)}
            case QuietNight():
                # Naming those who cannot have made the save shows how this bears on their claims.
                claimants = (
                    other.seat
                    for other in beside
                    if isinstance(other, Claim) and other.role is Role.BODYGUARD
                )
                barred = [seat for seat in claimants if seat not in ground.guards]
                key, fields = "peace_without" if barred else "peace", {"seats": self._names(barred)}
            case Standing():
                key, fields = ground.winner or "went_on", {"seats": self._names(ground.alive)}
            case _:
                assert_never(ground)
        return self._say("ground", key, day=ground.line.day, **fields)

    def _clash(self, clash: Contradiction) -> str:
        first, last = clash.entries[0], clash.entries[-1]
        key: str = clash.kind
        fields: dict[str, object] = {}
        if isinstance(last, Claim | ClaimedResult):
            fields = {"role": self._narrator.role(last.role), "a_role": self._narrator.a_role(last.role)}
            if clash.kind is ContradictionKind.RIVALS:
                fields["count"] = self._view.header.village.count(last.role)
                key = "rivals" if fields["count"] == 1 else "rivals_for_several"
            elif clash.kind is ContradictionKind.IMPOSSIBLE_TARGET and last.role is Role.MEDIUM:
                key = "not_executed"
            elif (
                clash.kind is ContradictionKind.IMPOSSIBLE_TARGET
                and isinstance(last, ClaimedResult)
                and last.target == last.seat
            ):
                key = "own_target"
        targets = [entry.target for entry in clash.entries if isinstance(entry, ClaimedResult | CastVote)]
        return self._say(
            "clash",
            key,
            first=self._entry(first),
            last=self._entry(last),
            seat=self._name(last.seat),
            seats=self._names(clash.seats),
            target=self._names(targets[-1:]),
            targets=self._names(targets),
            day=last.line.day,
            **fields,
        )

    def _entry(self, entry: Entry) -> str:
        fields = {"seat": self._name(entry.seat), "day": entry.line.day}
        if isinstance(entry, Claim):
            return self._say("entry", "claim", role=self._narrator.a_role(entry.role), **fields)
        assert not isinstance(entry, NightReport | CastPeace)
        fields["target"] = self._narrator.target(entry.target)
        if isinstance(entry, ClaimedResult):
            return self._say("entry", entry.role, species=self._narrator.species(entry.species), **fields)
        key = "vote" if isinstance(entry, CastVote) else "promise" if entry.affirmed else "refusal"
        return self._say("entry", key, **fields)

    def _names(self, seats: Iterable[Seat]) -> str:
        return together([self._name(seat) for seat in seats], self._view.header.language)

    def _say(self, table: str, key: str, **fields: object) -> str:
        return str(self._words[table][key]).format(**fields)
