import gzip
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.dag.dump.printer import format_dag, format_node
from isel.dag.dump.reader import dags_in, parse_dags, parse_tree, read_dags
from isel.dag.nodes import UNKNOWN, Symbol
from isel.support.diagnostics import IselError
from tests.support.selection import assert_consistent, dag_of

BODY = """SelectionDAG has 8 nodes:
  t0: ch = EntryToken
  t2: i32,ch = CopyFromReg t0, Register:i32 %0
      t4: i32 = add nsw t2, Constant:i32<-5>
    t6: ch = store<(store 4 into %ir.p, addrspace 1)> t0, t4, t2, undef:i32
  t7: ch = TISD::RET t6


"""
DUMP = "Optimized legalized selection DAG: %bb.0 'f:entry'\n" + BODY


def printed(text):
    return "".join(format_dag(dag, dag.stage) for dag in parse_dags(text))


def error_of(text):
    with pytest.raises(IselError) as caught:
        list(parse_dags(text, "x.dag"))
    return caught.value.location.line, caught.value.message


def leaf(text):
    return dag_of(f"t1: i32 = freeze {text}").root.operands[0].node


def test_a_dump_is_printed_as_it_was_read():
    assert printed(DUMP) == DUMP
    dag = dag_of(DUMP)
    assert (dag.function, dag.block, dag.block_number, dag.next_id) == ("f", "entry", 0, 8)
    add = dag.find("t4")
    assert (add.opcode, add.flags, add.uses, add.operands[1].value, dag.find("t2").uses) == (
        "ISD::ADD",
        ("nsw",),
        1,
        -5,
        2,
    )
    assert_consistent(dag)


def test_of_a_whole_log_the_last_dump_before_selection_counts():
    def block(name):
        early = f"Initial selection DAG: %bb.0 '{name}:'\n" + BODY.replace("add", "sub")
        last = f"Combining: t4: i32 = mul t2, t2\nOptimized legalized selection DAG: %bb.0 '{name}:'\n" + BODY
        steps = "===== Instruction selection begins: %bb.0 ''\n  Morphed node: t4: i32 = A t2\n"
        after = f"===== Instruction selection ends:\nSelected selection DAG: %bb.0 '{name}:'\n" + BODY.replace(
            "add", "A"
        )
        return f"=== {name}\n{early}{last}{steps}{after}bb.0:\n  %0:gpr = A %1\n"

    log = block("f") + "Changing optimization level for Function g\n" + block("g") + block("g2")
    found = [(dag.function, dag.find("t4").name, dag.opt_level) for dag in parse_dags(log)]
    assert found == [("f", "add", None), ("g", "add", 0), ("g2", "add", None)]
    assert [dag.find("t4").name for dag in parse_dags(log, stage="Initial")] == ["sub"] * 3
    assert [dag.find("t4").is_machine for dag in parse_dags(log, stage="Selected")] == [True] * 3


def test_the_log_gives_the_order_and_the_ids_of_leaves():
    visits = ["t7: ch = TISD::RET t6", "t4: i32 = add nsw t2, Constant:i32<-5>", "t30: i32 = Constant<-5>"]
    dag = dag_of(DUMP + "".join(f"ISEL: Starting selection on root node: {visit}\n" for visit in visits))
    assert [node.id for node in dag.logged_order] == ["t7", "t4", "t30"]
    assert (dag.find("t4").operands[1].id, dag.next_id) == ("t30", 31)


def test_blocks_are_streamed():
    def chunks():
        yield DUMP
        yield DUMP
        raise AssertionError("read too far")

    assert next(dags_in(chunks(), "x")).function == "f"


@given(st.lists(st.integers(0, 24)))
def test_it_does_not_matter_where_chunks_end(cuts):
    lines = (DUMP * 3).splitlines(keepends=True)
    bounds = sorted({0, *cuts, len(lines)})
    chunks = ["".join(lines[start:end]) for start, end in zip(bounds, bounds[1:], strict=False)]  # noqa: RUF007
    assert "".join(format_dag(dag, dag.stage) for dag in dags_in(chunks, "x")) == DUMP * 3


def each_line(change):
    return lambda text: "".join(change(line, number) + "\n" for number, line in enumerate(text.splitlines()))


