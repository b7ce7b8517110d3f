"""Random TableGen programs that are mostly well typed, and rich in what decides the numbers of anonymous defs."""

TYPES = ["int", "bit", "bits<3>", "string", "list<int>", "dag", "Box", "list<Box>"]
PRELUDE = """\
def op; def other;
class Box<int n, string s = "s" # n> { int N = n; string S = s; list<int> L = [n, 1]; }
class Crate<Box b> : Box<!add(b.N, 1)> { Box Inner = b; }
def box0 : Box<0>; def box1 : Box<1>;
"""
# In a form, {type} is a value of that type; the number is the first LLVM version that has it.
FORMS = {
    "int": [
        "!add({int}, {int}, {bit})", "!mul({int}, {bits<3>})", "!and({int}, {int})", "!or({int}, {int})",
        "!shl({bit}, {bits<3>})", "!size({list<int>})", "{Box}.N", "!head(!listconcat({list<int>}, [1]))",
        "!isa<Crate>({Box})", "!cast<int>({bits<3>})", "!cond({bit}: {int}, {bit}: {int}, 1: {int})",
        (13, "{Box}.L[1]"),
        (12, "!sub({int}, {int})"), (12, "!not({int})"), (12, "!size({string})"), (12, "!size({dag})"),
        (13, "!find({string}, {string})"), (16, '!exists<Box>("box" # {int})'), (16, "!div({int}, 2)"),
    ],
    "bit": ["!eq({int}, {int})", "!lt({int}, {int})", "!ne({string}, {string})", "!empty({list<int>})",
            (12, "!eq({Box}, {Box})"), (21, '!match({string}, "^s[0-9]+|b")')],
    "bits<3>": ["{{bit}, {bit}, {bit}}", "!cast<bits<3>>(!and({int}, 7))", "{0b10, {bit}}"],
    "string": [
        "!strconcat({string}, {string}, {string})", '!strconcat("p", "q") # {int} # "r"', "!cast<string>({Box})",
        '!subst("s", {string}, !strconcat("", {string}))', "{Box}.S", (12, "!interleave({list<int>}, {string})"),
        (12, "!substr({string}, 0, 2)"), (17, "!toupper({string})"), (18, "!repr({list<int>})"),
    ],
    "list<int>": [
        "[{int}, {int}]", "!listconcat({list<int>}, {list<int>})", "!listsplat({int}, 2)", "{Box}.L", "{Box}.L[1, 0]",
        "!tail(!listconcat([1], {list<int>}))", (16, "!listremove({list<int>}, {list<int>})"),
        (17, "!range(!and({int}, 3))"), (20, "!listflatten([{list<int>}, {list<int>}])"),
    ],
    "dag": [
        "(op {Box}:$a, {int}, {dag})", "(op:$n {string}, $b)", "!con((op {int}), {dag})",
        "!dag(op, {list<Box>}, ?)", (17, "!setdagarg((op 1:$a), 0, {Box})"),
    ],
    "Box": ["Box<{int}>", "Box<{int}, {string}>", "Crate<{Box}>.Inner", '!cast<Box>("box" # !and({int}, 1))',
            (17, "Box<s = {string}, n = {int}>")],
    "list<Box>": ["[{Box}, {Box}]", "!listconcat({list<Box>}, {list<Box>})"],
}  # fmt: skip
CONSTANTS = {
    "int": ["0", "1", "2", "5", "-1"],
    "bit": ["!eq(0, 1)", "!eq(1, 1)"],
    "bits<3>": ["0b101", "0b000"],
    "string": ['"a"', '""', '"box1"'],
    "list<int>": ["[]<int>", "[1, 2]", "[3]"],
    "dag": ["(op)", "(op other:$x)"],
    "Box": ["box0", "box1", "Box<7>"],
    "list<Box>": ["[]<Box>", "[box1]"],
}


