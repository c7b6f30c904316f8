"""Games for reasoning to work on: scenes written line by line, and seeded games full of false words."""

from tests.games import header_for, random_answer
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Choose, Words
from wolfdesk.game.roles import ROLES, Action, Role, Rules, Species, Winner
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.game.village import FirstNight, TieRule, Village
from wolfdesk.language.protocol import WILL, parse
from wolfdesk.reasoning.truth import true_reports

MULTI_DAY_ROLES = ROLES[Rules.MULTI_DAY]
MULTI_DAY_ACTIONS = list(WILL.values())


class Scene:
    """Starts on day 1. Statements are in the protocol, with `#3` for `Agent[03]`."""

    def __init__(self, village="standard", language="en"):
        self.header = header_for(village, language=language)
        self.day = 1
        self.events = [ev.GameBegan(0), ev.PhaseBegan(1, Phase.TALK)]

    def add(self, *events):
        self.events += events
        return self

    def dealt(self, seat, role, pack=()):
        self.events[1:1] = [ev.RoleDealt(0, seat, role), *([ev.PackMet(0, pack)] if pack else [])]
        return self

    def say(self, seat, *statements):
        return self.add(ev.Speech(self.day, seat, "…", said(*statements)))

    def ballot(self, votes, among=()):
        if among:
            self.add(ev.Tied(self.day, among))
        self.add(ev.PhaseBegan(self.day, Phase.RUNOFF if among else Phase.VOTE))
        return self.add(*(ev.Vote(self.day, voter, target) for voter, target in votes.items()))

    def night(self, executed=None, killed=None, secrets=()):
        """`killed` is a seat, or a tuple of seats."""
        day = self.day
        self.add(ev.Executed(day, executed) if executed else ev.NobodyExecuted(day))
        self.add(ev.PhaseBegan(day, Phase.NIGHT), *secrets)
        dead = (killed,) if isinstance(killed, int) else killed or ()
        self.add(*[ev.Killed(day, seat) for seat in dead] or [ev.NobodyDied(day)])
        self.day += 1
        return self.add(ev.PhaseBegan(self.day, Phase.TALK))

    def view(self, viewer=PUBLIC):
        return View(self.header, tuple(self.events)).seen_by(viewer)


def said(*statements):
    def spelt(text):
        first, *rest = text.split("#")
        return first + "".join(f"Agent[0{part[0]}]{part[1:]}" for part in rest)

    return tuple(parse(spelt(text)) for text in statements)


def any_village(seed, size=None):
    chance = draw(seed, "village")
    size = size or chance.randint(3, 15)
    werewolves = chance.randint(1, min(4, (size - 1) // 2))
    humans = [role for role in MULTI_DAY_ROLES if role is not Role.WEREWOLF]
    counted = [role for role in humans if role is not Role.FOX]
    others = chance.choices(counted, k=werewolves + 1)
    others += chance.choices([*humans, Role.VILLAGER, Role.FOX], k=size - 2 * werewolves - 1)
    return Village(
        name="any",
        roles={Role.WEREWOLF: werewolves, **{role: others.count(role) for role in set(others)}},
        rounds=chance.randint(1, 3),
        first_attack=size - others.count(Role.FOX) > 2 * werewolves + 1 and seed % 3 == 1,
        tie=chance.choice(list(TieRule)),
        first_night=chance.choice(list(FirstNight)),
        **{
            option: chance.random() < 0.4
            for option in ("day_zero_talk", "reveal_on_death", "repeat_guard", "last_words", "sheriff")
        },
    )


def nonsense(view, request, seed):
    """Anything that can be said, about anyone, seats that do not exist included."""
    if isinstance(request, Choose):
        return random_answer(seed, request)
    chance = draw(seed, "nonsense", *request.purpose)

    def sentence(depth=0):
        target = chance.choice([*view.header.seats, request.seat, st.ANY, 99])
        role, species = chance.choice([*MULTI_DAY_ROLES, st.ANY]), chance.choice([*Species, *Species, st.ANY])
        flat = [
            st.ComingOut(request.seat, role),
            st.Estimate(target, role),
            st.ComingOut(target, role),
            st.Divined(target, species),
            st.Identified(target, species),
            st.Will(chance.choice(MULTI_DAY_ACTIONS), target),
            st.Did(chance.choice((Action.VOTE, Action.GUARD, Action.CURE, Action.POISON)), target),
            st.Retract(role),
        ]
        if depth or chance.random() < 0.7:
            return chance.choice(flat)
        return chance.choice(
            (st.Not(sentence(1)), st.Ask(target, sentence(1)), st.Inquire(target, sentence(1)))
        )

    return Words("…", tuple(sentence() for _ in range(chance.choice((0, 0, 1, 1, 2)))))


def truth(view, request, seed):
    """Its role and all its results, sooner or later."""
    if isinstance(request, Choose) or draw(seed, "shy", *request.purpose).random() < 0.5:
        return random_answer(seed, request)
    return Words("…", (st.ComingOut(request.seat, view.board.roles[request.seat]), *true_reports(view)))


def talkative(village, seed, mistaken=0):
    """A game in which the village's enemies talk nonsense, as do this many on the village side."""
    header = header_for(village, seed)
    machine = Machine(header.village, seed)
    roles = View(header, tuple(machine.events)).board.roles
    truthful = [seat for seat, role in roles.items() if role.side is Winner.VILLAGE][mistaken:]
    while machine.requests:
        record = View(header, tuple(machine.events))
        machine.answer(
            [
                (truth if request.seat in truthful else nonsense)(record.seen_by(request.seat), request, seed)
                for request in machine.requests
            ]
        )
    return View(header, tuple(machine.events))


def moments(record):
    """The record as it stood at each ballot and each dawn, and at its end."""
    for index, event in enumerate(record.events, 1):
        begins = (
            isinstance(event, ev.PhaseBegan) and event.round == 1 and event.phase in (Phase.TALK, Phase.VOTE)
        )
        if begins or index == len(record.events):
            yield View(record.header, record.events[:index])
