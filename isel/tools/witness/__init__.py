"""Small DAGs that show what a rule does."""
