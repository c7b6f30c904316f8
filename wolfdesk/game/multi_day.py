"""The rules of multi-day Werewolf, in the order of play."""

from collections.abc import Iterable, Sequence

from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.roles import Action, Role, Seat, Species, Winner
from wolfdesk.game.rulebook import Rule, Rulebook, most_named
from wolfdesk.game.village import LAST_DAY, FirstNight, TieRule, Village


class MultiDay(Rulebook):
    def __init__(self, village: Village, seed: int, deal: Sequence[Role]) -> None:
        super().__init__(village, seed, deal)
        self.guarded_last: dict[Seat, Seat] = {}

    def play(self) -> Rule[None]:
        yield from self.begin()
        yield ev.PackMet(0, self.living(Role.WEREWOLF))
        yield from self.day_zero()
        while not self.winner() and self.day < LAST_DAY:
            self.day += 1
            yield from self.talk()
            executed = yield from self.trial()
            if not self.winner():
                yield from self.night(executed)
        yield ev.GameEnded(self.day, self.winner() or Winner.DRAW)

    def winner(self) -> Winner | None:
        werewolves = len(self.living(Role.WEREWOLF))
        if not werewolves:
            return Winner.VILLAGE
        return Winner.WEREWOLVES if werewolves >= len(self.alive) - werewolves else None

    def day_zero(self) -> Rule[None]:
        """Plays day 0 and night 0, in which nobody is executed or attacked."""
        if self.village.day_zero_talk:
            yield from self.talk()
        elif self.village.first_night is FirstNight.NOTHING:
            return
        yield ev.PhaseBegan(0, Phase.NIGHT)
        if self.village.day_zero_talk:
            yield from self.whispers()
        if self.village.first_night is FirstNight.SEER_CHOICE:
            yield from self.night_actions(self.divinations())
        elif self.village.first_night is FirstNight.RANDOM_HUMAN:
            for seer in self.living(Role.SEER):
                humans = [seat for seat in self.others(seer) if self.roles[seat] is not Role.WEREWOLF]
                target = draw(self.seed, "oracle", seer).choice(humans)
                yield ev.Divination(0, seer, target, Species.HUMAN, granted=True)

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
        yield from self.die(ev.Executed(self.day, condemned, by_lot=len(leaders) > 1))
        return condemned

    def ballot(self, phase: Phase, voters: Sequence[Seat], candidates: Sequence[Seat]) -> Rule[list[Seat]]:
        yield ev.PhaseBegan(self.day, phase)
        targets = yield tuple(
            Choose(voter, self.day, phase, 1, PUBLIC, Action.VOTE, tuple(c for c in candidates if c != voter))
            for voter in voters
        )
        for voter, target in zip(voters, targets, strict=True):
            yield ev.Vote(self.day, voter, target)
        leaders = most_named(targets)
        if len(leaders) > 1:
            yield ev.Tied(self.day, tuple(leaders))
        return leaders

    def night(self, executed: Seat | None) -> Rule[None]:
        yield ev.PhaseBegan(self.day, Phase.NIGHT)
        if executed is not None:
            for medium in self.living(Role.MEDIUM):
                yield ev.MediumReading(self.day, medium, executed, self.roles[executed].species)
        yield from self.whispers()
        chosen = yield from self.night_actions((*self.divinations(), *self.guards(), *self.attacks()))
        self.guarded_last = chosen[Action.GUARD]
        victim = draw(self.seed, "attack", self.day).choice(most_named(chosen[Action.ATTACK].values()))
        yield ev.Attack(self.day, self.living(Role.WEREWOLF), victim)
        if victim in self.guarded_last.values():
            yield ev.NobodyDied(self.day)
        else:
            yield from self.die(ev.Killed(self.day, victim))

    def whispers(self) -> Rule[None]:
        pack = self.living(Role.WEREWOLF)
        if len(pack) > 1:
            for seat in self.shuffled(pack, Phase.NIGHT, 1):
                (words,) = yield (Speak(seat, self.day, Phase.NIGHT, 1, pack),)
                yield ev.Whisper(self.day, pack, seat, words.text, words.statements)

    def divinations(self) -> tuple[Choose, ...]:
        return tuple(
            self.in_secret(seer, Action.DIVINE, self.others(seer)) for seer in self.living(Role.SEER)
        )

    def guards(self) -> Iterable[Choose]:
        for guard in self.living(Role.BODYGUARD):
            barred = None if self.village.repeat_guard else self.guarded_last.get(guard)
            yield self.in_secret(guard, Action.GUARD, [seat for seat in self.others(guard) if seat != barred])

    def attacks(self) -> Iterable[Choose]:
        pack = self.living(Role.WEREWOLF)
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
                yield ev.AttackVote(self.day, self.living(Role.WEREWOLF), request.seat, target)
        return chosen

    def die(self, death: ev.Executed | ev.Killed) -> Rule[None]:
        self.alive.remove(death.seat)
        yield death
        if self.village.reveal_on_death:
            yield ev.RoleRevealed(self.day, death.seat, self.roles[death.seat])
