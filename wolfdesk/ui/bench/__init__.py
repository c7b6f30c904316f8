"""The Benchmark screen: runs, their progress and their reports."""
