"""Selection with LLVM's log at hand: it settles the checks that isel cannot, and shows what hand-written code made."""
