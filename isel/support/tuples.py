"""`typing.NamedTuple`, but quick to define.

The standard one compiles the annotation of every field, which came to a fifth of a small command's time.
"""

from __future__ import annotations

from collections import namedtuple
from typing import TYPE_CHECKING

__all__ = ["NamedTuple"]

if TYPE_CHECKING:
    from typing import NamedTuple
else:

    class _Definition(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body["__annotations__"]
            made = namedtuple(name, fields, defaults=[body[field] for field in fields if field in body])
            for member in body.keys() - fields.keys():
                setattr(made, member, body[member])
            return made

    class NamedTuple(metaclass=_Definition):
        pass
