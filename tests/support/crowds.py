"""Many patterns of one shape, to add to the toy target. Each kind differs from its neighbours in another way."""

_INSTRUCTION = 'def C#n : Inst<(outs GPR:$d), (ins GPR:$a, {}:$b), "c"#n, []>;'
_ON_CONSTANT = "def leaf#n : ImmLeaf<i32, {}>; " + _INSTRUCTION.format("i32imm")
_ON_CONSTANT += 'def : Pat<(sdiv GPR:$a, !cast<PatFrag>("leaf"#n):$b), (!cast<Inst>("C"#n) $a, imm:$b)>;'
_GATED = "def Has#n : Predicate<{}>; " + _INSTRUCTION.format("GPR")
_GATED += 'def : Pat<(sdiv GPR:$a, GPR:$b), (!cast<Inst>("C"#n) $a, $b)>, Requires<[!cast<Predicate>("Has"#n)]>;'
_ON_NODE = "def frag#n : PatFrag<(ops node:$a, node:$b), (sdiv node:$a, node:$b), {}>; " + _INSTRUCTION.format("GPR")
_ON_NODE += 'def : Pat<(!cast<PatFrag>("frag"#n) GPR:$a, GPR:$b), (!cast<Inst>("C"#n) $a, $b)>;'
_LITERAL = _INSTRUCTION.format("GPR") + 'def : Pat<(sdiv GPR:$a, (i32 n)), (!cast<Inst>("C"#n) $a, $a)>;'

KINDS = {
    "distinct constants": _ON_CONSTANT.format('"return Imm == "#n#";"'),
    "nested ranges": _ON_CONSTANT.format('"return Imm > "#n#";"'),
    "touching ranges": _ON_CONSTANT.format('"return Imm >= "#n#"0 && Imm <= "#!add(n, 1)#"0;"'),
    "unknown C++": _ON_CONSTANT.format('"return isSly(Imm, "#n#");"'),
    "node predicates": _ON_NODE.format('"return N->getNumOperands() == "#n#";"'),
    "features": _GATED.format('"Subtarget->hasF"#n#"()"'),
    "levels": _GATED.format('"Subtarget->getLevel() == "#n'),
    "literals": _LITERAL,
}


def crowd(kind, count):
    return f"foreach n = 1-{count} in {{ {KINDS[kind]} }}\n"
