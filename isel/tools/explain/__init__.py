"""Why a node did not select, and what to change."""
