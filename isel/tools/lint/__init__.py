"""Patterns that cannot win."""
