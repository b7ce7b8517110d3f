"""Proves that each pattern's result refines its source, or finds inputs for which it does not."""
