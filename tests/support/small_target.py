"""A target of a few lines, to which a test adds its patterns."""

import re

from isel.compiler.driver import compile_records
from isel.compiler.matcher import tree
from isel.tablegen.load import load_records

HEADER = """include "llvm/Target/Target.td"
def SmallInstrInfo : InstrInfo;
def Small : Target { let InstructionSet = SmallInstrInfo; }
let Namespace = "S" in { def R0 : Register<"r0">; def R1 : Register<"r1">; def FLAGS : Register<"flags">; }
def GPR : RegisterClass<"S", [i32], 32, (add R0, R1)>;
def WIDE : RegisterClass<"S", [i64], 64, (add)>;
def FPR : RegisterClass<"S", [f32], 32, (add)>;
def VEC : RegisterClass<"S", [v4i32, v4f32], 128, (add)>;
def STATUS : RegisterClass<"S", [i32], 32, (add FLAGS)>;
class Inst<dag o, dag i, list<dag> p = []> : Instruction {
  let Namespace = "S"; let OutOperandList = o; let InOperandList = i; let Pattern = p;
}
def ONE : Inst<(outs GPR:$d), (ins GPR:$a)>;
def TWO : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
"""


def compile_text(folder, text, llvm=None):
    """The test's own lines are those of `patterns.td`. `llvm` chooses the compiler; the prelude is LLVM 10's."""
    (folder / "small.td").write_text(HEADER + 'include "patterns.td"\n')
    (folder / "patterns.td").write_text(text)
    return compile_records(load_records(folder / "small.td"), llvm)


def brief(side):
    return re.sub(r":\{ \*:\[(.*?)\] \}", r":\1", str(side)).replace("Predicate_", "")


UNSHOWN = {"kind", "note", "new_slot", "first_result", "result_count", "result_type"}
UNSHOWN |= {"root_has_chain", "root_has_glue_output"}


def outline(items, indent=""):
    """The matcher, an item on each line, without the fields that are only for comments."""
    lines = []
    for item in items:
        if isinstance(item, tree.Scope):
            for alternative in item.alternatives:
                lines += [f"{indent}try", *outline(alternative, indent + "  ")]
        elif isinstance(item, tree.SwitchOpcode | tree.SwitchType):
            for label, body in item.cases:
                lines += [f"{indent}case {label}", *outline(body, indent + "  ")]
        else:
            lines.append(indent + _line(item))
    return lines


def _line(item):
    if isinstance(item, tree.Record):
        return "Record" if item.child is None else f"Record child={item.child}"
    words = ["MorphNodeTo" if item.kind == "EmitNode" and item.pattern is not None else item.kind]
    for field, value in item._asdict().items():
        if field in UNSHOWN or (field == "pattern" and isinstance(value, int)):
            continue
        if field not in item._field_defaults:
            words.append(str(getattr(value, "name", list(value) if isinstance(value, tuple) else value)))
        elif value != item._field_defaults[field]:
            words.append(field if value is True else f"{field}={value}")
    return " ".join(words).replace("'", "")
