"""Selecting the nodes of a DAG: `selector` takes each in turn, to the target's own code and then to `matcher`."""
