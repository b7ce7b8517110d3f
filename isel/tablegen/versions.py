"""Everything in which the TableGen of one LLVM version differs from another's.

Newer syntax is accepted in every version, and removed syntax too: a dialect only decides between two meanings.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from isel.support.releases import NEWEST, OLDEST
from isel.support.source import SourceFile
from isel.support.tuples import NamedTuple
from isel.tablegen.prelude import is_in_prelude


class Dialect(NamedTuple):
    """Each flag's default is the first version in which it holds."""

    version: int
    rejects_leading_paste: int = 11  # before, `a ## b` is `a # b`
    code_is_string: int = 12
    tolerates_unread_fields: int = 12  # an `x.f` that waits only because f has a `?` is no error
    reserves_true_and_false: int = 12
    reads_unset_fields: int = 13  # before, `x.f` waits if f has a `?`, but does not if f names other fields
    indexes_known_lists: int = 13  # before, `[1, 2][1]` is the list `[2]`
    casts_instance_arguments: int = 13  # so `C<1>` and `C<0b1>` can be one anonymous def
    renames_anonymous_defs: int = 13  # NAME is the def's final name, not that of its first copy
    reserves_assert: int = 13
    casts_outside_records: int = 17  # `!cast<C>("x")` in a defm's arguments or a defvar is looked up at once
    innermost_name_wins: int = 17  # before: template arguments, then defvars, then loop variables
    numbers_arguments: int = 17  # an unresolved instance prints as `C<0: x>`
    computes_slices: int = 17  # an unresolved slice prints as `l[[0, 1]]`
    reserves_dump: int = 18
    range_has_step: int = 18
    reserves_deftype: int = 19
    json_has_locations: int = 19
    short_circuits_and_or: int = 21
    isa_sees_other_parents: int = 21  # `!isa<C>(x)` waits for x, though x's declared class is unrelated to C
    allows_diamonds: int = 21
    marks_dag_names: int = 21  # `(op:$name)` prints with its `$`
    foreach_keeps_dag_names: int = 21
    con_keeps_dag_names: int = 22
    checks_shifts: int = 22
    casts_parent_multiclass_arguments: int = 23


def dialect_of(version: int) -> Dialect:
    return Dialect(version, *(version >= first for first in Dialect._field_defaults.values()))


# A name that LLVM's target headers have had since that version.
_LANDMARKS = {
    23: "InlineBehavior",
    22: "RegClassByHwMode",
    21: "assertnofpclass",
    20: "fatan2",
    19: "SubRegRange",
    18: "JUMP_TABLE_DEBUG_INFO",
    17: "any_fldexp",
    16: "atomic_load_udec_wrap",
    15: "RegisterCategory",
    14: "CompressPat",
    13: "step_vector",
    12: "SDTFPToIntSatOp",
    11: "assertalign",
    OLDEST: "SDNode",
}
_HEADERS = ("llvm/Target/Target.td", "llvm/Target/TargetSelectionDAG.td")


def infer_version(sources: Iterable[SourceFile]) -> int:
    """The version that LLVM's own headers among the sources belong to; LLVM 22 when there are none."""
    defined: set[str] = set()
    for source in sources:
        if source.name.replace(os.sep, "/").endswith(_HEADERS) and not is_in_prelude(source.name):
            defined.update(re.findall(r"\n(?:class|def) +(\w+)", source.text))
    return next((version for version, name in _LANDMARKS.items() if name in defined), NEWEST)
