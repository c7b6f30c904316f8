"""Answers about who is what: reads on players, the line-up (内訳) and the pack."""

from collections.abc import Iterator, Sequence

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import POWERS, Action, Power, Role, Seat, Winner
from wolfdesk.players.logic.multi_day import evidence
from wolfdesk.players.logic.multi_day.reads import Reads
from wolfdesk.players.logic.question import Question
from wolfdesk.players.logic.voice import Point, Remark
from wolfdesk.reasoning.deal_table import Camp, Rows, camp_of
from wolfdesk.reasoning.story import restated

_CERTAIN, _LIKELY, _POSSIBLE = 0.995, 0.5, 0.25


def roughly(chance: float) -> str:
    """A chance to the nearest 5%, as a player would give it."""
    return f"{min(95, max(5, 5 * round(20 * chance)))}%"


def whether(reads: Reads, seat: Seat, role: Role) -> Iterator[Point]:
    """Says whether a player holds a role."""
    public, camp = reads.public, camp_of(role)
    claimed = public.ledger.role_of(seat)
    if role in POWERS and claimed is not role:
        yield Remark("read.unclaimed", target=seat, role=role)
        yield from reads.opinion(seat)
        return
    if camp is Camp.VILLAGE:
        holds = not reads.suspects(seat) and (claimed is role or claimed not in POWERS)
    else:
        holds = reads.suspects(seat) and _likeliest_enemy(reads, seat) is camp
    yield st.Estimate(seat, role) if holds else st.Not(st.Estimate(seat, role))
    if reads.suspects(seat) and not holds and camp is not Camp.VILLAGE:
        yield Remark("read.rather", target=seat, role=_enemy_role(reads, seat))
    yield from reads.facts(seat)


def _likeliest_enemy(reads: Reads, seat: Seat) -> Camp:
    if seat == reads.chief_suspect(reads.public.others):
        return Camp.WEREWOLF
    belief = reads.public.belief
    odds = {
        Camp.WEREWOLF: belief.werewolf[seat],
        Camp.MADMAN: belief.madman[seat],
        Camp.FOX: belief.fox[seat],
    }
    return max(odds, key=odds.__getitem__)


def _enemy_role(reads: Reads, seat: Seat) -> Role:
    camp = _likeliest_enemy(reads, seat)
    return next(role for role in reads.public.ledger.village.dealt if camp_of(role) is camp)


def holder(reads: Reads, role: Role, among: Sequence[Seat] = ()) -> Iterator[Point]:
    """Says who holds a role, of these players or of all."""
    public, camp = reads.public, camp_of(role)
    if not public.ledger.village.count(role):
        yield Remark("read.no_such_role")
    elif camp is Camp.WEREWOLF:
        yield from reads.accusation(among or public.others)
    elif camp is not Camp.VILLAGE:
        seats = among or public.ledger.seats
        doubted = (seat for seat in seats if reads.suspects(seat) and _likeliest_enemy(reads, seat) is camp)
        if seat := reads.likeliest(camp, doubted) or reads.likeliest(camp, seats):
            yield from (st.Estimate(seat, role), next(evidence.against(public, seat)))
        else:
            yield Remark("read.no_suspect")
    elif role not in POWERS:
        yield from _most_trusted(reads, among or public.others)
    elif not (believed := reads.believed(role)):
        yield Remark("read.hidden_guard" if role.power is Power.GUARD else "reply.no_claimant")
    elif public.seat in believed:
        yield st.ComingOut(public.seat, role)
        yield from (Remark("fact.my_role", target=rival, role=role) for rival in public.rivals(role)[:1])
    else:
        yield from (st.Estimate(believed[0], role), *reads.facts(believed[0]))


def choice(reads: Reads, options: dict[Seat, st.Estimate | st.Will]) -> Iterator[Point]:
    """Picks one of the options of a "which?" question."""
    public, first = reads.public, next(iter(options.values()))
    seats = [seat for seat in options if seat in public.ledger.seats]
    ranked = reads.ranked(seats)
    if not ranked:
        yield Remark("why.myself")
    elif isinstance(first, st.Estimate):
        role = first.role if isinstance(first.role, Role) else Role.WEREWOLF
        if role in POWERS and not {*seats} & {*public.ledger.claimants(role)}:
            yield from _most_trusted(reads, seats)
        elif role.is_werewolf and not reads.suspects(ranked[0]):
            yield Remark("read.if_forced", target=ranked[0])
            yield from _worse_than(reads, ranked[0], ranked[1:])
        else:
            yield from holder(reads, role, seats)
    elif first.action is not Action.VOTE:
        yield Remark("read.pick", target=ranked[-1 if first.action is Action.GUARD else 0])
    elif ranked[0] == reads.vote:
        yield from reads.pledge()
    else:
        living = [seat for seat in ranked if seat in public.others] or ranked
        yield Remark("read.pick", target=living[0])
        yield from _worse_than(reads, living[0], living[1:])
        yield from (Remark("read.but_first"), *reads.pledge(0)) if reads.vote else ()


