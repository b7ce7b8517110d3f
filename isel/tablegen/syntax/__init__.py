"""TableGen text to a syntax tree."""
