"""Which question a PTX mnemonic asks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from isel.machine.code import Code
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.targets.nvptx.subtarget import resolve
from isel.targets.nvptx.wants import arithmetic, memory
from isel.targets.nvptx.wants.question import Question
from isel.targets.wants import Guide, Mnemonic, Site


class _Topic(NamedTuple):
    mnemonics: str  # a regular expression for the start of those that ask it
    sites: Callable[[Question], Iterable[Site]]
    sought: str


# A mnemonic may ask several: `fma.rn.ftz.f32` may lack only the flushing, or the fusing too.
_TOPICS = (
    _Topic(r"(?:ld)?\.(?:.*\.)?nc\b", memory.read_only_sites, "such load that is not yet read-only"),
    _Topic(r"(?:ld|st)?\.(?:.*\.)?v[248]\b", memory.vector_sites, "run of narrower accesses that lie side by side"),
    _Topic(
        r"(?:ld|st|atom|red)?\.(?:.*\.)?(?:global|shared|local|const)\b(?!:)",
        memory.space_sites,
        "such access that is generic",
    ),
    _Topic(
        r"(?:add|sub|mul|fma|neg|abs|min|max)?\.(?:.*\.)?(?:b?f16|f32)x2$",
        arithmetic.packed_sites,
        "pair of such operations on single values",
    ),
    _Topic(r"(?:div|rcp|sqrt)?\.(?:approx|full)\b|rsqrt\b", arithmetic.approximate_sites, "exact form of it"),
    _Topic(r"\w*\.(?:.*\.)?ftz\b", arithmetic.flushing_sites, "such operation on floats that keeps denormals"),
    _Topic(r"fma\b", arithmetic.fused_sites, "sum of a product of floats"),
    _Topic(r"mad\.wide\b", arithmetic.wide_sites, "sum of a mul.wide"),
)


class PtxGuide(Guide):
    def __init__(self, table: Table) -> None:
        self._table = table

    def mnemonic(self, text: str) -> Mnemonic:
        return Mnemonic(f".{text}" if re.fullmatch(r"ftz|nc|approx|v[248]|(?:b?f16|f32)x2", text) else text, _plain)

    def sites(self, wanted: Mnemonic, code: Code, settings: Settings) -> Iterable[Site]:
        question = Question(wanted, code, settings, resolve(self._table, settings, Reporter()))
        sites = [site for topic in _topics_of(wanted) for site in topic.sites(question)]
        return map(_without_clang, sites) if question.is_triton else sites

    def sought(self, wanted: Mnemonic) -> str:
        return ", and no ".join(topic.sought for topic in _topics_of(wanted))


def _topics_of(wanted: Mnemonic) -> list[_Topic]:
    is_place = re.search(r":\d+$", wanted.text)
    return [topic for topic in _TOPICS if re.match(topic.mnemonics, wanted.text) and not is_place]


def _without_clang(site: Site) -> Site:
    obstacles = (
        obstacle._replace(remedies=tuple(remedy._replace(clang="") for remedy in obstacle.remedies))
        for obstacle in site.obstacles
    )
    return site._replace(obstacles=tuple(obstacles))


def _plain(mnemonic: str) -> str:
    """LLVM 22 loads and stores bits, where people and older versions name a type."""
    return re.sub(r"\.[fsu](\d+)$", r".b\1", mnemonic) if mnemonic.startswith(("ld.", "st.")) else mnemonic
