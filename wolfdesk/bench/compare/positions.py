"""The positions for votes and speeches, from a bot game with its whole talk.

One village seat says nothing but its claims and results, so that no bot's opinion is put in its mouth. A
contestant votes from that seat, and a listener hears speeches from it.
"""

from collections.abc import Iterator
from dataclasses import replace

from wolfdesk.bench.probes.bot_games import bot_game, drawn_cast, is_claim
from wolfdesk.bench.probes.keywords import keyword_detection
from wolfdesk.bench.probes.positions import Position, Task, ends_of_talk
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.deal import deal_cards
from wolfdesk.game.randomness import derive, draw
from wolfdesk.game.requests import Speak, Words
from wolfdesk.game.roles import Action, Role, Seat, Winner
from wolfdesk.game.view import Header, Language, View
from wolfdesk.game.village import Village
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import phrases
from wolfdesk.lobby.setup import SEED_BITS
from wolfdesk.players.plan import Plan

_MOST_GAMES = 12


def talked(village: Village, language: Language, seed: int) -> list[Position]:
    """One game's positions, chosen so that on average counting keywords scores nothing for detection.

    The bots' accusations are usually right, so in ordinary games a contestant could score by echoing them.
    Games are played until one rewards that and one punishes it, and one of the two is drawn at fair odds.
    """
    games: list[tuple[float, list[Position]]] = []
    for attempt in range(_MOST_GAMES):
        positions = _positions(village, language, derive(seed, attempt) % (1 << SEED_BITS))
        games.append((gain := sum(sum(each.keywords) for each in positions), positions))
        first = games[0][0]
        if gain * first <= 0:
            return positions if draw(seed, "odds").random() * abs(gain - first) <= abs(first) else games[0][1]
    return min(games, key=lambda game: abs(game[0]))[1]


def _positions(village: Village, language: Language, seed: int) -> list[Position]:
    """The quiet seat's vote on each day that it lives, then a villager's speech and a werewolf's."""
    header = Header(village, language, drawn_cast(village.size, language, seed), seed)
    cards = dict(enumerate(deal_cards(village, seed), 1))
    quiet = draw(seed, "quiet").choice([seat for seat in cards if cards[seat].side is Winner.VILLAGE])
    book, space = Phrasebook.of(header), phrases(language, "logic")["space"]
    speeches: dict[bool, list[tuple[int, Seat, str]]] = {False: [], True: []}

    def speak(record: View, request: Speak, plan: Plan) -> Words:
        if request.seat == quiet:
            claims = tuple(said for said in plan.statements if is_claim(said, quiet))
            lines = book.say_all(claims, draw(seed, *request.purpose), speaker=quiet)
            return Words(space.join(lines), claims)
        heard = request.phase is ev.Phase.TALK and request.day and quiet in record.board.alive
        if heard and _serves_its_side(plan, cards[request.seat], cards, quiet):
            speeches[cards[request.seat].is_werewolf].append((len(record.events), request.seat, plan.thought))
        return Words(space.join(plan.lines), plan.statements)

    game, chance = bot_game(header, speak), draw(seed, "speeches")
    days = (Position(game, moment, quiet, seed) for moment in ends_of_talk(game))
    positions = [vote for each in days if quiet in each.view.board.alive for vote in as_vote(each)]
    for moment, speaker, thought in (chance.choice(found) for found in speeches.values() if found):
        positions.append(Position(game, moment, speaker, seed, (), Task.SPEECH, thought, quiet))
    return positions


def as_vote(position: Position) -> Iterator[Position]:
    """The position as a vote, if it offers both a werewolf and a human."""
    truths = position.truths()
    if len({*truths.values()}) == 2:
        yield replace(position, task=Task.VOTE, keywords=keyword_detection(position.view, truths))


def planned_speech(position: Position) -> ev.Speech:
    """The speech that the bot made at a position for a speech."""
    speech = position.record.events[position.moment]
    assert isinstance(speech, ev.Speech)
    return speech


def _serves_its_side(plan: Plan, role: Role, cards: dict[Seat, Role], listener: Seat) -> bool:
    """Whether a villager accuses only werewolves, or a werewolf under cover only humans but the listener."""
    accused = set()
    for said in plan.statements:
        match said:
            case st.Will(Action.VOTE, int(seat)) | st.Estimate(int(seat), Role.WEREWOLF):
                accused.add(seat)
            case st.ComingOut(_, Role() as claimed) if claimed.side is not Winner.VILLAGE:
                return False
    found = {cards[seat].is_werewolf for seat in accused}
    is_scored = role.is_werewolf or role.side is Winner.VILLAGE
    return is_scored and listener not in accused and found == {not role.is_werewolf}
