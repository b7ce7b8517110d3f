"""Type inference: the constraints that each name puts on a pattern's nodes, and their solution."""
