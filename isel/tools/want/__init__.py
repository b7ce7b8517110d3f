"""Why an instruction or a pattern that the user wants is not there."""
