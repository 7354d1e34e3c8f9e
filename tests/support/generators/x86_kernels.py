"""Generates x86-64 programs in the shape of device code, as text.

Kernels call layers of helpers, over all that an optimizer learns from seeing every use: variables
that are never written or never read, constant arguments, pointers to the caller's stack, and
callees that only read, or never return. Each function mixes what it sees into its result, so a
wrong conclusion changes what is printed. A second module runs the kernels.
"""

TRIPLE = 'target triple = "x86_64-unknown-linux-gnu"'
LINKAGES = ["internal"] * 5 + ["private", "hidden", "linkonce_odr", "weak_odr hidden"]


class KernelProgram:
    def __init__(self, rng):
        self.rng = rng
        self.lines = [TRIPLE]
        self.mutable, self.readable, self.constants, self.helpers = [], [], [], []
        self.modes = {}

    def chance(self, probability):
        return self.rng.random() < probability

    def add_variable(self, number):
        name, linkage = f"@v{number}", self.rng.choice(LINKAGES)
        kind = self.rng.choice(["global"] * 2 + ["constant", "unnamed_addr constant"])
        size = self.rng.choice([4, 4, 100])
        values = ", ".join(f"i32 {self.rng.randrange(1000)}" for _ in range(size))
        self.lines.append(f"{name} = {linkage} {kind} [{size} x i32] [{values}]")
        if kind == "constant":
            self.constants.append(name)
        if kind == "global" and self.chance(0.7):
            self.mutable.append(name)
        if self.chance(0.85):
            self.readable.append(name)

    def slot(self, i, variables):
        index = self.rng.choice([f"%x{i}", "1"])
        return [
            f"%i{i} = and i32 {index}, 3",
            f"%p{i} = getelementptr i32, ptr {self.rng.choice(variables)}, i32 %i{i}",
        ]

    def call(self, i):
        callee = self.rng.choice(self.helpers)
        mode = self.modes[callee] or self.rng.choice([f"%x{i}", "3", "8"])
        memory = self.rng.choice(["%memory", "%memory", "%stack"])
        return [f"%y{i} = call i32 {callee}(i32 %x{i}, i32 {mode}, ptr {memory})"]

    def step(self, i, kinds):
        """Instructions that leave a value in %y<i>."""
        kind = self.rng.choice(kinds)
        if kind == "call" and self.helpers:
            return self.call(i)
        if kind in ("read", "peek") and (pool := self.readable if kind == "read" else ["%memory"]):
            return [*self.slot(i, pool), f"%y{i} = load i32, ptr %p{i}"]
        if kind in ("write", "poke") and (pool := self.mutable if kind == "write" else ["%memory"]):
            return [*self.slot(i, pool), f"store i32 %x{i}, ptr %p{i}", f"%y{i} = add i32 0, 1"]
        if kind == "address" and self.constants:
            # The constant must have one address, whichever function stored it.
            constant = self.rng.choice(self.constants)
            return [
                f"%p{i} = load volatile ptr, ptr @last",
                f"store volatile ptr {constant}, ptr @last",
                f"%c{i} = icmp eq ptr %p{i}, {constant}",
                f"%y{i} = zext i1 %c{i} to i32",
            ]
        if kind == "assert":
            return [
                f"%y{i} = and i32 %x{i}, 255",
                f"%c{i} = icmp eq i32 %x{i}, 123456789",
                f"br i1 %c{i}, label %failed{i}, label %passed{i}",
                f"failed{i}:",
                f"call void @fail(i32 %x{i})",
                "unreachable",
                f"passed{i}:",
            ]
        return [f"%y{i} = lshr i32 %x{i}, %shift"]

    def add_body(self, header, steps, kinds, ending):
        self.lines += [
            f"define {header} {{",
            "%stack = alloca [4 x i32]",
            "store [4 x i32] [i32 1, i32 2, i32 3, i32 4], ptr %stack",
            "%shift = and i32 %mode, 15",
        ]
        for i in range(steps):
            self.lines += self.step(i, kinds)
            self.lines += [f"%m{i} = mul i32 %x{i}, 31", f"%x{i + 1} = add i32 %m{i}, %y{i}"]
        self.lines += ["%kept = load i32, ptr %stack", f"%sum = add i32 %x{steps}, %kept"]
        self.lines += [*ending, "}"]

    def add_helper(self, number):
        name, linkage = f"@h{number}", self.rng.choice(LINKAGES)
        attributes = "noinline" if self.chance(0.5) else ""
        kinds = self.rng.sample(["call", "read", "write", "peek", "poke", "address", "assert"], 3)
        # A long helper is too large to copy, and calls nothing, so that the program stays quick.
        steps = 160 if "call" not in kinds and self.chance(0.4) else self.rng.randint(1, 4)
        header = f"{linkage} i32 {name}(i32 %x0, i32 %mode, ptr %memory) {attributes}"
        self.add_body(header, steps, [*kinds, "mix"], ["ret i32 %sum"])
        self.helpers.append(name)
        self.modes[name] = self.rng.choice([None, None, "5"])

    def add_kernel(self, name):
        kinds = ["call"] * 4 + ["read", "peek", "address", "assert", self.rng.choice(["write", ""])]
        header = f"spir_kernel void {name}(i32 %x0, i32 %mode, ptr %memory)"
        ending = ["store i32 %sum, ptr %memory", "ret void"]
        self.add_body(header, self.rng.randint(2, 6), kinds, ending)

    def runner(self, kernels):
        lines = [
            TRIPLE,
            '@format = private constant [4 x i8] c"%x\\0A\\00"',
            "@memory = internal global [4 x i32] zeroinitializer",
            "declare i32 @printf(ptr, ...)",
            *(f"declare void {kernel}(i32, i32, ptr)" for kernel in kernels),
            "define i32 @main() {",
        ]
        for i, kernel in enumerate(self.rng.sample(kernels * 3, 3 * len(kernels))):
            lines += [
                f"call void {kernel}(i32 {self.rng.randrange(1, 999)}, i32 {i}, ptr @memory)",
                f"%r{i} = load i32, ptr @memory",
                f"%n{i} = call i32 (ptr, ...) @printf(ptr @format, i32 %r{i})",
            ]
        return [*lines, "ret i32 0", "}"]

    def generate(self):
        """The module, and another that is linked after it."""
        self.lines += [
            "@last = global ptr null",
            "@failure = global i32 0",
            "define internal void @fail(i32 %code) noinline {",
            "store volatile i32 %code, ptr @failure",
            'call void asm sideeffect "ud2", ""()',
            "unreachable",
            "}",
        ]
        for number in range(self.rng.randint(2, 12)):
            self.add_variable(number)
        for number in range(self.rng.randint(2, 10)):
            self.add_helper(number)
        kernels = [f"@k{number}" for number in range(self.rng.randint(4, 12))]
        for kernel in kernels:
            self.add_kernel(kernel)
        return ["\n".join(lines) + "\n" for lines in (self.lines, self.runner(kernels))]
