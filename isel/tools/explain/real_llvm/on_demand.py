"""`RealLlvm`: the `llvm` extra, started only when some failure needs it, and then kept for the others."""

from __future__ import annotations

from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from isel.tools.explain.build import Build
from isel.tools.explain.explanation import Explanation
from isel.tools.explain.paste.find import PastedFailure

if TYPE_CHECKING:
    from isel.llvm.trials.runner import Trials


class RealLlvm(ExitStack):
    """Use it as a context manager."""

    def explain(
        self, answer: Explanation, failure: PastedFailure, build: Build, wording: str = ""
    ) -> Explanation | None:
        """None without the extra, or for a target that it lacks. `wording` is the error's, if not "Cannot select"."""
        from isel.tools.explain.real_llvm.back_end import back_end_of
        from isel.tools.explain.real_llvm.pasted import explain_on_llvm

        back_end = back_end_of(build.back_end)
        return explain_on_llvm(answer, failure, build, back_end, self._trials, wording) if back_end else None

    @cached_property
    def _trials(self) -> Trials:
        from isel.llvm.run import Llvm
        from isel.llvm.trials.runner import Trials

        return self.enter_context(Trials(Llvm()))
