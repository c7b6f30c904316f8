"""The Models screen: the catalogue, and getting models into and out of it."""
