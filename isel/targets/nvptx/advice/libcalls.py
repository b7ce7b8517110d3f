"""PTX has no runtime library. This says what to do in place of each call of one that LLVM would make."""

from __future__ import annotations

import re

from isel.targets.advice import Diagnosis

NO_LIBRARY = "PTX has no runtime library to call"
# libdevice has each of these as `__nv_NAME` for double and `__nv_NAMEf` for float.
_LIBDEVICE = """sin cos tan asin acos atan atan2 sinh cosh tanh sincos exp exp2 exp10 expm1 log log2 log10 log1p
    pow powi ldexp frexp modf fmod cbrt hypot erf erfc lgamma tgamma llround llrint remainder nextafter"""
_WIDE_CONVERSION = (
    r"__float(?:un)?ti\w+|__fix(?:uns)?\w+ti|[su]itofp.*\bi128\b|fpto[su]i.*\bi128\b|.*int_to_fp|fp_to_.int"
)
_WIDE_DIVISION = r"__u?(?:div|mod)ti3|[su](?:div|rem)\b.*"
_WIDE_FLOAT = r"__\w*[tx]f\w*|.*\b(?:fp128|\w+_fp\d+|f128|f80)\b.*"
_THROUGH_64_BITS = "Go through 64 bits: convert an i64, or convert the two halves of the i128 and combine them."
_FIXED_LATER = "LLVM after 22 compiles conversions between i128 and floats."


def diagnose_library_call(name: str) -> Diagnosis:
    """`name` is that of the routine, of the node or of the IR operation. It is empty where the message has none."""
    if not name:
        reason = (
            f"LLVM needs a library call for some operation, which it does not name, and {NO_LIBRARY}. The usual one is "
            "a conversion between i128 and a float, such as `sitofp i128`; arithmetic on fp128 is another."
        )
        return Diagnosis(reason, _THROUGH_64_BITS, (_FIXED_LATER, "Given the IR, isel finds the operation."))
    reason = f"LLVM turned {name} into a library call, and {NO_LIBRARY}."
    if re.fullmatch(_WIDE_FLOAT, name):
        return Diagnosis(reason, "Use double: PTX has no wider float, and neither has libdevice.")
    if function := libdevice_function(name):
        return Diagnosis(reason, f"Call libdevice's {function} in its place, and link libdevice.10.bc, from CUDA.")
    if re.match(_WIDE_CONVERSION, name):
        return Diagnosis(f"{reason} It is a conversion between i128 and a float.", _THROUGH_64_BITS, (_FIXED_LATER,))
    if re.fullmatch(_WIDE_DIVISION, name):
        return Diagnosis(f"{reason} It is a division of i128.", "Divide in 64 bits, or use LLVM 22, which expands it.")
    return Diagnosis(reason, "Avoid that operation, or call a function of your own or of libdevice.")


def libdevice_function(name: str) -> str:
    """For `expf`, `fexp`, `llvm.exp.f32` or `frem float`. Where the name has no type, both functions."""
    functions = _LIBDEVICE.split()
    if found := re.fullmatch(r"__powi([sd])f2", name):
        return "__nv_powi" + "f" * (found[1] == "s")
    if name in functions or (name.endswith("f") and name[:-1] in functions):
        return f"__nv_{name}"
    operation, _, types = re.sub(r"^llvm\.|^f(?!mod|rexp)", "", name).replace(" ", ".").partition(".")
    function = {"rem": "fmod", "lround": "llround", "lrint": "llrint"}.get(operation, operation)
    if function not in functions:
        return ""
    if not types:
        return f"__nv_{function}f (or __nv_{function}, for double)"
    return f"__nv_{function}" + "f" * (not re.search("f64|double", types))
