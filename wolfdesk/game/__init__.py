"""The rulebook: roles, villages, events, statements and views. No I/O and no wording."""
