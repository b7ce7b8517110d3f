"""The settings that a module asks for beyond its triple and GPU: short pointers, and those of its producer."""

from __future__ import annotations

import re

from isel.select.settings import Settings
from isel.select.subtarget import split_features
from isel.support.diagnostics import Reporter
from isel.targets.nvptx import gpus

_SHORT_POINTERS = "nvptx-short-ptr"
# What Triton passes to LLVM, each with the first LLVM that has the option.
_TRITON_OPTIONS = {"fp-contract": ("fast", 10), "nvptx-mad-wide-opt": ("", 22), _SHORT_POINTERS: ("", 10)}
TRITON_FLAGS = [name for name, (value, _) in _TRITON_OPTIONS.items() if not value]  # fusion is each kernel's choice
_TRITON_MARKS = r'(?m)^(?:!\d+ = [^\n]*producer: "triton"|@global_smem = external [^\n]*addrspace\(3\))'


def is_from_triton(text: str) -> bool:
    return ('"triton"' in text or "@global_smem" in text) and re.search(_TRITON_MARKS, text) is not None


def _has_short_pointers(text: str, triple: str) -> bool | None:
    """None if the module states no layout."""
    layout = re.search(r'(?m)^[ \t]*target datalayout *= *"([^"\n]+)"', text)
    parts = layout[1].split("-") if layout else []
    return "p3:32:32" in parts and "p:32:32" not in parts and triple.partition("-")[0] != "nvptx" if layout else None


def with_layouts_options(settings: Settings, text: str, reporter: Reporter) -> Settings:
    if _SHORT_POINTERS in settings.options or not _has_short_pointers(text, settings.triple):
        return settings
    reporter.note(f"taking --option {_SHORT_POINTERS} from the IR, whose data layout has p3:32:32")
    return settings._replace(options={**settings.options, _SHORT_POINTERS: ""})


def with_tritons_options(settings: Settings, text: str, llvm: int, reporter: Reporter) -> Settings:
    """An option that the user gave stays as it is."""
    if not is_from_triton(text):
        return settings
    added = {name: value for name, (value, since) in _TRITON_OPTIONS.items() if llvm >= since}
    if _has_short_pointers(text, settings.triple) is False:
        del added[_SHORT_POINTERS]
    new = [
        f"--option {name}{'=' * bool(value)}{value}" for name, value in added.items() if name not in settings.options
    ]
    if new:
        reporter.note(f"Triton made this IR, so Triton's options apply: {' '.join(new)}; your --option overrides each")
    return settings._replace(options={**added, **settings.options})


def with_known_ptx(settings: Settings, llvm: int, reporter: Reporter) -> Settings:
    """LLVM would ignore a PTX version that is too new for it, and fall back to the oldest that has the GPU."""
    newest = gpus.ptx_versions(llvm)[-1]
    flags = list(split_features(settings.features))
    too_new = [name for name, is_on in flags if is_on and re.fullmatch(r"ptx\d{2,3}", name) and int(name[3:]) > newest]
    if not too_new or llvm > gpus.NEWEST_LLVM:
        return settings
    reporter.note(f"LLVM {llvm} does not know +{too_new[-1]}; going on with +ptx{newest}, the newest that it has")
    kept = ("-+"[is_on] + (f"ptx{newest}" if name in too_new else name) for name, is_on in flags)
    return settings._replace(features=",".join(kept))
