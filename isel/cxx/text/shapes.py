"""Regular expressions for the outsides of C++ declarations, in a text without comments and directives.

They tell what a declaration declares and where it ends, and pass over the rest. A back end and its headers have some
30,000 declarations, of which an answer runs a few hundred: only those go to the parser.
"""

from __future__ import annotations

import re

from isel.cxx.text.preprocess import QUOTED


def _nested(opening: str, plain: str, closing: str, depth: int) -> str:
    inner = f"|{_nested(opening, plain, closing, depth - 1)}" if depth else ""
    return f"{opening}(?:{plain}{inner})*+{closing}"


_PARENTHESES = _nested(r"\(", rf"""[^()"']++|{QUOTED}|["']""", r"\)", 10)
_FEW_PARENTHESES = _nested(r"\(", rf'[^()"]++|{QUOTED}', r"\)", 3)
# People put spaces around a comparison, and none around a template's bracket.
_COMPARISON = r"<[<=]|(?<=\s)(?<!template\s)<\s|(?<=\s)>=|(?<=-)>"
_IN_ANGLES = rf"[^<>(){{}};]++|{_COMPARISON}|\{{\}}|" + _nested(r"\(", "[^()]++", r"\)", 2)
_ANGLES = _nested(rf"(?!{_COMPARISON}|(?<=<))<", _IN_ANGLES, ">", 4)
_ATTRIBUTE = rf"\[\[[^\]]*+\]\]|(?:alignas|__attribute__|__declspec|LLVM_[A-Z_]+)\b(?:\s*+{_FEW_PARENTHESES})?"
_MACRO_CALL = rf"[A-Z][A-Z0-9_]++\s*+{_FEW_PARENTHESES}(?!\s*+(?:[{{:=;]|noexcept))"  # with those, it is a constructor
_NAME_PART = rf"operator\b\s*+(?:\(\s*\)|[^(]*+)|~?\w++(?:\s*+{_ANGLES})?"

# From the end of one declaration to the first `;` or brace of the next.
DECLARATION = re.compile(
    rf"""(?: [\s;]++ | (?:public|protected|private)\s*+: | extern\s*+"C"(?!\s*+{{) | {_ATTRIBUTE} | {_MACRO_CALL} )*+
    (?P<template> (?:template\s*+{_ANGLES}\s*+)*+ )
    (?P<head> (?: [^;{{}}("']++ | {_PARENTHESES} | {QUOTED} | [("'] )*+ )
    (?P<end> [;{{}}] | \Z )""",
    re.VERBOSE,
)

# What a head can be.
NAMESPACE = re.compile(r'(?:inline\s++)?namespace\b\s*+(?P<name>[\w:]*)|extern\s*+"[^"]*"\s*+\Z')
TYPE = re.compile(
    rf"""(?P<specifiers> (?:(?:typedef|static|const|constexpr|inline)\s++)*+ )
    (?P<keyword> enum\s++(?:class|struct) | enum | class | struct | union )\b (?: \s++ | {_ATTRIBUTE} )*+
    (?P<name> \w*+(?:::\w++)*+ ) \s*+ (?P<arguments> <.*> )?? \s*+ (?:final\b\s*+)? (?: :(?P<bases>.*) )? \Z""",
    re.VERBOSE | re.DOTALL,
)
# Of its words, the last is the name, unless that of a pointer to a function follows: `void (*pointer)(int)`.
DECLARATOR = re.compile(
    rf"""(?: [\s*&]++ | {_ATTRIBUTE} | decltype\s*+{_FEW_PARENTHESES}
      | (?P<name> (?:::\s*+)? (?>{_NAME_PART}) (?: \s*+::\s*+ (?:template\s++)? (?>{_NAME_PART}|\*) )*+ ) )*
    (?: \(\s*+ (?:\w++::)*+ [*&][\s*&]*+ (?:const\s++)? (?P<pointer>\w++) \s*+ (?:\[\w*+\])? \) (?=\s*+[(\[]) )?
    (?P<parameters> {_PARENTHESES} )?""",
    re.VERBOSE,
)
# After `T name`, these are a variable's arguments and no function's parameters, as far as that shows without types.
VALUES = re.compile(r"""[^=]*?"|\((?:[^=<\[,]*+,)*?\s*+(?:['\d&{-]|true\b|false\b|nullptr\b|cl::\w+\()""")
# With these before it, a name is defined elsewhere.
ELSEWHERE = re.compile(
    r"\b(?:extern|using|namespace|template|friend)\b|\b(?:class|struct|union|enum)\s*+(?:LLVM_\w+|\[\[.*\]\])?\s*+\Z"
)

# In `a = f(x, y), *b[2]` or an enumeration, the first takes out what hides commas, and the second finds the names.
BRACKETED = re.compile(f"{QUOTED}|{_ANGLES}|{_PARENTHESES}")
LISTED_NAME = re.compile(r"(?:\A|,)(?:[\s*&]++|\w++\s++(?!LLVM_)(?=\w))*+(?!LLVM_)(\w++)(?=\s*+(?:[=,\[]|LLVM_|\Z))")
