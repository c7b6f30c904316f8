"""Who claimed what, which claims clash, and which deals are still possible.

Everything here is a pure function of one view, so it knows only what that viewer may know. In order:

- `ledger.py` records statements and votes. `story.py` lists a seat's claims, and `truth.py` its real results.
- `greys.py` finds whom the results leave unchecked, and `executions.py` counts the executions left.
- `contradictions.py` finds where the ledger clashes with itself or with the rules.
- `facts.py` lists what the viewer knows for sure, and `worlds.py` holds the deals ("worlds") that fit.
  `deal_table.py` lists the deals, and `nights.py` finds those in which a night could have ended as it did.
- `knowledge.py` keeps two sets of those worlds, `certain` and `honest`, and finds the shortest proofs.
- `deductions.py` draws conclusions, which `language/deductions.py` turns into sentences.

The facts, worlds and deductions here are those of multi-day games. `one_night/` has its own.
"""
