"""Tests that are dumps or IR, with their flags and the instructions that they expect in comments."""
