"""What a target's records declare, apart from patterns: value types, registers, intrinsics and instructions."""