def _worse_than(reads: Reads, seat: Seat, others: Sequence[Seat]) -> list[Point]:
    return reads.better_than(others[0], [seat]) if others else [next(evidence.against(reads.public, seat))]


def _most_trusted(reads: Reads, seats: Sequence[Seat]) -> Iterator[Point]:
    for best in reads.ranked(seats)[-1:]:
        yield Remark("read.least_bad" if reads.suspects(best) else "read.trusted", target=best)
        rest = [seat for seat in seats if seat != best]
        if reads.suspects(best) or len(rest) == 1:
            yield from reads.better_than(best, rest)
        else:
            yield from reads.facts(best)


def pool_of(reads: Reads, question: Question) -> list[Seat]:
    """The players whom a question picks from: those it names or leaves out, the greys or some claimants."""
    public = reads.public
    pool = public.others
    role = next((role for role in question.roles if role in POWERS), None)
    if question.has("except"):
        barred = [*question.seats]
        if question.has("rival") and public.role:
            barred += public.rivals(public.role)
        elif role or question.has("claimants"):
            named = [each for each in question.roles if each in POWERS] or POWERS
            barred += [seat for seat in pool if public.ledger.role_of(seat) in named]
        pool = [seat for seat in pool if seat not in (barred or reads.ranking[:1])]
    elif len(question.seats) > 1:
        pool = question.seats
    elif role:
        pool = public.rivals(role)
    elif question.has("claimants"):
        pool = [seat for seat in pool if public.ledger.role_of(seat) in POWERS]
    if question.has("grey"):
        unclaimed = [seat for seat in pool if public.ledger.role_of(seat) not in POWERS]
        pool = [seat for seat in pool if seat in public.greys] or unclaimed
    return pool or public.others


def suspect(reads: Reads, question: Question) -> Iterator[Point]:
    pool = pool_of(reads, question)
    if seat := reads.chief_suspect(pool):
        yield (
            st.Estimate(seat, Role.WEREWOLF)
            if reads.suspects(seat)
            else Remark("read.if_forced", target=seat)
        )
        yield next(evidence.against(reads.public, seat))
    else:
        yield from (Remark("read.none_there"), *reads.accusation(reads.public.others))


def trusted(reads: Reads, question: Question) -> Iterator[Point]:
    return _most_trusted(reads, pool_of(reads, question))


def runner_up(reads: Reads, question: Question) -> Iterator[Point]:
    first = question.seats or reads.ranking[:1]
    rest = [seat for seat in reads.ranking if seat not in first]
    if seat := reads.chief_suspect(rest):
        yield from (Remark("read.runner_up", target=seat), next(evidence.against(reads.public, seat)))
    else:
        yield Remark("read.no_suspect")


def ranking(reads: Reads, question: Question) -> Iterator[Point]:
    ranked = reads.ranked(pool_of(reads, question))
    yield Remark("read.ranking", seats=ranked)
    yield from [next(evidence.against(reads.public, ranked[0]))]


def about(reads: Reads, question: Question) -> Iterator[Point]:
    """The seat's read on the players named, or on its rival."""
    public = reads.public
    seats = question.seats[-2:] or public.own_rivals
    if not seats:
        yield Remark("read.no_rival")
    for seat in seats:
        yield from reads.opinion(seat)


def fake(reads: Reads, question: Question) -> Iterator[Point]:
    """Names the false claimant."""
    public = reads.public
    for role in _disputed(reads, question)[:1]:
        for seat in reads.ranked({*public.ledger.claimants(role)} - {*reads.believed(role)})[:1]:
            yield from (st.Not(st.Estimate(seat, role)), next(evidence.against(public, seat)))
            return
    yield Remark("read.no_dispute")


def _disputed(reads: Reads, question: Question) -> list[Role]:
    """The claimed roles that a question is about. If it names none, the contested ones."""
    public = reads.public
    named = [*question.roles, *map(public.ledger.role_of, question.seats)]
    claimed = [role for role in POWERS if public.ledger.claimants(role)]
    if question.has("rival") and public.role in claimed:
        named.append(public.role)
    return [role for role in claimed if role in named] or [r for r in claimed if public.is_contested(r)]


