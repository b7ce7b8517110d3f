"""Prints, as JSON, the names that a library's own code gives to its generic operations and value types.

A build between two releases numbers them in its own way. This loads the library, so it runs in a process of its own,
and only on the LLVM that the user has asked isel to run.
"""

from __future__ import annotations

import ctypes
import json
import struct
import sys
from collections.abc import Iterator
from itertools import count

_OPERATION_NAME = "_ZNK4llvm6SDNode16getOperationNameB5cxx11EPKNS_12SelectionDAGE"
_TYPE_NAME = "_ZNK4llvm3EVT12getEVTStringB5cxx11Ev"
_BEFORE_OPCODE = 24  # bytes of an SDNode: its links in a hash table and in a list
_AMPLE_SIZE = 512
_LAST_WITH_A_NAME = "c128"  # LLVM aborts when it is asked for the name of an abstract type
# These follow TargetIndex. Their names come from an operand, which a blank node lacks.
_INTRINSICS = ("INTRINSIC_WO_CHAIN", "INTRINSIC_W_CHAIN", "INTRINSIC_VOID")


class _String(ctypes.Structure):
    """libstdc++'s. A short text lies inside it."""

    _fields_ = (("data", ctypes.c_void_p), ("size", ctypes.c_size_t), ("inside", ctypes.c_char * 16))


def _name(library: ctypes.CDLL, symbol: str, fields: bytes) -> str:
    """Call a method on an object that starts with these bytes, and is blank after them."""
    method = library[symbol]
    method.restype = _String
    name = method(ctypes.create_string_buffer(fields, _AMPLE_SIZE), None)
    text: bytes = name.inside if len(name.inside) == name.size else ctypes.string_at(name.data, name.size)
    return text.decode()


def _operations(library: ctypes.CDLL) -> list[str]:
    names: list[str] = []
    while True:
        name = _name(library, _OPERATION_NAME, bytes(_BEFORE_OPCODE) + struct.pack("i", len(names)))
        if name.startswith("<<Unknown Node"):
            return names
        if len(names) == 1 and name != "EntryToken":
            sys.exit("its nodes are laid out in an unknown way")
        names += (name, *_INTRINSICS) if name == "TargetIndex" else (name,)


def _types(library: ctypes.CDLL) -> Iterator[str]:
    for number in count(1):
        yield (name := _name(library, _TYPE_NAME, struct.pack("H", number)))
        if name == _LAST_WITH_A_NAME:
            return


if __name__ == "__main__":
    loaded = ctypes.CDLL(sys.argv[1])
    print(json.dumps([_operations(loaded), list(_types(loaded))]))
