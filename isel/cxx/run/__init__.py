"""The evaluator: it walks the tree of `isel.cxx.text.syntax`."""
