"""The screens before a game: the welcome, the new-game form and the village editor."""
