"""The bang operators, such as `!add`: how each is written, what it computes, and its term while it cannot."""
