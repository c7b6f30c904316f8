"""Local language models play Werewolf."""
