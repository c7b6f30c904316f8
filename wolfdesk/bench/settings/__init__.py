"""The settings of each kind of run, from which its flags, its TOML file and its form are derived.

The command line imports this package at every start, so it imports neither NumPy nor the players.
"""
