import random
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isel.cxx.evaluator import MODEL_FAULT, Evaluator
from isel.cxx.library.standard import StandardHost
from isel.cxx.values import Object, Unknown
from tests.support.cxx_text import integer_expression


def run(code):
    value = Evaluator(StandardHost()).evaluate(code)
    return int(value) if isinstance(value, int) and not isinstance(value, bool) else value


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("1 + 2 * 3 << 1", 14),
        ("-7 / 2", -3),
        ("-7 % 2", -1),
        ("-1 < 0u", False),
        ("-1l < 0u", True),
        ("~0x7ff", -2048),
        ("0xffffffff + 1", 0),
        ("4294967295 + 1", 1 << 32),
        ("(uint8_t)0x1ff + 1", 256),
        ("(int8_t)0x80 >> 1", -64),
        ("unsigned(-1) >> 31", 1),
        ("static_cast<unsigned long long>(-1)", (1 << 64) - 1),
        ("unsigned x = 2; return -1 < (1 ? 1 : x);", False),
        ("1 ? -1 : 0ull", (1 << 64) - 1),
        ("1'000 + 0b11 + 010 + 'A'", 1076),
        ("0.1f == 0.1", False),
        ("(float)0.1 == 0.1f", True),
        ("(int)-2.9", -2),
        ("1 /* one */ + // two\n 2", 3),
        ("uint8_t x = 250; x += 10; return x;", 4),
        ("auto x = 1u; x = -1; return x;", (1 << 32) - 1),
        ("int x = 8, y = x++; x >>= 1; return x * 10 + y;", 48),
        ("int x = 1; { int x = 2; } return x;", 1),
        ("int s = 0; for (int i = 0; i != 9; ++i) { if (i == 2) continue; if (i > 4) break; s += i; } return s;", 8),
        ("int n = 0; do n++; while (false); while (n < 5) n *= 3; return n;", 9),
        ("static const int t[] = {3, 4, 5}; int s = t[2]; for (int x : t) s += x; return s;", 17),
        (
            "int r = 0; switch (2) { case 1: r += 1; case 2: r += 2; r += 4; break; default: r = 9; } return r;",
            6,
        ),
        ("switch (7) { default: return 1; case 1: return 2; }", 1),
        ("if (int x = 3) return x; return 0;", 3),
        ('assert(anything() && "why"); return 1;', 1),
        ("isInt<12>(2047) && !isInt<12>(2048) && isInt<12>(-2048)", True),
        ("isUInt<5>(-1)", False),
        ("isShiftedInt<5, 2>(-64) && !isShiftedInt<5, 2>(-62) && !isShiftedUInt<5, 2>(128)", True),
        ("isPowerOf2_32(0x100000004ll) && !isPowerOf2_64(0x100000004ll)", True),
        ("isShiftedMask_64(0x0ff0) && !isMask_64(0x0ff0) && !isMask_32(0)", True),
        ("countLeadingZeros(1u) + llvm::countl_zero(1ull) + llvm::countr_one<uint32_t>(-1ll)", 126),
        ("SignExtend64<12>(0x800) + SignExtend32(0xff, 8)", -2049),
        ("maskLeadingOnes<uint32_t>(4)", 0xF0000000),
        ("std::numeric_limits<int32_t>::min() == INT32_MIN && std::max(3, 4) == 4", True),
        ("APInt one(16, 1); return one.shl(15).getSExtValue();", -32768),
        ("APInt v(8, 0x80); return v.slt(0) && v.ugt(127) && v.isIntN(8) && !v.isSignedIntN(7);", True),
        ("bool a, b; APInt v(8, 0x21); return v.ushl_ov(2, a) == 0x84 && v.ushl_ov(3, b) == 8 && !a && b;", True),
        ("APInt b(4, 3); return (b | 8).concat(b).zext(32).getZExtValue();", 0xB3),
        ("(~APInt::getHighBitsSet(32, 16)).countTrailingOnes()", 16),
        ("APInt v(8, 1), w = v; v.flipAllBits(); v &= 0x0f; return v.getZExtValue() * 100 + w.getZExtValue();", 1401),
        ("int x = 1; int &y = x; y = 2; int *p = &y; *p += 5; return x;", 7),
        ("int n = 0; again: if (++n < 3) goto again; for (;;) { goto out; } n = 9; out: return n;", 3),
        (
            "int x = 1; auto f = [&](int n) { x += n; }; auto g = [=] { return x; }; f(4); return x * 10 + g();",
            51,
        ),
        (
            "auto f = [](int n, int &r) -> int { r = n % 2; return n / 2; }; int r; return f(7, r) * 10 + r;",
            31,
        ),
        ("struct P { int a; unsigned char b = 7; }; P p{1}, q = p; q.b = 258; return p.b * 10 + q.b;", 72),
        ("struct C { int n; C(int k) : n(k * 2) {} void up() { ++n; } }; C c(3); c.up(); return c.n;", 7),
        ('int a = -1; return a < 0 && isInt<8>(a) && a <= -1 && StringRef("a < b").size() == 5;', True),
        ("struct A { struct { int n = 2; } in; } a; a.in.n *= 3; return a.in.n;", 6),
        ("enum E { A = 3, B, C = B * 2 }; enum class F { X, Y }; return C + (int)F::Y;", 9),
        ("SmallVector<uint8_t, 4> v(2, 1); v.push_back(259); for (auto &e : v) e *= 2; return v[2] + v.size();", 9),
        ("std::vector<int> v = {1, 2, 3}; v.erase(v.begin()); v.insert(v.end(), 9); return v.front() + v.back();", 11),
        ("int t[] = {4, 5}; return any_of(t, [](int e) { return e > 4; }) && !is_contained(t, 6);", True),
        (
            "int a, b; std::tie(a, b) = std::make_pair(1, 2); auto [c, d] = std::pair(b, a); return c - d;",
            1,
        ),
        ("std::optional<int> o; if (o) return 0; o = 5; return *o + o.value_or(9);", 10),
        ("DenseMap<int, int> m; m[2] += 3; SmallSet<int, 2> s; s.insert(1); return m[2] + s.insert(1).second;", 3),
        ('StringRef s = "+a,-b"; return StringSwitch<int>(s.split(\',\').second).Case("-b", 2).Default(0);', 2),
    ],
)
def test_value(code, value):
    result = run(code)
    assert (type(result), result) == (type(value), value)


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("mystery() && false", False),
        ("mystery() || true", True),
        ("mystery ? 3 : 3", 3),
        ("int x = 0, y = 0; for (int i = 0; i < 99; ++i) { if (mystery) x++; y++; } return y;", 99),
        ("if (mystery()) return false; if (1 > 0) return false; return true;", False),
        ("const int x = 1; change(x); return x;", 1),
        ("int x = 1, y = 0; auto f = [&] { if (mystery) y = 2; x = 3; }; f(); return x;", 3),
        ("int x = 4; for (int i = 0; i < mystery; ++i) log(i); return x;", 4),
        ('if (mystery) llvm_unreachable("no"); return 2;', 2),
    ],
)
def test_an_unknown_that_makes_no_difference(code, value):
    assert run(code) == value


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("mystery() && true", "mystery() is not known"),
        ("!mystery + 1", "mystery is not known"),
        ("if (mystery()) return 1; return 2;", "mystery() is not known"),
        ("int x = 0; mystery && (x = 1); return x;", "mystery is not known"),
        ("int x = 1; change(x); return x;", "change() is not known"),
        ("APInt v(8, 1); v.scramble(); return v == 1;", "scramble"),
        ("int x = 1; auto f = [&] { if (mystery) x = 2; }; f(); return x;", "mystery"),
        ("int n = 0; for (int i = 0; i < mystery; ++i) n += 2; return n;", "mystery"),
        ("int a[2] = {1, 2}; a[mystery] = 0; return a[0];", "mystery"),
        ("int a = 1, b = 2, c = 3, d = 0; return a<b && c>(d);", "start of a template"),
        ("goto in; { in: return 1; }", "cannot jump into a block"),
        ("int x; return x;", "x has no value"),
        ("1 / 0", "divides by zero"),
        ("1 << 32", "shifts a 32-bit integer by 32"),
        ("while (true) {} return 1;", "100,000 steps"),
        ("int x = 1;", "returned no value"),
        ('llvm_unreachable("no"); return 1;', "LLVM aborts"),
        ("try { return 1; } catch (...) {}", "cannot run `try"),
        ("(" * 500 + "1" + ")" * 500, "levels deep"),
        ("1" + " + 1" * 500, "levels deep"),
        ("x" * 200_000, "over the limit"),
        ("APInt(1000000000, 1).isZero()", "width of 1000000000"),
    ],
    ids=lambda text: text[:40],
)
def test_unknown_says_why(code, reason):
    assert reason in run(code).reason


