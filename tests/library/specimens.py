"""Games for the library's tests.

`python -m tests.library.specimens` writes those golden files of the current versions that are missing.
Once a version is released its files never change: they stand for what users have on their disks.
"""

from dataclasses import replace
from pathlib import Path

from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.holder import Assist, Bot, Memory, Model, ModelUsed, Person
from wolfdesk.game.notes import (
    Checked,
    Cost,
    Draft,
    Fault,
    Folded,
    Logged,
    Mend,
    Mended,
    ModelSetting,
    Numbered,
    Prompted,
    Reads,
    Seated,
    Sided,
    Suspicion,
    Thought,
    Unapplied,
    Unnamed,
)
from wolfdesk.game.requests import Words
from wolfdesk.game.roles import Action, Instead, Role, Rules, Species, Winner
from wolfdesk.game.statements import (
    ANY,
    Ask,
    ComingOut,
    Control,
    Did,
    Divined,
    FreeVote,
    Inquire,
    Lead,
    Not,
    Other,
    Peace,
    Roller,
    Saw,
    SawInCentre,
    Stole,
    VoteNow,
    Why,
    Will,
)
from wolfdesk.game.view import Character, Header, View
from wolfdesk.game.village import SpeakingOrder, Village
from wolfdesk.language.characters import cast
from wolfdesk.library import database, jsonl
from wolfdesk.library.store import Library

GOLDEN = Path(__file__).parent / "golden"
LARGE = ModelUsed("big-27b", "acme/big-27b-4bit", "0a1b2c3", "4-bit", 8192, 0.7, 0.95, 1.05, False, 160)
SMALL = ModelUsed("small-1b", "acme/small-1b", None, "float16", 2048, 1, 0.9, 1.1, True, 48)
SERVED = replace(LARGE, name="served", source="big:27b", revision=None, backend="ollama")
HELD = {
    1: (Instead.PEACE, ()),
    2: (3, (Thought(2, "怪しい。"),)),
    4: (Words("私が占い師です。", (ComingOut(4, Role.SEER),)), ()),
}


def specimen():
    """Every kind of multi-day event, and of note. Written out, so that no change of rules can alter it."""
    roles = (Role.SEER, Role.WEREWOLF, Role.MEDIUM, Role.WEREWOLF, Role.BODYGUARD, Role.MADMAN, Role.VILLAGER)
    village = Village(name="見本", roles={role: roles.count(role) for role in roles}, reveal_on_death=True)
    characters = (
        Character("アリス", "alice", "慎重で、理屈を好む。"),
        *map(Character, ("ボブ", "チャーリー", "デイヴィッド"), ("bob", "charlie", "david")),
        *map(Character, ("イブ", "フランツ", "グレース"), ("eve", "franz", "grace")),
    )
    claim = (ComingOut(1, Role.SEER), Divined(3, Species.HUMAN))
    script = [
        (
            ev.GameBegan(0),
            Seated(1, Model(LARGE)),
            Seated(2, Model(SMALL, LARGE, Assist.COACH, Memory.DIGEST, False, "notes", "templates")),
            *(Seated(seat, Bot("logic")) for seat in range(3, 8)),
        ),
        *((ev.RoleDealt(0, seat, role),) for seat, role in enumerate(roles, 1)),
        (ev.PackMet(0, (2, 4)),),
        (ev.PhaseBegan(0, Phase.NIGHT),),
        (ev.Divination(0, 1, 3, Species.HUMAN, granted=True),),
        (ev.PhaseBegan(1, Phase.TALK, 2),),
        (
            ev.Speech(1, 1, "私が占い師です。\nチャーリーさんは人間でした。", claim),
            Thought(1, "先に名乗っておきたい。"),
            Draft(1, "私が占い師です。\n\n解説：信頼を得る。", (Fault.COMMENTARY, Fault.OMISSION)),
            Mended(1, Mend.REPAIRED),
            Cost(1, 900, 120, 31, 2.5),
        ),
        (
            ev.Speech(1, 2, "アリスさんには投票しません。", (Not(Will(Action.VOTE, 1)),)),
            Draft(2, "僕は人狼です。", (Fault.CONFESSION,), 2),
            Mended(2, Mend.PHRASEBOOK),
        ),
        (ev.Speech(1, 3, ""),),
        (ev.PhaseBegan(1, Phase.VOTE),),
        (ev.Vote(1, 1, 6), Thought(1, "口数が少ない。")),
        *((ev.Vote(1, voter, target),) for voter, target in {2: 7, 3: 6, 4: 7, 5: 6, 6: 7, 7: 2}.items()),
        (ev.Tied(1, (6, 7)),),
        (ev.PhaseBegan(1, Phase.RUNOFF),),
        *((ev.Vote(1, voter, target),) for voter, target in {1: 6, 2: 7, 3: 6, 4: 7}.items()),
        (ev.Executed(1, 7, by_lot=True),),
        (ev.RoleRevealed(1, 7, Role.VILLAGER),),
        (ev.PhaseBegan(1, Phase.NIGHT),),
        (ev.MediumReading(1, 3, 7, Species.HUMAN),),
        (ev.Whisper(1, (2, 4), 4, "アリスを襲おう。", (Will(Action.ATTACK, 1),)),),
        (ev.Guarding(1, 5, 1),),
        (ev.AttackVote(1, (2, 4), 2, 1),),
        (ev.Attack(1, (2, 4), 1),),
        (ev.NobodyDied(1),),
        (ev.PhaseBegan(2, Phase.VOTE), Seated(5, Bot("random"))),
        (ev.NobodyExecuted(2),),
        (ev.PhaseBegan(2, Phase.NIGHT),),
        (ev.Killed(2, 1),),
        (ev.GameEnded(2, Winner.WEREWOLVES),),
    ]
    return _staged(Header(village, "ja", characters, 12345678901234567890123, "雪に閉ざされた宿"), script)


