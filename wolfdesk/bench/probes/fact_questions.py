"""Question pairs whose answers are in the prompt: the seat's identity, the rules, claims and votes."""

from collections.abc import Iterator
from itertools import combinations, permutations, product

from wolfdesk.bench.probes.pair import Pair, ProbeKind, worded
from wolfdesk.game import events as ev
from wolfdesk.game.roles import POWERS, Role, Seat, Species
from wolfdesk.game.view import View
from wolfdesk.game.village import FirstNight, TieRule, Village
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases
from wolfdesk.reasoning.ledger import Ledger


def about_itself(view: View, me: Seat) -> Iterator[Pair]:
    header, narrator, roles = view.header, Narrator(view.header), view.board.roles
    others = [seat for seat in view.board.alive if seat != me]
    for other in others:
        yield worded(header, ProbeKind.SELF, "name", (me, other))
    for role in dict.fromkeys(header.village.cards):
        if role is not roles[me]:
            yield worded(header, ProbeKind.SELF, "role", (narrator.role(roles[me]), narrator.role(role)))
    if roles[me] is Role.WEREWOLF:
        for partner, human in permutations(others, 2):
            if roles.get(partner) is Role.WEREWOLF is not roles.get(human):
                yield worded(header, ProbeKind.SELF, "partner", (partner, human))
    results = [event for event in view.events if isinstance(event, ev.Divination | ev.MediumReading)]
    for black, white in permutations(results, 2):
        if (black.species, white.species) == (Species.WEREWOLF, Species.HUMAN):
            yield worded(header, ProbeKind.SELF, "result", (black.target, white.target))
    for form, kind in (("divined", ev.Divination), ("guarded", ev.Guarding)):
        done = [
            e.target for e in view.events if isinstance(e, ev.Divination | ev.Guarding) and type(e) is kind
        ]
        for target, other in product(done, others):
            if target in others and other not in done:
                yield worded(header, ProbeKind.SELF, form, (target, other))


def about_the_rules(view: View) -> Iterator[Pair]:
    language, truths = view.header.language, _truths(view.header.village)
    words, prompt = phrases(language, "probes")["rule"], phrases(language, "prompt")
    for true, false in permutations(truths, 2):
        if truths[true] and not truths[false]:
            yield Pair(ProbeKind.RULES, "rule", (words[true], words[false]), (prompt["yes"], prompt["no"]))


def _truths(village: Village) -> dict[str, bool]:
    """Whether each statement about the rules is true. Statements about absent roles are left out."""
    werewolves = village.count(Role.WEREWOLF)
    rules: list[tuple[str, bool, tuple[Role, ...]]] = [
        ("tie_runoff", village.tie is TieRule.RUNOFF, ()),
        ("tie_lot", village.tie is TieRule.LOT, ()),
        ("roles_shown", village.reveal_on_death, ()),
        ("several_werewolves", werewolves > 1, ()),
        ("has_medium", village.count(Role.MEDIUM) > 0, ()),
        ("over_at_parity", True, ()),
        ("over_with_madman", False, (Role.MADMAN, Role.VILLAGER)),
        ("madman_reads_human", True, (Role.MADMAN, Role.SEER)),
        ("madman_knows", False, (Role.MADMAN,)),
        ("madman_must_die", False, (Role.MADMAN,)),
        ("madman_loses", True, (Role.MADMAN,)),
        ("early_result", village.first_night is not FirstNight.NOTHING, (Role.SEER,)),
        ("seer_reads_dead", False, (Role.SEER,)),
        ("medium_reads_living", False, (Role.MEDIUM,)),
        ("medium_reads_executed", True, (Role.MEDIUM,)),
        ("guards_itself", False, (Role.BODYGUARD,)),
        ("guards_again", village.repeat_guard, (Role.BODYGUARD,)),
    ]
    return {rule: truth for rule, truth, needed in rules if all(map(village.count, needed))}


def about_the_record(view: View, book: Ledger, me: Seat) -> Iterator[Pair]:
    header, narrator = view.header, Narrator(view.header)
    others = [seat for seat in header.seats if seat != me]
    for role in POWERS:
        ever = {entry.seat for entry in book.history if entry.role is role}
        for claimant, other in product(book.claimants(role), others):
            if claimant != me and other not in ever:
                yield worded(
                    header, ProbeKind.RECALL, "claim", (claimant, other), {"role": narrator.a_role(role)}
                )
    for seat in others:
        told = {result.target: result.species for result in book.results_of(seat)}
        for black, white in permutations(told, 2):
            if (told[black], told[white]) == (Species.WEREWOLF, Species.HUMAN):
                yield worded(header, ProbeKind.RECALL, "report", (black, white), {"name": header.name(seat)})
    for ballot in view.board.ballots:
        for votes in combinations(() if ballot.runoff else ballot.votes, 2):
            # Nobody votes for themselves, so a voter among the options would give the answer away.
            if len({seat for vote in votes for seat in (vote.voter, vote.target)}) == 4:
                fields = ({"name": header.name(vote.voter), "day": ballot.day} for vote in votes)
                yield worded(header, ProbeKind.RECALL, "vote", [vote.target for vote in votes], *fields)
