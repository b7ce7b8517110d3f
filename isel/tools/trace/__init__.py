"""What happened to each node."""
