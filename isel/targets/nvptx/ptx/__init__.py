"""Machine code as PTX."""
