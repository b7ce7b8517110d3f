"""Each fault is reported at `@`, with its cause."""

import pytest

from isel.support.diagnostics import Reporter

FAULTS = [
    ("def A { int x = 1 @}", "expected ';' or '{', but found '}'"),
    ("def A { int x = @; }", "expected a value, but found ';'"),
    ("class C {\n@", "expected a field or '}', but found the end of the file"),
    ("@int x;", "expected a statement, but found 'int'"),
    ('def A { string s = @"abc; }', "does not end on its line"),
    ('def A { string s = @"a\\q"; }', "escape '\\q'"),
    ("def A { code c = @[{ abc }; }", "no closing '}]'"),
    ("def A; @/* /* */", "no closing '*/'"),
    ("def A { int x = @99999999999999999999; }", "does not fit in 64 bits"),
    ("def A @% ;", "unexpected character '%'"),
    ("@#else", "#else has no #ifdef"),
    ("#ifdef A\n#else\n@#else\n#endif", "second #else"),
    ("#ifdef A\ndef A;@", "before the #endif"),
    ("#define A @B", "only a comment may follow"),
    ('include @"nowhere.td"', "cannot find the included file 'nowhere.td'"),
    ('include @"main.td"', "includes itself"),
    ("class Register; def A : @Registr;", "no class 'Registr'; did you mean 'Register'?"),
    ("def width; def A { dag d = (@widht); }", "'widht' is not defined; did you mean 'width'?"),
    ("class C { int Size; } def A : C { let @size = 1; }", "no field 'size' to set; did you mean 'Size'?"),
    ("def A { int Size = 1; } def B { int x = A.@Sise; }", "did you mean 'Size'?"),
    ("def A { int x = @!addd(1, 2); }", "did you mean '!add'?"),
    ("multiclass M { def a; } def A : @M;", "instantiate it with defm"),
    ("class C; defm A : @C;", "instantiate it with def"),
    ("def A; def @A;", "def 'A' is defined already"),
    ("class C { int x; } class @C { int y; }", "class 'C' is defined already"),
    ("class C; class D : C; class C : @D;", "cannot derive from itself"),
    ("class C; def A : C, @C;", "'C' is a superclass already"),
    ("class C<int a>; def A : @C;", "needs a value for its argument 'a'"),
    ("class C<int a>; def A : C<1, @2>;", "too many template arguments"),
    ('class C<int a>; def A : C<@"s">;', 'must be of type int, but is "s" of type string'),
    ("class C<int a, int b>; def A : C<b = 1, @2>;", "without a name cannot follow"),
    ("class C<int a, int b>; def A : C<1, @a = 2>;", "given twice"),
    ('def A { int x = @"s"; }', "field 'x' of type int cannot hold \"s\""),
    ("def @A { bits<2> x = 5; }", "field 'x' of 'A' does not resolve"),
    ("def A { bits<2> x; let @x{2} = 1; }", "has no bit 2"),
    ("def A { int x = 1; let @x = x; }", "cannot be set to itself"),
    ("def @A { int x = 1; int y = x; let x = y; }", "does not resolve"),
    ("def @A { int x = !div(1, 0); }", "division by zero"),
    ("def @A { int x = !cond(0: 1); }", "no condition of this !cond holds"),
    ('def A { int x = !add(1, @"s"); }', "operand 2 of !add must be a number"),
    ('def A { int x = !if(1, 2, @"s"); }', "!if needs a value of type int here"),
    ("def A { int x = !size(@[]); }", "type of this list is unknown"),
    ('class C; def abc : C; def @A { C c = !cast<C>("abd"); }', "there is no def 'abd'; did you mean 'abc'?"),
    ('def @A { bit b = !match("a", "("); }', "not a valid regular expression"),
    ('class C<int n> { assert @n, "zero"; } def A : C<0>;', "assertion failed: zero"),
    ("def A { int n = 1; let append @n = 2; }", "cannot append to 'n' of type int"),
    ('def A { list<int> l = [1]; let prepend @l = "s"; }', "cannot prepend \"s\" of type string to 'l'"),
    ("def A { bits<2> b; let append @b{0} = 1; }", "cannot append to a range of bits"),
    ("def A { int n; let insert @n = 1; }", "expected '=', but found 'n'"),
    ('def A { int x = !switch(1, @"a": 1, 2); }', "!switch needs a value of type int here"),
    ("def A { int x = !switch(1, 1: 2@); }", "but found ')'"),
    ("def o; def A { dag d = !sort(x, @(o 1), x); }", "!sort cannot go through"),
    ("def o; def @A { list<int> l = !sort(x, [2, 1], o); }", "does not resolve"),
    ("foreach i = [1] in class @C;", "cannot stand inside a foreach"),
    ("class C; defset list<C> S = { def @A; }", "is not of its class C"),
]
LIMITS = [
    ("class C<int n> { int x = @C<!add(n, 1)>.x; } def A : C<0>;", "does its recursion end?"),
    ("foreach i = @0-4000000000 in def A#i;", "range is over the limit"),
    ("@foreach i = 0-99999 in foreach j = 0-99999 in def;", "limit of 2,000,000 records"),
    ("defvar l = @!listsplat(0, 1000000000000);", "list of 1,000,000,000,000 elements"),
    ('defvar s = @!foldl("ab", !range(99), a, b, a # a);', "string is over the limit"),
    ("defvar l = @!foldl([1], !range(99), a, b, a # a);", "elements is over the limit"),
    ("defvar n = !range(9999); defvar l = @!foreach(a, n, !foreach(b, n, !add(a, b)));", "steps of evaluation"),
    ("def A { bits<@99999999> b; }", "width of bits"),
    ('def o; defvar s = @!repr(!foldl((o "' + "x" * 9999 + '"), !range(99), a, b, (o a, a)));', "too large to print"),
]


