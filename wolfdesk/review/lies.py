"""The false claims and results in a game. Opinions and promises state no fact, so none is a lie."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.notes import Thought
from wolfdesk.game.roles import Action, Power, Role, Seat, Species
from wolfdesk.reasoning.ledger import asserted
from wolfdesk.reasoning.truth import true_reports
from wolfdesk.review.hindsight import Hindsight

_DEEDS = {Action.GUARD: Power.GUARD, Action.CURE: Power.POTIONS, Action.POISON: Power.POTIONS}


@dataclass(frozen=True)
class Lie:
    """The false statements of one speech, less any that the speaker has made before."""

    index: int
    speech: ev.Speech
    statements: tuple[st.Sentence, ...]
    thought: str

    @property
    def about(self) -> list[Seat]:
        """The other players whom the statements name."""
        named = (getattr(said, "target", None) for said in self.statements)
        return list(dict.fromkeys(s for s in named if isinstance(s, int) and s != self.speech.speaker))


def lies(game: Hindsight) -> Iterator[Lie]:
    told: set[tuple[Seat, st.Sentence]] = set()
    for index, speech in enumerate(game.record.events):
        if not isinstance(speech, ev.Speech):
            continue
        seat, new = speech.speaker, []
        for sentence, affirmed in asserted(speech.statements, seat, speech.day):
            said = replace(sentence, subject=None)
            whole = said if affirmed else st.Not(said)
            if (seat, whole) not in told and _is_false(game, index, seat, said, affirmed):
                told.add((seat, whole))
                new.append(whole)
        if new:
            thoughts = (n.text for n in game.record.notes_on(index) if isinstance(n, Thought))
            yield Lie(index, speech, tuple(new), " ".join(thoughts))


def _is_false(game: Hindsight, index: int, seat: Seat, said: st.Sentence, affirmed: bool) -> bool:
    role = game.roles[seat]
    match said:
        case st.ComingOut(target, Role() as named) if target == seat:
            # After a swap a player may speak of either card. Every werewolf denies being one.
            held = {role, game.cards[seat]}
            return named not in held if affirmed else held == {named} and not named.is_werewolf
        case st.ComingOut(int(target), Role() as named) if affirmed and named.knows_own_kind:
            return target in game.roles and (role, game.roles[target]) != (named, named)
        case st.Divined(int(target), Species() as found) | st.Identified(int(target), Species() as found):
            power = Power.DIVINE if isinstance(said, st.Divined) else Power.READ_EXECUTED
            able = role.power is power and target in game.roles and game.roles[target].species is found
        case st.Did(action, int()) if action in _DEEDS:
            able = role.power is _DEEDS[action]
        case st.Saw(int(), Role()) | st.SawInCentre(Role()):
            able = role is Role.SEER
        case st.Stole(int(), Role()):
            able = role is Role.THIEF
        case _:
            return False
    # A contest's log may leave out a night, so there a result that is right must be taken as real.
    if not (affirmed and able and game.has_secrets_of(seat)) or game.is_from_a_contest:
        return affirmed and not able
    reports = true_reports(game.seen_by(seat, index))
    seen = (st.Divined(r.target, Role(r.role).species) for r in reports if isinstance(r, st.Saw))
    return said not in (*reports, *seen)
