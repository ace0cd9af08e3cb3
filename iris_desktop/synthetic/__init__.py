"""One eye renderer, shared by the demo, the tests, the benchmarks and training."""
