"""Questions about tables and selections, a package for each."""