EXPRESSION = "!DIExpression(DW_OP_plus_uconst, 3, DW_OP_stack_value)\n"
NOISE = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte order mark": lambda text: "\ufeff" + text,
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "no last newline": str.rstrip,
    "fenced": lambda text: f"Here is my dump:\n```\n{text.rstrip()}\n```\nAny idea why x = 1?\n",
    "quoted": each_line(lambda line, _: f"> {line}".rstrip()),
    "tagged": each_line(lambda line, _: f"[PTX] {line}"),
    "time stamps": each_line(lambda line, number: f"{number * 7:3}:{number * 37 % 60:02}.12 {line}"),
    "iso time stamps": each_line(lambda line, number: f"2024-01-0{number % 9}T10:00:{number:02}.5Z {line}"),
    "no indentation": each_line(lambda line, _: line.strip()),
    "tabs": each_line(lambda line, _: line.replace("  ", "\t") + " "),
    "no-break spaces": each_line(lambda line, _: line.replace(" ", "\xa0")),
    "curly quotes": lambda text: text.replace(" '", " \u2018").replace("'", "\u2019"),
    "colours": lambda text: text.replace("t2", "\x1b[0;31mt2\x1b[0m"),
    "verbose": lambda text: text.replace("nsw", "nsw [ORD=3] [ID=7] # D:0").replace("<-5>", "<-5> [ID=2] # D:0"),
    "debug values": lambda text: text.replace(
        "nsw", 'nsw [NoOfDbgValues=1] DbgVal(Order=3)(SDNODE=t4:0):"v"' + EXPRESSION
    ),
    "interleaved": lambda text: text.replace("    t6", "make[2]: Entering directory\n    t6"),
}


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("noise", NOISE)
def test_noise_changes_nothing(noise, has_header):
    clean = DUMP * 2 if has_header else BODY.partition("\n")[2]
    assert printed(NOISE[noise](clean)) == printed(clean)


@pytest.mark.parametrize("source", ["k.cu:3:9", "t1.cu:0", r"C:\a b, c.cu:3:9 @[ d.h:1 @[ e.h:2:2 ] ]"])
def test_a_source_location_is_kept(source):
    text = DUMP.replace("<-5>", f"<-5>, {source}")
    (dag,) = parse_dags(text)
    assert (dag.find("t4").source, len(dag.find("t4").operands), dag.find("t6").source) == (source, 2, "")
    assert format_dag(dag, dag.stage) == text


@pytest.mark.parametrize("encode", [lambda text: text.encode("utf-16"), lambda text: gzip.compress(text.encode())])
def test_files_in_other_encodings(tmp_path, encode):
    (tmp_path / "x").write_bytes(encode(DUMP))
    assert [format_dag(dag, dag.stage) for dag in read_dags(tmp_path / "x")] == [DUMP]


def test_a_list_typed_by_hand():
    dag = dag_of(
        "# a comment, with x = 1\nt3 : i32=add  t1 ,t2\n"
        "t1: i32 = Constant<0xff>\nt2: i32 = sub t1,t1\nt4: i32 = mul t3, t3"
    )
    assert [format_node(node) for node in dag.live_nodes()][1:] == [
        "t2: i32 = sub Constant:i32<0xff>, Constant:i32<0xff>",
        "t3: i32 = add Constant:i32<0xff>, t2",
        "t4: i32 = mul t3, t3",
    ]
    assert (dag.find("t1").value, dag.find("t1").uses) == (255, 3)


@pytest.mark.parametrize("prefix", ["", "> "])
@pytest.mark.parametrize("header", ["", "Optimized legalized selection DAG: %bb.0 'f:'\n"])
def test_inline_assembly_of_several_lines(header, prefix):
    assembly = "{\n\t.reg .b32 a; // it's a, b\n\n  mov.b32 $0, a;\n}"
    lines = f"t1: ch,glue = inlineasm t0, TargetExternalSymbol:i64'{assembly}', MDNode:ch<null>\nt2: ch = TISD::RET t1"
    text = each_line(lambda line, _: prefix + line)(f"{header}t0: ch = EntryToken\n{lines}")
    assert dag_of(text).find("t1").operands[1].value.name == assembly


