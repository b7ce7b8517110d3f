"""Reading and printing dumps and logs."""