def line_up(reads: Reads, question: Question) -> Iterator[Point]:
    public, roles = reads.public, _disputed(reads, question)
    if not roles:
        yield Remark("read.no_dispute")
        yield from pack(reads, question)
    given, fakes = reads.is_in(Camp.VILLAGE | Camp.ENEMY, public.seat), []
    for role in roles:
        believed = reads.believed(role)
        for seat in believed:
            given = _narrowed(reads, given, Camp.VILLAGE, seat)
        if public.seat not in believed:
            yield Remark("read.real", target=believed, role=role)
        for seat in reads.ranked({*public.ledger.claimants(role)} - {*believed}):
            enemies = [each for each in public.ledger.village.dealt if each.side is not Winner.VILLAGE]
            enemies.sort(key=lambda each: each is not _enemy_role(reads, seat))
            fits = (e for e in enemies if public.belief.chance(given & reads.is_in(camp_of(e), seat)))
            guess = next(fits, enemies[0])
            given = _narrowed(reads, given, camp_of(guess), seat)
            fakes.append(seat)
            yield Remark("read.my_rival" if public.seat in believed else "read.fake", target=seat, role=guess)
    if len(roles) == 1:
        yield from reads.facts((fakes or reads.believed(roles[0]))[0]) if public.rivals(roles[0]) else ()
        yield from [Remark("read.no_rival")] * (not public.rivals(roles[0]))


def _narrowed(reads: Reads, given: Rows, camp: Camp, seat: Seat) -> Rows:
    worlds = given & reads.is_in(camp, seat)
    return worlds if reads.public.belief.chance(worlds) else given


def pack(reads: Reads, question: Question) -> Iterator[Point]:
    if reads.werewolves:
        yield Remark("read.pack", seats=reads.werewolves)
        yield next(evidence.against(reads.public, reads.werewolves[0]))
    else:
        yield Remark("read.no_suspect")


def partner(reads: Reads, question: Question) -> Iterator[Point]:
    """Names the likeliest partner of a player, or of the chief suspect."""
    public = reads.public
    seat = next(iter(question.seats or reads.werewolves), None)
    if question.has("your_partner"):
        fellows = [result for result in public.ledger.results_of(public.seat) if result.role is Role.MASON]
        yield from map(restated, fellows) if fellows else [Remark("read.no_partner")]
    elif public.ledger.village.werewolves < 2:
        yield Remark("read.lone_werewolf")
    elif seat and (
        other := reads.likeliest(
            Camp.WEREWOLF, {*public.ledger.seats} - {seat}, reads.is_in(Camp.WEREWOLF, seat)
        )
    ):
        yield from (Remark("read.partner", target=seat, other=other), next(evidence.against(public, other)))
    elif seat:
        yield from (Remark("read.cannot_be", target=seat), next(evidence.in_favour(public, seat)))
    else:
        yield Remark("read.no_suspect")