@pytest.mark.parametrize(
    ("text", "opcode", "value"),
    [
        ("Constant:i1<-1>", "ISD::Constant", -1),
        ("OpaqueConstant:i8<200>", "ISD::Constant", -56),
        ("ConstantFP:f32<-1.500000e+00>", "ISD::ConstantFP", -1.5),
        ("ConstantFP:f64<INF>", "ISD::ConstantFP", math.inf),
        ("ConstantFP:f16<APFloat(49152)>", "ISD::ConstantFP", -2.0),
        ("ConstantFP:f16<APFloat(1)>", "ISD::ConstantFP", 2.0**-24),
        ("ConstantFP:bf16<APFloat(16320)>", "ISD::ConstantFP", 1.5),
        (f"ConstantFP:f80<APFloat({0x4000C << 60})>", "ISD::ConstantFP", 3.0),
        ("setult:ch", "ISD::CONDCODE", "ISD::SETULT"),
        ("ValueType:ch:i8", "ISD::VALUETYPE", "i8"),
        ("Register:i32 $noreg", "ISD::Register", "$noreg"),
        ("FrameIndex:i64<-1>", "ISD::FrameIndex", -1),
        ("BasicBlock:ch<for.body 0x55aa>", "ISD::BasicBlock", "for.body"),
        ("BasicBlock:ch< 0x55aa>", "ISD::BasicBlock", ""),
        ("ExternalSymbol:i64'a, b' [TF=2]", "ISD::ExternalSymbol", Symbol("a, b", 0, 2)),
        ("GlobalAddress:i64<ptr @g> -4", "ISD::GlobalAddress", Symbol("g", -4, 0, "ptr @g")),
        (
            'TargetGlobalAddress:i64<<2 x i8> (i8, i8)* @"a>b"> + 8 [TF=1]',
            "ISD::TargetGlobalAddress",
            Symbol("a>b", 8, 1, '<2 x i8> (i8, i8)* @"a>b"'),
        ),
    ],
)
def test_leaves(text, opcode, value):
    assert (leaf(text).opcode, leaf(text).value, leaf(text).label) == (opcode, value, text)


@pytest.mark.parametrize(
    ("text", "opcode", "value"),
    [
        ("i32,ch = AtomicLoadUMin", "ISD::ATOMIC_LOAD_UMIN", None),
        ("i32,ch = masked_load", "ISD::MLOAD", None),
        ("ch = lifetime.start<0 to 8>", "ISD::LIFETIME_START", None),
        ("i64 = addrspacecast[3 -> 0]", "ISD::ADDRSPACECAST", (3, 0)),
        ("v2i8 = vector_shuffle<u,3>", "ISD::VECTOR_SHUFFLE", (-1, 3)),
        ("i32 = llvm.t.pure", "ISD::INTRINSIC_WO_CHAIN", "llvm.t.pure"),
        ("i32,ch = llvm.t.read", "ISD::INTRINSIC_W_CHAIN", "llvm.t.read"),
        ("ch = llvm.t.write", "ISD::INTRINSIC_VOID", "llvm.t.write"),
    ],
)
def test_operations(text, opcode, value):
    root = dag_of(f"t1: {text} TargetConstant:i64<7>, TargetConstant:i64<7>").root.node
    assert (root.opcode, root.value) == (opcode, value)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("(load 4 from %ir.p)", {"is_load": True, "is_store": False, "bits": 32, "align": 4, "place": "%ir.p"}),
        ("(store 2 into %ir.p + 6, align 16), trunc to i16", {"offset": 6, "align": 2, "memory_type": "i16"}),
        ("(load (s64) from %ir.p + 8, basealign 16)", {"align": 8, "size_type": "s64"}),
        (
            "(load (<4 x s32>) from constant-pool, align 4), <post-inc>",
            {"bits": 128, "align": 4, "indexing": "post-inc"},
        ),
        ("(load unknown-size from unknown-address - 1)", {"bits": None, "align": None, "offset": -1}),
        (
            '(volatile load store syncscope("block") acq_rel acquire (s32) on @g, !tbaa !3, addrspace 3)',
            {"is_volatile": True, "scope": "block", "ordering": "acq_rel", "failure_ordering": "acquire"}
            | {"address_space": 3, "metadata": ("tbaa",)},
        ),
        (
            "(invariant load 1 from `i8* getelementptr ([2 x i8], [2 x i8]* @a, i64 0)`), sext from i8",
            {"extension": "sext", "qualifiers": {"invariant"}, "address_space": 0},
        ),
        ('(load 4 from %ir."a, align 1 (b")', {"place": '%ir."a, align 1 (b"', "align": 4}),
    ],
)
def test_memory_operands(text, fields):
    memory = dag_of(f"t1: i32,ch = load<{text}> undef:i32").root.node.memory
    assert {name: getattr(memory, name) for name in fields} == fields


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 0, "the file is empty"),
        ("hello\nx = 1\n", 0, "there is no DAG here"),
        ("ISEL: Starting selection on root node: t1: i32 = add t2, t3\n", 0, "there is no DAG here"),
        (DUMP.replace("Optimized legalized", "Selected"), 0, "there are only DAGs from after selection here"),
        (DUMP[: DUMP.index("  t0")], 1, "the dump is cut: no node follows its header"),
        (DUMP[: DUMP.index("  t7")], 6, "the dump is cut: it has 7 of its 8 nodes"),
        (DUMP[: DUMP.rindex(" t6")], 7, "the dump is cut: the file ends in the middle of this line"),
        (DUMP[: DUMP.index("5>")], 5, "cannot read node t4: a '<' is not closed"),
        (DUMP.replace("nsw t2", "nsw t3"), 5, "cannot read node t4: its operand t3 is not defined"),
        (DUMP.replace("nsw t2", "nsw t2:2"), 5, "cannot read node t4: it uses result 2 of t2, whose last is result 1"),
        (DUMP.replace("nsw t2", "nsw t7"), 5, "the nodes form a cycle: t4 uses t7 uses t6 uses t4"),
        (DUMP.replace("t6: ch", "t4: ch"), 6, "node t4 is defined twice"),
        (DUMP.replace("t7: ch", "t7 ch"), 7, "expected a node, such as 't7: i32 = add t2, t4'"),
        (DUMP.replace("t2, Con", "t2 Con"), 5, "cannot read node t4: expected an operand, found 't2 Constant:i32<-5>'"),
        (DUMP.replace("<-5>", "<x>"), 5, "cannot read node t4: cannot read '<x>' as the <value> of Constant"),
        (DUMP.replace("store 4", "stor 4"), 6, "cannot read node t6: cannot read the memory operand <(stor 4"),
        (DUMP.replace("addrspace 1", "addrspace( 1"), 6, "cannot read node t6: cannot read the memory operand"),
        (DUMP.replace("RET t6", "RET\nt6"), 8, "expected a node, such as"),
        ("t1: i8 = undef\nt2: i8 = add t1\n, t1", 3, "expected a node, such as"),
        (DUMP.replace("addrspace 1", "> 1"), 6, "cannot read node t6: cannot read the memory operand"),
        ("t1: i8 = Constant<256>", 1, "cannot read node t1: the constant 256 does not fit in i8"),
        ("t1: i8 = Constant", 1, "cannot read node t1: Constant lacks its <value>"),
        ("t1: i8 = llvm.t.f", 1, "cannot read node t1: llvm.t.f lacks its number"),
        ("t1: add t2, t3", 1, "cannot read node t1: expected 'types = operation' after the id"),
        ("t1: i8 = undef\nt2 = add t1, t1", 2, "expected a node, such as"),
        ("t1: i999999999 = Constant<1>", 1, "cannot read node t1: the type i999999999 is wider than LLVM allows"),
    ],
)
def test_bad_input(text, line, message):
    found_line, found_message = error_of(text)
    assert (found_line, found_message[: len(message)]) == (line, message)


