"""One form for each kind of run, and the fields that they share."""