def _one_night(deal, announce, script):
    """Ann is a person. The last three cards of the deal lie in the centre."""
    village = Village(
        name="attic",
        rules=Rules.ONE_NIGHT,
        roles={role: deal.count(role) for role in deal},
        centre=3,
        always_dealt=(Role.VILLAGER,),
        werewolf_chance=0.85,
        announce=announce,
    )
    characters = map(Character, ("Ann", "Bob", "Cy", "Dee", "Eve"), ("mia", "bob", "leo", "grace", "eve"))
    holders = (Person(), Model(SERVED), *[Bot("logic")] * 3)
    opening = [
        (ev.GameBegan(0), *(Seated(seat, holder) for seat, holder in enumerate(holders, 1))),
        *((ev.RoleDealt(0, seat, role),) for seat, role in enumerate(deal[:5], 1)),
        (ev.CentreLaid(0, deal[5:]),),
    ]
    return _staged(Header(village, "en", tuple(characters), 7), opening + script)


def theft():
    """Bob steals Cy's werewolf card, and the hunter takes him along."""
    held = (Role.SEER, Role.THIEF, Role.WEREWOLF, Role.HUNTER, Role.VILLAGER)
    script = [
        (ev.CombinationAnnounced(0, (Role.VILLAGER, Role.WEREWOLF, Role.SEER, Role.HUNTER, Role.THIEF)),),
        (ev.PhaseBegan(0, Phase.NIGHT),),
        (ev.PackMet(0, (3,)),),
        (ev.CardSeen(0, 1, 3, Role.WEREWOLF),),
        (ev.Swapped(0, 2, 3, Role.WEREWOLF), Thought(2, "Cy looks lucky.")),
        (ev.PhaseBegan(1, Phase.TALK),),
        (ev.Speech(1, 1, "I saw Cy's card: a werewolf.", (Saw(3, Role.WEREWOLF),)),),
        (ev.Speech(1, 2, "I took Eve's card: a villager.", (Stole(5, Role.VILLAGER),)),),
        (ev.PhaseBegan(1, Phase.VOTE),),
        (ev.PeaceVote(1, 1),),
        *((ev.Vote(1, voter, target),) for voter, target in {2: 4, 3: 4, 4: 2}.items()),
        (ev.PeaceVote(1, 5),),
        (ev.Executed(1, 4),),
        (ev.Shot(1, 2, 4),),
        (ev.GameEnded(1, Winner.VILLAGE),),
    ]
    return _one_night((*held, Role.TANNER, Role.MADMAN, Role.VILLAGER), True, script)


