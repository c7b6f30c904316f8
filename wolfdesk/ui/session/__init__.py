"""The game thread: it runs games, replays and background tasks, and reports to the widgets.

It has its own asyncio loop, which owns the lobby, the library and the table. Qt's thread only draws, and
sends orders to it. Its reports are frozen values, sent through one Qt signal.
"""
