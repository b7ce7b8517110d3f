"""Finds the least subtarget on which a module compiles, by trials on real LLVM, and why no lesser one will do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from isel.ir.syntax import unescape
from isel.llvm.run import Codegen
from isel.llvm.trials.operations import Operation, failing, module_of, operations_in
from isel.llvm.trials.runner import Trials, first_line
from isel.llvm.trials.subtargets import Subtargets, flags_of
from isel.support.tuples import NamedTuple
from isel.targets.ladder import Ladder
from isel.targets.target import Target
from isel.tools.needs.places import SourcePlaces


class Reason(NamedTuple):
    """Something in the module that the next lower subtarget does not have."""

    needs: str  # "sm_80", "PTX 7.0" or "+aes"; empty for what the newest subtarget lacks too
    operation: str  # empty where no one operation is to blame
    message: str  # of LLVM or of the assembler, on that lower subtarget
    is_assembly: bool = False
    lines: Sequence[int] = ()  # of the IR
    places: Sequence[str] = ()  # FILE:LINE in the source, where the IR has debug locations
    functions: Sequence[str] = ()


class Floor(NamedTuple):
    cpu: str
    features: str
    summary: str  # "sm_80 with PTX 7.0"; empty if no subtarget compiles the module
    because: Sequence[Reason]

    def document(self) -> dict[str, Any]:
        subtarget = {"cpu": self.cpu, "features": self.features} if self.summary else {"cpu": None, "features": None}
        return {**subtarget, "because": [each._asdict() for each in self.because]}


class FloorSearch:
    """`module` is as LLVM is given it, and names no CPU or features of its own."""

    def __init__(self, module: str, base: Codegen, target: Target, trials: Trials, ladder: Ladder | None) -> None:
        self._module = module
        self._base = base._replace(cpu="", features="")
        self._target = target
        self._trials = trials
        self._ladder = ladder
        self._objections: dict[tuple[int, str, str], str] = {}
        self._blocker: Operation | None = None
        self._places = SourcePlaces(module)
        operations = operations_in(module)
        invalid = [*failing(operations, lambda some: trials.compile(module_of(some, module), base).is_invalid)]
        self._operations = [each for each in operations if each not in invalid]

    def objection(self, codegen: Codegen, operations: Sequence[Operation] | None = None) -> str:
        """Why the subtarget will not do for the module, or for only these operations. Empty if it will."""
        text = self._module if operations is None else module_of(operations, self._module)
        key = hash(text), codegen.cpu, codegen.features
        if key not in self._objections:
            error, _, assembly = self._trials.compile(text, codegen)
            self._objections[key] = error or (self._ladder.objection(assembly) if self._ladder else "")
        return self._objections[key]

    def on_ladder(self, ladder: Ladder) -> Floor:
        rungs = [self._at(cpu, version) for cpu in ladder.cpus for version in ladder.fullest_versions(cpu)]
        if (fullest := self._first_working(rungs)) is None:
            return self._impossible(rungs)
        versions = [self._at(fullest.cpu, version) for version in ladder.versions(fullest.cpu)]
        least = self._first_working(versions) or fullest
        lower_cpus = [
            self._at(cpu, ladder.fullest_versions(cpu)[0]) for cpu in ladder.cpus[: ladder.cpus.index(least.cpu)]
        ]
        version = ladder.describe(least.features)
        because = [
            *(reason for lower in lower_cpus[-1:] for reason in self._reasons(least.cpu, lower, least)),
            *(
                reason
                for lower in versions[: versions.index(least)][-1:]
                for reason in self._reasons(version, lower, least)
            ),
        ]
        return Floor(least.cpu, least.features, f"{least.cpu} with {version}", because)

    def among(self, subtargets: Subtargets) -> Floor:
        if subtargets.cpus:
            rungs = [self._at(cpu, "") for cpu in subtargets.cpus]
            rungs += [mode for rung in rungs for mode in subtargets.in_other_modes(rung)]
            least = self._first_working(rungs)
            lower = {least.cpu: rungs[rungs.index(least) - 1]} if least and least != rungs[0] else {}
        else:
            is_plain = not self.objection(self._base)
            least = self._base if is_plain else subtargets.smallest(self._base, lambda each: not self.objection(each))
            flags = flags_of(least.features) if least else []
            lower = {flag: self._at("", ",".join(other for other in flags if other != flag)) for flag in flags}
        if least is None:
            return self._impossible(list(subtargets.rich(self._base))[::-1])
        because = [reason for needs, rung in lower.items() for reason in self._reasons(needs, rung, least)]
        summary = " with ".join(filter(None, (least.cpu, least.features))) or "nothing beyond the default CPU"
        return Floor(least.cpu, least.features, summary, because)

    def _impossible(self, rungs: Sequence[Codegen]) -> Floor:
        """Blames what no subtarget has. If there is no such thing, no one subtarget has all that the module uses."""
        blamed = list(self._failing(rungs[-1]))
        hopeless = [each for each in blamed if all(self.objection(rung, [each]) for rung in rungs)]
        because = [self._reason("", [each], self.objection(rungs[-1], [each])) for each in hopeless or blamed]
        return Floor("", "", "", because or [Reason("", "", first_line(self.objection(rungs[-1])))])

    def _at(self, cpu: str, features: str) -> Codegen:
        return self._base._replace(cpu=cpu, features=features)

    def _first_working(self, rungs: Sequence[Codegen]) -> Codegen | None:
        """An operation that fails is much quicker to try again than its module. But it may be dead code there."""
        found = next(filter(self._passes, rungs), None)
        below = rungs[: rungs.index(found)] if found else rungs
        if (below and not self.objection(below[-1])) or (found is None and self._blocker):
            return next((rung for rung in rungs if not self.objection(rung)), None)
        return found

    def _passes(self, codegen: Codegen) -> bool:
        if self._blocker and self.objection(codegen, [self._blocker]):
            return False
        if not self.objection(codegen):
            return True
        self._blocker = next(self._failing(codegen), None)
        return False

    def _failing(self, codegen: Codegen) -> Iterator[Operation]:
        return failing(self._operations, lambda some: bool(self.objection(codegen, some)))

    def _reasons(self, needs: str, lower: Codegen, least: Codegen) -> list[Reason]:
        named: dict[str, list[Operation]] = {}
        for operation in self._operations:
            named.setdefault(self._name(operation), []).append(operation)
        blamed = failing([group[0] for group in named.values()], lambda some: bool(self.objection(lower, some)))
        groups = [named[self._name(each)] for each in blamed if not self.objection(least, [each])]
        groups = groups or [[each] for each in self._failing(lower) if not self.objection(least, [each])]
        reasons = [self._reason(needs, group, self.objection(lower, group[:1])) for group in groups]
        return reasons or [Reason(needs, "", first_line(self.objection(lower)))]

    def _reason(self, needs: str, group: Sequence[Operation], message: str) -> Reason:
        lines = sorted(line for each in group for line in each.lines)
        places = [f"{file}:{line}" for file, line in sorted(set(filter(None, map(self._places.at, lines))))]
        functions = _distinct(name for each in group for name in each.functions)
        return Reason(needs, self._name(group[0]), first_line(message), group[0].is_assembly, lines, places, functions)

    def _name(self, operation: Operation) -> str:
        if not operation.is_assembly:
            return operation.name
        text = unescape(operation.name).decode(errors="replace")
        return "; ".join(self._target.mnemonics_in(text.splitlines())) or " ".join(text.split())


def _distinct(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(words))
