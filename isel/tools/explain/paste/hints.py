"""What the text around a failure says about the compiler: its target, CPU, features and LLVM version."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from isel.support.releases import NEWEST, OLDEST
from isel.support.tuples import NamedTuple
from isel.targets.registry import TARGETS, target_named, target_of_intrinsic, target_of_triple
from isel.targets.target import Target
from isel.tools.explain.paste.find import PastedFailure

ANY_VERSION = range(2, 100)

_BACK_END = (
    r"Running pass '(?!Function|CallGraph)([\w/ -]{1,40}?) (?:DAG->DAG|(?:Pattern )?Instruction Selection)"
    r"|(?<![A-Za-z])([A-Z][A-Za-z0-9]{1,15}?)DAGToDAGISel::|libLLVM(?!Global|Code)(\w{2,15}?)CodeGen\b"
)
_TRIPLE = r"""(?:(?<![\w-])--?(?:m?triple|target|march)[= ]"?\s?"?|target triple = ")(?!armv[\d.]+-a)([\w.-]{3,80})"""
# A driver's --target may be the host's, but llc and clang -cc1 compile for one target only.
_CRASHED_TRIPLE = (
    r"Program arguments: \S{0,400}(?:\bllc\S{0,8}|(?= -cc1 ))"
    r"(?: [^\n]{0,2000}?)? --?(?:m?triple|march)[= ]([\w.-]{3,80})"
)
_ANY_TRIPLE = r"(?<![\w-])\w{3,12}-(?:unknown|pc|apple|none|linux|nvidia|amd|w64)-\w+"
_VERSIONS = (
    r"(?<!Apple )\b(?:LLVM|clang|flang(?:-new)?) version:? (\d{1,2})\.\d",
    r"\b(?:llc|clang(?:\+\+)?|opt|lli|lld|libLLVM|libclang-cpp|[Ll][Ll][Vv][Mm]|llvm-project)"
    r"(?:-|@|/|\.so\.|\w{0,30}\.so\.)"
    r"(\d{1,2})(?:git|svn|jl|rc\d?)?(?![\w]|\.\d+\.\d+\.\d)",
    r"\b(?:LLVM|[Cc]lang|llvm):? ?(\d{1,2})(?:\.\d|\b(?![-:]))|/lib/(\d{1,2})/libLLVM_h\.jl",
)
_CPU = r"""(?<![\w-])(?:--?(?:mcpu|target-cpu)[= ]|-C ?target-cpu=|target-cpu"=)["' ]{0,3}([\w.-]{2,40})"""
_FEATURES = (
    r"""(?<![\w-])(?:--?(?:mattr|target-feature)[= ]|-C ?target-feature=|target-features"=)["' ]{0,3}([-+][\w.,+-]+)"""
)
_UNKNOWN_CPU = r"'([\w.-]{1,40})' is not a recognized processor"


class Hint(NamedTuple):
    value: str = ""
    evidence: str = ""  # the words that say so


class Hints(NamedTuple):
    target: Hint = Hint()  # the back end that was running, by its nodes, its passes or the intrinsic
    mentioned_target: Hint = Hint()  # by its own words anywhere in the text
    loose_target: Hint = Hint()  # by a triple anywhere in the text, which may be the host's
    triple: Hint = Hint()
    cpu: Hint = Hint()
    features: Hint = Hint()
    versions: range = ANY_VERSION
    version_evidence: str = ""
    rejected_cpus: tuple[str, ...] = ()  # those that the user's LLVM said it does not know


def first_hint(expression: str, texts: Sequence[str]) -> Hint:
    """The first match in the first text that has one. The value is its first group that took part."""
    for text in texts if expression else ():
        if found := re.search(expression, text):
            return Hint(next(filter(None, found.groups())), found[0].strip())
    return Hint()


def cpu_in(texts: Sequence[str], names: Collection[str]) -> Hint:
    """One that stands anywhere in the text. A name that could be another word counts only after `-march=`."""
    for text in texts:
        for found in re.finditer(r"(?<![\w./%$@-])(-march=)?([a-z][a-z\d]+(?:[-_][a-z\d]+)*)(?![\w/]|\.\w)", text):
            if found[2] in names and (found[1] or _is_unmistakable(found[2])):
                return Hint(found[2], found[0])
    return Hint()


def _is_unmistakable(name: str) -> bool:
    is_triples_word = target_of_triple(name) or name.startswith("generic")
    return len(name) > 5 and not is_triples_word and bool(re.search(r"[\d-]|(?:lake|well|bridge|rapids)$", name))


def driver_features(texts: Sequence[str], names: Collection[str]) -> Hint:
    """Those that a compiler's own flags turn on, as `-mavx2` and `-march=armv8-a+crc` do."""
    for text in texts:
        found = re.findall(r"(?<!\S)-m(no-)?([\w.-]+)(?![\w=])", text)
        flags = ["-+"[not negation] + name for negation, name in found if name in names]
        suffixes = "".join(re.findall(r"(?<!\S)-m(?:arch|cpu)=[\w.-]+(\+[\w.+-]+)", text)[:1]).split("+")
        if flags := flags + [f"+{name}" for name in suffixes if name and name in names]:
            return Hint(",".join(dict.fromkeys(flags)), "the compiler's flags")
    return Hint()


def _name_of(target: Target | None) -> str:
    return target.name if target else ""


def hints_for(failure: PastedFailure) -> Hints:
    """All that does not depend on knowing the target's own spellings."""
    texts = failure.surroundings
    target = _target(failure)
    triples = (Hint(found[1], found[0]) for text in texts for found in re.finditer(_TRIPLE, text))
    triple = next(
        (
            hint
            for hint in triples
            if (owner := _name_of(target_of_triple(hint.value))) and owner == (target.value or owner)
        ),
        Hint(),
    )
    mentioned = (Hint(found[0], found[0]) for text in texts for found in re.finditer(_ANY_TRIPLE, text))
    loose = next(
        (
            hint
            for hint in mentioned
            if (owner := _name_of(target_of_triple(hint.value))) and owner == (target.value or owner)
        ),
        Hint(),
    )
    triple = loose if target.value and not triple.value else triple
    named = (first_hint(each.clues.text, texts)._replace(value=each.name) for each in TARGETS)
    rejected = tuple(dict.fromkeys(name for text in texts for name in re.findall(_UNKNOWN_CPU, text)))
    return Hints(
        target,
        next((hint for hint in named if hint.evidence), Hint()),
        loose._replace(value=_name_of(target_of_triple(loose.value))),
        triple,
        first_hint(_CPU, texts),
        _features(texts),
        *_versions(failure),
        rejected,
    )


def _target(failure: PastedFailure) -> Hint:
    """The back end that was running. An intrinsic's name says only which one should have been."""
    hint = first_hint(r"\b([A-Z][A-Za-z0-9]{1,15}?)ISD::\w+", [failure.tree.text if failure.tree else ""])
    hint = hint if hint.value else first_hint(_BACK_END, failure.surroundings[:-1])
    if hint.value:
        return hint._replace(value=target_named(hint.value).name)
    crashed = first_hint(_CRASHED_TRIPLE, failure.surroundings[:1])
    if compiled_for := _name_of(target_of_triple(crashed.value)):
        return Hint(compiled_for, crashed.value)
    names = failure.operation, *re.findall(r"= (llvm\.[\w.]+)", failure.tree.text if failure.tree else "")
    return next((Hint(owner.name, name) for name in names if (owner := target_of_intrinsic(name))), Hint())


def _features(texts: Sequence[str]) -> Hint:
    """Those of one command line, which may give them one flag at a time."""
    for text in texts:
        if found := re.search(_FEATURES, text):
            line = text[found.start() : found.start() + 20_000].partition("\n")[0]
            return Hint(",".join(flags.strip(",") for flags in re.findall(_FEATURES, line)), found[0])
    return Hint()


def _versions(failure: PastedFailure) -> tuple[range, str]:
    """The syntax sets bounds. A number in the text counts only within them, since it may be another tool's."""
    first, last, evidence = ANY_VERSION[0], ANY_VERSION[-1], ""
    for low, high, clue in _syntax_clues(failure):
        if low <= last and high >= first and (low > first or high < last):
            first, last, evidence = max(first, low), min(last, high), evidence or clue
    for expression in _VERSIONS:
        for found in (found for text in failure.surroundings for found in re.finditer(expression, text)):
            if max(first, 3) <= (number := int(next(filter(None, found.groups())))) <= min(last, NEWEST + 10):
                return range(number, number + 1), found[0]
    return range(first, last + 1), evidence


def _syntax_clues(failure: PastedFailure) -> list[tuple[int, int, str]]:
    oldest, newest = ANY_VERSION[0], ANY_VERSION[-1]
    clues = []
    if (tree := failure.tree) is not None and tree.text:
        if tree.has_old_memory_syntax or "%vreg" in tree.text:
            clues.append((oldest, 6, "the syntax of the tree"))
        span = tree.dag().llvm_versions
        low, high = span[0] if span[0] > OLDEST else oldest, span[-1] if span[-1] < NEWEST else newest
        clues.append((low, high, "the syntax of the tree"))
        if re.search(r"(?m)^\w+: \w+ = (?:(?:Target)?Constant<|Register |undef$)", tree.text):
            clues.append((oldest, 20, "the syntax of the tree"))
    if "bug report to https://github.com/llvm/" in failure.surroundings[0]:
        clues.append((13, newest, "the address for bug reports"))
    elif "bug report to https://bugs.llvm.org" in failure.surroundings[0]:
        clues.append((11, 14, "the address for bug reports"))
    return clues
