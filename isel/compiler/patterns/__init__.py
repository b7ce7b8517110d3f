"""Records to typed, ordered patterns."""