def truce():
    """The werewolf lies in the centre, and all but the tanner win by voting for peace."""
    held = (Role.SEER, Role.THIEF, Role.TANNER, Role.MADMAN, Role.VILLAGER)
    script = [
        (ev.PhaseBegan(0, Phase.NIGHT),),
        (ev.CentreSeen(0, 1, (Role.WEREWOLF, Role.HUNTER)),),
        (ev.CardKept(0, 2),),
        (ev.PhaseBegan(1, Phase.TALK),),
        (ev.Speech(1, 1, "The werewolf is in the centre.", (SawInCentre(Role.WEREWOLF),)),),
        (ev.Speech(1, 2, "I kept my card. Vote for peace.", (Not(Stole(ANY, ANY)), Ask(ANY, Peace()))),),
        (ev.PhaseBegan(1, Phase.VOTE),),
        (ev.Vote(1, 3, 1),),
        *((ev.PeaceVote(1, voter),) for voter in (1, 2, 4, 5)),
        (ev.NobodyExecuted(1),),
        (ev.GameEnded(1, Winner.VILLAGE),),
    ]
    return _one_night((*held, Role.HUNTER, Role.VILLAGER, Role.WEREWOLF), False, script)


def auction():
    """What version 2 of the library added: bids for the floor, readouts of suspicion, and prompts."""
    roles = (Role.SEER, Role.WEREWOLF, Role.VILLAGER, Role.VILLAGER)
    village = Village(
        name="market", roles={role: roles.count(role) for role in roles}, order=SpeakingOrder.BID
    )
    characters = map(Character, ("Ann", "Bob", "Cy", "Dee"), ("mia", "bob", "leo", "grace"))
    script = [
        (ev.GameBegan(0), *(Seated(seat, Model(LARGE)) for seat in range(1, 5)), Sided(2)),
        *((ev.RoleDealt(0, seat, role),) for seat, role in enumerate(roles, 1)),
        (ev.PhaseBegan(1, Phase.TALK),),
        *((ev.BidMade(1, seat, urge),) for seat, urge in {1: 3, 2: 1, 3: 0, 4: 2}.items()),
        (
            ev.Speech(1, 1, "Bob is quiet."),
            Prompted(1, "You are Ann. Plan.", "{}"),
            Prompted(1, "Speak.", "Bob is quiet.", 13),
            Suspicion(1, (None, 0.5, 0.125, 0.375)),
        ),
        (ev.Speech(1, 2, "So I am."), Suspicion(2, ())),
        (ev.PhaseBegan(1, Phase.VOTE),),
        (ev.Vote(1, 1, 2), Suspicion(1, (None, 0.9, 0.04, 0.06))),
    ]
    return _staged(Header(village, "en", tuple(characters), 7), script)


def contest():
    """Also new in version 2: an AIWolf log's own counting, and the time spent writing."""
    roles = (Role.SEER, Role.WEREWOLF, Role.VILLAGER)
    village = Village(name="aiwolf3", roles=dict.fromkeys(roles, 1))
    characters = map(Character, ("Agent[01]", "Agent[02]", "Agent[03]"), ("alice", "bob", "charlie"))
    script = [
        (ev.GameBegan(0), *(Seated(seat, Bot(f"owls{seat}")) for seat in range(1, 4))),
        *((ev.RoleDealt(0, seat, role), Unnamed(seat)) for seat, role in enumerate(roles, 1)),
        (ev.PhaseBegan(1, Phase.TALK),),
        (ev.Speech(1, 1, "Hello."), Numbered(1, 0, 0, 1800000000), Cost(1, 900, 12, 3, 2.5, writing=0.5)),
        (ev.Speech(1, 2, "", (Control.OVER,)), Numbered(2, 1, 0)),
        (ev.PhaseBegan(1, Phase.NIGHT), Logged(1, "1,attack,-1,true")),
    ]
    return _staged(Header(village, "en", tuple(characters), None), script)


