"""The least subtarget that compiles a whole module, and the operations that set that floor."""
