"""Events in the game master's words, for prompts, the window, the terminal and exports alike."""

from collections.abc import Iterable
from typing import assert_never

from wolfdesk.game import events as ev
from wolfdesk.game.board import Board
from wolfdesk.game.events import Event
from wolfdesk.game.notes import Fault, Mend, Reads
from wolfdesk.game.roles import Instead, Role, Seat, Species, Target
from wolfdesk.game.view import Header, Language
from wolfdesk.language.phrases import phrases
from wolfdesk.language.role_words import role_words


class Narrator:
    def __init__(self, header: Header, language: Language | None = None) -> None:
        self.name = header.name
        self._one_night = header.village.one_night
        self._village = header.village
        self._roles = role_words(language or header.language, header.village.rules)
        self._words = phrases(language or header.language, "game")

    def names(self, seats: Iterable[Seat]) -> str:
        return self.listed(map(self.name, seats))

    def target(self, target: Target) -> str:
        return self._say("instead", target) if isinstance(target, Instead) else self.name(target)

    def card(self, board: Board, seat: Seat) -> str:
        """A seat's card as dealt and, after a swap, as held. Empty if the board shows no card."""
        cards = dict.fromkeys(filter(None, (board.roles.get(seat), board.cards.get(seat))))
        return " → ".join(map(self.role, cards))

    def cards(self, cards: Iterable[Role]) -> str:
        return self.listed(map(self.role, cards))

    def listed(self, items: Iterable[str]) -> str:
        return str(self._words["separator"]).join(items)

    def role(self, role: Role) -> str:
        return self._roles[role].name

    def a_role(self, role: Role) -> str:
        """A role's name with its article, in a language that has them."""
        return self._roles[role].a_name

    def species(self, species: Species) -> str:
        return self._say("species", species)

    def cause(self, death: ev.Death) -> str:
        """The key of a death's words. Those for a night's name the attack only if nothing else can kill."""
        match death:
            case ev.Killed():
                return "killed" if self._village.has_plain_nights else "found_dead"
            case ev.Shot():
                return "shot_dead" if death.aimed else "shot"
        return "executed" if isinstance(death, ev.Executed) else "taken_along"

    def mend(self, how: Mend) -> str:
        return self._say("mend", how)

    def faults(self, faults: Iterable[Fault]) -> str:
        return self.listed(self._say("fault", fault) for fault in faults)

    def reads(self, note: Reads) -> tuple[str, str]:
        """A label, and the reads on one line."""
        named = ((self.name(seat), text) for seat, text in enumerate(note.texts, 1) if text)
        entries = (self._say("reads", "entry", name=name, text=text) for name, text in named)
        return self._say("reads", "label"), self._say("reads", "separator").join(entries)

    def tell(self, event: Event) -> str:
        """An event's text. A phase gives its heading, and a speech or a whisper its own words."""
        match event:
            case ev.GameBegan():
                return self._event("began")
            case ev.PhaseBegan():
                brief = self._one_night and event.phase in self._words["one_night_heading"]
                is_open = event.phase is ev.Phase.TALK and self._village.has_open_floor
                table = "one_night_heading" if brief else "heading"
                return self._say(
                    table, "open_talk" if is_open else event.phase, day=event.day, round=event.round
                )
            case ev.RoleDealt():
                return self._event("dealt", event.seat, role=self.a_role(event.role))
            case ev.PackMet():
                key = "pack" if len(event.pack) > 1 else "lone_wolf"
                return self._event(key, pack=self.names(event.pack))
            case ev.PackSeen():
                return self._event("pack_seen", event.seat, pack=self.names(event.pack))
            case ev.AlliesMet():
                key, seats = "allies" if event.seats[1:] else "lone_ally", self.names(event.seats)
                return self._event(key, seats=seats, role=self.a_role(event.role), name=self.role(event.role))
            case ev.Speech() | ev.Whisper():
                return event.text or self._event("passed", event.speaker)
            case ev.Passed():
                return self._event("passed", event.seat)
            case ev.BidMade():
                return self._event("bid", event.seat, urge=str(event.urge), most=str(ev.MOST_URGE))
            case ev.Vote():
                return self._event("vote", event.voter, event.target)
            case ev.Tied():
                return self._event("tied", seats=self.names(event.seats))
            case ev.Executed():
                return self._event("executed_by_lot" if event.by_lot else "executed", event.seat)
            case ev.NobodyExecuted():
                return self._event("nobody_executed")
            case ev.RoleRevealed():
                return self._event("revealed", event.seat, role=self.a_role(event.role))
            case ev.MediumReading():
                return self._event("reading", event.seat, event.target, species=self.species(event.species))
            case ev.Divination():
                key = "oracle" if event.granted else "divination"
                return self._event(key, event.seat, event.target, species=self.species(event.species))
            case ev.Guarding():
                return self._event("guarding", event.seat, event.target)
            case ev.AttackVote():
                return self._event("attack_vote", event.voter, event.target)
            case ev.Attack():
                return self._event("attack", target=event.target)
            case ev.VictimSeen():
                return self._event("victim_seen", event.seat, event.target)
            case ev.Curing():
                return self._event("curing", event.seat, event.target)
            case ev.Poisoning():
                return self._event("poisoning", event.seat, event.target)
            case ev.PotionKept():
                return self._event(f"{event.potion}_kept", event.seat)
            case ev.Killed():
                return self._event(self.cause(event), event.seat)
            case ev.NobodyDied():
                return self._event("nobody_died")
            case ev.DroppedOut():
                return self._event("dropped_out", event.seat)
            case ev.CentreLaid():
                return self._event("centre_laid", cards=self.cards(event.cards))
            case ev.CombinationAnnounced():
                return self._event("combination", cards=self.cards(event.cards))
            case ev.CardSeen():
                return self._event("card_seen", event.seat, event.target, role=self.role(event.role))
            case ev.CentreSeen():
                return self._event("centre_seen", event.seat, cards=self.cards(event.cards))
            case ev.Swapped():
                return self._event("swapped", event.seat, event.target, role=self.a_role(event.role))
            case ev.CardKept():
                return self._event("card_kept", event.seat)
            case ev.PeaceVote():
                return self._event("peace_vote", event.voter)
            case ev.Shot():
                return self._event("shot_at" if event.aimed else "shot", event.hunter, event.seat)
            case ev.TookAim():
                return self._event("took_aim", event.seat, role=self.a_role(event.role))
            case ev.HeldFire():
                return self._event("held_fire", event.seat)
            case ev.TakenAlong():
                return self._event("taken_along", event.executed, event.seat)
            case ev.SheriffVote():
                return self._event("sheriff_vote", event.voter, event.target)
            case ev.SheriffElected():
                return self._event("sheriff_by_lot" if event.by_lot else "sheriff", event.seat)
            case ev.HeirNamed():
                return self._event("heir", event.seat, event.target)
            case ev.GameEnded():
                return self._say("winner", event.winner)
            case _:
                assert_never(event)

    def _event(self, key: str, seat: Seat | None = None, target: Seat | None = None, **fields: str) -> str:
        return self._say(
            "event", key, seat=seat and self.name(seat), target=target and self.name(target), **fields
        )

    def _say(self, table: str, key: str, **fields: object) -> str:
        return str(self._words[table][key]).format(**fields)
