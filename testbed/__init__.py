"""What the tests and the benchmarks share: the oracle, the public data, and ways to call."""
