"""The target, settings and LLVM version under which a failure is examined: the user's flags, then the paste's hints."""

from __future__ import annotations

import re

from isel.dag.dump.printer import format_node
from isel.dag.nodes import UNKNOWN, Node
from isel.dag.versions import ATOMIC_VALUE_FIRST_SINCE
from isel.select.settings import Settings
from isel.session.request import Request
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import shape
from isel.table.model import Table
from isel.targets.registry import DEFAULT, TARGETS, target_named, target_of_triple
from isel.targets.target import Target
from isel.tools.explain.paste.find import PastedFailure
from isel.tools.explain.paste.hints import ANY_VERSION, Hint, Hints, cpu_in, driver_features, first_hint, hints_for
from isel.tools.explain.paste.tree import PastedTree

_NAMELESS, _NAMELESS_ATOMIC = "<<Unknown DAG Node>>", "AtomicLoadFSub"
_LLC_COMMAND = r"\b(llc)(?:-\d+|\.exe)? [^\n]{0,400}?\.(?:ll|bc)\b"


class Build(NamedTuple):
    """What is known of the compilation that failed."""

    target: str  # empty if nothing says
    settings: Settings
    versions: range  # of the LLVM that failed
    inferred: tuple[str, ...] = ()  # each with its evidence, but for the version
    version_evidence: str = ""
    has_all_flags: bool = False  # so that no CPU, or no features, means the default rather than that they are not known
    rejected_cpu: str = ""  # the CPU that was asked for, if that LLVM said it does not know it
    is_target_presumed: bool = False  # from nothing but the name of the intrinsic
    other_cpus: tuple[str, ...] = ()  # a build for several GPUs names them all, and fails for one
    names_cpu: bool = True  # or is known to leave it at the default
    cpu_flag: str = ""  # by which the pasted clang command takes its CPU, if not the usual one

    @property
    def back_end(self) -> Target:
        return target_named(self.target) if self.target else DEFAULT

    @property
    def inferences(self) -> tuple[str, ...]:
        version = f"{versions_text(self.versions)}, from {_quoted(self.version_evidence)}"
        return (*self.inferred, version) if self.version_evidence else self.inferred


def versions_text(versions: range) -> str:
    first, last = versions[0], versions[-1]
    if first == last:
        return f"LLVM {first}"
    if last == ANY_VERSION[-1]:
        return f"LLVM {first} or newer"
    return f"LLVM {last} or older" if first == ANY_VERSION[0] else f"LLVM {first} to {last}"


def build_of(failure: PastedFailure, request: Request, known: Target | None = None) -> Build:
    """`known` is the target, if the wording of the error has shown it."""
    hints, settings = hints_for(failure), request.settings
    stated = target_of_triple(settings.triple) or known
    target = Hint(stated.name) if stated else _target(failure, hints, request.table is not None)
    name = target.value or (target_named(request.table.target).name if request.table else "")
    back_end = target_named(name) if name else DEFAULT
    shows_llc = bool(first_hint(_LLC_COMMAND, failure.surroundings[:2]).value)
    if back_end.clues.cpus:
        hints = _in_own_spellings(back_end, failure, hints, shows_llc)
    elif not shows_llc:
        hints = _by_known_names(back_end, request.table, failure, hints)
    rejected = hints.cpu.value if hints.cpu.value in hints.rejected_cpus else ""
    inferred = [("the target", target)]
    if not settings.triple and name and target_of_triple(hints.triple.value) is back_end:
        settings = settings._replace(triple=hints.triple.value)
    if not request.states_cpu:
        settings = settings._replace(cpu=hints.cpu.value)
        inferred.append(("", hints.cpu))
    if not request.states_features:
        settings = settings._replace(features=hints.features.value)
        inferred.append(("", hints.features))
    versions = range(request.llvm, request.llvm + 1) if request.llvm else hints.versions
    has_all_flags = (request.states_cpu and request.states_features) or shows_llc
    lines = (f"{label} {value}, from {_quoted(evidence)}".lstrip() for label, (value, evidence) in inferred if evidence)
    return Build(
        name,
        settings,
        versions,
        tuple(lines),
        version_evidence="" if request.llvm else hints.version_evidence,
        has_all_flags=has_all_flags,
        rejected_cpu=rejected if rejected == settings.cpu else "",
        is_target_presumed=target.evidence == failure.operation and not (settings.triple or settings.cpu),
        other_cpus=() if request.states_cpu else _other_cpus(back_end, failure, settings.cpu),
        names_cpu=bool(settings.cpu) or request.states_cpu or has_all_flags,
        cpu_flag=next(
            (flag for flag, clue in back_end.clues.cpu_flags if first_hint(clue, failure.surroundings).value), ""
        ),
    )


def _other_cpus(target: Target, failure: PastedFailure, cpu: str) -> tuple[str, ...]:
    found = (name for clue in target.clues.cpus[:1] for text in failure.surroundings for name in re.findall(clue, text))
    named = map(target.cpu_for, found)
    return tuple(name for name in dict.fromkeys(named) if name != cpu)


def _quoted(evidence: str) -> str:
    return evidence if evidence.startswith("the ") else f"`{' '.join(evidence.split())[:60]}`"


def _target(failure: PastedFailure, hints: Hints, has_table: bool) -> Hint:
    """A host's triple often stands near a GPU's failure. With a table given, only sure signs count."""
    tree = [failure.tree.text] if failure.tree else []
    in_tree = (first_hint(each.clues.tree, tree)._replace(value=each.name) for each in TARGETS)
    sure = hints.target, next((hint for hint in in_tree if hint.evidence), Hint())
    owner = target_of_triple(hints.triple.value)
    likely = Hint(owner.name if owner else "", hints.triple.evidence)
    found = next(
        (clue for clue in (sure if has_table else (*sure, likely, hints.mentioned_target)) if clue.value), None
    )
    if found or has_table:
        return found or Hint()
    if _may_name_a_target(failure, hints):
        from isel.tools.explain.real_llvm.identify import target_in

        if (named := target_in(failure, hints)).value:
            return named
    return hints.loose_target


