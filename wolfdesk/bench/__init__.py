"""Benchmarks: four kinds of run (see `kinds.py`), the folders that hold their results, and their reports."""
