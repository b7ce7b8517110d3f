"""Records to a matcher tree. `driver` is the whole pipeline."""
