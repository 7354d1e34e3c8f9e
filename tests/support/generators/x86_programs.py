"""Generates x86-64 programs as text.

They have every linkage, aliases, ifuncs, comdats, cycles, tables, constructors, unnamed values and
block addresses. Each function mixes the state that it touches into its result, so a duplicated
variable, a function with two addresses or a constructor out of turn changes what is printed. A
second object overrides some weak symbols.
"""

LOCAL = ["internal", "internal", "private"]
REPLACEABLE = ["weak", "linkonce", "weak hidden"]
SHARED = ["linkonce_odr", "linkonce_odr hidden", "weak_odr"]
LINKAGES = [*LOCAL, *REPLACEABLE, *SHARED, "", "hidden", "protected", "dso_local"]
SIGNATURE = "(i32 %fuel, i32 %x0)"


class Program:
    def __init__(self, rng):
        self.rng = rng
        self.lines = ['target triple = "x86_64-unknown-linux-gnu"']
        self.functions = [f"@f{number}" for number in range(rng.randint(2, 14))]
        self.linkages = {name: rng.choice(LINKAGES) for name in self.functions}
        self.callees = list(self.functions)
        self.variables, self.tables, self.comdats = [], [], []
        self.unnamed = 0

    def chance(self, probability):
        return self.rng.random() < probability

    def comdat(self, name, linkage):
        """Its own, or that of an earlier symbol."""
        if self.comdats and linkage != "common" and self.chance(0.15):
            return f"comdat({self.rng.choice(self.comdats)})"
        if linkage in SHARED + REPLACEABLE and name[1].isalpha() and self.chance(0.6):
            self.comdats.append(f"${name[1:]}")
            self.lines.append(f"${name[1:]} = comdat any")
            return "comdat"
        return ""

    def add_variable(self, number):
        name, linkage = f"@v{number}", self.rng.choice([*LINKAGES, "common"])
        if linkage in LOCAL and self.chance(0.3):
            name, self.unnamed = f"@{self.unnamed}", self.unnamed + 1
        is_plain = linkage == "common" or self.chance(0.6)
        local = "thread_local" if not is_plain and self.chance(0.5) else ""
        section = 'section "state"' if not is_plain and not local else ""
        value = 0 if linkage == "common" else self.rng.randrange(1000)
        rest = [f"i32 {value}", section, "" if section else self.comdat(name, linkage)]
        self.lines.append(f"{name} = {linkage} {local} global {', '.join(filter(None, rest))}")
        self.variables.append(name)
        if not local and linkage != "common" and self.chance(0.2):
            self.lines.append(f"@w{number} = {self.rng.choice(LINKAGES)} alias i32, ptr {name}")
            self.variables.append(f"@w{number}")

    def add_other_name(self, number):
        name, target = f"@a{number}", self.rng.choice(self.functions)
        if self.chance(0.75):
            linkage = self.rng.choice(LINKAGES)
            self.lines.append(f"{name} = {linkage} alias i32 (i32, i32), ptr {target}")
        else:
            linkage = self.rng.choice(["internal", "hidden", ""])
            self.lines.append(f"{name} = {linkage} ifunc i32 (i32, i32), ptr @resolve{number}")
            self.lines.append(f"define internal ptr @resolve{number}() {{ ret ptr {target} }}")
        self.callees.append(name)

    def add_table(self, number):
        entries = self.rng.choices(self.functions, k=4)
        kind = self.rng.choice(["global", "constant", "unnamed_addr constant"])
        contents = ", ".join(f"ptr {entry}" for entry in entries)
        self.lines.append(f"@t{number} = {self.rng.choice(LINKAGES)} {kind} [4 x ptr] [{contents}]")
        self.tables.append(f"@t{number}")

    def step(self, i):
        """Instructions that leave a value in %y<i>."""
        kind = self.rng.choice(["call", "call", "state", "state", "table", "address", "optional"])
        arguments = f"(i32 %less, i32 %x{i})"
        if kind == "state":
            variable = self.rng.choice(self.variables)
            return [f"%y{i} = load i32, ptr {variable}", f"store i32 %x{i}, ptr {variable}"]
        if kind == "call" or not self.tables:
            return [f"%y{i} = call i32 {self.rng.choice(self.callees)}{arguments}"]
        if kind == "optional":
            return [f"%c{i} = icmp eq ptr @absent, null", f"%y{i} = zext i1 %c{i} to i32"]
        entry = [
            f"%i{i} = and i32 %x{i}, 3",
            f"%p{i} = getelementptr ptr, ptr {self.rng.choice(self.tables)}, i32 %i{i}",
            f"%f{i} = load volatile ptr, ptr %p{i}",
        ]
        if kind == "table":
            return [*entry, f"%y{i} = call i32 %f{i}{arguments}"]
        same = f"%c{i} = icmp eq ptr %f{i}, {self.rng.choice(self.functions)}"
        return [*entry, same, f"%y{i} = zext i1 %c{i} to i32"]

    def add_function(self, name):
        linkage, steps = self.linkages[name], self.rng.randint(1, 5)
        body = ["%less = sub i32 %fuel, 1", "%spent = icmp eq i32 %fuel, 0"]
        if linkage in LOCAL and self.chance(0.15):
            labels = f"[ptr blockaddress({name}, %work), ptr blockaddress({name}, %stop)]"
            self.lines.append(f"{name}.labels = internal constant [2 x ptr] {labels}")
            body += [
                "%label = zext i1 %spent to i32",
                f"%slot = getelementptr ptr, ptr {name}.labels, i32 %label",
                "%to = load ptr, ptr %slot",
                "indirectbr ptr %to, [label %work, label %stop]",
            ]
        else:
            body.append("br i1 %spent, label %stop, label %work")
        body += ["stop:", f"ret i32 {self.rng.randrange(1 << 20)}", "work:"]
        for i in range(steps):
            body += [
                *self.step(i),
                f"%m{i} = mul i32 %x{i}, 31",
                f"%x{i + 1} = add i32 %m{i}, %y{i}",
            ]
        header = f"define {linkage} i32 {name}{SIGNATURE} {self.comdat(name, linkage)} {{"
        self.lines += [header, *body, f"ret i32 %x{steps}", "}"]

    def add_printer(self, header, callees):
        self.lines.append(f"define {header}() {{")
        for i, callee in enumerate(callees):
            self.lines.append(f"%r{i} = call i32 {callee}(i32 3, i32 {self.rng.randrange(99)})")
            self.lines.append(f"%n{i} = call i32 (ptr, ...) @printf(ptr @format, i32 %r{i})")
        self.lines += ["ret i32 0", "}"]

    def add_list(self, name, element, entries, rest=""):
        if entries:
            contents = ", ".join(f"{element} {entry}" for entry in entries)
            array = f"[{len(entries)} x {element}] [{contents}]"
            self.lines.append(f"@llvm.{name} = appending global {array}{rest}")

    def add_constructors(self, kind):
        entries = []
        for number in range(self.rng.choice([0, 1, 4])):
            name = f"@{kind}{number}"
            self.add_printer(f"internal i32 {name}", [self.rng.choice(self.callees)])
            entries.append(f"{{ i32 {self.rng.choice([200, 65535])}, ptr {name}, ptr null }}")
        self.add_list(f"global_{kind}", "{ i32, ptr, ptr }", entries)

    def generate(self):
        """The module, and another that is linked after it."""
        self.lines += [
            '@format = private unnamed_addr constant [4 x i8] c"%x\\0A\\00"',
            "declare i32 @printf(ptr, ...)",
            "declare extern_weak void @absent()",
            f"define available_externally i32 @outside{SIGNATURE} {{ ret i32 77 }}",
            # Nothing ties this function to another, so there is always something to split.
            f"define i32 @alone{SIGNATURE} {{ ret i32 %x0 }}",
        ]
        self.callees.append("@outside")
        for add, most in [(self.add_variable, 6), (self.add_other_name, 4), (self.add_table, 3)]:
            for number in range(self.rng.randint(add == self.add_variable, most)):
                add(number)
        for name in self.functions:
            self.add_function(name)
        self.add_constructors("ctors")
        self.add_constructors("dtors")
        for name in ("used", "compiler.used"):
            used = self.rng.sample(self.functions, self.rng.randint(0, 2))
            self.add_list(name, "ptr", used, ', section "llvm.metadata"')
        self.add_printer("i32 @main", self.rng.choices(self.callees, k=12))

        overridden = [name for name in self.functions if self.linkages[name] == "weak"]
        other = [
            f"define i32 {name}{SIGNATURE} {{ ret i32 77 }}" for name in ["@outside", *overridden]
        ]
        return ["\n".join(lines) + "\n" for lines in (self.lines, [self.lines[0], *other])]
