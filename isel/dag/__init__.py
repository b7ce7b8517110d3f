"""The SelectionDAG of one block."""
