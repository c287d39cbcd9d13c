"""Strict local servers and sample material, shared by the tests and the benchmarks."""
