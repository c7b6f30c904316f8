"""Two games that differ only in what a viewer cannot know must look the same to that viewer."""

import random
from itertools import takewhile

import pytest

from tests.games import ONE_NIGHT, SHIPPED, header_for
from tests.reasoning.scenes import any_village
from tests.tables import FakeBackend, Puppet, model_player, unsaved_table
from wolfdesk.game import events as ev
from wolfdesk.game.deal import deal_cards
from wolfdesk.game.events import ALL, PUBLIC, Phase
from wolfdesk.game.holder import Assist, Bot
from wolfdesk.game.notes import Cost, Draft, Fault, Mend, Mended, Thought
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Speak, Words
from wolfdesk.game.roles import Action, Instead, Role
from wolfdesk.game.village import SpeakingOrder
from wolfdesk.library.exports import export
from wolfdesk.table import Shown

ANNOUNCED = ev.GameBegan | ev.PhaseBegan | ev.Speech | ev.Vote | ev.Tied | ev.Executed | ev.NobodyExecuted
ANNOUNCED |= ev.Killed | ev.NobodyDied | ev.RoleRevealed | ev.GameEnded | ev.PeaceVote | ev.Shot
ANNOUNCED |= ev.TookAim | ev.HeldFire | ev.TakenAlong | ev.SheriffVote | ev.SheriffElected | ev.HeirNamed
CLAIMS = [
    "I am the seer.",
    "I am the medium.",
    "I suspect {}.",
    "I will vote for {}.",
    "I divined {}: human.",
]


def knowable(record, viewer):
    """What the rules of Werewolf let a viewer know, written without the events' own audiences."""
    role = record.board.roles.get(viewer)
    for event in record.events:
        if isinstance(event, ev.PackMet | ev.Whisper | ev.AttackVote | ev.Attack):
            if role is Role.WEREWOLF and viewer in event.pack:
                yield event
        elif isinstance(event, ev.AlliesMet):
            if role is Role.MASON:
                yield event
        elif isinstance(event, ANNOUNCED) or getattr(event, "seat", None) == viewer:
            yield event


def twin_deals(village, role, chance, humans_only):
    deal = list(deal_cards(village, chance.getrandbits(32), wish=role and (2, role)))
    viewer = 2 if role else PUBLIC
    known = {Role.WEREWOLF} if humans_only or role in (Role.WEREWOLF, Role.FANATIC) else set()
    known |= {Role.MASON} & {role}
    free = [i for i, card in enumerate(deal) if i + 1 != viewer and card not in known]
    twin = list(deal)
    while twin == deal and len({deal[i] for i in free}) > 1:
        for here, there in zip(free, chance.sample(free, len(free)), strict=True):
            twin[here] = deal[there]
    return viewer, deal, twin


async def experience(header, viewer, deal, safe, secret):
    """`secret` colours every hidden choice. `safe` seats are human in both games, so both can lose them."""

    def answer(view, request):
        if isinstance(request, Speak):
            if request.phase is Phase.NIGHT:
                return Words("Hush." if viewer in request.audience else f"Hush, {secret}.")
            chance = draw(0, *request.purpose)
            return Words(chance.choice(CLAIMS).format(chance.choice(header.names)))
        if request.audience == PUBLIC:
            return draw(0, *request.purpose).choice(request.options)
        if request.instead is Instead.NOBODY:
            return request.instead
        victim = next((seat for seat in safe if seat in view.board.alive), None)
        if request.action is Action.ATTACK:
            return victim or request.options[0]
        spared = [seat for seat in request.options if seat != victim]
        return draw(secret, *request.purpose).choice(spared or request.options)

    def notes(request):
        seat, hint = request.seat, f"{secret} {deal[request.seat - 1]}"
        mended = (Mended(seat, Mend.REPAIRED),) if deal[seat - 1] is Role.SEER else ()
        return (
            Thought(seat, hint),
            Draft(seat, hint, (Fault.CONFESSION,)),
            Cost(seat, secret, 1, 1, 1),
            *mended,
        )

    backend, signals = FakeBackend(), []
    players = dict.fromkeys(header.seats, Puppet(answer, notes))
    if viewer != PUBLIC:
        players[viewer] = model_player(viewer, backend, assist=Assist.COACH)
    holders = {seat: Bot(f"plays-{role}") for seat, role in enumerate(deal, 1)}
    table = unsaved_table(header, players, deal, holders)
    table.watch(viewer, lambda signal: signals.append((signal, len(backend.generations))))
    record = await table.run()
    return record, signals, [(asked.prompt, asked.schema, asked.seed) for asked in backend.generations]


def before(signals, known):
    return list(takewhile(lambda s: not isinstance(s[0], Shown) or len(s[0].view.events) <= known, signals))


VILLAGES = SHIPPED | ONE_NIGHT
CASES = [(name, role) for name, village in VILLAGES.items() for role in (None, *village.roles)]


@pytest.mark.parametrize("humans_only", [True, False])
@pytest.mark.parametrize(("name", "role"), CASES)
async def test_a_fact_that_a_viewer_cannot_know_changes_nothing_that_it_gets(name, role, humans_only):
    # In the other villages, a curse or a revenge tells the twins apart sooner or later.
    plain = humans_only and name in SHIPPED and SHIPPED[name].has_plain_nights
    to_the_end = plain and role in (None, Role.VILLAGER, Role.MADMAN, Role.SEER, Role.MEDIUM)
    await compare_twins(VILLAGES[name], role, humans_only, f"{name}{role}{humans_only}", to_the_end)


@pytest.mark.parametrize("seed", range(40))
async def test_nor_does_it_in_a_random_village_of_any_roles(seed):
    village = any_village(seed, 5 + seed % 6)
    await compare_twins(village, village.cards[seed % village.size], seed % 3 > 0, seed, to_the_end=False)


@pytest.mark.parametrize("role", [None, Role.VILLAGER, Role.SEER, Role.WEREWOLF])
async def test_nor_on_an_open_floor(role):
    village = SHIPPED["standard"].model_copy(update={"order": SpeakingOrder.OPEN})
    await compare_twins(village, role, True, f"open{role}", to_the_end=role is not Role.WEREWOLF)


async def compare_twins(village, role, humans_only, seed, to_the_end):
    chance = random.Random(seed)
    header = header_for(village.model_copy(update={"rounds": 1}), chance.getrandbits(32))
    viewer, *deals = twin_deals(header.village, role, chance, humans_only)
    safe = [s for s in header.seats if s != viewer and all(d[s - 1] is not Role.WEREWOLF for d in deals)]
    games = [await experience(header, viewer, deal, safe, secret) for secret, deal in enumerate(deals)]
    (record, signals, prompts), (twin, twin_signals, twin_prompts) = games

    pairs = zip(knowable(record, viewer), knowable(twin, viewer), strict=False)
    known = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    assert list(record.seen_by(viewer).events) == list(knowable(record, viewer))
    assert record.seen_by(ALL) != twin.seen_by(ALL)
    seen, twin_seen = before(signals, known), before(twin_signals, known)
    assert seen == twin_seen
    if to_the_end:
        assert seen == signals, "these viewers should be unable to tell the games apart to the very end"
    if shown := [(signal.view, asked) for signal, asked in seen if isinstance(signal, Shown)]:
        view, asked = shown[-1]
        twin_view = [signal.view for signal, _ in twin_seen if isinstance(signal, Shown)][-1]
        assert view.header.seed is None
        assert prompts[:asked] == twin_prompts[:asked]
        for form in ("md", "html", "jsonl", "csv"):
            assert export(view, form) == export(twin_view, form)
