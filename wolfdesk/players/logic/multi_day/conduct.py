"""Answers about the seat's own behaviour. Each checks the charge against the record before it admits it."""

from collections.abc import Iterator
from itertools import islice

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Role, Seat, Species
from wolfdesk.players.logic.listening import last_act
from wolfdesk.players.logic.multi_day import evidence, explanations, reasons
from wolfdesk.players.logic.multi_day.reads import Reads
from wolfdesk.players.logic.question import Question
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.reasoning.story import restated

_TALKATIVE = 2


def changed(reads: Reads, question: Question) -> Iterator[Point]:
    """Explains a change of target, or denies that there was one."""
    public = reads.public
    named = [(line, seat) for by, seat, line in public.accusations if by == public.seat]
    named += [(vote.line, vote.target) for vote in public.ledger.votes if vote.seat == public.seat]
    targets = [seat for _, seat in sorted(named)]
    now = reads.vote or next(reversed(targets), None)
    before = [seat for seat in targets if seat != now]
    earlier = next((seat for seat in question.seats if seat in before), next(reversed(before), None))
    if not now or not targets:
        yield Remark("own.nothing_said")
    elif earlier is None:
        yield from (Remark("own.unchanged", target=now), *reads.facts(now))
    else:
        if earlier not in public.ledger.alive:
            key = "own.target_died"
        else:
            key = (
                "own.target_claimed"
                if public.ledger.has_lapsed(public.seat, public.day)
                else "own.outweighed"
            )
        yield from (Remark(key, other=earlier, target=now), *reads.facts(now))


