"""A village of fifteen on its seventh day, with every kind of claim."""

from tests.reasoning.scenes import Scene
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Species

HUMAN, WEREWOLF = Species


def tell(scene, seat, *statements):
    return scene.add(ev.Speech(scene.day, seat, "…", statements))


def crowd(language="en"):
    scene = Scene("grand15", language)
    checks = {1: (4, 5, 9, 10, 11, 12, 6), 2: (4, 9, 5, 11, 13), 3: (4, 10, 15)}
    black = {(1, 9), (2, 5), (3, 10), (1, 12)}
    executed, killed = (15, 7, 9, 3, 2, 12), (8, None, 13, None, 10, None)
    tell(scene, 8, st.ComingOut(6, Role.MASON), st.ComingOut(8, Role.MASON))
    tell(scene, 6, st.ComingOut(8, Role.MASON))
    tell(scene, 7, st.ComingOut(7, Role.MEDIUM))
    tell(scene, 13, st.ComingOut(13, Role.SEER), st.Retract(Role.SEER), st.ComingOut(13, Role.CAT))
    for day in range(1, 8):
        for seer, targets in checks.items():
            for target in targets[day - 1 : day]:
                tell(scene, seer, st.Divined(target, WEREWOLF if (seer, target) in black else HUMAN))
        for medium in (5, 7)[: (day > 1) + (day == 2)]:
            tell(scene, medium, st.Identified(executed[day - 2], WEREWOLF if day in (4, 6) else HUMAN))
        if day < 7:
            scene.ballot({seat: executed[day - 1] if seat % 4 else 1 for seat in scene.view().board.alive})
            scene.night(executed[day - 1], killed[day - 1])
    return tell(scene, 11, *(st.Did(Action.GUARD, target) for target in (1, 5, 1, 5, 1)))
