"""The game thread: it runs games, replays and background tasks, and reports to the widgets."""
