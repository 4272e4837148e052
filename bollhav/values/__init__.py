"""Exact conversion of one column to the Arrow type that stands for its database type."""
