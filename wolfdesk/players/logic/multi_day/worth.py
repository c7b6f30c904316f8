"""How much each role matters to the village and to the werewolves, from what it can do."""

from wolfdesk.game.roles import POWERS, Power, Revenge, Role

_WORTH: dict[Power | None, float] = {
    Power.DIVINE: 1.0,
    Power.READ_EXECUTED: 0.45,
    Power.GUARD: 0.5,
    Power.POTIONS: 0.6,
}
_PREY = _WORTH | {Power.GUARD: 0.75, Power.POTIONS: 0.9}
_REVENGE: dict[Revenge | None, float] = {Revenge.SHOOT: 0.6, Revenge.TAKE_ALONG: 2.5}


def worth(role: Role | None) -> float:
    """How much the village loses when the true holder of the role dies."""
    return _WORTH.get(role.power, 0.3) if role in POWERS and role else 0


def as_prey(role: Role | None) -> float:
    """How much the werewolves gain by attacking the true holder of the role. Revenge makes it negative."""
    if role not in POWERS or not role:
        return 0
    return _PREY.get(role.power, 0.3) - _REVENGE.get(role.definition.revenge, 0)
