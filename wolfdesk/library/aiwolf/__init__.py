"""The AIWolf contest's files. Log lines and packets both become `records`, and those become events."""
