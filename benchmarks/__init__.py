"""Side-by-side benchmarks; docs/benchmarks.md has the method."""
