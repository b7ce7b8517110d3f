"""One request: an input, its evidence, its table and its subtarget."""
