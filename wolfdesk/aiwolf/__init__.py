"""The client for the AIWolf natural-language contest."""
