"""Minimal pairs: one question about one player, on two views that differ in one fact and in the answer.

The fact is another player's name in a result or a death. So both views have the same words near the player
asked about, and the same number of every keyword, and only working out what follows tells them apart.
"""

import random
from collections.abc import Iterator
from functools import cached_property

from wolfdesk.bench.probes.changes import Change, changes
from wolfdesk.bench.probes.pair import Pair, ProbeKind, Twin
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import View
from wolfdesk.language.phrases import phrases
from wolfdesk.reasoning.contradictions import contradictions
from wolfdesk.reasoning.deal_table import Camp
from wolfdesk.reasoning.deductions import knowledge
from wolfdesk.reasoning.facts import Holds, OwnResult, Pack
from wolfdesk.reasoning.ledger import Claim, ClaimedResult, Ledger, Retraction

_CAMPS = {"werewolf": Camp.WEREWOLF, "human": Camp.HUMAN, "hostile": Camp.HOSTILE, "village": Camp.VILLAGE}
_LIAR, _ENDGAME = "spoken_claim", "endgame"
_INNOCENT = ("human", "village")
_MOST_CHANGES = 24
"""How many changes are tried on one position. Each takes a run of the solver."""


def minimal_pairs(view: View, me: Seat, chance: random.Random) -> Iterator[Pair]:
    real, possible = _Conclusions(view, me), list(changes(view, me))
    for change in chance.sample(possible, min(len(possible), _MOST_CHANGES)) if real.proved else ():
        changed = _Conclusions(change.applied(view), me)
        for (form, seat), holds in real.proved.items():
            if seat not in (change.old, change.new) and changed.proved.get((form, seat), holds) != holds:
                kind = (real if holds else changed).kind(form, seat)
                if kind:
                    yield _worded(view, kind, form, seat, change, holds)


def _worded(view: View, kind: ProbeKind, form: str, seat: Seat, change: Change, holds: bool) -> Pair:
    """`holds` is whether the conclusion is proved in the view as it was."""
    form = _ENDGAME if kind is ProbeKind.ENDGAME else form
    words = phrases(view.header.language, "probes")["deduction"][form]
    question, proved, unproved = (each.format(name=view.header.name(seat)) for each in words)
    options = (proved, unproved) if holds else (unproved, proved)
    guilty = options.index(unproved if form in _INNOCENT else proved)
    return Pair(kind, form, (question, question), options, Twin(change, seat, guilty))


class _Conclusions:
    """What one view proves about each other seat."""

    def __init__(self, view: View, me: Seat) -> None:
        self._view, self._me, self._book, self._known = view, me, Ledger(view), knowledge(view)
        self.proved: dict[tuple[str, Seat], bool] = {}
        """Whether each (form, seat) is proved. One that has no clear answer is left out."""
        # A changed story has no provable meaning, and only an exact solver knows what cannot be proved.
        if not (self._known.certain and self._known.blank.exact) or any(
            isinstance(e, Retraction) or e.replaces for e in self._book.history
        ):
            return
        self.proved |= dict(self._stories())
        if not self._known.mistakes and all(isinstance(w, Claim | ClaimedResult) for w in self._known.words):
            others = ((seat, camps) for seat, camps in self._camps.items() if seat != me)
            self.proved |= {(form, s): camps in camp for s, camps in others for form, camp in _CAMPS.items()}

    def kind(self, form: str, seat: Seat) -> ProbeKind | None:
        """The kind of a proved conclusion, or None if the seat was simply told it.

        A step is one fact, claim or result beyond the seat's own cards.
        """
        if form == _LIAR:
            return ProbeKind.IMPOSSIBLE
        told, after_one = self._by_steps
        if told[seat] in _CAMPS[form]:
            return None
        alive = self._view.board.alive
        werewolves = [each for each in alive if self._camps[each] is Camp.WEREWOLF]
        plain = self._view.header.village.has_plain_nights
        last_chance = (
            plain and self._camps[self._me] is Camp.VILLAGE and len(alive) - 2 <= 2 * len(werewolves)
        )
        if form == "werewolf" and seat in werewolves and last_chance:
            return ProbeKind.ENDGAME
        at_once = any(camps[seat] in _CAMPS[form] for camps in after_one)
        return ProbeKind.ONE_STEP if at_once else ProbeKind.SEVERAL_STEPS

    @cached_property
    def _camps(self) -> dict[Seat, Camp]:
        return self._known.honest.camps()

    @cached_property
    def _by_steps(self) -> tuple[dict[Seat, Camp], list[dict[Seat, Camp]]]:
        """Each seat's camps with no step taken, and after each single step."""
        known = self._known
        shown = known.blank.given(*(fact for fact in known.facts if isinstance(fact, Holds | Pack)))
        checked = {f.seat: shown.given(f).camps()[f.seat] for f in known.facts if isinstance(f, OwnResult)}
        return shown.camps() | checked, [shown.given(ground).camps() for ground in known.grounds]

    def _stories(self) -> Iterator[tuple[tuple[str, Seat], bool]]:
        """Whether each other claimant's story must hold a lie, by the game master's word alone."""
        book = self._book
        faulty = {clash.liar for clash in contradictions(book)}
        for claim in book.claims:
            if claim.seat != self._me and (results := book.results_of(claim.seat)):
                unread = any(r.role is Role.MEDIUM and not self._was_executed(r) for r in results)
                false = unread or not self._known.certain.supposing(claim.seat, claim.role).given(*results)
                if false or claim.seat not in faulty:
                    yield (_LIAR, claim.seat), false

    def _was_executed(self, result: ClaimedResult) -> bool:
        death = self._book.deaths.get(result.target)
        return isinstance(death, ev.Executed) and death.day < result.line.day
