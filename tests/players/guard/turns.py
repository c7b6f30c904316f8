"""A table to speak at, and a model that says what it is told to."""

import asyncio
import random
import re
from dataclasses import dataclass, field

from tests.games import header_for
from wolfdesk.game import events as ev
from wolfdesk.game.notes import Draft, Mended
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Role
from wolfdesk.game.view import View
from wolfdesk.inference.backend import Completion, Usage
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.reader import heard
from wolfdesk.players.guard import SpeechContext, deliver
from wolfdesk.players.plan import Plan

ALICE, BOB, CHARLIE, DAVID, EVE, FRANZ, GRACE, HARRY, ISABELLA = range(1, 10)
DEAL = dict.fromkeys(range(1, 10), Role.VILLAGER) | {
    BOB: Role.WEREWOLF,
    GRACE: Role.WEREWOLF,
    CHARLIE: Role.SEER,
    FRANZ: Role.MEDIUM,
    HARRY: Role.BODYGUARD,
    ISABELLA: Role.MADMAN,
}
CLEAN = {
    "en": ("David changed his story twice.", "Eve, why did you defend him?"),
    "ja": ("デイヴィッドさんは話が二度変わりました。", "イブさん、なぜ彼をかばったのですか？"),
}


def language_of(text):
    return "ja" if re.search("[ぁ-ん]", text) else "en"


def join(language, *sentences):
    return (" " if language == "en" else "").join(sentences)


def turn_for(
    language="en",
    seat=BOB,
    plan=(),
    *,
    talk=(),
    events=(),
    thought="",
    instructions="",
    night=False,
    day=2,
    tokens=200,
    deal=DEAL,
    scripted=False,
    badges=True,
    lines=None,
    village="standard",
):
    """`talk` is the speeches so far, as (speaker, text)."""
    header = header_for(village, language=language)
    pack = tuple(each for each, role in deal.items() if role is Role.WEREWOLF)
    past = (
        ev.GameBegan(0),
        *(ev.RoleDealt(0, *dealt) for dealt in deal.items()),
        ev.PackMet(0, pack),
        *events,
    )
    phase = ev.Phase.NIGHT if night else ev.Phase.TALK
    past += (ev.PhaseBegan(day, phase),)
    for speaker, text in talk:
        past += (ev.Speech(day, speaker, text, heard(View(header, past), speaker, text)),)
    book = Phrasebook(language, header.names)
    lines = lines or tuple(book.say(statement, random.Random(0), speaker=seat) for statement in plan)
    request = Speak(seat, day, phase, 1, pack if night else ev.PUBLIC)
    view = View(header, past).seen_by(seat)
    planned = Plan(thought, tuple(plan), lines)
    return SpeechContext(view, request, planned, instructions, tokens, random.Random(0), scripted, badges)


def one_night_turn(language="en", plan=(), role=Role.VILLAGER, **more):
    """Bob's, at a table of five."""
    deal = dict.fromkeys(range(1, 6), Role.VILLAGER) | {BOB: role}
    return turn_for(language, BOB, plan, village="one-night", day=1, deal=deal, **more)


@dataclass
class Spoken:
    text: str = ""
    notes: tuple = ()
    generated: list = field(default_factory=list)
    """Each draft, as far as the model was let run."""
    told: list = field(default_factory=list)
    """The refusal that each draft was shown."""
    asked: list = field(default_factory=list)
    """Each line that was put to the model's check, with its question."""

    @property
    def faults(self):
        """The first draft's."""
        return next((set(n.faults) for n in self.notes if isinstance(n, Draft) and n.attempt == 1), set())

    @property
    def mend(self):
        return next((note.how for note in self.notes if isinstance(note, Mended)), None)


def speak(turn, *drafts, chunk=None, cut_short=False, enabled=True, judge=None):
    """Offers to stop after every `chunk` characters, or never. The last draft serves for any later attempt.

    `judge` answers the model's check, given the line and the question. Without it the model is not trusted.
    """
    spoken = Spoken()

    async def draft(refusal, enough, max_tokens):
        text = drafts[min(len(spoken.generated), len(drafts) - 1)]
        ends = range(chunk, len(text) + chunk, chunk) if chunk else ()
        stop = next((end for end in ends if enough(text[:end])), None)
        spoken.generated.append(text[:stop])
        spoken.told.append(refusal)
        return Completion(text[:stop], cut_short and stop is None, Usage())

    async def ask(line, question):
        spoken.asked.append((line, question))
        return judge(line, question)

    spoken.text, spoken.notes = asyncio.run(deliver(turn, draft, judge and ask, enabled))
    return spoken
