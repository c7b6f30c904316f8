"""Contradictions and deductions as sentences, each with its grounds."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import Language, View
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases
from wolfdesk.reasoning.contradictions import Contradiction, Kind, contradictions
from wolfdesk.reasoning.deductions import Deduction, deduce, knowledge
from wolfdesk.reasoning.facts import Holds, Pack, Peace, Saved, Seen, Standing, Victim
from wolfdesk.reasoning.ledger import CastVote, Claim, Intention, Result, ledger
from wolfdesk.reasoning.worlds import Camp, Ground

_SLIGHT = (Kind.BROKEN_WORD, Kind.COVER)


def findings(view: View) -> tuple[str, ...]:
    """What the viewer can conclude, the most useful first, each worded the same for as long as it holds."""
    clashes = contradictions(ledger(view))
    known = knowledge(view)
    wording = Wording(view)
    liars = {clash.liar for clash in clashes}
    # A contradiction already says that its liar is not to be trusted.
    deductions = [d for d in deduce(view, known) if not (d.camp is Camp.HOSTILE and set(d.seats) <= liars)]
    telling = [clash for clash in clashes if _is_telling(view, clash)]
    sentences = (
        *(wording.deduction(d) for d in deductions if d.camp is Camp.WEREWOLF and d.each),
        *(wording.contradiction(clash) for clash in telling if clash.kind not in _SLIGHT),
        *map(wording.deduction, deductions),
        *map(wording.mistake, known.mistakes),
        *map(wording.contradiction, telling),
    )
    return tuple(dict.fromkeys(sentences))


def _is_telling(view: View, clash: Contradiction) -> bool:
    """A small slip is worth telling only of another who is still alive."""
    seat = clash.seats[0]
    return clash.kind not in _SLIGHT or (seat != view.viewer and seat in view.board.alive)


class Wording:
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
        victims = [ground for ground in grounds if isinstance(ground, Victim)]
        clauses = [self._ground(ground) for ground in grounds if ground not in victims[1:]]
        if victims[1:]:
            all_at_once = self._say("ground", "victims", seats=self._names(victim.seat for victim in victims))
            clauses[clauses.index(self._ground(victims[0]))] = all_at_once
        return str(self._words["between_grounds"]).join(clauses)

    def _ground(self, ground: Ground) -> str:
        match ground:
            case Contradiction():
                return self._clash(ground)
            case Claim() | Result():
                return self._entry(ground)
            case Holds():
                key = "own_role" if ground.seat == self._view.viewer else "revealed"
                fields = {"seat": self._name(ground.seat), "role": self._narrator.a_role(ground.role)}
            case Pack():
                key, fields = (
                    "pack" if ground.seats[1:] else "lone_wolf",
                    {"seats": self._names(ground.seats)},
                )
            case Seen():
                species = self._narrator.species(ground.species)
                key, fields = "seen", {"seat": self._name(ground.seat), "species": species}
            case Victim() | Saved():
                key = "victim" if isinstance(ground, Victim) else "saved"
                fields = {"seat": self._name(ground.seat)}
            case Peace():
                event = self._attack(ground.line.day)
                key, fields = ("blocked", {"seat": self._name(event.target)}) if event else ("peace", {})
            case Standing():
                key, fields = ground.winner or "went_on", {"seats": self._names(ground.alive)}
            case _:
                assert_never(ground)
        return self._say("ground", key, day=ground.line.day, **fields)

    def _attack(self, night: int) -> ev.Attack | None:
        return next((e for e in self._view.events if isinstance(e, ev.Attack) and e.day == night), None)

    def _clash(self, clash: Contradiction) -> str:
        first, last = clash.entries[0], clash.entries[-1]
        key: str = clash.kind
        fields: dict[str, object] = {}
        if isinstance(last, Claim | Result):
            fields = {"role": self._narrator.role(last.role), "a_role": self._narrator.a_role(last.role)}
            if clash.kind is Kind.RIVALS:
                fields["count"] = self._view.header.village.count(last.role)
                key = "rivals" if fields["count"] == 1 else "rivals_for_several"
            elif clash.kind is Kind.IMPOSSIBLE_TARGET and last.role is Role.MEDIUM:
                key = "not_executed"
            elif (
                clash.kind is Kind.IMPOSSIBLE_TARGET and isinstance(last, Result) and last.target == last.seat
            ):
                key = "own_target"
        targets = [entry.target for entry in clash.entries if not isinstance(entry, Claim)]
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

    def _entry(self, entry: Claim | Result | Intention | CastVote) -> str:
        fields = {"seat": self._name(entry.seat), "day": entry.line.day}
        if isinstance(entry, Claim):
            return self._say("entry", "claim", role=self._narrator.a_role(entry.role), **fields)
        fields["target"] = self._name(entry.target)
        if isinstance(entry, Result):
            return self._say("entry", entry.role, species=self._narrator.species(entry.species), **fields)
        key = "vote" if isinstance(entry, CastVote) else "promise" if entry.affirmed else "refusal"
        return self._say("entry", key, **fields)

    def _names(self, seats: Iterable[Seat]) -> str:
        return together([self._name(seat) for seat in seats], self._view.header.language)

    def _say(self, table: str, key: str, **fields: object) -> str:
        return str(self._words[table][key]).format(**fields)


def together(names: Sequence[str], language: Language) -> str:
    """As in a sentence: "Alice, Bob and Eve"."""
    words: dict[str, str] = phrases(language, "deductions")["list"]
    last = words["pair" if len(names) == 2 else "last"]
    return last.join(filter(None, (words["comma"].join(names[:-1]), *names[-1:])))
