"""`TrialRules`: what trials must be told of a back end, beyond the lists in LLVM's library."""

from __future__ import annotations

from collections.abc import Sequence

from isel.support.tuples import NamedTuple


class TrialRules(NamedTuple):
    """Features, CPUs and intrinsics are given by regular expressions for whole names."""

    triple: str = ""  # if the usual one refuses some functions
    other_triples: Sequence[str] = ()  # to try where a report names none
    # Features that are never offered: modes and conventions, and those that clash with more usual ones.
    unwanted: str = ""
    # Groups of features that cannot be on together, so that at most one is tried along with all the others.
    rivals: Sequence[str] = ()
    # The CPUs, where code is compiled for one of them and not for a list of features.
    cpus: str = ""
    richest_cpus: Sequence[str] = ()  # of those, a few that between them have nearly everything
    modes: Sequence[tuple[str, str]] = ()  # a flag that such a CPU may need besides, and the CPUs that can have it
    # Where a report does not give its subtarget, `cpu` or `+features` to try it on. Some make more types legal.
    usual: Sequence[str] = ()
    # Intrinsics, with a calling convention and attributes that their caller may need.
    functions: Sequence[tuple[str, str, str]] = ()
    scalable: str = ""  # the intrinsics whose vectors are scalable
    types: Sequence[str] = ()  # overloads that are more usual here than elsewhere
    # Intrinsics, with the types that their unconstrained overloads after the first take, in order.
    descriptors: Sequence[tuple[str, Sequence[str]]] = ()
    address_spaces: Sequence[int] = (0,)
