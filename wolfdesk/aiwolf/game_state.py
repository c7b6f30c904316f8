"""One seat's view of a contest game, with its events kept in two orders.

A seat learns of the ballot only at dawn, and does not hear what is said while it composes. Its player needs
events in the order in which they were learned, or its prompt would change in the middle and lose its cache.
The library needs them in the order in which they happened.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from wolfdesk.aiwolf import dropouts
from wolfdesk.aiwolf.game_setup import header_for, with_rules
from wolfdesk.aiwolf.live_packets import Kind, LiveInfo, LivePacket, LiveSetting
from wolfdesk.aiwolf.speech_limits import with_commas
from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.holder import Holder
from wolfdesk.game.notes import Note
from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.roles import Action, Role, Seat, Winner
from wolfdesk.game.view import Language, View
from wolfdesk.library.aiwolf import records as rec
from wolfdesk.library.aiwolf.packets import PacketReader
from wolfdesk.library.aiwolf.to_events import EventBuilder
from wolfdesk.library.aiwolf.vocabulary import winner_among
from wolfdesk.library.codec import MalformedError

ACTIONS = {
    Kind.VOTE: Action.VOTE,
    Kind.DIVINE: Action.DIVINE,
    Kind.GUARD: Action.GUARD,
    Kind.ATTACK: Action.ATTACK,
}
_WIDE_BRACKETS = str.maketrans("()", "［］")


class ContestState:
    def __init__(self, info: LiveInfo, setting: LiveSetting, language: Language, holder: Holder) -> None:
        header = header_for(info, setting, language)
        self.setting, self._language = setting, language
        self.names = sorted(info.status_map)
        """The players' names in seat order, as the server spells them."""
        self.seat = self.names.index(info.agent) + 1
        self._roles = {
            n: info.role_map[name] for n, name in enumerate(self.names, 1) if name in info.role_map
        }
        self._reader = PacketReader(self.names, self._roles, setting)
        known = (self._roles, {self.seat: holder}, self.seat)
        self._learned = EventBuilder(with_rules(header, setting), *known, in_turns=False)
        self._happened = EventBuilder(header, *known, in_turns=not setting.talk.duration)
        self._records_read = 0
        self._waiting: list[rec.Record] = []
        self._notes: dict[tuple[object, ...], tuple[Note, ...]] = {}
        self._asked: list[tuple[int, Action]] = []
        self._chosen: dict[Action, tuple[Choose, Seat]] = {}
        """Today's last request and chosen target for each action, if the reply was sent in time."""
        self._revealed: tuple[ev.RoleRevealed, ...] = ()

    @property
    def view(self) -> View:
        """The game for the player, with events in the order learned. Events are only appended."""
        return self._learned.view

    @property
    def record(self) -> View:
        """The game for the library, in the order it happened. Ballots and nights are added at dawn."""
        view = self._happened.view
        end = len(view.events) - isinstance(view.events[-1], ev.GameEnded)
        return replace(view, events=(*view.events[:end], *self._revealed, *view.events[end:]))

    def hear(self, packet: LivePacket) -> None:
        if packet.info and packet.info.day == self._reader.day + 1:
            self._drop_by_results(packet.info)
        self._reader.hear(packet)
        self._catch_up()
        if packet.request in (Kind.TALK, Kind.DAILY_FINISH) and not self.setting.talk.duration:
            talk = [
                said for said in self._reader.today if isinstance(said, rec.TalkLine) and not said.whisper
            ]
            self._drop(dropouts.passed_over(talk, self._learned.alive, packet.request is Kind.DAILY_FINISH))
        if packet.request is Kind.FINISH and packet.info:
            self._finish(packet.info)

    def speak(self, whisper: bool, round_: int) -> Speak:
        day, builder = self._reader.day, self._learned
        if not whisper:
            builder.begin(day, Phase.TALK)
            return Speak(self.seat, day, Phase.TALK, round_, PUBLIC)
        # The pack also whispers before day 0's talk, which is not yet night.
        if day or self.view.board.phase:
            builder.begin(day, Phase.NIGHT)
        return Speak(self.seat, day, Phase.NIGHT, round_, self._pack)

    def choose(self, action: Action) -> Choose:
        """Builds the request for an action. A repeat on the same day is a revote, not a runoff."""
        day, phase = self._reader.day, Phase.VOTE if action is Action.VOTE else Phase.NIGHT
        barred = (self.seat, *(self._pack if action is Action.ATTACK else ()))
        if not (options := tuple(seat for seat in self._learned.alive if seat not in barred)):
            raise MalformedError("aiwolf.nobody_to_choose")
        options = tuple(seat for seat in options if seat not in self._learned.dropped) or options
        self._learned.begin(day, phase)
        self._chosen.pop(action, None)
        self._asked.append((day, action))
        audience: ev.Audience = PUBLIC if action is Action.VOTE else (self.seat,)
        return Choose(self.seat, day, phase, self._asked.count((day, action)), audience, action, options)

    def spoke(self, request: Speak, text: str, notes: tuple[Note, ...]) -> None:
        said = rec.TalkLine(request.day, request.phase is Phase.NIGHT, 0, request.round - 1, self.seat, text)
        self._notes[_reply_key(said)] = notes
        self._write(self._learned, said)
        if not self._is_echoed(said):
            self._waiting.append(said)

    def chose(self, request: Choose, target: Seat, notes: tuple[Note, ...]) -> None:
        self._notes[request.day, request.action, target] = notes
        self._chosen[request.action] = request, target
        kind = next(kind for kind, action in ACTIONS.items() if action is request.action)
        self._reader.chose(kind, self.seat, self.names[target - 1])
        self._catch_up()

    def close(self) -> None:
        """Adds the records that were waiting for dawn to `record`, with each day's ballot first."""
        for record in sorted(self._waiting, key=lambda r: (r.day, not _is_ballot(r))):
            self._write(self._happened, record)
        self._waiting = []

    def _drop_by_results(self, dawn: LiveInfo) -> None:
        chosen, self._chosen = self._chosen, {}
        for request, target in chosen.values():
            if dropouts.was_discarded(request, dawn, self.setting):
                key = (request.day, request.action, target)
                self._waiting = [record for record in self._waiting if _reply_key(record) != key]
                self._drop([target])
        if self.setting.vote_visibility and Action.VOTE in chosen:
            self._drop(dropouts.missing_from_ballot(self.view, self.names, dawn))

    def _drop(self, seats: Iterable[Seat]) -> None:
        for seat in sorted(set(seats) - {self.seat}):
            self._reader.drop(seat)
        self._catch_up()

    def _catch_up(self) -> None:
        fresh, self._records_read = self._reader.records[self._records_read :], len(self._reader.records)
        for record in fresh:
            if not isinstance(record, rec.TalkLine) or record.seat != self.seat:
                self._write(self._learned, record)
                self._waiting.append(record)
            elif self._is_echoed(record):
                self._waiting.append(record)
        for record in list(takewhile(lambda r: isinstance(r, rec.TalkLine | rec.DropRecord), self._waiting)):
            self._write(self._happened, record)
            del self._waiting[0]
        if self._waiting and self._waiting[0].day < self._reader.day:
            self.close()

    def _is_echoed(self, said: rec.TalkLine) -> bool:
        """Whether to rely on the server's echo of our line. Turn-based talk omits some day 0 whispers."""
        return not said.whisper or bool(self.setting.whisper.duration)

    def _write(self, builder: EventBuilder, record: rec.Record) -> None:
        notes = self._notes.get(_reply_key(record), ()) if getattr(record, "seat", None) == self.seat else ()
        if builder is self._learned and isinstance(record, rec.TalkLine):
            record = replace(record, text=with_commas(record.text, self._language))
        try:
            builder.take(record)
        except MalformedError:
            if not isinstance(record, rec.TalkLine):
                raise
            # A player's line may nest brackets past the parser's limit. Keep it as plain text.
            builder.take(replace(record, text=record.text.translate(_WIDE_BRACKETS)))
        for note in notes:
            builder.note(note)

    def _finish(self, info: LiveInfo) -> None:
        self.close()
        roles = {self._reader.seat(name): role for name, role in info.role_map.items()}
        alive = self._happened.alive
        if set(alive) <= set(roles) and (winner := winner_among(roles[seat] for seat in alive)):
            self._happened.end(winner)
        elif self.setting.max_day == info.day - 1 and not self._happened.dropped:
            self._happened.end(Winner.DRAW)
        self._revealed = tuple(ev.RoleRevealed(self._happened.day, *pair) for pair in sorted(roles.items()))

    @property
    def _pack(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self._learned.alive if self._roles.get(seat) is Role.WEREWOLF)


def _is_ballot(record: rec.Record) -> bool:
    return isinstance(record, rec.VoteLine) and not record.attack


def _reply_key(record: rec.Record) -> tuple[object, ...]:
    """A key that matches a record to the reply that caused it. The server adds spaces round a mention."""
    match record:
        case rec.TalkLine():
            return (record.day, record.whisper, "".join(record.text.split()))
        case rec.VoteLine():
            return (record.day, Action.ATTACK if record.attack else Action.VOTE, record.target)
        case rec.DivineLine():
            return (record.day, Action.DIVINE, record.target)
        case rec.GuardLine():
            return (record.day, Action.GUARD, record.target)
    return ()