def linked(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether two players are on one side."""
    public = reads.public
    if len(question.seats) < 2:
        yield from partner(reads, question)
        return
    one, other = question.seats[:2]
    both = public.belief.chance(reads.is_in(Camp.HOSTILE, one) & reads.is_in(Camp.HOSTILE, other))
    likely = both > _POSSIBLE and reads.suspects(one) and reads.suspects(other)
    yield Remark("read.linked" if likely else "read.unlinked", seats=(one, other))
    clashes = (pair for *pair, _ in public.accusations if {*pair} == {one, other})
    clears = (r for r in public.ledger.results if {r.seat, r.target} == {one, other})
    if (clash := next(clashes, None)) and not likely:
        yield Remark("fact.at_odds", target=clash[0], other=clash[1])
    elif (clear := next(clears, None)) and likely and not clash:
        yield Remark("fact.white", target=clear.target, seer=clear.seat)
    else:
        yield from reads.facts(reads.ranked((one, other))[0 if likely else -1])


def werewolves_left(reads: Reads, question: Question) -> Iterator[Point]:
    public, total = reads.public, reads.public.ledger.village.werewolves
    alive = public.belief.among(Camp.WEREWOLF, public.ledger.alive)
    count = max(range(1, total + 1), key=lambda each: public.belief.chance(alive == each))
    yield Remark("read.werewolves_left", count=str(count))
    dead = reads.likeliest(Camp.WEREWOLF, public.ledger.deaths)
    yield Remark("read.one_down", target=dead) if dead and count < total else Remark("read.none_down")


def greys(reads: Reads, question: Question) -> Iterator[Point]:
    if seats := reads.public.greys:
        yield Remark("read.greys", seats=seats)
        yield from [Remark("read.worst_grey", target=reads.ranked(seats)[0])] * (len(seats) > 1)
    else:
        yield Remark("read.no_greys")


def cleared(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    if seats := [
        seat for seat in public.others if not public.belief.quarry(seat) and not reads.suspects(seat)
    ]:
        yield from (Remark("read.cleared", seats=seats), *reads.facts(seats[0]))
    else:
        yield from (Remark("read.none_cleared"), *_most_trusted(reads, public.others))


def confidence(reads: Reads, question: Question) -> Iterator[Point]:
    """Puts a number on the seat's read of the player or claim named, or of its vote."""
    public = reads.public
    believed = (seat for role in question.roles if role in POWERS for seat in reads.believed(role))
    seat = next(iter((*question.seats, *believed, *reads.ranking)))
    if seat == public.seat:
        yield Remark("why.myself")
        return
    is_enemy = question.has("enemy") or (reads.suspects(seat) and not question.has("genuine"))
    is_claimant = public.ledger.role_of(seat) in POWERS and Role.WEREWOLF not in question.roles
    trust = public.belief.trust(seat)
    if is_enemy:
        key, chance = ("fake", 1 - trust) if is_claimant else ("werewolf", public.belief.werewolf[seat])
    else:
        key, chance = "real" if is_claimant else "village", trust
    if chance > _CERTAIN or chance < 1 - _CERTAIN:
        yield from (Remark("sure.certain"), *reads.opinion(seat))
        return
    yield from [Remark("sure.not_very")] * (chance <= _LIKELY)
    yield from (Remark(f"sure.{key}", target=seat, chance=roughly(chance)), *reads.facts(seat))


def quietest(reads: Reads, question: Question) -> Iterator[Point]:
    speakers = [event.speaker for event in reads.public.view.events if isinstance(event, ev.Speech)]
    seat = min(reads.ranking, key=speakers.count)
    yield from (Remark("read.quietest", target=seat), Remark("plan.silence"))


def agreement(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether the seat shares the latest suspicion of a player, by default the asker."""
    public, seat = reads.public, next(iter(question.seats), question.asker)
    accused = [target for by, target, _ in public.accusations if by == seat and target in public.ledger.alive]
    if not accused:
        yield from (Remark("read.no_case", other=seat), *reads.opinion(seat))
    elif accused[-1] == public.seat:
        yield Remark("own.wrongly_accused", seats=[seat])
    else:
        key = "read.same_case" if reads.suspects(accused[-1]) else "read.other_case"
        yield from (Remark(key, other=seat, target=accused[-1]), *reads.facts(accused[-1]))


def belief_in(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether the seat believes the results of the claimant named."""
    claimants = [seat for seat in question.seats if reads.public.ledger.role_of(seat) in POWERS]
    if not claimants:
        yield from about(reads, question)
        return
    seat = claimants[0]
    yield Remark("read.disbelieved" if reads.suspects(seat) else "read.believed", target=seat)
    yield from reads.facts(seat)


def all_fake(reads: Reads, question: Question) -> Iterator[Point]:
    public = reads.public
    for role in _disputed(reads, question)[:1]:
        chance = public.belief.chance(public.belief.among(Camp.VILLAGE, public.ledger.claimants(role)) == 0)
        yield Remark("sure.all_fake", chance=roughly(chance)) if chance else Remark("sure.one_real")
        return
    yield Remark("read.no_dispute")


def still_alive(reads: Reads, question: Question) -> Iterator[Point]:
    """Says whether the holder of a role is alive."""
    public, role = reads.public, next(iter(question.roles), Role.SEER)
    if role is public.role:
        yield st.ComingOut(public.seat, role)
        return
    if role in POWERS:
        seat = next(iter(reads.believed(role)), None)
    else:
        seat = reads.likeliest(camp_of(role), public.ledger.seats)
    if seat:
        yield Remark("read.alive" if seat in public.ledger.alive else "read.dead", target=seat, role=role)
    else:
        yield Remark("read.unknown_holder")


def method(reads: Reads, question: Question) -> Iterator[Point]:
    yield Remark(
        "read.divining_method" if reads.public.divines and question.has("divining") else "read.method"
    )
