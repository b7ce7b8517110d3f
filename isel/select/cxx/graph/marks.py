"""What a node carries besides its operands: SDNodeFlags and SDLoc."""

from __future__ import annotations

from collections.abc import Sequence

from isel.cxx.kinds import ModelKind
from isel.cxx.modelled import mutator, spelled
from isel.cxx.values import CxxValue, Object, Unknown, boolean

FLAGS = {
    "NoUnsignedWrap": "nuw",
    "NoSignedWrap": "nsw",
    "Exact": "exact",
    "Disjoint": "disjoint",
    "NonNeg": "nneg",
    "SameSign": "samesign",
    "InBounds": "inbounds",
    "NoNaNs": "nnan",
    "NoInfs": "ninf",
    "NoSignedZeros": "nsz",
    "AllowReciprocal": "arcp",
    "AllowContract": "contract",
    "ApproximateFuncs": "afn",
    "AllowReassociation": "reassoc",
    "NoFPExcept": "nofpexcept",
}


class Flags(Object):
    __slots__ = ("printed",)
    classes = ("SDNodeFlags",)

    def __init__(self, printed: Sequence[str] = ()) -> None:
        self.printed = tuple(printed)

    def with_flag(self, flag: str, is_on: CxxValue) -> Flags:
        return Flags([it for it in FLAGS.values() if (boolean(is_on) if it == flag else it in self.printed)])


Flags.methods = {
    **{f"has{name}": lambda flags, flag=flag: flag in flags.printed for name, flag in FLAGS.items()},
    **{f"set{name}": mutator(lambda flags, on, flag=flag: flags.with_flag(flag, on)) for name, flag in FLAGS.items()},
}


class Location(Object):
    """SDLoc and DebugLoc, which make no difference to what is selected."""

    classes = ("SDLoc", "DebugLoc")
    methods = spelled({"getDebugLoc": lambda location: location})

    def truth(self) -> Unknown:
        return Unknown("isel does not know a node's place in the source")


LOCATION = Location()


class LocationKind(ModelKind):
    def convert(self, value: CxxValue) -> CxxValue:
        return LOCATION

    def construct(self, arguments: Sequence[CxxValue]) -> CxxValue:
        return LOCATION
