"""The contradictions and deductions of a one-night game as sentences, each with its grounds."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from wolfdesk.game.roles import Instead, Role, Seat
from wolfdesk.game.view import View
from wolfdesk.language.lists import together
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases
from wolfdesk.reasoning.contradiction_kinds import Contradiction, ContradictionKind, Entry
from wolfdesk.reasoning.contradictions import contradictions
from wolfdesk.reasoning.facts import Holds, Pack
from wolfdesk.reasoning.ledger import Claim, ClaimedResult, Intention, NightReport, ledger
from wolfdesk.reasoning.one_night.deductions import Conclusion, OneNightDeduction, deduce, knowledge
from wolfdesk.reasoning.one_night.facts import Announced, InCentre, Kept, Looked, Took
from wolfdesk.reasoning.one_night.worlds import Ground

_DECISIVE = (Conclusion.WEREWOLF, Conclusion.NONE_IN_PLAY)
_MOST_STEPS = 4


def one_night_findings(view: View) -> tuple[str, ...]:
    wording, known = OneNightWording(view), knowledge(view)
    clashes = contradictions(ledger(view))
    liars = {clash.liar for clash in clashes}
    deductions = [found for found in deduce(view, known) if _is_useful(found, liars)]
    sentences = (
        *(wording.deduction(found) for found in deductions if found.verdict in _DECISIVE),
        # A viewer knows whether its own words are true, and so what to make of those who contradict them.
        *(wording.contradiction(clash) for clash in clashes if clash.liar or view.viewer not in clash.seats),
        *map(wording.deduction, deductions),
        *map(wording.mistake, known.mistakes),
    )
    return tuple(dict.fromkeys(sentences))


def _is_useful(found: OneNightDeduction, liars: set[Seat | None]) -> bool:
    """What decides the vote is worth any length of proof; anything less has to be easy to follow."""
    if found.verdict is Conclusion.HOSTILE and liars.issuperset(found.seats):
        return False
    if found.verdict is Conclusion.CLEAR and any(isinstance(ground, Pack) for ground in found.grounds):
        return False
    return found.verdict in _DECISIVE or len(found.grounds) <= _MOST_STEPS


class OneNightWording:
    def __init__(self, view: View) -> None:
        self._view = view
        self._book = ledger(view)
        self._narrator = Narrator(view.header)
        self._shared = phrases(view.header.language, "deductions")
        self._words = self._shared["one_night"]

    def contradiction(self, clash: Contradiction) -> str:
        return self._sentence("contradiction", clause=self._clash(clash))

    def deduction(self, found: OneNightDeduction) -> str:
        verdict = self._say("verdict", found.verdict, seats=self._names(found.seats))
        key = "certain" if found.certain else "honest"
        return self._sentence(key, verdict=verdict, grounds=self._clauses(found.grounds))

    def mistake(self, grounds: Sequence[Ground]) -> str:
        return self._sentence("mistake", grounds=self._clauses(grounds))

    def _clauses(self, grounds: Iterable[Ground]) -> str:
        return str(self._shared["between_grounds"]).join(dict.fromkeys(map(self._ground, grounds)))

    def _ground(self, ground: Ground) -> str:
        match ground:
            case Contradiction():
                return self._clash(ground)
            case Claim() | NightReport():
                return self._entry(ground)
            case Holds() | Looked() | Took():
                own = "own_card" if ground.seat == self._view.viewer else "dealt"
                key = "looked" if isinstance(ground, Looked) else "took" if isinstance(ground, Took) else own
                return self._say("ground", key, seat=self._names([ground.seat]), **self._card(ground.role))
            case Pack():
                return self._say(
                    "ground", "pack" if ground.seats[1:] else "lone_wolf", seats=self._names(ground.seats)
                )
            case InCentre() | Announced():
                cards = together(list(map(self._narrator.a_role, ground.cards)), self._view.header.language)
                return self._say(
                    "ground", "centre" if isinstance(ground, InCentre) else "announced", cards=cards
                )
            case Kept():
                return self._say("ground", "kept")
            case _:
                assert_never(ground)

    def _clash(self, clash: Contradiction) -> str:
        first, last = clash.entries[0], clash.entries[-1]
        card = last.role if isinstance(last, Claim) else last.card if isinstance(last, NightReport) else None
        count = self._book.most_dealt(card) if card else 0
        return self._say(
            "clash",
            "rivals_for_several" if clash.kind is ContradictionKind.RIVALS and count > 1 else clash.kind,
            first=self._entry(first),
            last=self._entry(last),
            all=self._shared["between_grounds"].join(map(self._entry, clash.entries)),
            seat=self._names([last.seat]),
            seats=self._names(clash.seats),
            count=count,
            **self._card(card),
        )

    def _entry(self, entry: Entry) -> str:
        seat = self._names([entry.seat])
        if isinstance(entry, Claim):
            return self._say("entry", "claim", seat=seat, **self._card(entry.role))
        target = self._narrator.target(entry.target) if entry.target else self._words["someone"]
        if isinstance(entry, NightReport):
            key: str = entry.target if isinstance(entry.target, Instead) else entry.role
            if entry.account.copies > 1:
                key = "centre_twice"
            fields = self._card(entry.card)
            if not entry.card and Role.WEREWOLF not in entry.account.cards:
                fields["a_role"] = self._words["human_card"]
            return self._say("entry", key, seat=seat, target=target, **fields)
        assert not isinstance(entry, ClaimedResult)
        key = ("promise" if entry.affirmed else "refusal") if isinstance(entry, Intention) else "vote"
        return self._say("entry", key, seat=seat, target=target)

    def _card(self, card: Role | None) -> dict[str, str]:
        if card is None:
            return dict.fromkeys(("role", "a_role"), self._words["some_card"])
        return {"role": self._narrator.role(card), "a_role": self._narrator.a_role(card)}

    def _names(self, seats: Iterable[Seat]) -> str:
        return together(list(map(self._narrator.name, seats)), self._view.header.language)

    def _sentence(self, key: str, **fields: str) -> str:
        return str(self._shared["sentence"][key]).format(**fields)

    def _say(self, table: str, key: str, **fields: object) -> str:
        return str(self._words[table][key]).format(**fields)
