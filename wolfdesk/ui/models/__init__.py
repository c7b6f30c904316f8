"""The Models screen, which lists, adds, downloads, converts and removes models."""
