"""The controls for a person's turn."""