def test_an_unknown_is_never_false_by_accident():
    with pytest.raises(TypeError, match="mystery is not known"):
        bool(run("mystery"))


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            [
                "x",
                "1",
                "(",
                ")",
                "{",
                "}",
                ";",
                "=",
                "int",
                "if",
                "for",
                "?",
                ":",
                "<",
                ">",
                ",",
                ".",
                "&&",
                "-",
                "return",
                '"',
                "isInt",
                "APInt",
            ]
        )
    )
)
def test_any_tokens_give_a_value(tokens):
    value = run(" ".join(tokens))
    assert value is None or isinstance(value, (int, str, Unknown, Object))
    assert MODEL_FAULT not in getattr(value, "reason", "")


def test_integer_expressions_agree_with_a_compiler(tmp_path):
    if not (compiler := shutil.which("g++") or shutil.which("clang++")):
        pytest.skip("needs a C++ compiler")
    generator = random.Random(1)
    values = {code: run(code) for code in (integer_expression(generator) for _ in range(600))}
    known = {code: int(value) for code, value in values.items() if not isinstance(value, Unknown)}
    lines = "".join(f'show("%d %llu\\n", ({code}) < 0, (unsigned long long)({code}));\n' for code in known)
    source = f"#include <stdint.h>\n#include <stdio.h>\n#define show printf\nint main() {{\n{lines}}}\n"
    subprocess.run([compiler, "-w", "-fwrapv", "-xc++", "-", "-o", tmp_path / "c"], input=source.encode(), check=True)
    printed = subprocess.run([tmp_path / "c"], capture_output=True, text=True, check=True).stdout.splitlines()
    assert len(known) > 400
    assert {code: f"{value < 0:d} {value % (1 << 64)}" for code, value in known.items()} == dict(
        zip(known, printed, strict=True)
    )
