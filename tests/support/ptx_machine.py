"""Runs the integer instructions of a PTX module on one thread, as NVIDIA's PTX manual defines them.

It is strict: to compute with a register that nothing wrote, to use one that is not declared, to read memory that
nothing wrote and to leave an array are all errors, as is any instruction that it does not know.
"""

import operator
import re
from typing import NamedTuple

FUNCTION = re.compile(r"(?ms)\.func\s+(?:\([^)]*\)\s*)?([\w$]+)\s*\(([^)]*)\)\s*\{\n(.*?)^\}")
OPERAND = re.compile(r"\[[^\]]*\]|\{[^}]*\}|\([^)]*\)|[^,\s]+")
MAX_STEPS = 1_000_000
ARRAY_SPACING = 1 << 20
GENERIC_WINDOW = 1 << 40  # a generic address is not the local one, so a missing cvta shows


class PtxError(Exception):
    pass


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def quotient(left, right):
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


PLAIN = {
    "add": operator.add,
    "sub": operator.sub,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "not": operator.invert,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "div": quotient,
    "rem": lambda left, right: left - right * quotient(left, right),
}
RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
RELATIONS |= {"lo": operator.lt, "ls": operator.le, "hi": operator.gt, "hs": operator.ge}


class Statement(NamedTuple):
    guard: str  # "%p1" or "!%p1"
    words: list  # "mul.lo.s32" in parts
    operands: list


class Function:
    def __init__(self, parameters, body):
        self.parameters = re.findall(r"([\w$]+)\s*(?:,|$)", parameters.strip())
        self.widths, self.arrays, self.labels, self.tables, self.code = {}, {}, {}, {}, []
        for text in body.split(";"):
            text = text.strip()
            while found := re.match(r"[{}]\s*|([\w$]+)\s*:\s*", text):
                label, text = found[1], text[found.end() :]
                self.labels[label] = len(self.code)
            if text.startswith(".branchtargets"):
                self.tables[label] = text.replace(",", " ").split()[1:]
            elif text.startswith("."):
                self._declare(text)
            elif text:
                guard, opcode, rest = re.match(r"(?s)(?:@(\S+)\s+)?([\w.:]+)\s*(.*)", text).groups("")
                self.code.append(Statement(guard, opcode.split("."), OPERAND.findall(rest)))

    def _declare(self, text):
        if found := re.match(r"\.reg\s+\.(\w+)\s+(%?\w+)(?:<(\d+)>)?", text):
            names = [f"{found[2]}{number}" for number in range(int(found[3]))] if found[3] else [found[2]]
            self.widths |= dict.fromkeys(names, width(found[1]))
        elif found := re.match(r"\.local .*\.b8\s+(\w+)\[(\d+)\]", text):
            self.arrays[found[1]] = int(found[2])
        elif not text.startswith((".param", ".callprototype")):
            raise PtxError(f"unknown directive {text}")


def width(type):
    return 1 if type == "pred" else int(type[1:])


class Machine:
    def __init__(self, module):
        text = re.sub(r"//.*|(?m:^\s*\.(?:loc|file|pragma)\s.*)", "", module)
        self.functions = {name: Function(parameters, body) for name, parameters, body in FUNCTION.findall(text)}
        self.names = list(self.functions)
        self.arrays = []  # of bytes, with None for one that is not written
        self.steps = 0

    def run(self, name, *arguments):
        self.arrays, self.steps = [], 0
        return self.call(name, arguments)

    def call(self, name, arguments):
        return Activation(self, self.functions[name], arguments).run()


