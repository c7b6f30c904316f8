"""The table screen: a game as it is played or replayed."""
