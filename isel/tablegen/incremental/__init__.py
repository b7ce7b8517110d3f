"""Evaluating a file again after an edit, with the same result as from the start."""