def quiet(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    speeches = (event for event in public.view.events if isinstance(event, ev.Speech))
    count = sum(speech.speaker == public.seat and speech.day == public.day for speech in speeches)
    if count >= _TALKATIVE:
        yield Remark("own.not_quiet", count=str(count))
    else:
        yield Remark("own.nothing_new" if count else "own.waiting")
    yield from reads.accusation(public.others)


def hurry(reads: Reads, question: Question) -> Iterator[Point]:
    yield Remark("own.on_record" if reads.public.ledger.stated_vote(reads.public.seat) else "own.no_hurry")
    yield from reads.pledge()


def defensive(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    accusers = public.accusers[public.seat]
    yield Remark("own.accused", seats=accusers) if accusers else Remark("own.calm")
    yield from credentials(reads)


def bandwagon(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    seat = next((seat for seat in reads.ranking if public.seat in public.accusers[seat]), None)
    if seat is None:
        yield Remark("own.nothing_said")
        return
    first = public.accusers[seat][0]
    yield Remark("own.first", target=seat) if first == public.seat else Remark("own.second", ally=first)
    yield from reads.facts(seat)


def shielding(reads: Reads, question: Question) -> Iterator[Point]:
    yield Remark("own.not_shielding")
    for seat in question.seats[:1]:
        yield from reads.opinion(seat)


def untouched(reads: Reads, question: Question) -> Iterator[Point]:
    yield from (Remark("own.untouched"), *reads.opinion(question.seats[0]))


def ignoring(reads: Reads, question: Question) -> Iterator[Point]:
    yield from (Remark("own.not_ignoring", asker=question.asker), *reads.accusation(reads.public.others))


def meaning(reads: Reads, question: Question) -> Iterator[Point]:
    """Gives the seat's last point again, or denies the words that the question quotes."""
    public = reads.public
    quoted = question.divide("quotation")[0].text[1:-1]
    own = (
        e.text.casefold() for e in public.view.events if isinstance(e, ev.Speech) and e.speaker == public.seat
    )
    if quoted and not question.seats and not any(quoted in text for text in own):
        yield Remark("own.misquoted")
    yield from (Remark("own.in_short"), *_last_point(reads))


def _last_point(reads: Reads) -> Iterator[Point]:
    match last_act(reads.public):
        case st.Estimate(int(seat)) | st.Not(st.Estimate(int(seat))) if seat in reads.public.others:
            yield from reads.opinion(seat)
        case _:
            yield from reads.pledge()


def serious(reads: Reads, question: Question) -> Iterator[Point]:
    yield from (Remark("own.serious"), *_last_point(reads))


def addressee(reads: Reads, question: Question) -> Iterator[Point]:
    match last_act(reads.public):
        case st.Estimate(int(seat)) | st.Not(st.Estimate(int(seat))) | st.Will(_, int(seat)):
            yield Remark("own.to_all_about", target=seat)
        case _:
            yield Remark("own.to_all")


def tied_to(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether the seat is in league with a player. Only a mason says yes."""
    public, seat = reads.public, question.seats[0]
    fellows = [r for r in public.ledger.results_of(public.seat) if r.role is Role.MASON and r.target == seat]
    yield from (
        map(restated, fellows) if fellows else (Remark("own.no_tie", target=seat), *reads.opinion(seat))
    )


def proof(reads: Reads, question: Question) -> Iterator[Point]:
    yield from (Remark("own.no_proof"), *credentials(reads))


def credentials(reads: Reads) -> Iterator[Point]:
    """The best facts in the seat's own favour."""
    public = reads.public
    facts: list[Point] = [
        plea
        for plea in reasons.for_oneself(public)
        if plea.key in ("defence.rival_false", "defence.cleared", "defence.voted_werewolf")
    ]
    if public.role and public.role in POWERS:
        rivals = public.rivals(public.role)
        facts += [Remark("favour.rival_lied", rival=rival) for rival in rivals if public.lies_of(rival)]
        if not public.is_contested(public.role):
            facts.append(Remark("own.unopposed"))
        elif public.ledger.claimants(public.role)[0] == public.seat:
            facts.append(Remark("own.claimed_first", rival=rivals[0]))
        else:
            facts.append(Remark("own.countered", rival=rivals[0]))
    if not any(clash.seats == (public.seat,) for clash in public.clashes):
        facts.append(Remark("own.consistent"))
    yield from facts[:2] or [Remark("own.judge_later")]


def honesty(reads: Reads, question: Question) -> Iterator[Point]:
    yield from (Remark("own.honest"), *islice(credentials(reads), 1))


def suspected(reads: Reads, question: Question) -> Iterator[Point]:
    """Replies to the case against the seat, or says that there is none."""
    public = reads.public
    blacks = [result.seat for result in public.results_on(public.seat, Species.WEREWOLF)]
    accusers = [seat for seat in public.accusers[public.seat] if seat in (question.seats or public.others)]
    if blacks and (question.has("black") or not accusers):
        yield Remark("own.framed", seer=blacks[0])
    elif question.has("black"):
        yield Remark("own.no_black")
    else:
        yield Remark("own.wrongly_accused", seats=accusers) if accusers else Remark("own.not_accused")
    yield from islice(credentials(reads), 1)


def sacrifice(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    yield Remark("own.keep_my_role" if public.role in POWERS else "own.wasted_rope")
    yield from reads.pledge(0)


def last_words(reads: Reads, question: Question) -> Iterator[Point]:
    yield from (Remark("if.i_die", target=reads.ranking[0]), *reads.facts(reads.ranking[0]))


def rival_came(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    rivals = public.own_rivals
    yield from (Remark("own.rival_came", rival=rivals[0]), reads.verdict(rivals[0])) if rivals else ()
    yield from [Remark("read.no_rival")] * (not rivals)


def hindsight(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether the last execution was right."""
    public = reads.public
    executed = [death.seat for death in public.ledger.deaths.values() if isinstance(death, ev.Executed)]
    if not executed:
        yield Remark("record.no_execution")
        return
    seat = next((seat for seat in question.seats if seat in executed), executed[-1])
    is_right = public.belief.trust(seat) <= 0.5
    yield Remark("own.right_rope" if is_right else "own.wrong_rope", target=seat)
    yield next((evidence.against if is_right else evidence.in_favour)(public, seat))


def broken_word(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    for vote in [vote for vote in public.ledger.votes if vote.seat == public.seat and not vote.runoff][-1:]:
        promised = _promise(reads, vote.line.day)
        yield Remark("own.kept_word" if promised in (None, vote.target) else "own.broke_word")
        yield from (st.Did(Action.VOTE, vote.target), *explanations.past_vote(reads, vote.target))
        return
    yield Remark("why.no_vote_yet")


def _promise(reads: Reads, day: int) -> Seat | str | None:
    own = (said for said in reversed(reads.public.ledger.intentions) if said.seat == reads.public.seat)
    return next((s.target for s in own if s.line.day == day and s.action is Action.VOTE and s.affirmed), None)


def results(reads: Reads, question: Question) -> Iterator[Point]:
    """The seat's own results, the latest alone if the question is about last night."""
    public = reads.public
    told = [result for result in public.ledger.results_of(public.seat) if result.target != public.seat]
    named = [result for result in told if result.target in question.seats]
    if not told:
        is_early = public.role in POWERS and not public.ledger.deaths
        yield Remark("own.no_result_yet" if is_early else "answer.no_result", asker=question.asker)
    elif question.seats and not named:
        yield from (Remark("why.not_divined", target=question.seats[0]), *map(restated, told[-2:]))
    elif question.has("first_day"):
        yield restated(told[0])
    else:
        yield from map(restated, named or told[-1 if question.has("latest") else -4 :])


def undivined(reads: Reads, question: Question) -> Iterator[Point]:
    """Says why a claimed seer has passed over a player, by default its rival."""
    public = reads.public
    seat = next(iter((*question.seats, *public.own_rivals)), None)
    told = [result for result in public.ledger.results_of(public.seat) if result.target == seat]
    if not public.divines:
        yield Remark("why.not_my_role")
    elif told:
        yield from (Remark("own.already"), restated(told[0]))
    else:
        yield Remark("own.known_fake" if seat in public.own_rivals else "own.one_a_night")


def night(reads: Reads, question: Question) -> Iterator[Point]:
    """Says what the seat did last night, as its claim would have it."""
    public = reads.public
    told: list[Point] = [*map(restated, public.ledger.results_of(public.seat))]
    told += [st.Did(deed.action, deed.target) for deed in public.ledger.deeds if deed.seat == public.seat]
    yield from told[-1:] or [Remark("own.slept")]


def scrutiny(reads: Reads, question: Question) -> Iterator[Point]:
    yield Remark("own.divine_me")


def anything(reads: Reads, question: Question) -> Iterator[Point]:
    yield from (Remark("own.one_thing"), *reads.accusation(reads.public.others))


def curiosity(reads: Reads, question: Question) -> Iterator[Point]:
    yield Remark("own.curious", target=next(iter(question.seats), reads.ranking[0]))
