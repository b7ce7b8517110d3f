"""Running a table on one node. Start with `interpreter`, which finds the pattern; `builder` then makes its result."""
