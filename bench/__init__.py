"""Benchmarks of kerf beside its peers. Run them with ./dev bench."""
