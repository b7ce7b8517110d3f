"""Whether a rule fits a node, and under which conditions."""
