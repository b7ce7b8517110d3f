"""One function for each command, in a module of the command's name. Nothing here prints.

`cli/` calls these and renders what they give. `public.py` calls the same ones for the names that `isel` exports.
Results that can be large are iterators, which do the work as they are read.
"""
