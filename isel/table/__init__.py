"""A matcher table: its model, its steps, and its patterns as flat rules."""
