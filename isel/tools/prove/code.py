"""Runs a pattern's predicates and transforms, in isel's C++ evaluator, on nodes whose values are terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import z3

from isel.cxx.evaluator import Evaluator
from isel.cxx.kinds import Kind
from isel.cxx.library.containers import Vector
from isel.cxx.library.integers import APInt
from isel.cxx.library.standard import StandardHost
from isel.cxx.modelled import lenient, spelled
from isel.cxx.values import (
    U32,
    CxxValue,
    Object,
    Unknown,
    UnknownError,
    Unnumbered,
    instance,
    integer,
    smallest_int,
    truth,
)
from isel.meanings.case import Case
from isel.meanings.operation import Node, Operation
from isel.meanings.registry import FUNCTION, Term
from isel.select.cxx.graph.leaves import CONDITIONS, LEAF_FUNCTIONS
from isel.select.cxx.graph.marks import FLAGS
from isel.select.cxx.graph.queries import NODE_FUNCTIONS
from isel.select.cxx.graph.types import TYPE_FUNCTIONS, TYPE_KINDS, ValueType, type_name
from isel.support.valuetypes import shape
from isel.tools.prove.calls import call
from isel.tools.prove.numbers import OpenAPInt, OpenFloat, OpenInt, open_functions, term_of

_CASTS = {name: function for name, function in NODE_FUNCTIONS.items() if "cast" in name or name.startswith("isa")}
_WAYS_TO_THE_SUBTARGET = ("getSubtarget", "getTarget", "getTargetMachine", "getMachineFunction", "getFunction")


class _Handle(Object):
    """An SDNode, and the SDValue of its result."""

    is_handle = True
    classes = ("SDNode",)

    def __init__(self, case: Case, node: Node) -> None:
        self.case = case
        self.node = node

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Handle) and self.node is other.node

    def __hash__(self) -> int:
        return id(self.node)

    def is_a(self, kind: str) -> bool | Unknown:
        if kind != ("ConstantFPSDNode" if shape(self.node.type).is_float else "ConstantSDNode"):
            return Unknown(f"the C++ asks whether a node is a {kind}")
        return self.node.is_constant or (not self.node.opcode and self.maybe())

    def maybe(self) -> bool:
        """The answer to a question about the rest of the DAG, which has no bearing on any value."""
        return self.case.choose(lambda: (True, False))

    def operand(self, index: CxxValue) -> _Handle:
        if not 0 <= integer(index) < len(self.node.operands):
            raise UnknownError("the C++ looks at nodes below the pattern")
        return _Handle(self.case, self.node.operands[integer(index)])

    def has_flag(self, flag: str) -> bool:
        if flag not in self.node.flags and self.maybe():
            self.node.flags.add(flag)
        return flag in self.node.flags

    def opcode(self) -> CxxValue:
        return Unnumbered(self.node.opcode) if self.node.opcode else Unknown("the C++ looks at nodes below the pattern")

    @property
    def integer(self) -> OpenAPInt:
        return OpenAPInt(self.case, self.node.value)

    @property
    def float(self) -> OpenFloat:
        return OpenFloat(self.case, self.node.value, self.node.type)


def _of_constant(name: str) -> Callable[..., Any]:
    def forward(handle: _Handle, *given: CxxValue) -> Any:
        constant = handle.float if shape(handle.node.type).is_float else handle.integer
        method = constant.method(name)
        return method(constant, *given) if method else Unknown(f"the C++ method {name}() is not modelled")

    return forward


_OF_CONSTANTS = "getZExtValue getSExtValue isZero isNullValue isOne isAllOnes isAllOnesValue isExactlyValue isNaN"
_Handle.methods = spelled(
    {
        "getNode getFlags getIndex getGlobal getSymbol getOffset getTargetFlags": lambda it: it,
        "getOperand": _Handle.operand,
        "getOpcode": _Handle.opcode,
        "getValueType getSimpleValueType": lambda it, result=0: ValueType(it.node.type),
        "getValueSizeInBits": lambda it, result=0: ValueType(it.node.type).size,
        "hasOneUse use_empty hasNUsesOfValue hasAnyUseOfValue isDivergent isOpaque": lambda it, *_: it.maybe(),
        "getAPIntValue getAsAPIntVal": lambda it: it.integer,
        "getValueAPF": lambda it: it.float,
        "getAsZExtVal": _of_constant("getZExtValue"),
        "getConstantOperandVal": lambda it, index: _of_constant("getZExtValue")(it.operand(index)),
        "get": lambda it: CONDITIONS[f"ISD::{it.node.label}"],
        "getVT": lambda it: ValueType(it.node.label),
        **{name: _of_constant(name) for name in _OF_CONSTANTS.split()},
        **{f"has{name}": lambda it, flag=flag: it.has_flag(flag) for name, flag in FLAGS.items()},
    }
)


class _Owner(Object):
    """The DAG, the subtarget, the target machine and all their parts."""

    is_handle = True

    def __init__(self, host: _Host) -> None:
        self._host = host

    def field(self, name: str) -> Any:
        return self if name == "Options" else self._host.missing_function(name, self, ())

    def method(self, name: str) -> Callable[..., Any] | None:
        found = self._host.of_dag.get(name) or (lambda *given: self._host.missing_function(name, self, given))
        return lenient(lambda owner, *given: found(*given))


class _Host(StandardHost):
    case: Case

    def __init__(self) -> None:
        super().__init__()
        self._owner = _Owner(self)
        self.of_dag = spelled(
            {
                " ".join(_WAYS_TO_THE_SUBTARGET): lambda *_: self._owner,
                "getConstant getTargetConstant getSignedConstant getSignedTargetConstant": self._constant,
                "getTargetFrameIndex getTargetGlobalAddress getTargetExternalSymbol": lambda node, *_: node,
                "ComputeNumSignBits": self._sign_bits,
                "MaskedValueIsZero": lambda node, mask: self._is_known(_value(node) & _bits(mask) == 0),
                "SignBitIsZero": lambda node: self._is_known(_value(node) >= 0),
                "haveNoCommonBitsSet": lambda first, second: self._is_known(_value(first) & _value(second) == 0),
            }
        )
        self._functions = {
            **_CASTS,
            **TYPE_FUNCTIONS,
            **{name: function for name, function in LEAF_FUNCTIONS.items() if name.endswith("SetCC")},
            **open_functions(lambda: self.case),
            **{f"getI{size}Imm": self._immediate(f"i{size}") for size in (8, 16, 32, 64)},
            "SDLoc": lambda *_: self._owner,
        }

    def constant(self, name: str) -> Any:
        if name in ("Subtarget", "TM", "MF", "CurDAG", "TLI", "this"):
            return self._owner
        if name.startswith("MVT::"):
            return ValueType(name.rpartition("::")[2])
        return CONDITIONS[name] if name in CONDITIONS else super().constant(name)

    def missing_constant(self, name: str, meanings: Sequence[str]) -> CxxValue:
        if "::" in name:
            return Unnumbered(name, is_distinct=name.startswith("ISD::"))
        return Unknown(f"the C++ variable {name} has no meaning")

    def function(self, name: str) -> Callable[..., Any] | None:
        return self._functions.get(name) or super().function(name)

    def kind(self, name: str, template: Sequence[CxxValue]) -> Kind | None:
        return TYPE_KINDS.get(name) or super().kind(name, template)

    def missing_function(self, name: str, receiver: CxxValue, arguments: Sequence[CxxValue]) -> CxxValue:
        name = name.rpartition("::")[2]
        meaning = self.case.meaning(FUNCTION, name)
        if meaning is None:
            return Unknown(f"{name}() has no meaning")
        if (doubt := next((it for it in arguments if isinstance(it, Unknown)), None)) is not None:
            return doubt
        if any(isinstance(argument, _Handle) for argument in arguments):
            self.case.trusted.add(name)
        op = Operation(self.case, Node("", "Other"), is_source=False)
        answer = call(meaning, f"{name}()", op, *map(_to_python, arguments))
        if z3.is_bv(answer):
            return _Handle(self.case, Node("ISD::TargetConstant", f"i{answer.size()}", answer, is_constant=True))
        if isinstance(answer, bool) or z3.is_bool(answer):
            return self.case.decide(answer)
        if isinstance(answer, str):
            return ValueType(answer)
        return smallest_int(answer) if isinstance(answer, int) else Unknown(f"the meaning of {name}() gives no value")

    def _constant(self, value: CxxValue, location: CxxValue, type: CxxValue, *flags: CxxValue) -> _Handle:
        term = term_of(value, ValueType(type_name(type)).bits)
        return _Handle(self.case, Node("ISD::TargetConstant", type_name(type), term, is_constant=True))

    def _immediate(self, type: str) -> Callable[..., _Handle]:
        return lenient(lambda value, location: self._constant(value, location, ValueType(type)))

    def _is_known(self, fact: Term) -> bool:
        """What an analysis of LLVM's finds is true, but it may miss what is."""
        return self.case.choose(lambda: (True, False)) and self.case.decide(fact)

    def _sign_bits(self, node: CxxValue) -> OpenInt:
        value = _value(node)
        count = self.case.variable(value.size())
        is_so = value << (count - 1) >> (count - 1) == value
        self.case.facts.append(z3.And(count != 0, z3.ULE(count, value.size()), is_so))
        return OpenInt(self.case, count, U32)