def hunch():
    """What version 3 added: reads, the guard's questions, a call on the dead, notices and a dropout."""
    roles = (Role.SEER, Role.WEREWOLF, Role.VILLAGER)
    village = Village(name="hamlet", roles=dict.fromkeys(roles, 1))
    characters = map(Character, ("Ann", "Bob", "Cy"), ("mia", "bob", "leo"))
    script = [
        (ev.GameBegan(0), *(Seated(seat, Model(replace(LARGE, thought_tokens=240))) for seat in range(1, 4))),
        *((ev.RoleDealt(0, seat, role),) for seat, role in enumerate(roles, 1)),
        (ev.PhaseBegan(1, Phase.TALK),),
        (
            ev.Speech(1, 1, "Bob is quiet."),
            Reads(1, ("", "too quiet", "")),
            Draft(1, "Dee, speak up.", (Fault.CALLS_THE_DEAD,)),
            Checked(1, "A confession?", False),
            Checked(1, "A claim?", None),
            Folded(1, 12, without_board=True),
            Unapplied(1, LARGE.name, (ModelSetting.TEMPERATURE,)),
        ),
        (ev.DroppedOut(1, 3),),
    ]
    return _staged(Header(village, "en", tuple(characters), 7), script)


def coven():
    """Also new in version 3: masons, a cat, a witch, a hunter, a fanatic, a fox and a sheriff."""
    roles = (Role.WEREWOLF, Role.MASON, Role.MASON, Role.CAT, Role.WITCH, Role.HUNTER, Role.FANATIC, Role.FOX)
    village = Village(name="coven", roles={role: roles.count(role) for role in roles}, sheriff=True)
    script = [
        ev.GameBegan(0),
        *(ev.RoleDealt(0, seat, role) for seat, role in enumerate(roles, 1)),
        ev.PackMet(0, (1,)),
        ev.AlliesMet(0, (2, 3), Role.MASON),
        ev.PackSeen(0, 7, (1,)),
        ev.PhaseBegan(1, Phase.ELECTION),
        ev.SheriffVote(1, 1, 2),
        ev.SheriffElected(1, 2, by_lot=True),
        ev.Executed(1, 4),
        ev.TakenAlong(1, 2, 4),
        ev.PhaseBegan(1, Phase.SUCCESSION),
        ev.HeirNamed(1, 2, 3),
        ev.PhaseBegan(1, Phase.NIGHT),
        ev.VictimSeen(1, 5, 3),
        ev.Curing(1, 5, 3),
        ev.PotionKept(2, 5, Action.POISON),
        ev.Poisoning(3, 5, 7),
        ev.Speech(4, 5, "I cured Charlie.", (Did(Action.CURE, 3), Did(Action.POISON, 7))),
        ev.TookAim(4, 6, Role.HUNTER),
        ev.PhaseBegan(4, Phase.SHOT),
        ev.HeldFire(4, 6),
        ev.Shot(4, 1, 6, aimed=True),
        ev.GameEnded(4, Winner.FOX),
    ]
    return View(Header(village, "en", cast(8, "en"), 7), tuple(script))


def debate():
    """Also new in version 3: an open floor, with its passes, plans and questions."""
    roles = (Role.SEER, Role.WEREWOLF, Role.VILLAGER, Role.VILLAGER)
    village = Village(
        name="square", roles={role: roles.count(role) for role in roles}, order=SpeakingOrder.OPEN
    )
    plans = (Lead(), Ask(ANY, Roller(2, Role.SEER)), Ask(ANY, Not(FreeVote())), Control.OVER)
    script = [
        (ev.GameBegan(0), *(Seated(seat, Bot("logic")) for seat in range(1, 5))),
        *((ev.RoleDealt(0, seat, role),) for seat, role in enumerate(roles, 1)),
        (ev.PhaseBegan(1, Phase.TALK),),
        (ev.Speech(1, 1, "Leave it to me. The seers go, Bob first.", plans),),
        (ev.Speech(1, 2, "Why?", (Inquire(1, Why(Other())),)),),
        (ev.Passed(1, 1, ready=True),),
        (ev.Passed(1, 3, ready=False),),
        (ev.Speech(1, 4, "Enough.", (VoteNow(),)),),
    ]
    return _staged(Header(village, "en", cast(4, "en"), 7), script)


