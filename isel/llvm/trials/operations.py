"""Takes each distinct operation of a module out into a function of its own, so that it can be tried alone.

    %f = sitofp i128 %v to float, !dbg !9      define void @NAME(ptr %out, i128 %a0) {
                                          =>     %r = sitofp i128 %a0 to float
                                                 store float %r, ptr %out
                                                 ret void
                                               }

A call keeps its constant arguments. Branches, phis and calls of other functions are left out.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from isel.ir.syntax import NAME
from isel.llvm.run import Codegen
from isel.llvm.trials.runner import Trials, first_line
from isel.support.tuples import NamedTuple

_ARITHMETIC = "add|sub|mul|[su]div|[su]rem|shl|[la]shr|and|or|xor|fadd|fsub|fmul|fdiv|frem|fneg"
_CASTS = "trunc|[sz]ext|fptrunc|fpext|fpto[su]i|[su]itofp|bitcast|addrspacecast"
_OTHERS = "[if]cmp|select|(?:extract|insert)element|load|store|atomicrmw|cmpxchg|fence|alloca|call"
_INSTRUCTION = re.compile(rf"\s*(?:%(?:{NAME})\s*=\s*)?(?:\w*tail\s+)?({_ARITHMETIC}|{_CASTS}|{_OTHERS})\s(.*)")
_TOKEN = re.compile(r'"[^"]*"|;.*|[][(){}<>,]')
_TYPE_START = re.compile(
    rf'(?<![\w(".])(?:[<{{[]|target\(|%(?:{NAME})|(?:i\d+|ptr|void|half|bfloat|float|double|\w*fp\d+|token)\b)'
)
_TYPE_END = re.compile(r"(?:\s*addrspace\(\d+\)|\*)*")
_AFTER_VALUE = re.compile(r"\s(?:to\s|syncscope\(|unordered|monotonic|acquire|acq_rel|release|seq_cst).*")
_FLAGS = re.compile(r"\b(?:nuw|nsw|exact|disjoint|nneg|samesign|noundef|nonnull) ")
_KEPT_ATTRIBUTES = re.compile(
    r'"(?:[\w-]+_(?:enabled|compatible|body|za|zt0)|[\w-]*(?:fp-math|denormal)[\w-]*)"(?:="[^"]*")?'
)
_CONVENTION = re.compile(r"\b[a-z0-9]+_(?:kernel|[a-z]s|cs_chain\w*|gfx)\b")
_MOST_SUSPECTS = 20
_LONGEST_LINE = 100_000


class Operation(NamedTuple):
    name: str  # "sitofp i128 to float", "llvm.exp.f32", or for inline assembly its text
    definition: str  # with `@NAME` for the function's name
    declaration: str  # of the intrinsic that it calls
    is_assembly: bool
    lines: Sequence[int]  # of the module, where it occurs
    functions: Sequence[str]


def operations_in(module: str) -> list[Operation]:
    """In the order in which they first occur."""
    groups = dict(re.findall(r"(?m)^attributes (#\d+) = (.*)", module))
    found: dict[str, tuple[Operation, list[int], dict[str, None]]] = {}
    function = header = ""
    for number, line in enumerate(module.split("\n"), 1):
        if line.lstrip().startswith("define "):
            function = name[1].strip('"') if (name := re.search(rf"@({NAME})", line)) else ""
            header = _header(line, groups)
        elif function and len(line) < _LONGEST_LINE and (operation := _isolated(line, header)):
            _, lines, functions = found.setdefault(operation.definition, (operation, [], {}))
            lines.append(number)
            functions[function] = None
    return [first._replace(lines=lines, functions=list(functions)) for first, lines, functions in found.values()]


def module_of(operations: Sequence[Operation], original: str) -> str:
    """`original` is the module that they are from, for its named types."""
    types = re.findall(rf"(?m)^%(?:{NAME}) = type .*", original)
    functions = (each.definition.replace("@NAME", f"@operation{n}", 1) for n, each in enumerate(operations))
    return "\n".join([*types, *dict.fromkeys(each.declaration for each in operations), *functions])


def without_subtargets(module: str) -> str:
    """A function's own CPU and features would override those of a trial. No attribute list is left empty."""
    return re.sub(r'"target-(cpu|features)"="[^"\n]*"', r'"former-\1"', module)


def failing(operations: Sequence[Operation], fails: Callable[[Sequence[Operation]], bool]) -> Iterator[Operation]:
    """Those that fail alone. They are tried together first, and then in halves."""
    if operations and fails(operations):
        half = len(operations) // 2
        yield from chain(failing(operations[:half], fails), failing(operations[half:], fails)) if half else operations


def culprit_in(module: str, function: str, error: str, trials: Trials, codegen: Codegen) -> Operation | None:
    """The operation on which LLVM fails in the same words as on the function, or with none named on the module."""
    operations = [each for each in operations_in(module) if not function or function in each.functions]

    def error_of(some: Sequence[Operation]) -> str:
        return trials.compile(module_of(some, module), codegen).error

    suspects = islice(failing(operations, lambda some: bool(error_of(some))), _MOST_SUSPECTS)
    return next((each for each in suspects if first_line(error_of([each])) == first_line(error)), None)


def _header(line: str, groups: dict[str, str]) -> str:
    """Some operations compile only under the calling convention or the attributes of their function."""
    convention = _CONVENTION.search(line.partition("@")[0])
    attributes = " ".join([line, *(groups.get(group, "") for group in re.findall(r"#\d+", line))])
    kept = " ".join(_KEPT_ATTRIBUTES.findall(attributes))
    return f"define {convention[0] if convention else ''} void @NAME(PARAMETERS) {kept}"


