"""What exists only to make selection quicker. Without it, every answer would be the same."""