class Generator:
    def __init__(self, random, llvm):
        self.random = random
        self.llvm = llvm
        self.count = 0
        self.classes = []  # (name, the types of its arguments, its fields)
        self.multiclasses = []

    def fresh(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def value(self, wanted, scope, depth=2):
        choice = self.random.random()
        variables = [name for name, own in scope if own == wanted]
        if depth == 0 or choice < 0.25:
            return self.random.choice(variables if variables and choice < 0.85 else CONSTANTS[wanted])

        def inner(own, *more):
            return self.value(own, [*scope, *more * 3], depth - 1)

        readable = [(name, arguments, field) for name, arguments, fields in self.classes for field, own in fields
                    if own == wanted]  # fmt: skip
        if choice < 0.35 and readable:
            name, arguments, field = self.random.choice(readable)
            return f"{name}<{', '.join(map(inner, arguments))}>.{field}"
        if choice < 0.45:
            return f"!if({inner('bit')}, {inner(wanted)}, {inner(wanted)})"
        if choice < 0.48 and self.llvm >= 23:
            key = self.random.choice(["int", "string", "Box"])
            cases = "".join(f"{inner(key)}: {inner(wanted)}, " for _ in range(self.random.randint(1, 2)))
            return f"!switch({inner(key)}, {cases}{inner(wanted)})"
        item, total = self.fresh("x"), self.fresh("x")
        if choice < 0.6 and wanted.startswith("list"):
            if choice < 0.5 and self.llvm >= 12:
                return f"!filter({item}, {inner(wanted)}, {inner('bit', (item, wanted[5:-1]))})"
            if choice < 0.55 and self.llvm >= 23:
                key = inner(self.random.choice(["int", "string"]), (item, wanted[5:-1]))
                return f"!sort({item}, {inner(wanted)}, {key})"
            return f"!foreach({item}, {inner('list<int>')}, {inner(wanted[5:-1], (item, 'int'))})"
        if choice < 0.5 and wanted == "int":
            body = inner("int", (item, "Box"), (total, "int"))
            return f"!foldl(0, {inner('list<Box>')}, {total}, {item}, !add({total}, {body}))"
        forms = [form if isinstance(form, tuple) else (0, form) for form in FORMS[wanted]]
        text = self.random.choice([form for first, form in forms if first <= self.llvm])
        for own in TYPES:
            head, *tails = text.split(f"{{{own}}}")
            text = head + "".join(inner(own) + tail for tail in tails)
        return text

    def parameters(self, scope):
        types = self.random.choices(TYPES, k=self.random.randint(1, 3))
        texts = []
        for own in [*types, self.random.choice(TYPES)]:
            default = f" = {self.value(own, scope)}" if len(texts) == len(types) else ""
            scope.append((self.fresh("a"), own))
            texts.append(f"{own} {scope[-1][0]}{default}")
        return types, f"<{', '.join(texts)}>"

    def reference(self, template, scope):
        return f"{template[0]}<{', '.join(self.value(own, scope) for own in template[1])}>"

    def record(self, scope):
        """The text after a record's name, and its fields."""
        fields, head, members = [], "", []
        if self.classes and self.random.random() < 0.8:
            parent = self.random.choice(self.classes)
            head, fields = f" : {self.reference(parent, scope)}", list(parent[2])
        for _ in range(self.random.randint(0, 3)):
            if fields and self.random.random() < 0.4:
                place = self.random.randrange(len(fields))
                name, own = fields[place]
                target, own = (f"{name}{{1}}", "bit") if own == "bits<3>" and self.llvm > 10 else (name, own)
                if self.llvm >= 23 and own in ("string", "dag", "list<int>", "list<Box>"):
                    target = self.random.choice(["", "append ", "prepend "]) + target
                members.append(f"let {target} = {self.value(own, scope + fields[:place])};")
            else:
                name, own = self.fresh("F"), self.random.choice(TYPES)
                members.append(f"{own} {name} = {self.value(own, scope + fields)};")
                fields.append((name, own))
        return head + " {\n  " + "\n  ".join(members) + "\n}", fields

    def statement(self, scope, suffix="", depth=2):
        choice = self.random.random()
        name = "" if self.random.random() < 0.3 else self.fresh("d") + "_" + suffix
        if choice < 0.15 and depth:
            item = self.fresh("i")
            items = self.random.choice(["0-1", "[3, 4]", f"!if({self.value('bit', scope, 1)}, [1], [2, 0])"])
            body = self.block([*scope, (item, "int"), (item, "int")], f'{suffix} # "_" # {item}', depth - 1)
            return f"foreach {item} = {items} in {body}"
        if choice < 0.25 and depth:
            branches = [self.block(scope, suffix, depth - 1) for _ in range(2)]
            return f"if {self.value('bit', scope, 1)} then {branches[0]} else {branches[1]}"
        if choice < 0.35:
            own = self.random.choice(TYPES)
            value = self.value(own, scope)
            scope.append((self.fresh("v"), own))
            return f"defvar {scope[-1][0]} = {value};"
        if choice < 0.65 and self.multiclasses:
            name = name or (suffix and self.fresh("d") + "_" + suffix)
            return f"defm {name} : {self.reference(self.random.choice(self.multiclasses), scope)};"
        return f"def {name}{self.record(scope)[0]}"

    def block(self, scope, suffix, depth):
        scope = list(scope)
        statements = [self.statement(scope, suffix, depth) for _ in range(self.random.randint(1, 2))]
        return "{\n" + "\n".join(statements) + "\n}"

    def program(self):
        parts, global_scope = [PRELUDE], []
        for _ in range(self.random.randint(1, 3)):
            scope = [("NAME", "string")] if self.random.random() < 0.1 else []
            name, (types, parameters) = self.fresh("C"), self.parameters(scope)
            text, fields = self.record(scope)
            parts.append(f"class {name}{parameters}{text}")
            self.classes.append((name, types, fields))
        for _ in range(self.random.randint(0, 2)):
            scope = [("NAME", "string")]
            name, (types, parameters) = self.fresh("M"), self.parameters(scope)
            body = self.block(scope, "", 1).removesuffix("}")
            parts.append(f"multiclass {name}{parameters} {body}def last; }}")
            self.multiclasses.append((name, types))
        parts += [self.statement(global_scope) for _ in range(self.random.randint(2, 4))]
        return "\n".join(parts) + "\n"


def random_program(random, llvm):
    return Generator(random, llvm).program()