def masque():
    """Also new in version 3: a character with a picture, and one with a style."""
    header = Header(Village(name="ball", roles={Role.WEREWOLF: 1, Role.VILLAGER: 2}), "en", cast(3, "en"), 7)
    picture = (GOLDEN / "portrait.png").read_bytes()
    edited = Character("Ann", "alice", style="neutral", picture=picture), Character("Cy", "mia", style="leo")
    return View(replace(header, characters=(*edited, header.characters[2])), (ev.GameBegan(0),))


SPECIMENS = {
    "game": specimen,
    "theft": theft,
    "truce": truce,
    "auction": auction,
    "contest": contest,
    "hunch": hunch,
    "coven": coven,
    "debate": debate,
}
FIRST_VERSION = {"auction": 2, "contest": 2, "hunch": 3, "coven": 3, "debate": 3}
"""Of JSON Lines, for the specimens that version 1 could not hold."""


def _staged(header, script):
    """Each row of the script is an event, then its notes."""
    return View(
        header,
        tuple(event for event, *_ in script),
        tuple(replace(note, anchor=index) for index, (_, *notes) in enumerate(script) for note in notes),
    )


def cut(view, length):
    """The game as it stood after so many events."""
    return replace(
        view, events=view.events[:length], notes=tuple(note for note in view.notes if note.anchor < length)
    )


def with_notes(view, holder=lambda seat: Model(LARGE)):
    """As if models had played: a holder for each seat, and each kind of note on each speech."""
    notes = [Seated(seat, holder(seat)) for seat in view.header.seats]
    for index, event in enumerate(view.events):
        if isinstance(event, ev.Speech | ev.Whisper):
            seat = event.speaker
            notes += [
                Thought(seat, f"Thought {index}.", anchor=index),
                Draft(seat, f"Draft {index}.", (Fault.ECHO,), anchor=index),
                Mended(seat, Mend.REPAIRED, anchor=index),
                Cost(seat, 900, index, 30, 1.5, anchor=index),
            ]
    return replace(view, notes=tuple(notes))


def saturated(text, view=None):
    """A specimen, with this text wherever a user or a model can put any."""
    view = view or specimen()
    model = Model(replace(LARGE, name=text, source=text, revision=text), prompts=text)
    characters = (Character(f"{text[:90]}.", text, text), *view.header.characters[1:])
    village = view.header.village.model_copy(
        update={"name": text.encode(errors="replace").decode()[:99] + "."}
    )

    def filled(item):
        if isinstance(item, Seated):
            return replace(item, holder=model)
        return replace(item, text=text) if getattr(item, "text", "") else item

    return View(
        replace(view.header, village=village, characters=characters, setting=text),
        tuple(map(filled, view.events)),
        tuple(map(filled, view.notes)),
    )


def _write_library(path):
    with Library(path) as library:
        library.create(specimen())
        unfinished = library.create(cut(specimen(), 16))
        for seat, (answer, notes) in HELD.items():
            library.hold(unfinished, seat, answer, notes)
        library.create(specimen().seen_by(2))
        library.create(theft())
        library.create(truce())
        library.add(auction())
        library.delete([library.create(cut(truce(), 12), parent=5)])
        library.add(hunch())
        library.create(masque())


if __name__ == "__main__":
    for name, record in SPECIMENS.items():
        if not (path := GOLDEN / f"{name}-{jsonl.VERSION}.jsonl").exists():
            path.write_bytes(jsonl.write(record()).encode())
    if not (path := GOLDEN / f"library-{database.VERSION}.sqlite3").exists():
        _write_library(path)
