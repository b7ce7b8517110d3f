"""What nodes and instructions compute, as terms of the solver Z3. Only `registry` can be imported without it."""