def _isolated(line: str, header: str) -> Operation | None:
    if not (instruction := _INSTRUCTION.match(line)):
        return None
    opcode, parameters = instruction[1], list[str]()
    parts = [part for part in _top_level_parts(_FLAGS.sub("", instruction[2])) if not part.startswith("!")]
    rewritten = (_call if opcode == "call" else _other)(opcode, parts, parameters) if parts else None
    if rewritten is None:
        return None
    name, text, result, declaration = rewritten
    body = f"%r = {text}\n  store {result} %r, ptr %out" if result != "void" else text
    listed = ", ".join(["ptr %out", *(f"{type} %a{index}" for index, type in enumerate(parameters))])
    definition = f"{header.replace('PARAMETERS', listed)} {{\n  {body}\n  ret void\n}}"
    return Operation(name, definition, declaration, opcode == "call" and not declaration, (), ())


def _call(opcode: str, parts: list[str], parameters: list[str]) -> tuple[str, str, str, str] | None:
    _, result, rest = _around_type(parts[0])
    flags = parts[0][: parts[0].find(result)]
    text = ", ".join([rest, *parts[1:]])
    callee = re.match(r'\s*(?:(@"?(llvm\.[\w.]+)"?)|(asm [a-z ]*"([^"]*)", "[^"]*"))\s*\(', text)
    if not (result and callee) or (callee[2] or "").startswith(("llvm.dbg.", "llvm.lifetime.")):
        return None
    arguments = [_around_type(part) for part in _top_level_parts(text[callee.end() :])]
    if not all(type for _, type, _ in arguments):
        return None
    passed = []
    for _, type, value in arguments:
        kept = " ".join(re.findall(r"elementtype\(.*\)", value))
        passed.append(f"{type} {kept} {_parameter(type, parameters)}" if re.search("[%@]", value) else type + value)
    declaration = f"declare {result} {callee[1]}({', '.join(type for _, type, _ in arguments)})" if callee[1] else ""
    call = f"call {flags}{result} {callee[1] or callee[3]}({', '.join(passed)})"
    return callee[2] or callee[4], call, result, declaration


def _other(opcode: str, parts: list[str], parameters: list[str]) -> tuple[str, str, str, str] | None:
    words, types, rewritten = [opcode], list[str](), []
    for index, part in enumerate(parts):
        before, type, rest = _around_type(part)
        if index == 1 and re.fullmatch(f"{_ARITHMETIC}|[if]cmp", opcode) and types:
            rewritten.append(_parameter(types[0], parameters))
        elif not type or (index == 0 and opcode in ("load", "alloca")):
            rewritten.append(part)
            types += filter(None, [type])
            words += [part] * (index == 0)
        else:
            if opcode == "alloca" and "%" not in rest:
                return None
            tail = after[0] if (after := _AFTER_VALUE.search(rest)) else ""
            rewritten.append(f"{before}{type} {_parameter(type, parameters)}{tail}")
            types.append(type)
            words += [f"{before}{type}"] * (type not in types[:-1]) + [tail]
    result = _result_type(opcode, types, parts[0])
    if not result or (opcode == "alloca" and not parameters):
        return None
    return " ".join(" ".join(words).split()), f"{opcode} {', '.join(rewritten)}", result, ""


def _result_type(opcode: str, types: list[str], first: str) -> str:
    """`void` for one that stays without a use, and empty for an instruction that was not understood."""
    if opcode in ("store", "fence"):
        return "void"
    if not types:
        return ""
    vector = re.fullmatch(r"(<.*x )(.+)>", types[0])
    if re.fullmatch(_CASTS, opcode):
        return first.rpartition(" to ")[2]
    if opcode in ("icmp", "fcmp"):
        return f"{vector[1]}i1>" if vector else "i1"
    if opcode == "extractelement":
        return vector[2] if vector else ""
    results = {"alloca": "ptr", "cmpxchg": f"{{ {types[-1]}, i1 }}", "atomicrmw": types[-1], "select": types[-1]}
    return results.get(opcode, types[0])


def _parameter(type: str, parameters: list[str]) -> str:
    parameters.append(type)
    return f"%a{len(parameters) - 1}"


def _around_type(text: str) -> tuple[str, str, str]:
    """The first type in the text, with what is before and after it."""
    found = _TYPE_START.search(text)
    if found is None:
        return text, "", ""
    end = found.end()
    if found[0][-1] in "<{[(":
        end = next((token.end() for token, depth in _tokens(text, found.end() - 1) if not depth), len(text))
    end = suffix.end() if (suffix := _TYPE_END.match(text, end)) else end
    return text[: found.start()], text[found.start() : end], text[end:]


def _top_level_parts(text: str) -> list[str]:
    """Split at commas, up to a comment or a bracket that closes the text."""
    parts, start, end = [], 0, len(text)
    for token, depth in _tokens(text, 0):
        if depth < 0 or token[0][0] == ";":
            end = token.start()
            break
        if token[0] == "," and not depth:
            parts.append(text[start : token.start()].strip())
            start = token.end()
    return list(filter(None, [*parts, text[start:end].strip()]))


def _tokens(text: str, start: int) -> Iterator[tuple[re.Match[str], int]]:
    """Brackets, commas, strings and comments, each with the depth of brackets after it."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] in ("(", "[", "{", "<")) - (token[0] in (")", "]", "}", ">"))
        yield token, depth
