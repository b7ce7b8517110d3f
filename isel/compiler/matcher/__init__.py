"""Patterns to an optimised matcher tree."""
