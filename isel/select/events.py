"""What the selector reports. It prints nothing: traces, explanations and coverage all read these events.

A listener is called while selection runs, and nodes change as they are selected, so it must take what it needs from a
node at once. The order is:

    BlockStarted
      NodeStarted
        [TableStarted {Switched | Entered | Skipped | Failed | Resumed | Assumed | Replayed | Emitted} [Matched]]
        [Selected | NotSelected]        neither, for a node that selection leaves alone
    BlockFinished

A `position` is an index into `table.steps`, and an `offset` is a byte offset.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeAlias

from isel.cxx.values import Unknown
from isel.dag.nodes import Dag, Node, Origin, Value
from isel.support.tuples import NamedTuple
from isel.table.steps import Step

NO_MATCH: Final = "no-match"  # no pattern fits: LLVM would stop with "Cannot select"
REFUSED: Final = "refused"  # hand-written code rejects the node
UNDECIDED: Final = "undecided"  # the outcome depends on something unknown
UNSUPPORTED: Final = "unsupported"  # LLVM selects it by hand, in a way that no hook models


class Failure(NamedTuple):
    """A node that was not selected."""

    kind: str  # NO_MATCH, REFUSED, UNDECIDED or UNSUPPORTED
    node: Node
    reason: str
    hook: str = ""  # the hook that said so
    unknowns: tuple[Unknown, ...] = ()
    candidates: tuple[Step, ...] = ()  # UNDECIDED: the finishing steps of patterns that may win, best first
    may_be_hand_written: bool = False  # NO_MATCH: isel does not know what the target selects outside the table

    @property
    def is_sure(self) -> bool:
        """Whether LLVM stops here too."""
        return self.kind == REFUSED or (self.kind == NO_MATCH and not self.may_be_hand_written)


class TableError(Exception):
    """Carries a failure out through the C++ that handed the node to the table."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.reason)
        self.failure = failure


class Mismatch(NamedTuple):
    """Why a check failed, in words: wanted "i32", found "i64"."""

    subject: Value | None  # None for a missing operand, and for a check that is not about a value
    wanted: str
    found: str


class BlockStarted(NamedTuple):
    dag: Dag


class NodeStarted(NamedTuple):
    node: Node


class TableStarted(NamedTuple):
    """No hook took the node. `position` is where the root's opcode leads, or 0."""

    node: Node
    position: int
    offset: int


class Switched(NamedTuple):
    step: Step
    label: str | int
    position: int
    offset: int  # of the case's body
    subject: Value


class Entered(NamedTuple):
    """An alternative of a scope starts, or a case of a switch on an unknown value."""

    scope: Step
    alternative: int
    position: int


class Skipped(NamedTuple):
    """An alternative's first check is false, and it was not entered."""

    step: Step
    position: int
    mismatch: Mismatch
    next_offset: int


class Failed(NamedTuple):
    """A check is false, a switch has no case, or a scope's alternatives were all skipped (then no mismatch)."""

    step: Step
    position: int
    mismatch: Mismatch | None


class Resumed(NamedTuple):
    """Back-tracking returned to a scope, after this alternative."""

    scope: Step
    alternative: int
    next_offset: int


class Assumed(NamedTuple):
    """A check cannot be decided. Matching goes on as if it held, and later as if it did not."""

    step: Step
    position: int
    subject: Value | None
    unknown: Unknown


class Replayed(NamedTuple):
    """LLVM's log gives the outcome of a check or a switch. If it is false, `Skipped` or `Failed` follows."""

    step: Step
    subject: Value | None
    holds: bool
    unknown: Unknown | None  # why isel could not tell; None if isel's own answer was the opposite


class Emitted(NamedTuple):
    """A machine node other than the final one."""

    node: Node


class Matched(NamedTuple):
    """A pattern won. The root has not changed yet, and `bindings` holds each slot; those not built yet are UNKNOWN."""

    node: Node
    step: Step
    position: int
    bindings: tuple[Value, ...]


class Selected(NamedTuple):
    """`result` now stands for `node`, and is often the same object. `origin.hook` is empty if the table chose it."""

    node: Node
    result: Node
    origin: Origin


class NotSelected(NamedTuple):
    failure: Failure


class BlockFinished(NamedTuple):
    dag: Dag
    failures: tuple[Failure, ...]


Event: TypeAlias = (
    BlockStarted
    | NodeStarted
    | TableStarted
    | Switched
    | Entered
    | Skipped
    | Failed
    | Resumed
    | Assumed
    | Replayed
    | Emitted
    | Matched
    | Selected
    | NotSelected
    | BlockFinished
)
Listener: TypeAlias = Callable[[Event], object]
