"""A target's records as instructions, registers, intrinsics and the other symbols of patterns."""
