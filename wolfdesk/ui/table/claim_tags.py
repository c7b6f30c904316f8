"""A view's claims and contradictions, worded as short tags for lines, portraits and the Claims tab."""

from collections import defaultdict
from functools import cached_property

from wolfdesk.game.roles import Instead, Role
from wolfdesk.game.view import View
from wolfdesk.language.deductions import DeductionWording
from wolfdesk.reasoning.contradictions import Contradiction, ContradictionKind, contradictions
from wolfdesk.reasoning.ledger import Claim, ClaimedResult, Deed, NightReport, Retraction, ledger
from wolfdesk.ui.wording import GameWording

Said = Claim | ClaimedResult | NightReport | Retraction | Deed
_CHANGES = (
    ContradictionKind.CHANGED_REPORT,
    ContradictionKind.CHANGED_RESULT,
    ContradictionKind.CHANGED_ROLE,
)
_NAMED = (ContradictionKind.RIVALS, ContradictionKind.BROKEN_WORD, ContradictionKind.COVER)


class ClaimTags:
    """A view with its ledger of claims. Claims are public, so the tags are the same in every view."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.ledger = ledger(view)
        self.clashes = contradictions(self.ledger)
        self._wording = GameWording(view.header)

    @cached_property
    def said(self) -> list[Said]:
        return sorted([*self.ledger.history, *self.ledger.deeds], key=lambda entry: entry.line)

    def clashes_on(self, index: int) -> list[str]:
        """The headline of each contradiction whose last statement is in the event at `index`."""
        return list(dict.fromkeys(self._headlines.get(index, ())))

    def stands(self, entry: Said) -> bool:
        """Whether the entry has been neither changed nor retracted."""
        claims = self.ledger
        return entry in (*claims.claims, *claims.results, *claims.reports, *claims.deeds)

    def brief(self, entry: Said) -> str:
        wording, say = self._wording, self._wording.say
        if isinstance(entry, Claim | Retraction):
            key = "claim" if isinstance(entry, Claim) else "retraction"
            return say(f"table_tag.{key}", role=wording.role(entry.role))
        target = wording.target(entry.target) if entry.target else "?"
        if isinstance(entry, Deed):
            return say(f"table_tag.{entry.action}", target=target)
        if entry.target is Instead.KEEP:
            return say("table_tag.kept")
        if isinstance(entry, ClaimedResult):
            found = say(f"table_tag.{entry.species}")
        elif entry.card:
            found = wording.role(entry.card) + " ×2" * (entry.account.copies > 1)
        else:
            found = "?" if Role.WEREWOLF in entry.account.cards else say("table_tag.human")
        return say(f"table_tag.{entry.role}", target=target, found=found)

    def headline(self, clash: Contradiction) -> str:
        key = "impossible" if clash.liar else "disagree"
        key = "changed" if clash.kind in _CHANGES else clash.kind if clash.kind in _NAMED else key
        return self._wording.say(f"table_clash.{key}", names=self._wording.names(clash.seats))

    def sentence(self, clash: Contradiction) -> str:
        return self._deduction_wording.contradiction(clash)

    @cached_property
    def _deduction_wording(self) -> DeductionWording:
        return DeductionWording(self.view)

    @cached_property
    def _headlines(self) -> dict[int, list[str]]:
        headlines = defaultdict(list)
        for clash in self.clashes:
            headlines[max(clash.lines).event].append(self.headline(clash))
        return headlines
