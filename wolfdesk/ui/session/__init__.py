"""The game thread: it runs games, replays and background tasks, and reports to the widgets.

The thread has its own asyncio loop, which owns the lobby, the library and the table. Qt's thread draws, and
queues calls ("orders") on that loop. The session answers with immutable reports, through one Qt signal.
"""
