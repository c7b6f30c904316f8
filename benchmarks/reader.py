"""Scores the reader on labelled lines of typed talk: python -m benchmarks.reader [--misses] FILE...

A row is JSON on one line: {"text": "...", "claimed": "seer" or null, "acts": [protocol text, ...]}. Alice (1)
opens day 2's talk in the standard village. Charlie (3) and Isabella (9) claim seer, Franz (6) and Harry (8)
claim medium, and Alice claims `claimed`. Whoever a labelled medium's result names has been executed.

A line is understood if every labelled act is found and no other is. These count as the same:

- A result or a guard implies its role's claim, so that claim is neither required nor false beside it.
- A ROLLER with no role has the role that its first target claims.
- "X is a villager" and "X is no werewolf", since talk has one word (村, town) for both.
- The two orders of an XOR.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tests.games import header_for
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role
from wolfdesk.game.statements import ANY
from wolfdesk.game.view import View
from wolfdesk.language.protocol import parse, write
from wolfdesk.language.reader import heard

SPEAKER = 1
CLAIMS = {3: Role.SEER, 9: Role.SEER, 6: Role.MEDIUM, 8: Role.MEDIUM}


def scene(claimed: str | None, labelled: Iterable[st.Statement]) -> View:
    claims = CLAIMS | ({SPEAKER: Role(claimed)} if claimed else {})
    speeches = (ev.Speech(1, seat, "…", (st.ComingOut(seat, role),)) for seat, role in claims.items())
    dead = {act.target for act in labelled if isinstance(act, st.Identified)}
    executions = (ev.Executed(1, seat) for seat in dead if isinstance(seat, int))
    return View(header_for(), (*speeches, *executions, ev.PhaseBegan(2, ev.Phase.TALK)))


def canonical(act: st.Statement) -> str:
    match act:
        case st.Ask(asked, st.Roller(int(first), "ANY")):
            act = st.Ask(asked, st.Roller(first, CLAIMS.get(first, ANY)))
        case st.Estimate(target, Role.VILLAGER):
            act = st.Not(st.Estimate(target, Role.WEREWOLF))
        case st.Inquire(asked, st.Joined(connective, parts)):
            act = st.Inquire(asked, st.Joined(connective, tuple(sorted(parts, key=write))))
    return write(act)


def implied_claims(acts: Iterable[st.Statement]) -> set[str]:
    roles = set()
    for act in acts:
        match act:
            case st.Divined():
                roles.add(Role.SEER)
            case st.Identified():
                roles.add(Role.MEDIUM)
            case st.Did(Action.GUARD):
                roles.add(Role.BODYGUARD)
    return {write(st.ComingOut(SPEAKER, role)) for role in roles}


def score(path: Path, show_misses: bool) -> Counter[str]:
    tally: Counter[str] = Counter()
    for row in map(json.loads, filter(str.strip, path.read_text(encoding="utf-8").splitlines())):
        labelled = [parse(act, SPEAKER) for act in row["acts"]]
        found = heard(scene(row["claimed"], labelled), SPEAKER, row["text"])
        implied = implied_claims(set(labelled) & set(found))
        wanted, got = (set(map(canonical, acts)) - implied for acts in (labelled, found))
        tally.update(lines=1, understood=wanted == got, labelled=len(wanted), found=len(wanted & got))
        tally.update(reported=len(got), false=len(got - wanted))
        if show_misses and wanted != got:
            claim = f"[{row['claimed']}] " if row["claimed"] else ""
            print(f"{claim}{row['text']}\n  missed {sorted(wanted - got)} false {sorted(got - wanted)}")
    return tally


def share(tally: Counter[str], part: str, whole: str) -> str:
    return f"{tally[part]}/{tally[whole]} ({tally[part] / max(tally[whole], 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--misses", action="store_true", help="list each line that is not understood")
    arguments = parser.parse_args()
    for path in arguments.files:
        tally = score(path, arguments.misses)
        print(
            f"{path.name}: lines understood {share(tally, 'understood', 'lines')}, "
            f"acts found {share(tally, 'found', 'labelled')}, false acts {share(tally, 'false', 'reported')}"
        )


if __name__ == "__main__":
    main()
