"""The GPUs, PTX versions and options to try when an NVPTX node does not select."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from isel.dag.nodes import Node
from isel.select.settings import Settings
from isel.select.subtarget import split_features
from isel.support.diagnostics import Reporter
from isel.support.releases import NEWEST, OLDEST
from isel.targets.advice import Advisor, Diagnosis, Guess, join_features
from isel.targets.nvptx import gpus
from isel.targets.nvptx.advice import errors, wording
from isel.targets.nvptx.advice.history import APPROXIMATION_BY_FLAG_SINCE
from isel.targets.nvptx.advice.libcalls import diagnose_library_call
from isel.targets.nvptx.advice.remarks import library_call_in, remarks_on
from isel.targets.nvptx.subtarget import PARAM, resolve

_UNSAFE_MATH = "enable-unsafe-fp-math"
_SUFFIX_ORDER = {"": 0, "a": 1, "f": 2}  # an `a` target has all that its `f` target has, and older LLVMs know it
_SUSPECTS = ("sm_30", "sm_70")  # the oldest in use, and the first to lose instructions
_OPTION_CHANGES = (
    (_UNSAFE_MATH, ""),
    ("nvptx-approx-log2f32", ""),
    ("nvptx-no-f16-math", "false"),
    ("nvptx-no-f32x2", "false"),
    ("nvptx-short-ptr", "false"),
)


def _rank(gpu: str) -> tuple[int, int]:
    number, suffix = gpus.split_gpu(gpu)
    return number, _SUFFIX_ORDER.get(suffix, 0)


def _names_ptx(settings: Settings) -> bool:
    return any(is_on and flag.startswith("ptx") for flag, is_on in split_features(settings.features))


class NvptxAdvisor(Advisor):
    processor_word = "GPU"
    least_cpu = "sm_20"
    address_spaces = (*Advisor.address_spaces, PARAM)

    def knows_cpu(self, cpu: str) -> bool:
        return not cpu or cpu in self._gpus

    def describe(self, settings: Settings) -> str:
        subtarget = resolve(self.table, settings, Reporter())
        return f"{subtarget.gpu} with {wording.ptx_name(subtarget.ptx)}"

    def completed(self, settings: Settings, conditions: Sequence[str], is_stated: bool) -> Guess:
        assumed = [] if settings.cpu or is_stated else [f"{_SUSPECTS[0]}, as no GPU is named"]
        if assumed and gpus.default_gpu(self.table.llvm) != _SUSPECTS[0]:
            settings = settings._replace(cpu=_SUSPECTS[0])
        subtarget = resolve(self.table, settings, Reporter())
        if is_stated and not settings.cpu:
            assumed.append(f"{subtarget.gpu}, llc's default")
        if not _names_ptx(settings):
            assumed.append(f"{wording.ptx_name(subtarget.ptx)}, the default for {subtarget.gpu}")
        return Guess(settings, tuple(assumed))

    def suspects(self, settings: Settings) -> Iterator[Guess]:
        """Some instructions are missing from the oldest GPUs, and some were withdrawn from newer ones."""
        for gpu in [settings.cpu] if settings.cpu else [gpu for gpu in self._gpus if gpu in _SUSPECTS]:
            changed = settings._replace(cpu=gpu)
            for suspect in [changed] if _names_ptx(settings) else [changed, self._with_newest_ptx(changed)]:
                yield Guess(suspect, (f"{self.describe(suspect)}, where it fails; the paste does not say",))

    def fixes(
        self, settings: Settings, conditions: Sequence[str], works: Callable[[Settings], bool]
    ) -> Iterator[Settings]:
        """The PTX version, then an option, then the GPU: the last is the only one that needs other hardware."""
        subtarget = resolve(self.table, settings, Reporter())
        own, ptx = subtarget.gpu, subtarget.ptx
        may_rise = works(self._with_ptx(settings, self._versions_for(own)[-1]))
        versions = [version for version in self._nearest_versions(own, ptx) if may_rise or version < ptx]
        if _names_ptx(settings) and (f"ptx{ptx}", True) not in split_features(settings.features):
            versions.insert(0, ptx)  # the version asked for is too old for the GPU, and `ptx` is the least that is not
        yield from filter(works, (self._with_ptx(settings, version) for version in versions))
        for name, value in _OPTION_CHANGES:
            if (name in settings.options) == (value == "false") and (self.table.llvm < 22 or name != _UNSAFE_MATH):
                yield from filter(works, [settings._replace(options={**settings.options, name: value})])
        later = [gpu for gpu in self._gpus if _rank(gpu) > _rank(own)]
        earlier = [gpu for gpu in self._gpus if _rank(gpu) < _rank(own)]
        for gpu in later + sorted(earlier, key=lambda gpu: 0 if _rank(gpu)[1] else -_rank(gpu)[0]):
            changed = settings._replace(cpu=gpu)
            if works(self._with_newest_ptx(changed)):
                keeps_ptx = not _names_ptx(settings) or ptx >= gpus.minimum_ptx(gpu)
                others = (self._with_ptx(changed, version) for version in self._nearest_versions(gpu, ptx))
                yield from filter(works, chain([changed] * keeps_ptx, others))

    def availability(self, settings: Settings, works: Callable[[Settings], bool]) -> str:
        everything = self._gpus
        newest = {gpu: self._with_newest_ptx(settings._replace(cpu=gpu)) for gpu in everything}
        oldest = {gpu: self._with_ptx(newest[gpu], self._versions_for(gpu)[0]) for gpu in everything}
        able = [gpu for gpu in everything if works(newest[gpu]) or (_rank(gpu)[1] and works(oldest[gpu]))]
        if not able:
            return ""
        versions = self._versions_for(able[0])
        first = next(version for version in versions if works(self._with_ptx(newest[able[0]], version)))
        ptx = f"{wording.ptx_name(first)} or later" if first > gpus.OLDEST_PTX else ""
        if able == everything:
            return ptx and f"{ptx}, on any GPU"
        if able == everything[-len(able) :]:
            return f"{able[0]} or later" + (ptx and f", with {ptx}")
        later = everything[everything.index(able[-1]) + 1 :]
        if later and works(oldest[later[0]]):
            return f"{able[0]} to {able[-1]}, or {later[0]} with an old PTX version"
        return f"one of {', '.join(able)} (no other GPU, not even a later one)" + (ptx and f", with {ptx}")

    def requirement(self, old: Settings, new: Settings) -> str:
        if new.cpu == old.cpu and new.features != old.features:
            return f"with {wording.ptx_name(self._ptx(new))}"
        return self.difference(old, new)

    def caveat(self, old: Settings, new: Settings) -> str:
        if new.cpu == old.cpu:
            return "The GPU can stay." if new.features != old.features else ""
        (number, suffix), own = _rank(new.cpu), _rank(old.cpu)[0]
        runs = not own or number == own or (number < own and not suffix) or new.cpu.endswith("f")
        return "" if runs else f"Code for {new.cpu} does not run on {old.cpu}."

    def remarks(self, operation: str, node: Node | None) -> list[str]:
        return remarks_on(operation, node, self.table.llvm)

    def missing_libcall(self, node: Node, surroundings: Sequence[str]) -> str:
        return library_call_in(node, surroundings)

    def library_call(self, name: str) -> Diagnosis:
        return diagnose_library_call(name)

    def diagnose(self, message: str, settings: Settings) -> Diagnosis | None:
        if versions := errors.newest_ptx_in(message):
            return self._too_new_for_ptxas(*versions, settings)
        if found := re.search(r"Unresolved extern function '([\w$]+)'", message):
            return errors.unresolved(found[1])
        if found := re.search(r"Value '(sm_\w+)' is not defined", message):
            return errors.unknown_to_ptxas(found[1])
        settings = settings._replace(cpu=errors.gpu_blamed_in(message) or settings.cpu)
        requirement = errors.requirement_in(message)
        if requirement is None:
            return None

        def works(changed: Settings) -> bool:
            subtarget = resolve(self.table, changed, Reporter())
            return requirement.has_gpu(subtarget.gpu) and subtarget.ptx >= requirement.ptx

        able = [gpu for gpu in self._gpus if requirement.has_gpu(gpu)]
        gpu = (
            f"one of {', '.join(able)}" if requirement.only else f"sm_{requirement.sm} or later" * bool(requirement.sm)
        )
        ptx = f"{wording.ptx_name(requirement.ptx)} or later" * bool(requirement.ptx)
        reason = f"The message asks for {', with '.join(filter(None, (gpu, ptx)))}."
        if not works(settings):
            return Diagnosis(reason, "", (), settings, next(self.fixes(settings, (), works), None))
        if requirement.ptx and _names_ptx(settings) and self._ptx(settings) == gpus.minimum_ptx(settings.cpu):
            changed = self._with_ptx(settings, self._ptx(settings))
            if changed.features != settings.features:  # the version that was asked for is too old for the GPU
                return Diagnosis(reason, "", (), settings, changed)
        if requirement.ptx and not _names_ptx(settings):  # something has asked for less than the default
            return Diagnosis(reason, "", (), settings, self._with_ptx(settings, self._ptx(settings)))
        summary = f"That holds for {self.describe(settings)}, so check which flags reach this file."
        return Diagnosis(reason, summary, (), settings)

    def _too_new_for_ptxas(self, asked: int, newest: int, settings: Settings) -> Diagnosis:
        reason = f"The code is {wording.ptx_name(asked)}, and this ptxas takes at most {wording.ptx_name(newest)}."
        toolkit = f"the ptxas of {errors.first_cuda(asked)} or newer"
        known = [version for version in self._versions_for("") if version <= newest]
        settings = self._with_ptx(settings, asked)
        if not known or gpus.minimum_ptx(settings.cpu) > known[-1]:
            return Diagnosis(reason, f"Use {toolkit}: this one is too old for {settings.cpu or 'LLVM'}.", (), settings)
        summary = f"That holds if the code needs nothing newer, which `isel needs` tells. Or else use {toolkit}."
        return Diagnosis(reason, summary, (), settings, self._with_ptx(settings, known[-1]))

    def first_llvm(self, settings: Settings) -> int:
        asked = {flag for flag, is_on in split_features(settings.features) if is_on} | {settings.cpu}
        for llvm in range(NEWEST, OLDEST, -1):
            added = {feature.flag for feature in gpus.features(llvm)} - {old.flag for old in gpus.features(llvm - 1)}
            if asked & added:
                return llvm
        return 0

    def option_for_flag(self, flag: str, llvm: int) -> str:
        return _UNSAFE_MATH if flag == "afn" and llvm < APPROXIMATION_BY_FLAG_SINCE <= self.table.llvm else ""

    def in_words(self, text: str) -> str:
        def named(numbers: re.Match[str]) -> str:
            return re.sub(r"\b\d+[023]\b", lambda sm: wording.full_gpu_name(int(sm[0])), numbers[1])

        listing = r"getFullSmVersion(?:\(\))? ((?:to be|is|==) (?:\d+(?:, | or ))*\d+)"
        return re.sub(listing, lambda numbers: f"the GPU {named(numbers).replace('==', 'to be')}", text)

    def condition_in_words(self, code: str) -> str:
        return wording.condition_in_words(code)

    def readings_in_words(self, values: Mapping[str, object]) -> str:
        return wording.readings_in_words(values)

    def clang_flags(self, old: Settings, new: Settings, cpu_flag: str = "") -> list[str]:
        """clang always turns on a PTX version of its own, and the newest that is on counts: none can be lowered."""
        ptx = self._ptx(new)
        if new.cpu == old.cpu and ptx < self._ptx(old):
            return []
        flags = [f"{cpu_flag or '--cuda-gpu-arch'}={new.cpu}"] if new.cpu != old.cpu else []
        if (new.cpu, new.features) != (old.cpu, old.features):
            flags.append(f"-Xclang -target-feature -Xclang +ptx{ptx}")
        options = super().clang_flags(new._replace(options=old.options), new)
        return flags + ["-ffast-math" if flag.endswith(_UNSAFE_MATH) else flag for flag in options]

    def _ptx(self, settings: Settings) -> int:
        return resolve(self.table, settings, Reporter()).ptx

    @cached_property
    def _gpus(self) -> list[str]:
        names = [processor.name for processor in self.table.processors] or gpus.gpus(self.table.llvm)
        return sorted((name for name in names if gpus.split_gpu(name)[0]), key=_rank)

    @cached_property
    def _ptx_versions(self) -> Sequence[int]:
        flags = [feature.flag for feature in self.table.features]
        known = sorted(int(flag[3:]) for flag in flags if re.fullmatch(r"ptx\d{2,3}", flag))
        return known or gpus.ptx_versions(self.table.llvm)

    def _versions_for(self, gpu: str) -> list[int]:
        least = gpus.minimum_ptx(gpu)
        return [version for version in self._ptx_versions if version >= least] or [self._ptx_versions[-1]]

    def _nearest_versions(self, gpu: str, current: int) -> list[int]:
        others = (version for version in self._versions_for(gpu) if version != current)
        return sorted(others, key=lambda version: (version < current, abs(version - current)))

    def _with_newest_ptx(self, settings: Settings) -> Settings:
        return self._with_ptx(settings, self._versions_for(settings.cpu)[-1])

    @staticmethod
    def _with_ptx(settings: Settings, version: int) -> Settings:
        kept = [feature for feature in split_features(settings.features) if not feature[0].startswith("ptx")]
        return settings._replace(features=join_features([*kept, (f"ptx{version}", True)]))
