"""One module a suite. Each has `run(bench)`, which yields its tables."""