class Activation:
    def __init__(self, machine, function, arguments):
        self.machine, self.function = machine, function
        self.registers = {}
        self.parameters = dict(zip(function.parameters, arguments, strict=True))
        self.symbols = {name: index + 1 for index, name in enumerate(machine.names)}
        for name, size in function.arrays.items():
            machine.arrays.append([None] * size)
            self.symbols[name] = ARRAY_SPACING * len(machine.arrays)

    def run(self):
        position, function = 0, self.function
        while position < len(function.code):
            guard, (name, *words), operands = function.code[position]
            position += 1
            self.machine.steps += 1
            if self.machine.steps > MAX_STEPS:
                raise PtxError("it does not end")
            if guard and self.read(guard.lstrip("!"), "pred") == guard.startswith("!"):
                continue
            if name == "ret":
                return self.parameters["func_retval0"]
            if name == "bra":
                position = function.labels[operands[0]]
            elif name == "brx":
                position = function.labels[function.tables[operands[1]][self.read(operands[0], "u32")]]
            elif name in PLAIN:
                self.write(operands[0], PLAIN[name](*(self.read(each, words[-1]) for each in operands[1:])), words[-1])
            elif hasattr(self, f"do_{name}"):
                getattr(self, f"do_{name}")(words, *operands)
            else:
                raise PtxError(f"unknown instruction {name}")
        raise PtxError("it runs past the end of the function")

    def read(self, operand, type):
        if operand in self.function.widths:
            if (value := self.registers.get(operand)) is None:
                raise PtxError(f"{operand} is read, and nothing wrote it")
        else:
            value = self.symbols[operand] if operand in self.symbols else int(operand.rstrip("U"), 0)
        return signed(value, width(type)) if type[0] == "s" else value % (1 << width(type))

    def write(self, register, value, type):
        """A register that is wider than the type, as `ld` and `cvt` allow, gets the value extended."""
        if register != "_":
            value = signed(value, width(type)) if type[0] == "s" else value % (1 << width(type))
            self.registers[register] = value % (1 << self.function.widths[register])

    def do_mov(self, words, result, source):
        type = words[-1]
        parts = re.findall(r"[^{},\s]+", result if result[0] == "{" else source)
        bits = width(type) // len(parts)
        if result[0] == "{":
            whole = self.read(source, type)
            for index, part in enumerate(parts):
                self.write(part, whole >> index * bits, f"b{bits}")
        elif source[0] == "{":
            self.write(result, sum(self.read(part, f"b{bits}") << at * bits for at, part in enumerate(parts)), type)
        elif source in self.function.widths and self.registers.get(source) is None:
            self.registers[result] = None  # an undefined value may be passed on
        else:
            self.write(result, self.read(source, type), type)

    def do_cvt(self, words, result, source):
        self.write(result, self.read(source, words[-1]), words[-2])

    def do_cvta(self, words, result, source):
        self.write(result, self.read(source, "u64") + (-GENERIC_WINDOW if "to" in words else GENERIC_WINDOW), "u64")

    def do_mul(self, words, result, left, right, addend="0"):
        half, type = words
        product = self.read(left, type) * self.read(right, type)
        result_type = f"{type[0]}{2 * width(type)}" if half == "wide" else type
        product = product >> width(type) if half == "hi" else product
        self.write(result, product + self.read(addend, result_type), result_type)

    do_mad = do_mul

    def do_shl(self, words, result, value, amount):
        self.write(result, self.read(value, words[0]) << min(self.read(amount, "u32"), 64), words[0])

    def do_shr(self, words, result, value, amount):
        self.write(result, self.read(value, words[0]) >> self.read(amount, "u32"), words[0])

    def do_shf(self, words, result, low, high, amount):
        amount = self.read(amount, "u32")
        amount = amount % 32 if "wrap" in words else min(amount, 32)
        both = self.read(high, "b32") << 32 | self.read(low, "b32")
        self.write(result, both >> (32 - amount if "l" in words else amount), "b32")

    def do_bfe(self, words, result, value, start, length):
        (type,) = words
        field, length = self.read(value, type) >> self.read(start, "u8"), self.read(length, "u8")
        self.write(result, signed(field, length) if type[0] == "s" and length else field % (1 << length), type)

    def do_prmt(self, words, result, low, high, selectors):
        (type,) = words
        source = (self.read(high, type) << 32 | self.read(low, type)).to_bytes(8, "little")
        digits = [self.read(selectors, type) >> 4 * index & 15 for index in range(4)]
        picked = bytes(255 * (source[digit & 7] >> 7) if digit & 8 else source[digit] for digit in digits)
        self.write(result, int.from_bytes(picked, "little"), type)

    def do_setp(self, words, result, left, right):
        relation, type = words
        self.write(result, RELATIONS[relation](self.read(left, type), self.read(right, type)), "pred")

    def do_selp(self, words, result, first, second, condition):
        self.do_mov(words, result, first if self.read(condition, "pred") else second)

    def _places(self, words, values, address):
        """For each value of an access: the value, its array and its slice of that."""
        base, _, offset = address.strip("[]").partition("+")
        address = self.read(base, "u64") + int(offset or 0) - GENERIC_WINDOW * ("local" not in words)
        size = width(words[-1]) // 8
        for index, value in enumerate(re.findall(r"[^{},\s]+", values)):
            number, start = divmod(address + index * size, ARRAY_SPACING)
            if not 0 < number <= len(self.machine.arrays) or start + size > len(self.machine.arrays[number - 1]):
                raise PtxError(f"the address {address:#x} is outside every array")
            yield value, self.machine.arrays[number - 1], slice(start, start + size)

    def do_ld(self, words, results, address):
        if "param" in words:
            self.write(results, self.parameters[address.strip("[]").removesuffix("+0")], words[-1])
            return
        for result, array, part in list(self._places(words, results, address)):
            if None in array[part]:
                raise PtxError(f"{address} is read, and nothing wrote it")
            self.write(result, int.from_bytes(array[part], "little"), words[-1])

    def do_st(self, words, address, values):
        type = f"u{width(words[-1])}"
        if "param" in words:
            self.parameters[address.strip("[]").removesuffix("+0")] = self.read(values, type)
            return
        for value, array, part in self._places(words, values, address):
            array[part] = self.read(value, type).to_bytes(part.stop - part.start, "little")

    def do_call(self, words, result, callee, arguments, prototype=None):
        name = self.machine.names[self.read(callee, "u64") - 1]
        values = [self.parameters[argument] for argument in re.findall(r"\w+", arguments)]
        self.parameters[result.strip("()")] = self.machine.call(name, values)
