"""A change of settings in words, and as flags for llc and clang."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from isel.select.settings import Settings
from isel.targets.advice import Advisor, changed_options
from isel.tools.explain.build import Build
from isel.tools.explain.explanation import Fix, listed
from isel.tools.explain.verdict import Change

UPGRADE_THE_TOOL = "If yours comes inside another tool, upgrade that tool."
_CLANG_MATH_FLAGS = {
    "afn": "-fapprox-func",
    "contract": "-ffp-contract=fast",
    "arcp": "-freciprocal-math",
    "nsz": "-fno-signed-zeros",
}


def as_taken_by(llvm: int, advisor: Advisor, change: Change) -> Change:
    """The table's change, for an older LLVM that may ask for an option in place of a fast-math flag."""
    option, settings = advisor.option_for_flag(change.flag, llvm), change.settings
    return Change(settings._replace(options={**settings.options, option: ""})) if option else change


def fix_for(advisor: Advisor, old: Settings, change: Change, build: Build) -> Fix:
    if change.flag:
        summary = f"Give the operation the fast-math flag {change.flag} in the IR, if less precision will do."
        return Fix(summary, {"flags": change.flag}, clang=_CLANG_MATH_FLAGS.get(change.flag, "-ffast-math"))
    new = change.settings
    changes: dict[str, Any] = {}
    llc, words = [], []
    if new.cpu != old.cpu:
        changes["cpu"] = new.cpu
        llc.append(f"-mcpu={new.cpu}")
    if new.features != old.features:
        changes["features"] = new.features
        llc.append(f"-mattr={new.features}")
    if changes:
        words.append(f"compile {(advisor.difference if build.names_cpu else advisor.requirement)(old, new)}")
    if options := changed_options(old, new):
        changes["options"] = [f"{name}={value}" if value else name for name, value in new.options.items()]
        words.append(f"pass {listed(options, 'and')}")
    summary = " and ".join(words)
    caveat = advisor.caveat(old, new) if build.names_cpu else ""
    summary = f"{summary[0].upper()}{summary[1:]}."
    if not advisor.least_cpu:
        summary = on_condition(summary, [flag for flag in new.features.split(",") if flag not in old.features], build)
    summary = f"{summary} {caveat}".rstrip()
    return Fix(summary, changes, " ".join(llc + options), " ".join(advisor.clang_flags(old, new, build.cpu_flag)))


def on_condition(sentence: str, flags: Sequence[str], build: Build) -> str:
    """A report that does not show all of its flags may be from a build that has these features already."""
    if build.has_all_flags or not any(flag.startswith("+") for flag in flags):
        return sentence
    it = "them" if len(flags) > 1 else "it"
    if build.names_cpu:
        return f"{sentence.removesuffix('.')}, if your build does not turn {it} on yet."
    return f"{sentence.removesuffix('.')}, if your CPU has {it} and your build does not turn {it} on yet."


def upgrade(llvm: int, summary: str, fix: Fix | None = None) -> Fix:
    """Another LLVM, beside whatever else must change."""
    fix = fix or Fix()
    return fix._replace(summary=f"{fix.summary} {summary}".strip(), changes={**fix.changes, "llvm": llvm})


def upgrade_first(llvm: int, clause: str, fix: Fix) -> Fix:
    """The same where the other changes are of no use without it."""
    rest = f", and {fix.summary[0].lower()}{fix.summary[1:]}" if fix.summary else "."
    return upgrade(llvm, clause + rest, fix._replace(summary=""))
