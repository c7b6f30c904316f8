"""A seat's own questions and opinions."""

import random
from collections.abc import Iterator

from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Role, Seat, Winner
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState

_MOST_QUESTIONS_A_DAY = 2


def starters(public: MultiDayPublicState, suspect: Seat, chance: random.Random) -> Iterator[st.Sentence]:
    """Questions, requests and opinions that keep the talk going, for a seat with no case to make."""
    ledger = public.ledger
    today = [appeal for appeal in ledger.appeals if appeal.line.day == public.day]
    asked = {appeal.asked for appeal in today if appeal.question}
    seers = [seat for seat in public.rivals(Role.SEER) if seat in ledger.alive]
    on_record = {accuser for accusers in public.accusers.values() for accuser in accusers}
    undecided = [seat for seat in public.others if seat not in asked | on_record]
    if undecided and len(asked) < _MOST_QUESTIONS_A_DAY:
        seat = suspect if suspect in undecided else chance.choice(undecided)
        questions: list[st.Sentence] = [st.Estimate(st.ANY, Role.WEREWOLF), st.Will(Action.VOTE, st.ANY)]
        questions += [st.Estimate(seer, st.ANY) for seer in seers if seer != seat and len(seers) > 1]
        yield st.Inquire(seat, chance.choice(questions))
    greys = [seat for seat in public.greys if not public.accusers[seat]]
    may_request = public.role is not Role.SEER and not public.last_chance and len(asked) == len(today)
    if seers and greys and may_request:
        yield st.Ask(st.ANY, st.Will(Action.DIVINE, chance.choice(greys)))
    backed = {opinion.target for opinion in ledger.opinions if opinion.seat == public.seat}
    for seer in seers if public.is_contested(Role.SEER) else ():
        if public.belief.trust(seer) > 0.65 and seer not in backed:
            yield st.Estimate(seer, Role.SEER)


def verdict_on(public: MultiDayPublicState, seat: Seat) -> st.Sentence:
    """The accusation to make against a seat. A false claimant may be only the madman."""
    role = public.ledger.role_of(seat)
    if public.belief.fox[seat] > 0.5:
        return st.Estimate(
            seat, next(each for each in public.ledger.village.dealt if each.side is Winner.FOX)
        )
    if role in POWERS and public.belief.werewolf[seat] < 0.6:
        return st.Not(st.Estimate(seat, role))
    return st.Estimate(seat, Role.WEREWOLF)
