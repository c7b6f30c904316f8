"""The `logic` bot in a one-night game."""

from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.view import View
from wolfdesk.players.logic.one_night.choices import choice
from wolfdesk.players.logic.one_night.private_state import OneNightPrivateState
from wolfdesk.players.logic.one_night.speech import OneNightSpeechBuilder
from wolfdesk.players.logic.voice import Voice
from wolfdesk.players.plan import Plan, PlannedChoice


def plan(seed: int, view: View, request: Speak) -> Plan:
    state = OneNightPrivateState(seed, view, request)
    return OneNightSpeechBuilder(state, Voice(state.view, request, state.chance)).plan()


def choose(seed: int, view: View, request: Choose) -> PlannedChoice:
    state = OneNightPrivateState(seed, view, request)
    target, thought = choice(state, request)
    return PlannedChoice(Voice(state.view, request, state.chance).think([thought]), target)
