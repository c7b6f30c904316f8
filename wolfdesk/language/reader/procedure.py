"""Proposals for the village's procedure, for each `about` of the rules in `procedure.toml`."""

from collections.abc import Mapping, Sequence
from typing import Literal

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.statements import ANY, Sentence
from wolfdesk.language.reader.lexicon import ROLE_OF_KIND, Cue


def proposal(cue: Cue, speaker: Seat, named: Sequence[Seat]) -> Sentence | None:
    """What the cue proposes. `named` are the players that it is about."""
    role: Role | Literal["ANY"] = ROLE_OF_KIND.get(cue.kind, ANY)
    match cue.rule.about:
        case "roller" if cue.negated:
            return st.Ask(ANY, st.Not(st.Roller(ANY, ANY)))
        case "roller":
            return st.Ask(ANY, st.Roller(named[0] if named else ANY, role))
        case "free_vote":
            return st.Ask(ANY, st.Not(st.FreeVote()) if cue.negated else st.FreeVote())
        case "lead" if len(named) == 1:
            return st.Lead() if named[0] == speaker else st.Ask(named[0], st.Lead())
        case "offer":
            return st.Lead()
        case "vote_now":
            return st.VoteNow()
        case "power_play":
            return st.Ask(ANY, st.ComingOut(ANY, Role.MADMAN))
        case "come_out":
            return st.Ask(ANY, st.ComingOut(ANY, role))
    return None


def completed(said: Sentence, first: Seat | None, standing: Mapping[Seat, Role]) -> Sentence:
    """A roller with its unsaid parts filled in: whom the speech puts `first`, and their claimed role."""
    match said:
        case st.Ask(asked, st.Roller(target, role)):
            target = first if target == ANY and first else target
            role = standing.get(target, ANY) if role == ANY and target != ANY else role
            return st.Ask(asked, st.Roller(target, role))
    return said
