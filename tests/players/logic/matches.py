"""Seeded games of bots, played straight on the rules, with every speech passed through the real reader."""

from collections import Counter
from dataclasses import dataclass

from tests.games import header_for, random_answer
from wolfdesk.game import statements as st
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Choose, Request, Words
from wolfdesk.game.roles import Winner
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.reader import heard, is_opinion
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.plan import Plan, readiness

EVERY_SIDE = (Winner.VILLAGE, Winner.WEREWOLVES, Winner.FOX, Winner.TANNER)


@dataclass(frozen=True)
class Turn:
    view: View
    request: Request
    plan: Plan
    words: Words

    @property
    def is_read_as_planned(self):
        """Whether the reader got the planned statements, and beyond them only opinions that reverse none."""
        planned, said = self.plan.statements, self.words.statements
        reverses = any(st.Not(each) in (*planned, *said) for each in said)
        return (
            Counter(each for each in said if each in planned or not is_opinion(each)) == Counter(planned)
            and not reverses
        )


def silent(view, request, seed):
    """Plays as the `random` bot does, whose small talk claims nothing."""
    return random_answer(seed, request) if isinstance(request, Choose) else Words("")


def match(
    village="standard",
    seed=1,
    language="en",
    sides=EVERY_SIDE,
    other=silent,
    takes_over=None,
    deal=None,
    read=True,
):
    """The record of a game and the logic bots' speeches in it.

    They play the seats of `sides`, except for the requests that `takes_over` picks; `other` plays the rest.
    Without `read`, a speech carries its planned statements, which saves running the reader.
    """
    header = header_for(village, seed, language)
    machine = Machine(header.village, seed, deal)
    bot, turns = LogicBot(seed), []

    def answer(record, request):
        view = record.seen_by(request.seat)
        if record.board.cards[request.seat].side not in sides or (takes_over and takes_over(request)):
            return other(view, request, seed)
        if isinstance(request, Choose):
            return bot.choose(view, request).target
        plan = bot.plan(view, request)
        text = phrases(language, "logic")["space"].join(plan.lines)
        statements = heard(view, request.seat, text) if read else plan.statements
        turns.append(
            Turn(view, request, plan, Words(text, (*statements, *readiness(view, request, plan.ready))))
        )
        return turns[-1].words

    while machine.requests:
        record = View(header, tuple(machine.events))
        machine.answer([answer(record, request) for request in machine.requests])
    return View(header, tuple(machine.events)), turns


def match_with_slips(village, seed, nonsense, share):
    """A `match` in which `nonsense` answers this share of the requests. The language alternates by seed."""

    def slips(request):
        return draw(seed, "slip", *request.purpose).random() < share

    return match(village, seed, LANGUAGES[seed % 2], other=nonsense, takes_over=slips)
