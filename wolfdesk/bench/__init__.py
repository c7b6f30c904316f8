"""Benchmarks: probes and tournaments, the runs that hold their results, and their reports."""