def test_floats_that_print_alike_do_not_make_a_dump_look_cut():
    assert (
        dag_of("SelectionDAG has 3 nodes:\nt1: f32 = fadd ConstantFP:f32<1.0>, ConstantFP:f32<1.0>\n").root.name
        == "fadd"
    )


TREE = """rustc-LLVM ERROR: Cannot select: 0x10: i32 = mul 0x20, 0x30:2
  0x20: i32 = add 0x40, Constant:i32<1>
    0x40: i32 = Constant<1>
  0x20: i32 = add 0x40, Constant:i32<1>
  0x30: i32,ch = load<(load 4 fr
In function: kernel
"""


@pytest.mark.parametrize("read", [parse_tree, dag_of])
def test_a_pasted_tree(read):
    dag = read(TREE)
    add, unknown = dag.root.operands
    assert (dag.is_partial, dag.function, dag.root.name) == (True, "kernel", "mul")
    assert add.operands[0] is add.operands[1]
    assert (unknown.node.opcode, unknown.type, unknown.label) == (UNKNOWN, UNKNOWN, "0x30:2")


@pytest.mark.parametrize(
    ("text", "versions"),
    [
        ("t1: i32 = freeze undef:i32", range(11, 23)),
        (DUMP, range(10, 13)),
        (DUMP.replace("store 4", "store (s32)"), range(13, 16)),
        (
            DUMP.replace("store 4", "store (s32)").replace("t0: ch", "t0: ch,glue").replace("nsw", "disjoint"),
            range(18, 23),
        ),
    ],
)
def test_version_hint(text, versions):
    assert dag_of(text).llvm_versions == versions


def test_text_grows_in_proportion_to_a_deep_chain():
    lines = ["t0: i32 = Constant<0>", *(f"t{n}: i32 = freeze t{n - 1}" for n in range(1, 3000))]
    assert len(format_dag(dag_of("\n".join(lines)))) < 3000 * 250


