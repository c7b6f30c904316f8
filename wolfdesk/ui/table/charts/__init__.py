"""The player table, and the charts of votes and suspicion."""
