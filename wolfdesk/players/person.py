"""The prompts, hints and input handling for a person, shared by the front ends' own `Player` classes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product, starmap
from random import Random

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC, CombinationAnnounced, Executed, Killed, Phase, TurnTaking, Whisper
from wolfdesk.game.requests import Choose, Request, Speak, Words
from wolfdesk.game.roles import Action, Instead, Power, Role, Rules, Seat, Species, Target, Winner
from wolfdesk.game.view import Language, View
from wolfdesk.language.characters import spellings
from wolfdesk.language.deductions import findings
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.reader import heard
from wolfdesk.language.role_words import role_words
from wolfdesk.players.player import Reply

LONGEST_SPEECH = 500  # In characters.


def role_description(role: Role, rules: Rules, language: Language) -> str:
    """The power and the goal of a player who is dealt the role, in any village."""
    words = role_words(language, rules)[role]
    return str(phrases(language, "person")["space"]).join(filter(None, (words.night_power, words.card)))


def open_floor(view: View) -> Speak | None:
    """The speech or whisper that the person could now give out of turn, if the view shows any."""
    board, seat = view.board, view.confined_to
    if not (seat and seat in board.alive and view.header.village.has_open_floor):
        return None
    if board.phase is Phase.TALK:
        return Speak(seat, board.day, Phase.TALK, 0, PUBLIC)
    last = next(event for event in reversed(view.events) if not isinstance(event, TurnTaking))
    return Speak(seat, board.day, Phase.NIGHT, 0, last.pack) if isinstance(last, Whisper) else None


class PersonInterface:
    """A person's role card, questions and answers, drawn from their own view and in the game's language."""

    def __init__(self, view: View, seat: Seat) -> None:
        self._view = view
        self._seat = seat
        self._narrator = Narrator(view.header)
        self._words = phrases(view.header.language, "person")

    def say(self, key: str, /, **fields: object) -> str:
        return str(self._words["say"][key]).format(**fields)

    def role_card(self) -> tuple[str, str]:
        """A title, and the role's power and goal."""
        role = self._view.board.roles[self._seat]
        title = self.say("you_are", name=self._narrator.name(self._seat), role=self._narrator.a_role(role))
        village, swap = self._view.header.village, self._view.board.swap
        if swap and swap.seat == self._seat:
            role, opening = swap.role, f"{self._narrator.tell(swap)}\n"
            text = role_words(self._view.header.language, village.rules)[role].card
        else:
            opening, text = "", role_description(role, village.rules, self._view.header.language)
        provisos = (self._words["proviso"][key] for key in self._provisos(role))
        return title, opening + self._words["space"].join((text, *provisos))

    def _provisos(self, held: Role) -> Iterator[str]:
        """The keys of the special rules that may apply to this card, as far as the person knows."""
        board, village = self._view.board, self._view.header.village
        if held.power is Power.GUARD and not village.repeat_guard:
            yield "no_repeat"
        if held.side is not Winner.FOX and village.on_side(Winner.FOX):
            yield "fox"
        if not village.one_night:
            return
        announced = next((e.cards for e in self._view.events if isinstance(e, CombinationAnnounced)), ())
        possible = Counter(announced) or Counter(village.cards) - Counter(board.centre)
        seen = (*announced, *board.roles.values())
        if held is not Role.TANNER and village.may_lack_werewolf and Role.WEREWOLF not in seen:
            yield "no_werewolf"
        if held is not Role.TANNER and Role.TANNER in possible:
            yield "tanner"
        yield "one_vote"
        if board.roles[self._seat] is not Role.THIEF and Role.THIEF in possible:
            yield "thief"

    def question(self, request: Request) -> str:
        return str(self._words["ask"][request.phase if isinstance(request, Speak) else request.action])

    def hint(self) -> tuple[str, ...]:
        return findings(self._view) or (self.say("no_hint"),)

    def outcome(self) -> str:
        """Whether the person won. Needs the all-seeing view, since a thief may have changed their side."""
        board = self._view.board
        if board.winner is Winner.DRAW:
            return self.say("drawn")
        return self.say("won" if board.has_won(self._seat) else "lost")

    def reading(self, text: str) -> tuple[st.Sentence, ...]:
        """The statements that the table would read from these words."""
        return heard(self._view, self._seat, text)

    def wording(self, statement: st.Sentence) -> str:
        return Phrasebook.of(self._view.header).say(statement, Random(0), speaker=self._seat)

    def quick_claims(self, request: Request) -> list[st.Sentence]:
        """Every role and result that could be claimed in this village, true or false, then intentions."""
        living = [seat for seat in self._view.board.alive if seat != self._seat]
        wills = [st.Will(Action.VOTE, seat) for seat in living]
        if (pack := request.audience) != PUBLIC:
            wills += [st.Will(Action.ATTACK, seat) for seat in living if seat not in pack]
        is_open = self._view.header.village.has_open_floor and request.phase is Phase.TALK
        return [*self._stories(), *wills, *(self._procedure(living) if is_open else ())]

    def _procedure(self, living: Sequence[Seat]) -> Iterator[st.Sentence]:
        """The commonest questions and plans."""
        village = self._view.header.village
        for question in (
            st.Why(st.Other()),
            st.Will(Action.VOTE, st.ANY),
            st.Estimate(st.ANY, Role.WEREWOLF),
        ):
            yield from (st.Inquire(seat, question) for seat in living)
        yield from (st.Ask(st.ANY, st.Will(Action.VOTE, seat)) for seat in living)
        if not village.one_night:
            yield from (st.Ask(st.ANY, st.Will(Action.DIVINE, seat)) for seat in living)
            yield from (st.Ask(seat, st.Lead()) for seat in living)
            yield st.Ask(st.ANY, st.FreeVote())

    def _stories(self) -> list[st.Sentence]:
        board, village = self._view.board, self._view.header.village
        roles = village.dealt
        others = [seat for seat in self._view.header.seats if seat != self._seat]
        claims: list[st.Sentence] = [st.ComingOut(self._seat, role) for role in roles]
        if village.one_night:
            if Role.SEER in roles:
                cards = [role for role in roles if role is not Role.SEER]
                claims += [*starmap(st.Saw, product(others, cards)), *map(st.SawInCentre, cards)]
            if Role.THIEF in roles:
                claims += starmap(st.Stole, product(others, (r for r in roles if r is not Role.THIEF)))
                claims.append(st.KEPT)
            return [*claims, st.Peace()]
        if village.with_power(Power.DIVINE):
            claims += starmap(st.Divined, product(others, Species))
        if village.with_power(Power.READ_EXECUTED):
            executed = (seat for seat in others if isinstance(board.deaths.get(seat), Executed))
            claims += starmap(st.Identified, product(executed, Species))
        claims += (st.ComingOut(seat, role) for role in roles if role.knows_own_kind for seat in others)
        if village.with_power(Power.POTIONS):
            claims += (st.Did(Action.CURE, seat) for seat in others)
            claims += (st.Did(Action.POISON, s) for s in others if isinstance(board.deaths.get(s), Killed))
        return claims

    def speech(self, text: str, correction: Sequence[st.Sentence] | None = None) -> Reply:
        """A reply with the words exactly as given. `correction` replaces the statements read from them."""
        if len(text) > LONGEST_SPEECH:
            raise self._refusal("too_long", length=len(text), limit=LONGEST_SPEECH)
        if not text.strip():
            # On an open floor, a person who passes by day is asked again before the vote.
            again = self._view.header.village.has_open_floor and self._view.board.phase is Phase.TALK
            return Reply(Words("", (st.Control.SKIP,) * again))
        return Reply(Words(text, tuple(correction or ())), declared=correction is not None)

    def target(self, request: Choose, typed: str) -> Target:
        """The target meant by a typed number or name, in any case or width and either language."""
        wanted = fold(typed).removeprefix("@").rstrip(".。")
        for target in request.targets:
            if wanted in map(fold, self._spellings(target)):
                return target
        raise self._refusal("no_such_target", options=self.options(request))

    def options(self, request: Choose) -> str:
        numbered = (f"{_number(target)} {self._narrator.target(target)}" for target in request.targets)
        return self._narrator.listed(numbered)

    def _refusal(self, key: str, /, **fields: object) -> WolfdeskError:
        """An error in the game's language, whatever the user's is."""
        return WolfdeskError("players.already_worded", text=self.say(key, **fields))

    def _spellings(self, target: Target) -> list[str]:
        if isinstance(target, Instead):
            names = {target, *(phrases(language, "game")["instead"][target] for language in LANGUAGES)}
            names.update(*(phrases(language, "person")["short"][target] for language in LANGUAGES))
        else:
            names = spellings(self._view.header.name(target))
        return [*names, *(f"{name}さん" for name in names), str(_number(target)), f"{_number(target):02}"]


def _number(target: Target) -> int:
    return 0 if isinstance(target, Instead) else target
