"""The `logic` bot in a multi-day game."""
