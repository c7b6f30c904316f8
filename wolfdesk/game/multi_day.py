"""The rules of multi-day Werewolf, in the order of play."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from wolfdesk.game import events as ev
from wolfdesk.game.board import Ballot
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.floor import PackFloor
from wolfdesk.game.night import Cause, Night
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.roles import Action, Instead, Knows, Power, Revenge, Role, Seat, Species, Winner
from wolfdesk.game.rulebook import Rule, Rulebook, most_named
from wolfdesk.game.village import LAST_DAY, FirstNight, TieRule, Village


class MultiDay(Rulebook):
    def __init__(self, village: Village, seed: int, deal: Sequence[Role]) -> None:
        super().__init__(village, seed, deal)
        self.guarded_last: dict[Seat, Seat] = {}
        self.potions_used: set[tuple[Seat, Action]] = set()

    def play(self) -> Rule[None]:
        yield from self.begin()
        yield from self.introductions()
        yield from self.day_zero()
        while not self.is_over() and self.day < LAST_DAY:
            self.day += 1
            yield from self.talk()
            executed = yield from self.trial()
            if not self.is_over():
                yield from self.night(executed)
        yield ev.GameEnded(self.day, self.winner())

    def is_over(self) -> bool:
        counted = [seat for seat in self.alive if self.roles[seat].side is not Winner.FOX]
        return not self.pack or 2 * len(self.pack) >= len(counted)

    def winner(self) -> Winner:
        if any(self.roles[seat].side is Winner.FOX for seat in self.alive):
            return Winner.FOX
        if not self.is_over():
            return Winner.DRAW
        return Winner.WEREWOLVES if self.pack else Winner.VILLAGE

    @property
    def pack(self) -> tuple[Seat, ...]:
        return self.having(Power.ATTACK)

    def having(self, power: Power) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.alive if self.roles[seat].power is power)

    def introductions(self) -> Iterator[ev.Event]:
        yield ev.PackMet(0, self.pack)
        for role in self.village.dealt:
            if role.definition.knows is Knows.OWN_KIND:
                yield ev.AlliesMet(0, self.living(role), role)
            elif role.definition.knows is Knows.WEREWOLVES:
                yield from (ev.PackSeen(0, seat, self.pack) for seat in self.living(role))

    def day_zero(self) -> Rule[None]:
        """Plays day 0 and night 0. Nobody is executed, and there is an attack only with `first_attack`."""
        village = self.village
        if village.day_zero_talk:
            yield from self.talk()
        elif village.first_night is FirstNight.NOTHING and not village.first_attack:
            return
        yield ev.PhaseBegan(0, Phase.NIGHT)
        if village.day_zero_talk or village.first_attack:
            yield from self.whispers()
        if village.first_night is FirstNight.RANDOM_HUMAN:
            yield from self.oracles()
        divinations = self.divinations() if village.first_night is FirstNight.SEER_CHOICE else ()
        if village.first_attack:
            yield from self.hunt(divinations)
        else:
            yield from self.dawn(self.tonight((yield from self.night_actions(divinations))))

    def oracles(self) -> Iterator[ev.Event]:
        humans = [
            seat
            for seat, role in self.roles.items()
            if role.species is Species.HUMAN and not role.definition.dies_if_divined
        ]
        for seer in self.having(Power.DIVINE):
            if others := [seat for seat in humans if seat != seer]:
                target = draw(self.seed, "oracle", seer).choice(others)
                yield ev.Divination(0, seer, target, Species.HUMAN, granted=True)

    def election(self) -> Rule[bool]:
        if not self.village.sheriff or self.day != 1:
            return False
        yield ev.PhaseBegan(1, Phase.ELECTION)
        targets = yield tuple(self.in_public(seat, Phase.ELECTION, Action.ELECT) for seat in self.alive)
        for voter, target in zip(self.alive, targets, strict=True):
            yield ev.SheriffVote(1, voter, target)
        leaders = most_named(targets)
        self.sheriff = draw(self.seed, "sheriff").choice(leaders)
        yield ev.SheriffElected(1, self.sheriff, by_lot=len(leaders) > 1)
        return True

    def trial(self) -> Rule[Seat | None]:
        leaders = yield from self.ballot(Phase.VOTE, self.alive, self.alive)
        if len(leaders) > 1:
            if self.village.tie is TieRule.NOBODY:
                yield ev.NobodyExecuted(self.day)
                return None
            voters = [seat for seat in self.alive if seat not in leaders]
            if self.village.tie is TieRule.RUNOFF and voters:
                yield from self.speeches(Phase.DEFENCE, leaders)
                leaders = yield from self.ballot(Phase.RUNOFF, voters, leaders)
        condemned = draw(self.seed, "lot", self.day).choice(leaders)
        if self.village.last_words:
            yield from self.speeches(Phase.LAST_WORDS, [condemned])
        deaths: list[ev.Death] = [ev.Executed(self.day, condemned, by_lot=len(leaders) > 1)]
        if self.roles[condemned].definition.revenge is Revenge.TAKE_ALONG:
            taken = draw(self.seed, "taken along", self.day).choice(self.others(condemned))
            deaths.append(ev.TakenAlong(self.day, taken, condemned))
        yield from self.die(deaths, avenger=condemned)
        return condemned

    def ballot(self, phase: Phase, voters: Sequence[Seat], candidates: Sequence[Seat]) -> Rule[list[Seat]]:
        yield ev.PhaseBegan(self.day, phase)
        targets = yield tuple(
            Choose(voter, self.day, phase, 1, PUBLIC, Action.VOTE, tuple(c for c in candidates if c != voter))
            for voter in voters
        )
        votes = tuple(ev.Vote(self.day, voter, target) for voter, target in zip(voters, targets, strict=True))
        yield from votes
        leaders = Ballot(self.day, phase is Phase.RUNOFF, votes, sheriff=self.sheriff).leaders
        if len(leaders) > 1:
            yield ev.Tied(self.day, tuple(leaders))
        return leaders

    def night(self, executed: Seat | None) -> Rule[None]:
        yield ev.PhaseBegan(self.day, Phase.NIGHT)
        if executed is not None:
            for medium in self.having(Power.READ_EXECUTED):
                yield ev.MediumReading(self.day, medium, executed, self.roles[executed].species)
        yield from self.whispers()
        yield from self.hunt(self.divinations())

    def hunt(self, divinations: Sequence[Choose]) -> Rule[None]:
        """Plays a night with an attack, from its choices to the dawn."""
        chosen = yield from self.night_actions((*divinations, *self.guards(), *self.attacks()))
        self.guarded_last = chosen[Action.GUARD]
        night = self.tonight(chosen)
        night.victim = draw(self.seed, "attack", self.day).choice(most_named(chosen[Action.ATTACK].values()))
        yield ev.Attack(self.day, self.pack, night.victim)
        yield from self.potions(night, night.victim)
        yield from self.dawn(night)

    def tonight(self, chosen: dict[Action, dict[Seat, Seat]]) -> Night:
        return Night(
            {seat: self.roles[seat] for seat in self.alive},
            draw(self.seed, "revenge", self.day),
            divined=chosen[Action.DIVINE].values(),
            guarded=chosen[Action.GUARD].values(),
        )

    def whispers(self) -> Rule[None]:
        pack = self.pack
        order = self.shuffled(pack, Phase.NIGHT, 1) if len(pack) > 1 else []
        if self.village.has_open_floor:
            floor = PackFloor(order, self.village.most_whispers)
            # Decoys pad a hidden night to the budget, so it is never exceeded.
            while floor.next_speaker() and floor.speeches_left > 0:
                yield from self.turn(floor, pack)
        else:
            for seat in order:
                (words,) = yield (Speak(seat, self.day, Phase.NIGHT, 1, pack),)
                yield ev.Whisper(self.day, pack, seat, words.text, words.statements)

    def divinations(self) -> tuple[Choose, ...]:
        return tuple(
            self.in_secret(seer, Action.DIVINE, self.others(seer)) for seer in self.having(Power.DIVINE)
        )

    def guards(self) -> Iterable[Choose]:
        for guard in self.having(Power.GUARD):
            barred = None if self.village.repeat_guard else self.guarded_last.get(guard)
            yield self.in_secret(guard, Action.GUARD, [seat for seat in self.others(guard) if seat != barred])

    def attacks(self) -> Iterable[Choose]:
        pack = self.pack
        prey = [seat for seat in self.alive if seat not in pack]
        return (self.in_secret(werewolf, Action.ATTACK, prey) for werewolf in pack)

    def night_actions(self, requests: tuple[Choose, ...]) -> Rule[dict[Action, dict[Seat, Seat]]]:
        chosen: dict[Action, dict[Seat, Seat]] = {action: {} for action in Action}
        targets = (yield requests) if requests else ()
        for request, target in zip(requests, targets, strict=True):
            chosen[request.action][request.seat] = target
            if request.action is Action.DIVINE:
                yield ev.Divination(self.day, request.seat, target, self.roles[target].species)
            elif request.action is Action.GUARD:
                yield ev.Guarding(self.day, request.seat, target)
            else:
                yield ev.AttackVote(self.day, self.pack, request.seat, target)
        return chosen

    def potions(self, night: Night, victim: Seat) -> Rule[None]:
        """Offers each witch her cure and then, if she did not use it, her poison."""
        healers, poisoners = (
            [witch for witch in self.having(Power.POTIONS) if (witch, potion) not in self.potions_used]
            for potion in (Action.CURE, Action.POISON)
        )
        for witch in healers:
            yield ev.VictimSeen(self.day, witch, victim)
        cures = yield from self.offer(Action.CURE, {witch: [victim] for witch in healers if witch != victim})
        options = {witch: self.others(witch) for witch in poisoners if witch not in cures}
        poisons = yield from self.offer(Action.POISON, options)
        night.cured, night.poisoned = cures.values(), poisons.values()

    def offer(
        self, potion: Literal[Action.CURE, Action.POISON], options: dict[Seat, list[Seat]]
    ) -> Rule[dict[Seat, Seat]]:
        """Returns the target of each witch who uses the potion."""
        requests = tuple(self.in_secret(witch, potion, options[witch], Instead.NOBODY) for witch in options)
        targets = (yield requests) if requests else ()
        used = {}
        for witch, target in zip(options, targets, strict=True):
            if target is Instead.NOBODY:
                yield ev.PotionKept(self.day, witch, potion)
                continue
            used[witch] = target
            self.potions_used.add((witch, potion))
            yield (ev.Curing if potion is Action.CURE else ev.Poisoning)(self.day, witch, target)
        return used

    def dawn(self, night: Night) -> Rule[None]:
        if dead := night.resolve():
            bitten = night.victim if Cause.ATTACK in dead.values() else None
            yield from self.die([ev.Killed(self.day, seat) for seat in dead], avenger=bitten)
        elif night.victim:
            yield ev.NobodyDied(self.day)

    def die(self, deaths: Sequence[ev.Death], avenger: Seat | None) -> Rule[None]:
        """Announces deaths, and plays out what follows. `avenger` was executed, or killed by the attack."""
        hunter = avenger if avenger and self.roles[avenger].definition.revenge is Revenge.SHOOT else None
        yield from self.announce(deaths, hunter)
        if hunter:
            yield ev.TookAim(self.day, hunter, self.roles[hunter])
            yield ev.PhaseBegan(self.day, Phase.SHOT)
            (target,) = yield (self.in_public(hunter, Phase.SHOT, Action.SHOOT, Instead.NOBODY),)
            if target is Instead.NOBODY:
                yield ev.HeldFire(self.day, hunter)
            else:
                yield from self.announce([ev.Shot(self.day, target, hunter, aimed=True)])
        if self.sheriff and self.sheriff not in self.alive and not self.is_over():
            yield ev.PhaseBegan(self.day, Phase.SUCCESSION)
            (heir,) = yield (self.in_public(self.sheriff, Phase.SUCCESSION, Action.NAME_HEIR),)
            yield ev.HeirNamed(self.day, self.sheriff, heir)
            self.sheriff = heir

    def announce(self, deaths: Sequence[ev.Death], hunter: Seat | None = None) -> Iterator[ev.Event]:
        """The deaths, then any cards that the village reveals. A hunter who shoots reveals its own."""
        for death in deaths:
            self.alive.remove(death.seat)
            yield death
        for death in deaths if self.village.reveal_on_death else ():
            if death.seat != hunter:
                yield ev.RoleRevealed(self.day, death.seat, self.roles[death.seat])

    def in_public(self, seat: Seat, phase: Phase, action: Action, instead: Instead | None = None) -> Choose:
        return Choose(seat, self.day, phase, 1, PUBLIC, action, tuple(self.others(seat)), instead)