@pytest.mark.parametrize("name", ["llvm10-lit", "llvm14-other-targets", "llvm22-other-targets", "llvm22-lit"])
def test_real_logs_are_read_and_printed_back(corpus, name):
    def lines(text):
        return sorted(line.strip() for line in text.split("\n") if "nodes:" not in line and line.strip())

    blocks = 0
    for path in sorted(corpus(name).glob("*.log"))[::6]:
        log = path.read_text()
        known = set(lines(log.replace(" # D:1", "")))
        dumps = re.findall(r"(?ms)^Optimized legalized selection DAG.*?(?=^=====)", log)  # alone, they are not respelt
        for dag in parse_dags("".join(dumps)) if dumps else ():
            blocks += 1
            text = format_dag(dag, dag.stage).replace(" # D:1", "")
            assert set(lines(text)) <= known, path
    assert blocks > 10


def test_an_instruction_may_access_a_global_with_a_very_long_name():
    name = "@_Z" + "N" * 10_000
    (dag,) = parse_dags(f"t0: ch = EntryToken\nt1: ch = ST<Mem:(store 4 into {name}) (load 4 from %ir.p)> t0")
    assert [memory.place for memory in dag.root.memory_operands] == [name, "%ir.p"]


@pytest.mark.parametrize("place", ["%ir.p + 4, ` 1", '`i64* null`, " 101'])
def test_an_open_quote_in_a_memory_operand_is_refused(place):
    with pytest.raises(IselError, match="cannot read node t1"):
        dag_of(f"t0: ch = EntryToken\nt1: f32,ch = load<(load 4 from {place})> t0, t0, undef:i64")


@pytest.mark.parametrize("comment", ["; CHECK: add t9", "// it's, the sum", "# sum"])
@pytest.mark.parametrize("last", ["t1", "Constant:i32<2>", "Register:i32 %4", "ExternalSymbol:i32'f'"])
def test_a_comment_may_follow_a_node(last, comment):
    dag = dag_of(f"t1: i32 = undef {comment}\nt2: i32 = add t1, {last} {comment}\n")
    assert dag.find("t2").operands[1].label == ("undef:i32" if last == "t1" else last)


def test_the_marks_of_a_verbose_dump():
    dag = dag_of(
        "t1: i32 = add [ORD=1] # D:0 [NoOfDbgValues>0] Constant:i32<1> [ID=3] # D:0, Constant:i32<2>\n"
        't2: i32 = sub [NoOfDbgValues=2] DbgVal(Order=2)(SDNODE=t2:0):"s"x"!DIExpression(DW_OP_deref)\n'
        ' DbgVal(Order=2)(SDNODE=t2:0):"u" t1, t1\n'
    )
    assert [format_node(node) for node in dag.nodes if node.operands] == [
        "t1: i32 = add Constant:i32<1>, Constant:i32<2>",
        "t2: i32 = sub t1, t1",
    ]


@pytest.mark.parametrize(
    "line", ["i64 = freeze t0", "i32 = add Constant:i32<1>, t0", "ch = CopyToReg t0, Register:i32 %0, t0"]
)
def test_a_chain_is_no_value(line):
    with pytest.raises(IselError, match=r":2: error: .*t0 is a chain, which is no value"):
        dag_of(f"t0: ch = EntryToken\nt1: {line}\n")


def test_ids_that_have_wrapped():
    ids = [number % 65536 for number in (*range(1200), *range(65000, 65540))]
    lines = "".join(f"  t{id}: i32 = abs Register:i32 %{index}\n" for index, id in enumerate(ids))
    with pytest.raises(IselError, match="ids wrap at 65,536"):
        dag_of(f"SelectionDAG has {2 * len(ids)} nodes:\n{lines}")


def test_a_log_gives_the_same_evidence_wherever_it_is_cut_into_chunks(root):
    lines = (root / "tests/machine/data/whole.log").read_text().splitlines(keepends=True)

    def read(*chunks):
        return [(format_dag(dag), dag.machine_code is not None) for dag in dags_in(map("".join, chunks), "log")]

    whole = read(lines)
    assert all(has_code for _, has_code in whole)
    for cut in range(1, len(lines), 5):
        assert read(lines[:cut], lines[cut:]) == whole


def test_a_seal_outside_raw_text_is_only_letters():
    label = "ExternalSymbol:i64isel_sealed_ff_'f'"
    printed = format_dag(dag_of(f"t1: i64 = add {label}, Constant:i64<1>"))
    assert label in printed
