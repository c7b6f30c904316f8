"""The `logic` bot in a one-night game. Its village side never bluffs or holds a report back."""
