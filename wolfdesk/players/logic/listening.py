"""What a seat has been asked, in either rule family, and its reply to a line that holds no act."""

import re
from collections.abc import Iterator

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Seat
from wolfdesk.language.phrases import phrases
from wolfdesk.players.logic.question import Question, question_in
from wolfdesk.players.logic.state import PrivateState, Public, PublicState
from wolfdesk.players.logic.voice import Remark, owed, remarks
from wolfdesk.reasoning.ledger import Appeal, Line

_MOST_ANSWERS = 2
_REPLIES_TO_ALL = 2
"""How many players reply aloud to a person's proposal. The others show it by their votes."""


def appeals_to(private: PrivateState[Public]) -> list[Appeal]:
    """The questions and requests since the seat last spoke that it should answer now."""
    public = private.public

    def is_due(appeal: Appeal) -> bool:
        if appeal.asked != st.ANY:
            return appeal.asked == public.seat
        if appeal.line.day != private.request.day or appeal.seat == public.seat:
            return False
        replies = len(speeches_since(public, appeal))
        return appeal.question or (appeal.seat == private.view.person and replies < _REPLIES_TO_ALL)

    return [*filter(is_due, public.recent_appeals), *_unread_question(private)][-_MOST_ANSWERS:]


def _unread_question(private: PrivateState[Public]) -> list[Appeal]:
    """A person's line that holds no act but plainly asks something, unless it calls on somebody else."""
    line, public = persons_line(private), private.public
    if not isinstance(line, ev.Speech) or not all(isinstance(said, st.Control) for said in line.statements):
        return []
    event = public.spoken[line.speaker]
    question = question_in(public.view, event, public.seat)
    if not question.has("question_mark") or question.has("calls_another"):
        return []
    return [Appeal(line.speaker, Line(event, line.day), public.seat, st.Other(), question=True)]


def speeches_since(public: PublicState, appeal: Appeal) -> list[ev.Speech]:
    return [event for event in public.view.events[appeal.line.event + 1 :] if isinstance(event, ev.Speech)]


def is_pointed(public: PublicState, appeal: Appeal) -> bool:
    """Whether even "I have nothing to say" is owed: the seat was named, or is the first to reply."""
    return appeal.asked == public.seat or not speeches_since(public, appeal)


def is_about_the_vote(asked: st.Sentence) -> bool:
    return isinstance(asked, st.Peace) or (isinstance(asked, st.Will) and asked.action is Action.VOTE)


def alternatives(question: st.Joined) -> dict[Seat, st.Estimate | st.Will]:
    """The options of a "which?" question, by the player that each is about."""
    named = (part for part in question.parts if isinstance(part, st.Estimate | st.Will))
    return {part.target: part for part in named if isinstance(part.target, int)}


def last_act(public: PublicState) -> st.Sentence | None:
    """What a bare "why?" asks about: the last thing that the seat asserted."""
    own = (e for e in reversed(public.view.events) if isinstance(e, ev.Speech) and e.speaker == public.seat)
    acts = (said for speech in own for said in reversed(speech.statements))
    return next((said for said in acts if not isinstance(said, st.Control | st.Inquire)), None)


def persons_line(private: PrivateState[Public]) -> ev.Speech | ev.Whisper | None:
    """The line just spoken in this phase, if a person spoke it."""
    said = next(event for event in reversed(private.view.events) if not isinstance(event, ev.TurnTaking))
    spoken = isinstance(said, ev.Speech | ev.Whisper) and said.speaker == private.view.person
    return said if isinstance(said, ev.Speech | ev.Whisper) and spoken and said.text else None


def small_talk(private: PrivateState[Public]) -> Iterator[Remark]:
    """A reply to a person's greeting, thanks, joke or the like, or to their calling on the dead."""
    line = persons_line(private)
    if (
        line
        and all(isinstance(said, st.Control) for said in line.statements)
        and not _unread_question(private)
    ):
        yield chat_reply(private, line.text, line.speaker)
    for said in line.statements if line else ():
        if isinstance(said, st.Ask | st.Inquire) and said.target in private.ledger.deaths:
            yield owed(Remark("chat.dead", target=int(said.target)))


def chat_reply(private: PrivateState[Public], text: str, speaker: Seat) -> Remark:
    cues = phrases(private.view.header.language, "chat_cues")
    kind = next((kind for kind, pattern in cues.items() if re.search(pattern, text, re.IGNORECASE)), "other")
    return owed(Remark(f"chat.{kind}", asker=speaker))


def aside(question: Question, seat: Seat) -> list[Remark]:
    """An answer to a question that the state of the game has no part in, or nothing if it is not one."""
    if question.has("definition") and (term := question.topic("terms")):
        return [Remark(f"term.{term}")]
    if not (topic := question.topic("asides")):
        return []
    # A taste goes by the seat, so that it is the same each time.
    tastes = remarks(question.view.header.language, False)["taste"].get(topic, [""])
    reply = Remark(f"aside.{topic}", asker=question.asker, taste=tastes[seat % len(tastes)])
    return [reply, Remark("aside.back")]


def off_topic(private: PrivateState[Public], appeal: Appeal) -> list[Remark]:
    """A reply to a question that the reader could not make out."""
    question = question_in(private.public.view, appeal.line.event, private.seat)
    return aside(question, private.seat) or [Remark("chat.question", asker=appeal.seat)]
