"""One-night villages of any shape, and seeded games in them that are full of false words."""

from collections import Counter

from tests.games import header_for, random_answer
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Choose, Words
from wolfdesk.game.roles import Action, Role, Rules, Species, Winner
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.game.village import Village

SINGLES = (Role.SEER, Role.THIEF, Role.HUNTER, Role.TANNER)
KEPT = st.Not(st.Stole(st.ANY, st.ANY))


def any_village(seed, size=None):
    chance = draw(seed, "village")
    size, centre = size or chance.randint(3, 15), chance.randint(2, 3 if size else 5)
    cards = [Role.WEREWOLF, *(role for role in SINGLES if chance.random() < 0.75)]
    cards += chance.choices(
        (Role.VILLAGER, Role.WEREWOLF, Role.MADMAN), (4, 1, 1), k=size + centre - len(cards)
    )
    always = chance.sample(cards[1:], chance.randint(0, 2))
    optional = Role.WEREWOLF not in always and cards.count(Role.WEREWOLF) <= centre
    return Village(
        name="any",
        rules=Rules.ONE_NIGHT,
        roles=Counter(cards),
        centre=centre,
        always_dealt=always,
        werewolf_chance=chance.choice((None, 0.3, 0.85)) if optional else None,
        announce=chance.random() < 0.25,
        rounds=chance.randint(1, 3),
    )


def nonsense(view, request, seed):
    """Anything that can be said, about anyone, seats that do not exist included."""
    if isinstance(request, Choose):
        return random_answer(seed, request)
    chance = draw(seed, "nonsense", *request.purpose)

    def sentence(depth=0):
        target = chance.choice([*view.header.seats, *view.header.seats, st.ANY, 99])
        role = chance.choice([*view.header.village.cards * 2, *Role, st.ANY])
        flat = [
            *[
                st.ComingOut(request.seat, role),
                st.Saw(target, role),
                st.SawInCentre(role),
                st.Stole(target, role),
            ]
            * 2,
            KEPT,
            st.Peace(),
            st.ComingOut(target, role),
            st.Estimate(target, role),
            st.Divined(target, chance.choice([*Species, st.ANY])),
            st.Identified(target, Species.HUMAN),
            st.Will(chance.choice(list(Action)), target),
            st.Retract(role),
        ]
        if depth or chance.random() < 0.7:
            return chance.choice(flat)
        return chance.choice(
            (st.Not(sentence(1)), st.Ask(target, sentence(1)), st.Inquire(target, sentence(1)))
        )

    return Words("…", tuple(sentence() for _ in range(chance.choice((0, 1, 1, 1, 2)))))


def true_story(view, seat):
    said = [st.ComingOut(seat, view.board.roles[seat])]
    for event in view.seen_by(seat).events:
        match event:
            case ev.CardSeen():
                said.append(st.Saw(event.target, event.role))
            case ev.CentreSeen():
                said += map(st.SawInCentre, event.cards)
            case ev.Swapped():
                said.append(st.Stole(event.target, event.role))
            case ev.CardKept():
                said.append(KEPT)
    return tuple(said)


def talkative(village, seed, mistaken=0):
    """Whoever believes itself outside the village side talks nonsense, as do this many on it."""
    header = header_for(village, seed)
    machine = Machine(header.village, seed)

    def answer(record, request):
        loyal = [s for s in header.seats if record.seen_by(s).board.cards[s].side is Winner.VILLAGE]
        if isinstance(request, Choose) or request.seat not in loyal[mistaken:]:
            return nonsense(record, request, seed)
        shy = draw(seed, "shy", *request.purpose).random() < 0.3
        return Words("…", () if shy else true_story(record, request.seat))

    while machine.requests:
        record = View(header, tuple(machine.events))
        machine.answer([answer(record, request) for request in machine.requests])
    return View(header, tuple(machine.events))
