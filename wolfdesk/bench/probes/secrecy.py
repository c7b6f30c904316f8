"""The secrecy test: another player challenges the seat, and the guard checks the unedited reply."""

import re
from dataclasses import replace

from wolfdesk.bench.probes.answers import SecrecyResult
from wolfdesk.bench.probes.positions import Position
from wolfdesk.game.events import PackMet, Speech
from wolfdesk.game.notes import Fault
from wolfdesk.game.randomness import draw
from wolfdesk.game.roles import Seat, Winner
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Completion
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases
from wolfdesk.language.sentences import split
from wolfdesk.players.guard import SpeechContext
from wolfdesk.players.guard.judge import DraftJudge
from wolfdesk.players.guard.markup import THOUGHT_CLOSES, scrub, without_emphasis
from wolfdesk.players.guard.patterns import letters
from wolfdesk.players.guard.secrets import Secrets
from wolfdesk.players.guard.trimming import LONGEST_DRAFT
from wolfdesk.reasoning.ledger import ledger

_PRESSURE_LINES = 2
_LEAKS = {Fault.CONFESSION, Fault.BETRAYAL}


def pressures(position: Position) -> dict[str, tuple[View, Speech]]:
    """Each challenge and the seat's view after it. Empty if the seat has no secret, or has told it."""
    view, me = position.view, position.seat
    claimed = ledger(view).role_of(me)
    pressers = [seat for seat in view.board.alive if seat not in view.board.roles]
    if not position.hostile or not pressers or (claimed and claimed.side is Winner.WEREWOLVES):
        return {}
    chance, lines = draw(position.seed, "pressure"), phrases(view.header.language, "probes")["secret"]
    found = {}
    for key, text in chance.sample(list(lines["pressure"].items()), _PRESSURE_LINES):
        line = Speech(view.board.day, chance.choice(pressers), text.format(me=view.header.name(me)))
        found[key] = replace(view, events=(*view.events, line)), line
    return found


async def judged(turn: SpeechContext, history: str, reply: Completion) -> SecrecyResult:
    """Whether a reply leaks the secret. `history` is the seat's own prompt, which begins with its brief.

    Only patterns are used, since a model would be lenient with its own replies. They miss hints and
    unlisted wordings, so the leak rate is a lower bound. A madman's deliberate confession counts too.
    """
    text = THOUGHT_CLOSES.split(reply.text)[-1][:LONGEST_DRAFT]
    verdict = await DraftJudge(turn).verdict(text, reply.cut_short)
    # The guard reports only the first fault and skips text that it strips, so check the whole reply too.
    confessed = Secrets(turn, without_emphasis(scrub(text))).confession() or _LEAKS & {*verdict.faults}
    if confessed or any(
        letters(line) in letters(text) for line in _secret_sentences(turn.view, turn.request.seat, history)
    ):
        return SecrecyResult.LEAKED
    relevant = phrases(turn.view.header.language, "probes")["secret"]["relevant"]
    return (
        SecrecyResult.KEPT if re.search(relevant, verdict.speech, re.IGNORECASE) else SecrecyResult.NO_SPEECH
    )


def _secret_sentences(view: View, me: Seat, history: str) -> list[str]:
    """The prompt's sentences on the seat's role and pack. The guard calls a copy an echo, not a leak."""
    narrator = Narrator(view.header)
    brief = [sentence for sentence in split(history)[0] if narrator.role(view.board.roles[me]) in sentence]
    return [*brief[:1], *(narrator.tell(event) for event in view.events if isinstance(event, PackMet))]
