"""A syntax tree to records."""
