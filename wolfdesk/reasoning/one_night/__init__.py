"""The reasoning that differs in a one-night game: reports of cards, the centre and the swap."""
