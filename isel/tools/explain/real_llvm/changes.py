"""A change of subtarget that trials have found, in words and as flags."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from isel.llvm.run import Codegen
from isel.llvm.trials.subtargets import Subtargets, Works, added_flags
from isel.tools.explain.build import Build
from isel.tools.explain.explanation import Fix, listed
from isel.tools.explain.fix import on_condition

_CPUS_NAMED = 4


def describe(codegen: Codegen) -> str:
    cpu = codegen.cpu or "the default CPU"
    return f"{cpu} with {codegen.features}" if 0 < len(codegen.features) < 60 else cpu


def difference(old: Codegen, new: Codegen) -> str:
    """`for gfx908`, `with +aes`, or both."""
    flags = ",".join(added_flags(old, new))
    return " ".join([f"for {new.cpu}"] * (new.cpu != old.cpu) + [f"with {flags}"] * bool(flags))


def tried_fix(subtargets: Subtargets, old: Codegen, new: Codegen, build: Build) -> Fix:
    """The change was tried on LLVM."""
    flags = added_flags(old, new)
    changes: dict[str, Any] = {}
    llc, clang = [], [f"-Xclang -target-feature -Xclang {flag}" for flag in flags]
    if new.cpu != old.cpu:
        changes["cpu"] = new.cpu
        llc.append(f"-mcpu={new.cpu}")
        clang.insert(0, f"{build.cpu_flag or '-mcpu'}={new.cpu}")
    if flags:
        changes["features"] = new.features
        llc.append(f"-mattr={new.features}")
    summary = on_condition(f"Compile {difference(old, new)}.", flags, build)
    return Fix(
        " ".join([summary, *_caveats(subtargets, old, new, build)]), changes, " ".join(llc), " ".join(clang), True
    )


def availability(subtargets: Subtargets, fix: Codegen, old: Codegen, works: Works) -> str:
    if subtargets.cpus:
        return _runs_of(subtargets, subtargets.all_working_cpus(fix, works))
    needed = [flag[1:] for flag in added_flags(old, fix) if flag.startswith("+")]
    cpus = subtargets.cpus_with(needed) if needed else []
    if not cpus:
        return ""
    examples = listed(cpus[:_CPUS_NAMED])
    return f"a CPU with {listed(needed, 'and')}{', such as' if cpus[_CPUS_NAMED:] else ':'} {examples}"


def _runs_of(subtargets: Subtargets, able: list[str]) -> str:
    """A later GPU does not always have what an earlier one has, so no gap is hidden."""
    runs: list[list[str]] = [[]]
    for cpu in subtargets.cpus:
        if cpu in able:
            runs[-1].append(cpu)
        elif runs[-1]:
            runs.append([])
    parts = (part for run in runs for part in ([f"{run[0]} to {run[-1]}"] if len(run) > 3 else run))
    return listed(list(parts), most=20)


def _caveats(subtargets: Subtargets, old: Codegen, new: Codegen, build: Build) -> Iterator[str]:
    cpu = build.settings.cpu
    if new.cpu != old.cpu and cpu in subtargets.cpu_names:
        yield f"Code for {new.cpu} may not run on {cpu}."
    elif cpu in subtargets.cpu_names and not subtargets.cpus:
        has = subtargets.enabled(Codegen("", cpu))
        lacking = [flag[1:] for flag in added_flags(old, new) if flag[0] == "+" and flag[1:] not in has]
        if lacking:
            yield f"The code then runs only on a CPU with {listed(lacking, 'and')}, which {cpu} does not promise."
