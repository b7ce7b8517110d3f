"""Finding things in a table."""
