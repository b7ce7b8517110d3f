"""A table as bytes and as files."""
