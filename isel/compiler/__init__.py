"""Records to a matcher tree. `driver` is the whole pipeline.

Each folder imports only from those before it: `target`, `inference`, `patterns`, `matcher`.
"""
