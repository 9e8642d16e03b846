"""flowstress timed beside its peers. Every input made here is made up. See docs/benchmarks.md."""
