"""The players that can take a seat: bots, language models, and the support for a person."""