def _value(argument: CxxValue) -> Term:
    return instance(argument, _Handle).node.value


def _bits(mask: CxxValue) -> Term:
    return term_of(mask, instance(mask, APInt).bits)


def _to_python(argument: CxxValue) -> Any:
    if isinstance(argument, _Handle):
        return argument.node
    if isinstance(argument, (OpenInt, OpenAPInt)):
        return argument.term
    return getattr(argument, "name", argument)  # of an enumerator or a type


class Code:
    """One serves any number of cases."""

    def __init__(self) -> None:
        self._host = _Host()
        self._evaluator = Evaluator(self._host)

    def _evaluate(self, case: Case, code: str, result: str, node: Node | None, operands: Sequence[Node]) -> CxxValue:
        self._host.case = case
        variables: dict[str, CxxValue] = {}
        if node is not None:
            variables = dict.fromkeys(("N", "Node", "Op", "V"), _Handle(case, node))
            variables["Operands"] = Vector([_Handle(case, operand) for operand in operands])
        return self._evaluator.evaluate(code, result, variables)

    def holds(self, case: Case, code: str, node: Node | None = None, operands: Sequence[Node] = ()) -> bool | Unknown:
        return truth(self._evaluate(case, code, "bool", node, operands))

    def transformed(self, case: Case, code: str, node: Node) -> Node | Unknown:
        result = self._evaluate(case, code, "SDValue", node, ())
        if isinstance(result, _Handle):
            return result.node
        return result if isinstance(result, Unknown) else Unknown("it gives no node")