@pytest.mark.parametrize(("marked", "cause"), FAULTS + LIMITS, ids=lambda text: text[:30])
def test_fault_has_its_place_and_cause(refusal, marked, cause):
    before, after = marked.split("@")
    error = refusal(before + after)
    assert cause in error.message
    assert (error.location.line, error.location.column) == (before.count("\n") + 1, len(before.split("\n")[-1]) + 1)


@pytest.mark.parametrize(
    "text",
    [
        "def A { int x = " + "!not(" * 5000 + "1" + ")" * 5000 + "; }",
        "def A { dag d = " + "(" * 5000,
        "if 1 then " * 5000 + "def A;",
        "def A { int x = A" + ".x" * 30000 + "; }",
        "def A { " + "list<" * 200 + "int" + ">" * 200 + " x; }",
    ],
    ids=["operators", "open", "statements", "fields", "types"],
)
def test_deep_nesting_is_refused(refusal, text):
    assert "nested" in refusal(text).message


def test_deep_and_shared_dags_can_be_arguments(load):
    records = load("""
        def o; class C<dag d>;
        def A { list<C> l = !foreach(n, [1, 2], C<!foldl((o), !range(30000), a, b, (o a, [a]))>); }
    """)
    assert [record.name for record in records.derived("C")] == ["anonymous_0"]


def test_an_error_in_a_multiclass_names_each_defm(refusal):
    error = refusal("""multiclass Inner<int n> { def a { int x = !div(1, n); } }
multiclass Outer<int n> { defm b : Inner<n>; }
defm c : Outer<0>;
""")
    assert error.location.line == 1
    assert [(note.message, note.location.line) for note in error.notes] == [
        ("instantiated here", 2),
        ("instantiated here", 3),
    ]
    assert "defm c : Outer<0>;" in str(error)


def test_an_earlier_error_comes_before_a_later_bad_token(refusal):
    assert refusal('def A : Missing;\ninclude "nowhere.td"').location.line == 1


def test_a_binary_file_is_refused(refusal):
    assert "binary" in refusal(b"\x7fELF\0\0\0").message


def test_bad_options_are_refused(refusal):
    assert "name of a macro" in refusal("", defines=["A=1"]).message
    assert "not supported" in refusal("", llvm=9).message


def lines_of(error):
    return [each.location.line for each in getattr(error, "errors", [error])]


def test_evaluation_goes_on_where_nothing_can_depend_on_the_fault(refusal):
    error = refusal("""def op; class C<dag d> { dag both = !con((op), d); }
        def A { dag d = (op !foreach(x, [1], missing1), missing2); }
        def : Missing;
        multiclass M { def : C<1>; }
        def B { dag d = A.d; int x = 1; }
        def : C<(missing3)>;
        def D : Missing;
        def : Unseen;""")
    assert lines_of(error) == [2, 2, 3, 4, 6, 7]


def test_a_flood_of_faults_is_cut_short(refusal):
    assert lines_of(refusal("def : Missing;\n" * 500)) == list(range(1, 21))


DOUBLING = "multiclass M0 { def a; }" + "".join(
    f"\nmulticlass M{n + 1} {{ defm a : M{n}; defm b : M{n}; }}" for n in range(30)
)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("foreach i = 1-1000000 in def a#i;\nforeach i = 0...1000000 in def b#i;", 2),
        ("defvar n = 900000; defvar all = !range(n);\n" + "let x = 1 in foreach i = all in def : C;\n" * 3, 4),
        ("multiclass M { foreach i = {1-400000, 7} in def a#i; }\nforeach i = [1, 2, 3, 4] in defm m#i : M;", 2),
        (DOUBLING, 21),
    ],
    ids=["loops", "variables", "defm", "doubling"],
)
def test_too_many_records_are_refused_before_any_is_made(refusal, text, line):
    reporter = Reporter()
    error = refusal(f'dump "evaluated"; {text}', reporter=reporter)
    assert (error.location.line, reporter.messages) == (line, [])
    assert "limit of 2,000,000 records" in error.message


@pytest.mark.parametrize(
    "text",
    [
        "foreach i = 0-999 in foreach j = [1] in if 0 then foreach k = 0-9999 in def;",
        "defvar n = !range(9999); multiclass M<list<int> n> { foreach i = n in foreach j = n in def; } defm : M<[]>;",
        "defvar n = 9999; foreach n = [0] in foreach i = !range(n) in foreach j = !range(n) in def;",
    ],
)
def test_loops_that_only_look_large_are_run(load, text):
    assert not load(text).defs
