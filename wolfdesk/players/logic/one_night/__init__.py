"""The `logic` bot in a one-night game."""
