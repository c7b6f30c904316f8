"""What comes before a game: the welcome, the form and the village editor."""
