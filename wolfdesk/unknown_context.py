"""The context recorded for a model when neither its server nor its entry gives one."""

UNKNOWN_CONTEXT = 10**9
"""Tokens. More than any prompt takes, so no talk is left out on a guess."""
