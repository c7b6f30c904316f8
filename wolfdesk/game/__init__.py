"""The rules of the game, with its roles, villages, events, statements and views. No I/O and no wording.

A game is a list of events. `multi_day.py` and `one_night.py` yield them, and `Machine` steps either one.
Everything else reads a `View` and its `Board`, so imported logs and contest games need no code of their own.
"""
