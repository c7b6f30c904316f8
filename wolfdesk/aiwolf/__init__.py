"""The client for the AIWolf natural-language contest. Packets become the events and views of a local game."""
