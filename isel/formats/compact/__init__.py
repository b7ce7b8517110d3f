"""isel's compact encoding."""
