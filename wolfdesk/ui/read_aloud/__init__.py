"""Reads speeches aloud in the system's voices."""
