"""Patterns to a matcher tree, in three passes: `generate`, `contract` and `factor`."""
