"""Games for the library's tests.

`python -m tests.library.specimens` writes the golden files of the current versions afresh.
Once a version is released its files never change: they stand for what users have on their disks.
"""

from dataclasses import replace
from pathlib import Path

from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.holder import Assist, Bot, Memory, Model, ModelUsed
from wolfdesk.game.notes import Cost, Draft, Fault, Mend, Mended, Seated, Thought
from wolfdesk.game.requests import Words
from wolfdesk.game.roles import Action, Role, Species, Winner
from wolfdesk.game.statements import ComingOut, Divined, Not, Will
from wolfdesk.game.view import Character, Header, View
from wolfdesk.game.village import Village
from wolfdesk.library import database, jsonl
from wolfdesk.library.store import Library

GOLDEN = Path(__file__).parent / "golden"
LARGE = ModelUsed("big-27b", "acme/big-27b-4bit", "0a1b2c3", "4-bit", 8192, 0.7, 0.95, 1.05, False, 160)
SMALL = ModelUsed("small-1b", "acme/small-1b", None, "float16", 2048, 1, 0.9, 1.1, True, 48)
HELD = {
    2: (3, (Thought(2, "怪しい。"),)),
    4: (Words("私が占い師です。", (ComingOut(4, Role.SEER),)), ()),
}


def specimen():
    """Every kind of event, note and holder. It is written out, so that no change of rules can alter it."""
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
    return View(
        Header(village, "ja", characters, 12345678901234567890123, "雪に閉ざされた宿"),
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


def saturated(text):
    """The specimen, with this text wherever a user or a model can put any."""
    view = specimen()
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


if __name__ == "__main__":
    (GOLDEN / f"game-{jsonl.VERSION}.jsonl").write_bytes(jsonl.write(specimen()).encode())
    path = GOLDEN / f"library-{database.VERSION}.sqlite3"
    path.unlink(missing_ok=True)
    with Library(path) as library:
        library.create(specimen())
        unfinished = library.create(cut(specimen(), 16))
        for seat, (answer, notes) in HELD.items():
            library.hold(unfinished, seat, answer, notes)
        library.create(specimen().seen_by(2))
