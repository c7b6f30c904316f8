"""The `logic` bot in a one-night game."""

from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.view import View
from wolfdesk.players.logic.one_night.choices import choice
from wolfdesk.players.logic.one_night.mind import Mind
from wolfdesk.players.logic.one_night.speech import Speech
from wolfdesk.players.logic.voice import Voice
from wolfdesk.players.plan import Choice, Plan


def plan(seed: int, view: View, request: Speak) -> Plan:
    mind = Mind(seed, view, request)
    return Speech(mind, Voice(mind.view, request, mind.chance)).plan()


def choose(seed: int, view: View, request: Choose) -> Choice:
    mind = Mind(seed, view, request)
    target, thought = choice(mind, request)
    return Choice(Voice(mind.view, request, mind.chance).think([thought]), target)