def _may_name_a_target(failure: PastedFailure, hints: Hints) -> bool:
    """Whether it is worth reading every back end's lists of names."""
    nodes = failure.tree.dag().nodes if failure.tree else []
    has_own_node = any(node.operands and not node.opcode.startswith("ISD::") for node in nodes)
    words = first_hint(r"(?i)(-march=|\bcpu\b|Register\S* \$)", failure.surroundings)
    return bool(has_own_node or hints.cpu.value or hints.features.value or words.value)


def _by_known_names(target: Target, table: Table | None, failure: PastedFailure, hints: Hints) -> Hints:
    """Where llc's flags are not shown, the CPU may be named anywhere, and features by another compiler's flags."""
    if table is not None and table.processors:
        cpus, features = [each.name for each in table.processors], [each.flag for each in table.features]
    else:
        from isel.tools.explain.real_llvm.back_end import back_end_of

        if (back_end := back_end_of(target)) is None:
            return hints
        cpus, features = back_end.subtargets.cpu_names, back_end.subtargets.feature_names
    texts = failure.surroundings
    own = first_hint(target.clues.features[0], texts) if target.clues.features else Hint()
    driven = own._replace(value=target.feature_for(own.value)) if own.value else driver_features(texts, set(features))
    named = cpu_in(texts, set(cpus))  # the first flag for a CPU may be the host's
    return hints._replace(
        cpu=hints.cpu if hints.cpu.value in cpus or not named.value else named,
        features=hints.features if hints.features.value else driven,
    )


def _in_own_spellings(target: Target, failure: PastedFailure, hints: Hints, shows_llc: bool) -> Hints:
    """Only the target's own CPUs and features count: any other is the host's. llc goes only by its flags."""
    texts, clues = failure.surroundings, target.clues
    rejections = [f"'{name}' is not a recognized processor" for name in hints.rejected_cpus]
    searches = ((rejections, clues.cpus), (texts, clues.cpus[:1] if shows_llc else clues.cpus))
    cpus = (first_hint(clue, among) for among, tried in searches for clue in tried)
    cpu = next((hint._replace(value=target.cpu_for(hint.value)) for hint in cpus if hint.value), Hint())
    if cpu.value in hints.rejected_cpus:
        cpu = cpu._replace(evidence=rejections[hints.rejected_cpus.index(cpu.value)])
    features = (first_hint(clue, [text]) for text in texts for clue in clues.features)
    feature = next((hint._replace(value=target.feature_for(hint.value)) for hint in features if hint.value), Hint())
    if flags := re.findall(clues.features[0], hints.features.value):  # all that one command line gives
        feature = Hint(",".join(map(target.feature_for, flags)), feature.evidence)
    return hints._replace(cpu=cpu, features=feature)


def as_read_by(llvm: int, tree: PastedTree, versions: range) -> tuple[PastedTree, list[str]]:
    """The tree as LLVM `llvm` would print it, and what had to be assumed or changed for that."""
    root = tree.dag().root.node
    assumed = []
    if tree.has_old_memory_syntax and root.name.startswith("Atomic"):
        assumed.append("the ordering seq_cst, as so old an LLVM prints none")
    if root.name == _NAMELESS and root.memory and root.memory.is_store and shape(root.type).is_float:
        assumed.append(f"the node is {_NAMELESS_ATOMIC}, or a float minimum or maximum: LLVM 18 and older name none")
        return tree._replace(
            operation=_NAMELESS_ATOMIC, text=tree.text.replace(_NAMELESS, _NAMELESS_ATOMIC, 1)
        ), assumed
    if root.name != "AtomicStore" or len(root.operands) != 3:
        return tree, assumed
    is_value_first = _is_value_first(root, versions)
    order = "value, then its address" if llvm >= ATOMIC_VALUE_FIRST_SINCE else "address, then its value"
    if is_value_first is None:
        change = f"the order changed in LLVM {ATOMIC_VALUE_FIRST_SINCE}"
        assumed.append(f"the atomic store lists its {order}, as in LLVM {llvm}; {change}")
    elif is_value_first != (llvm >= ATOMIC_VALUE_FIRST_SINCE):
        root.operands = root.operands[0], root.operands[2], root.operands[1]
        tree = tree._replace(text="\n".join([format_node(root), *tree.text.split("\n")[1:]]))
        assumed.append(f"the atomic store's operands were swapped: LLVM {llvm} lists its {order}")
    return tree, assumed


def _is_value_first(store: Node, versions: range) -> bool | None:
    """The types say more surely than a guess of the version: an address is i32 or i64, and a value fills the access."""
    types = [operand.type for operand in store.operands[1:]]
    may_be_address = [type in ("i32", "i64", UNKNOWN) for type in types]
    may_be_value = [type == UNKNOWN or store.memory is None or shape(type).bits == store.memory.bits for type in types]
    if may_be_address[0] != may_be_address[1]:
        return may_be_address[1]
    if may_be_value[0] != may_be_value[1] and UNKNOWN not in types:
        return may_be_value[0]
    if versions[-1] < ATOMIC_VALUE_FIRST_SINCE or versions[0] >= ATOMIC_VALUE_FIRST_SINCE:
        return versions[0] >= ATOMIC_VALUE_FIRST_SINCE
    return None
