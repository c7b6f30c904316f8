"""One-night games of bots with chosen cards."""

from itertools import combinations

from tests.games import ONE_NIGHT
from tests.players.logic.matches import match
from wolfdesk.game.deal import deal_cards
from wolfdesk.language.phrases import LANGUAGES

VILLAGE = ONE_NIGHT["one-night"]
COMBINATIONS = list(combinations(dict.fromkeys(VILLAGE.cards), 4))


def with_combination(cards, seed):
    return match(VILLAGE, seed, LANGUAGES[seed % 2], deal=deal_cards(VILLAGE, seed, cards))
