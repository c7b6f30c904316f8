"""The context of a model whose server and entry both leave it untold."""

UNKNOWN_CONTEXT = 10**9
"""Tokens. More than any prompt takes, so no talk is left out on a guess."""
