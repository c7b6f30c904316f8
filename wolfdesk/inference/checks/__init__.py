"""Tests and baselines for a model or a machine, used by the doctor and the benchmarks."""
