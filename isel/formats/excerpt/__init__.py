"""Tables that are compiled only as far as a question needs."""
