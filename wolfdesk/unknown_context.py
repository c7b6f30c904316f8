"""The context recorded for a model when neither its server nor its entry gives one."""

UNKNOWN_CONTEXT = 10**9
"""Tokens. It is larger than any prompt, so that no prompt is shortened to fit a guessed limit."""
