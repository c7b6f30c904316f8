"""Converting a server's records to Wolfdesk's events.

No rule is enforced: votes for oneself, missing actions and play after the game was decided are all kept.
Votes are public even if the server hid them, and every werewolf gets all of the pack's whispers.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import assert_never

from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, Event, Phase, Viewer
from wolfdesk.game.holder import Holder
from wolfdesk.game.notes import Logged, Note, Numbered, Seated
from wolfdesk.game.roles import Role, Seat, Winner
from wolfdesk.game.rulebook import most_named
from wolfdesk.game.statements import Control, Statement
from wolfdesk.game.view import Header, View
from wolfdesk.game.village import TieRule
from wolfdesk.library.aiwolf import records as rec
from wolfdesk.library.aiwolf.to_statements import StatementReader
from wolfdesk.library.aiwolf.vocabulary import winner_among
from wolfdesk.library.codec import MalformedError
from wolfdesk.library.limits import check_day, check_holder

_CONTROLS = {control.value: control for control in Control}


class EventBuilder:
    """Appends events for records, adding what a log leaves out: phases, ties and the medium's results.

    For one seat's view of a game, give that seat as `viewer`, and only the roles that it knows.
    """

    def __init__(
        self,
        header: Header,
        roles: Mapping[Seat, Role],
        holders: Mapping[Seat, Holder],
        viewer: Viewer = ALL,
        *,
        in_turns: bool = True,
    ) -> None:
        self.alive = list(header.seats)
        self.dropped: set[Seat] = set()
        self.day = 0
        self._header, self._roles, self._viewer, self._in_turns = header, roles, viewer, in_turns
        self._reader = StatementReader(header)
        self._events: list[Event] = [ev.GameBegan(0)]
        self._notes: list[Note] = [Seated(seat, holder) for seat, holder in holders.items()]
        self._phase: Phase | None = None
        self._round, self._turn = 0, -1
        self._ballot: dict[Seat, Seat] = {}
        self._tied: tuple[Seat, ...] = ()
        self._executed: Seat | None = None
        for holder in holders.values():
            check_holder(holder)
        self._events += (ev.RoleDealt(0, seat, role) for seat, role in sorted(roles.items()))
        if self._pack:
            self._events.append(ev.PackMet(0, self._pack))

    @property
    def view(self) -> View:
        return View(self._header, tuple(self._events), tuple(self._notes)).seen_by(self._viewer)

    def take(self, record: rec.Record) -> None:
        """Adds a record's events. A result with no winner is a draw if the game just ran out of days."""
        if isinstance(record, rec.StatusLine | rec.DropRecord | rec.ResultLine):
            check_day(record.day, self.day)
        else:
            self._advance_to(record.day)
        day = self.day
        match record:
            case rec.StatusLine(_, seat, alive=None) | rec.DropRecord(_, seat) if seat not in self.dropped:
                self.dropped.add(seat)
                self._events.append(ev.DroppedOut(day, seat))
            case rec.StatusLine() | rec.DropRecord():
                pass
            case rec.TalkLine():
                self._add_talk(record)
            case rec.VoteLine(_, seat, target, attack=False):
                self._vote(seat, target)
            case rec.VoteLine(_, seat, target):
                self._at_night(ev.AttackVote(day, self._pack, seat, target))
            case rec.ExecuteLine(_, target):
                if self._phase not in (Phase.VOTE, Phase.DEFENCE, Phase.RUNOFF, Phase.LAST_WORDS):
                    self._open(Phase.VOTE)
                self._close_ballot()
                self._executed = target
                self._die(ev.Executed(day, target, by_lot=target in self._tied))
            case rec.DivineLine(_, seat, target, species):
                self._at_night(ev.Divination(day, seat, target, species))
            case rec.MediumRecord(_, seat, target, species):
                self._at_night(ev.MediumReading(day, seat, target, species))
            case rec.GuardLine(_, seat, target):
                self._at_night(ev.Guarding(day, seat, target))
            case rec.AttackLine():
                self._attack(record)
            case rec.ResultLine(winner=winner):
                if winner or (self._phase is Phase.NIGHT and not self.dropped and not self._decided):
                    self.end(winner or Winner.DRAW)
            case _:
                assert_never(record)

    def begin(self, day: int, phase: Phase) -> None:
        """Opens a phase in a live game, where a request can come before the phase's first record."""
        self._advance_to(day)
        if phase is Phase.NIGHT:
            self._at_night()
        elif phase is not self._phase:
            self._open(phase)

    def end(self, winner: Winner) -> None:
        self._close_ballot()
        self._events.append(ev.GameEnded(self.day, winner))

    def state(self, seat: Seat) -> bool | None:
        """Whether a seat is alive, as a status line gives it: None if it dropped out."""
        return None if seat in self.dropped else seat in self.alive

    def keep(self, line: str) -> None:
        """Keeps a line of the log as a note, so that an export writes it again."""
        self.note(Logged(1, line))

    def note(self, note: Note) -> None:
        """Attaches a note to the latest event."""
        self._notes.append(replace(note, anchor=len(self._events) - 1))

    def _advance_to(self, day: int) -> None:
        if isinstance(self._events[-1], ev.GameEnded):
            raise MalformedError("library.already_ended")
        check_day(day, self.day)
        if day > self.day:
            if self._phase:
                self._at_night()
            self.day, self._phase, self._round, self._turn = day, None, 0, -1
            self._tied, self._executed = (), None

    def _add_talk(self, said: rec.TalkLine) -> None:
        if not said.whisper:
            self._open_speaking_phase(said)
        elif self._phase:  # The pack also whispers before day 0's talk, which is not yet night.
            self._at_night()
        statements: tuple[Statement, ...]
        if said.text in _CONTROLS:
            text, statements = "", (_CONTROLS[said.text],)
        else:
            text, statements = said.text, self._reader.statements(said.seat, said.text)
        if said.whisper:
            self._events.append(ev.Whisper(self.day, self._pack, said.seat, text, statements))
        else:
            speech = ev.Speech(self.day, said.seat, text, statements)
            self._events.append(speech)
            self._reader.note_speech(speech)
        self.note(Numbered(said.seat, said.number, said.turn, said.time))

    def _open_speaking_phase(self, said: rec.TalkLine) -> None:
        if self._phase in (Phase.VOTE, Phase.RUNOFF) and self._executed is None:
            # No server lets anyone speak here, but the log of a game played in Wolfdesk does.
            self._close_ballot()
            defends = self._tied and self._phase is Phase.VOTE and self._header.village.tie is TieRule.RUNOFF
            self._open(Phase.DEFENCE if defends else Phase.LAST_WORDS)
        elif self._phase is Phase.TALK:
            if self._in_turns and said.turn > self._turn >= 0:
                self._open(Phase.TALK)
        elif self._phase not in (Phase.DEFENCE, Phase.LAST_WORDS):
            self._open(Phase.TALK)
        self._turn = said.turn

    def _vote(self, seat: Seat, target: Seat) -> None:
        # A seat learns the others' votes only at dawn, when it is too late to open a ballot.
        if self._executed is None and self._phase is not Phase.NIGHT:
            if seat in self._ballot or self._phase not in (Phase.VOTE, Phase.RUNOFF):
                self._close_ballot()
                self._open(Phase.RUNOFF if self._tied else Phase.VOTE)
            self._ballot[seat] = target
        self._events.append(ev.Vote(self.day, seat, target))

    def _close_ballot(self) -> None:
        if self._ballot:
            leaders = tuple(most_named(self._ballot.values()))
            self._ballot, self._tied = {}, leaders if len(leaders) > 1 else ()
            if self._tied:
                self._events.append(ev.Tied(self.day, self._tied))

    def _attack(self, attack: rec.AttackLine) -> None:
        if attack.target is not None:
            self._at_night(ev.Attack(self.day, self._pack, attack.target))
            if attack.killed:
                self._die(ev.Killed(self.day, attack.target))
            else:
                self._events.append(ev.NobodyDied(self.day))
        elif (
            self._viewer != ALL
            and self._header.village.count(Role.BODYGUARD)
            and not self._has_living_dropout
        ):
            self._at_night(ev.NobodyDied(self.day))
        else:
            # No `NobodyDied`, which the solver takes as proof of a bodyguard's save. Either there was no
            # save, or the attack may have failed because its victim or the last werewolf had dropped out.
            self._at_night()
            self.keep(rec.write(attack, self._roles))

    def _at_night(self, *events: Event) -> None:
        """Adds events, opening the night first unless a side has won: older servers play on regardless."""
        if self._phase is not Phase.NIGHT and not self._decided:
            self._close_ballot()
            if self._executed is None and self._phase in (Phase.VOTE, Phase.RUNOFF):
                self._events.append(ev.NobodyExecuted(self.day))
            self._open(Phase.NIGHT)
            if self._executed and self._executed in self._roles:
                species = self._roles[self._executed].species
                self._events += (
                    ev.MediumReading(self.day, seat, self._executed, species)
                    for seat in self._living(Role.MEDIUM)
                )
        self._events += events

    def _open(self, phase: Phase) -> None:
        self._phase = phase
        self._round += phase is Phase.TALK
        began = ev.PhaseBegan(self.day, phase, self._round if phase is Phase.TALK else 1)
        self._events.append(began)
        self._reader.note_phase(began)

    def _die(self, death: ev.Executed | ev.Killed) -> None:
        self.alive = [seat for seat in self.alive if seat != death.seat]
        self._events.append(death)
        self._reader.note_death(death)

    def _living(self, role: Role) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.alive if self._roles.get(seat) is role)

    @property
    def _pack(self) -> tuple[Seat, ...]:
        return self._living(Role.WEREWOLF)

    @property
    def _has_living_dropout(self) -> bool:
        return not self.dropped.isdisjoint(self.alive)

    @property
    def _decided(self) -> bool:
        return self._viewer == ALL and bool(winner_among(self._roles[seat] for seat in self.alive))
