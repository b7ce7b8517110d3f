import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.cxx.text.outline import outline


def declared(source):
    """`kind scope::name` for each entry, with its text."""
    rows = [(name, row.split("\t")) for name, rows in outline(source).names.items() for row in rows.splitlines()]
    return {f"{kind} {scope}::{name}": source[int(start) : int(end)] for name, (kind, scope, start, end, *_) in rows}


CASES = {
    "int f(int a) { if (a) { return '}'; } return 0; }": ["f ::f"],
    "template <class T = int, bool = (1 > 2)> static T *f() { }": ["f ::f"],
    "template <int N> enable_if<N < 64, bool>::type f() { }": ["f ::f"],
    "template <int N> enable_if<N >= 64, bool>::type f() { }": ["f ::f"],
    "std::pair<int, Map<A, B>> llvm::C<T>::f(int (*g)(int)) const { }": ["f C::f"],
    "C::C(int a) : x{a}, y(a), z{} { }": ["f C::C"],
    "C::~C() { }": ["f C::~C"],
    "bool C::operator()(int a) { }": ["f C::operator()"],
    "bool operator<(A a, A b) { }": ["f ::operator<"],
    "auto f() -> decltype(g()) { }": ["f ::f"],
    "static List Module::*f(int) { }": ["f ::f"],
    "int f(int a = 1);": ["p ::f"],
    "int f(int a);": [],
    "int a = f(1, x), *b[2] = {1, 2}, c;": ["v ::a", "v ::b", "v ::c"],
    "const Row Table[] = {{1, 2}, {3, 4}};": ["v ::Table"],
    "auto twice = [](int a) { return a; };": ["v ::twice"],
    "static const struct { int a; } rows[] = {{1}};": ["v ::rows"],
    'static cl::opt<bool, true> Flag(KEY "-x", cl::location(llvm::Kept));': ["v ::Flag", "o ::Kept"],
    "extern int a;": [],
    "class LLVM_ABI C;": [],
    "extern template class Tree<int>;": [],
    "typedef void (*Handler)(int);": ["a ::Handler"],
    "using Rows = Map<decltype(f(g())), A, B>;": ["a ::Rows"],
    "using namespace X86;": [],
    "template <> struct hash<Value> { int f() { } };": [],
}


@pytest.mark.parametrize("source", CASES)
def test_a_declaration_is_found_whole_and_spares_its_neighbours(source):
    found = declared(f"void before() {{ }}\n{source}\nvoid after() {{ }}")
    assert found == {"f ::before": "void before() { }", "f ::after": "void after() { }"} | dict.fromkeys(
        CASES[source], source
    )


def test_members_have_their_scope_after_macros_and_odd_members():
    source = """namespace llvm { namespace X86 { class LLVM_ABI C final : public A<B, C>, private ns::D {
      int field = 1; static int shared; static const int limit = 8;
    public:
      ACCESSORS(Frame) DEFINE_GET(C, (int a = 0), (a))
      [[nodiscard]] LLVM_ABI virtual int f() { }
      friend bool g(C) { }
      static List C::*list(int) { }
      enum class Mode : int { Fast = 1 << 2, Slow = f(a, b) >> 1, LLVM_MARK_AS_BITMASK_ENUM(Slow) };
      enum : unsigned { Bare };
      struct Inner { Inner() = default; explicit operator bool() const { } } inner;
    }; }
    extern "C" LLVM_ABI void h() { } }"""
    found = declared(source)
    assert set(found) == {
        *("c X86::C", "v X86::C::limit", "f X86::C::f", "f X86::C::list", "e X86::C::Mode", "n X86::C::Bare", "f ::h"),
        *("n X86::C::Mode::Fast", "n X86::C::Mode::Slow", "c X86::C::Inner", "f X86::C::Inner::operatorbool"),
    }
    assert found["f X86::C::f"] == "virtual int f() { }"
    assert outline(source).names["C"].endswith("\t1\t\tA ns::D\n")


def test_only_what_other_files_can_use_is_public():
    names = outline("int a() { }\nstatic int b() { }\nnamespace { int c() { } }\nint d;").names
    assert {name: row.split("\t")[4:6] for name, row in names.items()} == {
        "a": ["1", "1"],
        "b": ["2", ""],
        "c": ["3", ""],
        "d": ["4", "1"],
    }


@given(
    st.lists(
        st.sampled_from([*"(){}[]<>;:,=*\"'#\n", "class", "enum", "namespace", "operator", "template", "a", "A_B"])
    )
)
def test_any_text_has_an_outline_that_stays_within_it(tokens):
    source = " ".join(tokens)
    for row in "".join(outline(source).names.values()).splitlines():
        start, end = map(int, row.split("\t")[2:4])
        assert 0 <= start <= end <= len(source)


def test_endless_nesting_is_passed_over():
    found = declared("class A {" * 5000 + "};" * 5000 + "void after() { }")
    assert len(found) == 65
    assert "f ::after" in found
