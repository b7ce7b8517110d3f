"""The GPU, PTX version and pointer widths that a table's settings come to."""

from __future__ import annotations

from typing import Final

from isel.select.settings import Settings
from isel.select.subtarget import Subtarget, split_features
from isel.support.diagnostics import IselError, Reporter, did_you_mean
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.targets.nvptx import gpus
from isel.targets.nvptx.ir_settings import with_known_ptx

GENERIC: Final = 0
GLOBAL: Final = 1
SHARED: Final = 3
CONSTANT: Final = 4
LOCAL: Final = 5
TENSOR: Final = 6
SHARED_CLUSTER: Final = 7
PARAM: Final = 101
DEVICE_PARAM: Final = 102  # from LLVM 23 on, which keeps 101 for a kernel's parameters
SPACE_NAMES: Final = {GLOBAL: "global", SHARED: "shared", CONSTANT: "const", LOCAL: "local", PARAM: "param"}

_SUFFIX_DIGITS = {"f": 2, "a": 3}
_FLAG_VALUES = {"": True, "1": True, "true": True, "0": False, "false": False}
_GENERAL_OPTIONS = ("enable-unsafe-fp-math", "fp-contract", "denormal-fp-math", "denormal-fp-math-f32")
# llc's options for this target, each with the last LLVM that has it.
_OPTIONS = {"nvptx-f32ftz": 10} | dict.fromkeys(
    (
        *("nvptx-fma-level", "nvptx-no-f16-math", "nvptx-prec-divf32", "nvptx-prec-sqrtf32", "nvptx-sched4reg"),
        *("nvptx-short-ptr", "nvptx-approx-log2f32", "nvptx-early-byval-copy", "nvptx-emit-init-fini-kernel"),
        *("nvptx-force-min-byval-param-align", "nvptx-lower-global-ctor-dtor-id", "nvptx-mad-wide-opt"),
        *("nvptx-no-f32x2", "nvptx-rsqrt-approx-opt", "nvptx-traverse-address-aliasing-limit"),
    ),
    22,
)


class NvptxSubtarget(NamedTuple):
    gpu: str  # "sm_90a"
    sm: int  # 90
    suffix: str  # "a", "f" or nothing
    ptx: int  # 63 for 6.3
    llvm: int
    has_short_pointers: bool
    records: Subtarget

    @property
    def full_sm(self) -> int:
        """The SM number with one more digit: 2 for an `f` target and 3 for an `a` target."""
        return 10 * self.sm + _SUFFIX_DIGITS.get(self.suffix, 0)

    def pointer_bits(self, address_space: int, generic_bits: int) -> int:
        if address_space == TENSOR and self.llvm >= 21:
            return 32
        is_short = address_space in (SHARED, CONSTANT, LOCAL) or (address_space == SHARED_CLUSTER and self.llvm >= 21)
        return 32 if is_short and self.has_short_pointers else generic_bits


def resolve(table: Table, settings: Settings, reporter: Reporter, llvm: int = 0) -> NvptxSubtarget:
    """`llvm` is the oldest version that can have made the input: it may know GPUs that the table does not."""
    llvm = max(llvm, table.llvm)
    features, processors = table.features, table.processors
    if llvm > table.llvm or not processors:
        features, processors = gpus.features(llvm), gpus.processors(llvm)
    if table.llvm <= gpus.NEWEST_LLVM and llvm >= gpus.NEWEST_LLVM:
        settings = with_known_ptx(settings, gpus.NEWEST_LLVM, reporter)
    gpu = settings.cpu or gpus.default_gpu(llvm)
    records = Subtarget(features, processors, gpu, settings.features, reporter, settings.triple)
    sm, suffix = max(map(gpus.split_gpu, records.features), key=_capability, default=(0, ""))
    sm = sm or gpus.split_gpu(gpus.default_gpu(llvm))[0]
    ptx = _newest_ptx(records.features) or gpus.OLDEST_PTX
    if llvm >= 22:
        minimum = gpus.minimum_ptx(f"sm_{sm}{suffix}")
        asked = _newest_ptx(records.features & {flag for flag, is_on in split_features(settings.features) if is_on})
        if 0 < asked < minimum:
            reporter.warn(f"LLVM {llvm} refuses +ptx{asked} for {gpu}; going on with +ptx{minimum}, the least it takes")
        ptx = max(ptx, minimum)
    _check_options(settings, llvm, reporter)
    return NvptxSubtarget(gpu, sm, suffix, ptx, llvm, bool(flag_option(settings, "nvptx-short-ptr")), records)


def _capability(gpu: tuple[int, str]) -> tuple[int, int]:
    return gpu[0], _SUFFIX_DIGITS.get(gpu[1], 0)


def _newest_ptx(flags: frozenset[str]) -> int:
    return max((int(flag[3:]) for flag in flags if flag.startswith("ptx") and flag[3:].isdecimal()), default=0)


def _check_options(settings: Settings, llvm: int, reporter: Reporter) -> None:
    known = {*_OPTIONS, *_GENERAL_OPTIONS}
    for name in settings.options:
        if name.startswith("nvptx-") and _OPTIONS.get(name, 0) < min(llvm, 22):
            hint = "" if name in _OPTIONS else did_you_mean(name, _OPTIONS)
            reporter.warn(f"LLVM {llvm} has no option '{name}', so it is ignored{hint}")
        elif name not in known and (hint := did_you_mean(name, known)):  # most of llc's do not bear on selection
            reporter.warn(f"the option '{name}' makes no difference to isel{hint}")


def flag_option(settings: Settings, name: str) -> bool | None:
    """A true-or-false option of llc, or None if it is not given."""
    text = settings.options.get(name)
    if text is not None and text.lower() not in _FLAG_VALUES:
        raise IselError(f"--option {name} takes true or false, not '{text}'")
    return None if text is None else _FLAG_VALUES[text.lower()]


def number_option(settings: Settings, name: str) -> int | None:
    text = settings.options.get(name)
    if text is not None and not (text.isdecimal() and len(text) < 10):
        raise IselError(f"--option {name} takes a number, as in {name}=1")
    return None if text is None else int(text)
