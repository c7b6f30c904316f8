"""The library's screen, and the dialogs that export and branch a game."""
