"""The form for a new run, built from its kind's settings class."""
