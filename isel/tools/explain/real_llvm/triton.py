"""A pasted failure, put to the LLVM inside Triton: a small function that calls the intrinsic stands in for the IR."""

from __future__ import annotations

from itertools import islice

from isel.llvm.engines import TRITON, open_llvm
from isel.llvm.trials.calls import Calls
from isel.llvm.trials.runner import Trials
from isel.session.input import Input
from isel.session.ir import compile_ir
from isel.session.request import Request
from isel.support.diagnostics import Reporter
from isel.tools.explain.build import build_of
from isel.tools.explain.explanation import Explanation
from isel.tools.explain.paste.find import PastedFailure
from isel.tools.explain.real_llvm.ir import IrExplainer

_MOST_CALLS = 24
_STANDS_IN = "The message has no operands, so this is for a call that isel made up, which fails in the same way."


def explain_on_triton(failure: PastedFailure, request: Request, reporter: Reporter) -> Explanation | None:
    """None, with a note, if no such function fails as the paste did."""
    llvm, build = open_llvm(request.llc, TRITON), build_of(failure, request)
    target = build.back_end
    settings = build.settings._replace(triple=build.settings.triple or target.triple)
    request = request._replace(settings=settings, function="")
    if signature := llvm.library.signature(failure.operation):
        with Trials(llvm) as trials:
            calls = Calls(failure.operation, signature, target.trials, trials)
            for sample in filter(None, map(calls.sample, islice(calls.choices(), _MOST_CALLS))):
                compilation, settings = compile_ir(Input("", module=sample.module.encode()), request, Reporter())
                error = trials.compile(sample.module, compilation.codegen).error
                if "Cannot select" in error and failure.operation in error:
                    (answer,) = IrExplainer(compilation, request, settings, trials, reporter).explain()
                    return answer._replace(
                        reason=answer.reason.partition(", on `")[0].rstrip(".") + ".",
                        location=failure.location,
                        functions=(),
                        occurrences=failure.occurrences,
                        inferred=build.inferences,
                        remarks=(*answer.remarks, _STANDS_IN),
                    )
    reporter.note(f"isel has no small function that fails on {llvm.name} as {failure.operation} did; give the IR")
    return None
