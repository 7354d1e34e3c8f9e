"""Generates AMDGPU modules as text.

Every module has kernels and helpers that differ in linkage, registers and scratch, and one kernel
that shares nothing, so that there is always something to split. Each feature adds to that from
random numbers of its own, so turning one off leaves what the others add nearly unchanged.
"""

import re
from dataclasses import dataclass, field

LINKAGES = ["internal"] * 4 + ["private", "protected", "hidden", "linkonce_odr hidden", "weak", ""]
DATA_LINKAGES = [
    "internal",
    "private",
    "protected",
    "hidden",
    "linkonce_odr hidden",
    "weak_odr",
    "",
]
GLOBAL, LDS, CONSTANT, PRIVATE = (f"ptr addrspace({space})" for space in (1, 3, 4, 5))
VERSION = "amdhsa_code_object_version"
FEATURES = {}


@dataclass
class Function:
    """A kernel takes %p, %out and %n. Any other function takes %p, and derives the rest."""

    name: str
    linkage: str
    is_kernel: bool
    body: list = field(default_factory=list)
    attributes: list = field(default_factory=list)
    parameters: list = field(default_factory=lambda: ["ptr %p", f"{GLOBAL} %out", "i32 %n"])
    attachment: str = ""

    def lines(self):
        kind, parameters, body = "amdgpu_kernel void", self.parameters, self.body
        if not self.is_kernel:
            kind, parameters = "void", ["ptr %p"]
            derived = [f"%out = addrspacecast ptr %p to {GLOBAL}", "%n = ptrtoint ptr %p to i32"]
            body = derived + body
        # A frame is static only if it is made in the first block.
        body = sorted(body, key=lambda line: " = alloca " not in line)
        words = ["define", self.linkage, kind, f"{self.name}({', '.join(parameters)})"]
        header = " ".join(filter(None, [*words, *self.attributes, self.attachment, "{"]))
        return [header, *(f"  {line}" for line in body), "  ret void", "}"]


class Module:
    def __init__(self, tag):
        """Names end in the tag, so that modules with different tags can be linked."""
        self.tag, self.count = tag, 0
        self.functions, self.globals, self.declarations = [], [], {}
        self.metadata, self.flags, self.used, self.unnamed = [], {}, [], []
        # These are the functions that every feature may add to.
        self.kernels, self.helpers = [], []

    def fresh(self, stem):
        self.count += 1
        return f"{stem}{self.count}{self.tag}"

    def add_kernel(self, stem, *body):
        self.functions.append(Function(self.fresh(f"@{stem}"), "protected", True, list(body)))
        return self.functions[-1]

    def add_function(self, stem, linkage, *body):
        name = self.fresh(f"@{stem}")
        self.functions.append(Function(name, linkage, False, list(body), ["noinline", "nounwind"]))
        return self.functions[-1]

    def add_variable(self, stem, definition):
        name = self.fresh(f"@{stem}")
        self.globals.append(f"{name} = {definition}")
        return name

    def add_node(self, contents):
        self.metadata.append(f"!{len(self.metadata)} = !{{{contents}}}")
        return f"!{len(self.metadata) - 1}"

    def declare(self, *lines):
        self.declarations |= dict.fromkeys(lines)

    def some(self, rng, chance):
        """Some of the kernels and helpers, and at least one."""
        among = self.kernels + self.helpers
        return [each for each in among if rng.random() < chance] or [rng.choice(among)]

    def text(self):
        lines = ['target triple = "amdgcn-amd-amdhsa"', *self.globals]
        if self.used:
            array = f"[{len(self.used)} x ptr] [{', '.join(f'ptr {x}' for x in self.used)}]"
            lines.append(
                f'@llvm.used = appending addrspace(1) global {array}, section "llvm.metadata"'
            )
        lines += [line for function in self.functions for line in function.lines()]
        flags = [self.add_node(f'i32 1, !"{name}", i32 {x}') for name, x in self.flags.items()]
        lines += [*self.declarations, f"!llvm.module.flags = !{{{', '.join(flags)}}}"]
        text = "\n".join(lines + self.metadata) + "\n"
        # Unnamed values are numbered in the order of their definitions.
        defined = re.findall(r"^(?:define [^@]*)?(@\w+)", text, re.M)
        numbers = {x: f"@{i}" for i, x in enumerate(x for x in defined if x in self.unnamed)}
        return re.sub(r"@\w+", lambda name: numbers.get(name[0], name[0]), text)


def call(function):
    return f"call void {function.name}(ptr %p)"


def frame(module, size):
    room = module.fresh("%room")
    return [
        f"{room} = alloca [{size} x i32], addrspace(5)",
        f"store volatile {PRIVATE} {room}, ptr %p",
    ]


def add_call_graph(module, rng):
    module.kernels = [module.add_kernel("k") for _ in range(rng.randint(2, 4))]
    for _ in range(rng.randint(1, 6)):
        module.helpers.append(module.add_function("f", rng.choice(LINKAGES)))
        module.helpers[-1].attributes += rng.choice([[], ["norecurse"]])
    for place, function in enumerate(module.kernels + module.helpers):
        if rng.random() < 0.5:
            function.body += frame(module, rng.choice([8, 40]))
        clobbers = ",".join(f"~{{v{number}}}" for number in rng.sample(range(32, 100), 3))
        if rng.random() < 0.6:
            function.body.append(f'call void asm sideeffect "", "{clobbers}"()')
        later = module.helpers[max(0, place + 1 - len(module.kernels)) :]
        function.body += map(call, rng.sample(later, min(len(later), rng.randint(0, 2))))
        if function.is_kernel:
            function.body.insert(0, "%live = load volatile <16 x i32>, ptr %p")
            function.body.append("store volatile <16 x i32> %live, ptr %p")
    # Without the attribute it could use the printf buffer, which would tie it to the others.
    alone = module.add_kernel("alone", f"store i32 %n, {GLOBAL} %out")
    alone.attributes += ['"amdgpu-no-implicitarg-ptr"', '"amdgpu-no-hostcall-ptr"']


def feature(function):
    """Features apply in the order of their definitions."""
    FEATURES[function.__name__.replace("_", "-")] = function
    return function


@feature
def code_object_v5(module, _):
    module.flags[VERSION] = 500


@feature
def code_object_v4(module, _):
    module.flags[VERSION] = 400


@feature
def lds(module, rng):
    arrays = [f"internal addrspace(3) global [{size} x i8] poison" for size in (8, 96)]
    names = [module.add_variable("lds", array) for array in arrays]
    for function in module.some(rng, 0.3):
        function.body.insert(0, f"store volatile i8 1, {LDS} {rng.choice(names)}")


@feature
def addresses(module, rng):
    for function in module.some(rng, 0.3):
        function.body.insert(0, f"store volatile ptr {rng.choice(module.helpers).name}, ptr %p")


@feature
def indirect_calls(module, rng):
    for function in module.some(rng, 0.2):
        function.body.insert(0, "call void %p(ptr %p)")


@feature
def recursion(module, rng):
    for function in module.some(rng, 0.4):
        function.body.insert(0, call(rng.choice(module.helpers)))
    for function in module.helpers:
        function.attributes = [word for word in function.attributes if word != "norecurse"]


@feature
def tail_calls(module, rng):
    for function in module.helpers:
        function.body = [
            f"tail {line}" if line.startswith("call void @") and rng.random() < 0.6 else line
            for line in function.body
        ]


@feature
def aliases(module, rng):
    for helper in rng.sample(module.helpers, (len(module.helpers) + 2) // 3):
        linkage = rng.choice(["internal", "protected", "hidden", "weak"])
        alias = module.add_variable("alias", f"{linkage} alias void (ptr), ptr {helper.name}")
        for function in module.some(rng, 0.5):
            function.body = [x.replace(f"{helper.name}(", f"{alias}(") for x in function.body]


@feature
def inlining(module, rng):
    for helper in rng.sample(module.helpers, (len(module.helpers) + 3) // 4):
        helper.attributes[0] = rng.choice(["alwaysinline", ""])


@feature
def strings(module, rng):
    for number, function in enumerate(module.some(rng, 0.4)):
        name = f"@.str.{rng.randrange(100)}{number:02}"
        value = f'[3 x i8] c"{number:02}\\00"'
        module.globals.append(f"{name} = private unnamed_addr addrspace(4) constant {value}")
        function.body.insert(0, f"store volatile {CONSTANT} {name}, ptr %p")


@feature
def undefined_weak(module, rng):
    module.declare("declare extern_weak void @optional()")
    for function in module.some(rng, 0.1):
        function.body.insert(0, "call void @optional()")


@feature
def constructors(module, rng):
    start = module.add_function("start", "internal", call(rng.choice(module.helpers)))
    module.globals.append(
        f"@llvm.global_{rng.choice(['ctors', 'dtors'])} = appending addrspace(1) global"
        f" [1 x {{ i32, ptr, ptr }}] [{{ i32, ptr, ptr }} {{ i32 7, ptr {start.name}, ptr null }}]"
    )


def add_scalar_readers(module, rng, variables):
    """Adds kernels that store to a variable, and then load 16 or 64 bytes at a uniform address.

    The load is scalar only if alias analysis sees that the variable is too small to hold it.
    """
    module.declare("declare i32 @llvm.amdgcn.workitem.id.x()")
    for _ in range(rng.randint(2, 3)):
        row = f"<{rng.choice([4, 16])} x i32>"
        module.add_kernel(
            "reader",
            f"store i32 %n, {GLOBAL} {rng.choice(variables)}",
            f"%row = load {row}, {GLOBAL} %out",
            f"%sum = call i32 @llvm.vector.reduce.mul({row} %row)",
            "%id = call i32 @llvm.amdgcn.workitem.id.x()",
            "%place = getelementptr i32, ptr %p, i32 %id",
            "store i32 %sum, ptr %place",
        )
    for function in module.some(rng, 0.3):
        function.body.insert(0, f"store i32 %n, {GLOBAL} {rng.choice(variables)}")


@feature
def small_variables(module, rng):
    variables = []
    for _ in range(rng.randint(1, 3)):
        linkage = rng.choice(["internal", "private", "protected", "hidden", ""])
        kind = rng.choice(["global", "externally_initialized global"])
        value = rng.choice(["i32 0", "i64 5", "[3 x i32] zeroinitializer", "[8 x i32] undef"])
        variables.append(module.add_variable("small", f"{linkage} addrspace(1) {kind} {value}"))
    add_scalar_readers(module, rng, variables)


@feature
def weak_variables(module, rng):
    linkages = ["weak", "weak_odr", "linkonce", "linkonce_odr hidden", "weak protected", "common"]
    chosen = rng.sample(linkages, 2)
    variables = [module.add_variable("weak", f"{x} addrspace(1) global i32 0") for x in chosen]
    add_scalar_readers(module, rng, variables)
    # The linker may replace this value, so the back end must not fold it.
    setting = module.add_variable("setting", "weak addrspace(4) constant i32 3")
    for function in module.some(rng, 0.3):
        x = module.fresh("%x")
        function.body[:0] = [f"{x} = load i32, {CONSTANT} {setting}", f"store i32 {x}, ptr %p"]


def read_constant(module, rng, pointer, tables, index_table):
    """Instructions that read one of the tables, which have 8 words or more, in some way."""
    x, (first, second) = module.fresh("%x"), rng.sample(tables, 2)
    offset = 4 * rng.randrange(4)
    inside = f"getelementptr inbounds (i8, {pointer} {first}, i64 {offset})"
    way = rng.choice(["fixed", "indexed", "memcpy", "frame", "select", "phi", "table", "flat"])
    if way == "memcpy":
        size = rng.choice([4, 12, 16])
        return [f"call void @llvm.memcpy({GLOBAL} %out, {pointer} {inside}, i64 {size}, i1 false)"]
    address = f"{pointer} {x}.at"
    if way == "fixed":
        lines, address = [], f"{pointer} {inside}"
    elif way == "flat":
        lines, address = [], f"ptr addrspacecast ({pointer} {inside} to ptr)"
    elif way == "indexed":
        lines = [f"{x}.at = getelementptr inbounds i32, {pointer} {first}, i32 %n"]
    elif way == "frame":
        lines = [
            f"{x}.room = alloca [8 x i32], addrspace(5)",
            f"call void @llvm.memcpy({PRIVATE} {x}.room, {pointer} {first}, i64 32, i1 false)",
            f"{x}.at = getelementptr i32, {PRIVATE} {x}.room, i32 %n",
        ]
        address = f"{PRIVATE} {x}.at"
    elif way == "table":
        slot = rng.choice(["0", "1", "%n"])
        lines = [
            f"{x}.slot = getelementptr {pointer}, {CONSTANT} {index_table}, i32 {slot}",
            f"{x}.at = load {pointer}, {CONSTANT} {x}.slot",
        ]
    elif way == "select":
        lines = [
            f"{x}.if = icmp eq i32 %n, 3",
            f"{x}.at = select i1 {x}.if, {pointer} {inside}, {pointer} {second}",
        ]
    else:
        lines = [
            f"{x}.if = icmp eq i32 %n, 3",
            f"br i1 {x}.if, label {x}.a, label {x}.b",
            f"{x[1:]}.a: br label {x}.join",
            f"{x[1:]}.b: br label {x}.join",
            f"{x[1:]}.join: {x}.at = phi {pointer} [{inside}, {x}.a], [{second}, {x}.b]",
        ]
    kind = rng.choice(["i32", "i32", "i8", "<4 x i32>"])
    return [*lines, f"{x} = load {kind}, {address}, align 4", f"store volatile {kind} {x}, ptr %p"]


@feature
def constants(module, rng):
    space = f"addrspace({rng.choice([1, 4, 4])})"
    pointer, tables = f"ptr {space}", []
    for _ in range(3):
        length = rng.choice([8, 8, 40, 300, 5000])
        words = f"[{', '.join(f'i32 {rng.randrange(1 << 16)}' for _ in range(length))}]"
        value = f"[{length} x i32] {'zeroinitializer' if rng.random() < 0.15 else words}"
        kind = f"{rng.choice(DATA_LINKAGES)} {rng.choice(['', 'unnamed_addr'])} {space} constant"
        tables.append(module.add_variable("table", f"{kind} {value}, align {rng.choice([4, 16])}"))
    entries = f"[2 x {pointer}] [{pointer} {tables[0]}, {pointer} {tables[1]}]"
    kind = f"{rng.choice(DATA_LINKAGES)} addrspace(4) constant"
    index_table = module.add_variable("tables", f"{kind} {entries}")
    readers = [module.add_kernel("lookup") for _ in range(3)]
    for function in readers + readers + module.some(rng, 0.3):
        function.body[:0] = read_constant(module, rng, pointer, tables, index_table)


@feature
def cycle_entries(module, rng):
    """Kernels enter one cycle at different functions, and the frames hang off some of those."""
    linkage = rng.choice(["internal", "internal", "hidden", "linkonce_odr hidden"])
    ring = [module.add_function("ring", linkage) for _ in range(rng.randint(2, 4))]
    for place, function in enumerate(ring):
        function.attributes.append("norecurse")
        function.body += [
            "%go = icmp eq i32 %n, 0",
            "br i1 %go, label %on, label %off",
            f"on: {call(ring[place - 1])}",
            "br label %off",
            "off: store volatile i32 1, ptr %p",
        ]
        if rng.random() < 0.4:
            function.body += frame(module, rng.choice([4, 24]))
        if place == 0 or rng.random() < 0.3:
            leaf = module.add_function("leaf", "internal", *frame(module, rng.choice([50, 100])))
            leaf.attributes.append("norecurse")
            function.body.append(call(leaf))
    for function in rng.sample(ring, rng.randint(2, len(ring))):
        module.add_kernel("entry", call(function)).attributes.append("norecurse")


@feature
def kernel_linkages(module, rng):
    for kernel in module.kernels:
        kernel.linkage = rng.choice(["internal", "private", "weak_odr", "linkonce_odr", "hidden"])
        # The back end skips a local kernel that nothing refers to.
        if rng.random() < 0.7:
            module.used.append(kernel.name)
    if rng.random() < 0.5:
        module.add_kernel("launcher", f"store ptr {module.kernels[0].name}, ptr %p")


@feature
def unnamed_values(module, rng):
    """Each module numbers these from 1, so only the module without a tag exports any.

    No kernel is unnamed, because llc then names a descriptor in the metadata that does not exist.
    """
    linkages = ["internal", "private"] if module.tag else ["", "", "protected", "internal"]
    for _ in range(2):
        variable = module.add_variable("v", f"{rng.choice(linkages)} addrspace(1) global i32 1")
        store = f"store volatile i32 %n, {GLOBAL} {variable}"
        function = module.add_function("nameless", rng.choice(linkages), store)
        module.unnamed += [variable, function.name]
        for user in module.some(rng, 0.3):
            user.body.insert(0, rng.choice([store, call(function)]))


def define_runtime(module, *definitions):
    """Stands in for the device library, whose functions the back end adds calls to."""
    attributes = "noinline nounwind"
    for signature, body in definitions:
        module.declare(f"define weak_odr protected {signature} {attributes} {{ {body} }}")


@feature
def printf(module, rng):
    module.declare(f"declare i32 @printf({CONSTANT}, ...)")
    define_runtime(module, (f"{GLOBAL} @__printf_alloc(i32 %size)", f"ret {GLOBAL} null"))
    formats = []
    for text in ("a %d", "b %s"):
        linkage = rng.choice(["private unnamed_addr", "internal", "protected", "hidden", ""])
        value = f'addrspace(4) constant [5 x i8] c"{text}\\00"'
        formats.append(module.add_variable("format", f"{linkage} {value}"))
    number, string = (f"{CONSTANT} {name}" for name in formats)
    for function in module.some(rng, 0.3):
        arguments = rng.choice([f"{number}, i32 %n", f"{string}, {number}"])
        result = module.fresh("%printed")
        function.body.insert(0, f"{result} = call i32 ({CONSTANT}, ...) @printf({arguments})")


@feature
def enqueued_blocks(module, rng):
    """The back end exports a block's kernel and its runtime handle, which clang leaves internal."""
    for _ in range(rng.randint(1, 2)):
        handle = module.add_variable(
            "handle",
            f"internal addrspace(1) externally_initialized constant {{ {GLOBAL}, i32, i32 }}"
            ' zeroinitializer, section ".amdgpu.kernel.runtime.handle"',
        )
        block = module.add_kernel("block", call(rng.choice(module.helpers)))
        block.linkage = "internal"
        block.attachment = f"!associated {module.add_node(f'{GLOBAL} {handle}')}"
        module.used += [block.name, f"addrspacecast ({GLOBAL} {handle} to ptr)"]
        for function in module.some(rng, 0.2):
            function.body.insert(0, f"store volatile {GLOBAL} {handle}, ptr %p")


@feature
def address_sanitizer(module, rng):
    """The back end moves the LDS of these functions to global memory, and adds tables and calls."""
    module.flags["nosanitize_address"] = 1
    define_runtime(
        module,
        ("i64 @__asan_malloc_impl(i64 %size, i64 %pc)", "ret i64 %size"),
        ("void @__asan_free_impl(i64 %at, i64 %pc)", "ret void"),
        ("void @__asan_poison_region(i64 %at, i64 %size)", "ret void"),
        ("void @__asan_report_store1(i64 %at)", "ret void"),
        ("void @__asan_report_store4(i64 %at)", "ret void"),
    )
    static = "internal addrspace(3) global [12 x i32] poison, align 4"
    dynamic = "external addrspace(3) global [0 x i32], align 4"
    # LLVM refuses to sanitize dynamic LDS before code object v5.
    kinds = [static, dynamic if module.flags[VERSION] >= 500 else static]
    arrays = [module.add_variable("shadowed", rng.choice(kinds)) for _ in range(3)]
    stores = [f"store volatile i32 %n, {LDS} {array}" for array in arrays]
    callees = [module.add_function("checked", "internal", store) for store in stores[:2]]
    kernels = [
        module.add_kernel("sanitized", rng.choice(stores), call(rng.choice(callees)))
        for _ in range(rng.randint(1, 3))
    ]
    for function in callees + kernels:
        function.attributes.append("sanitize_address")


@feature
def variadics(module, rng):
    name = module.fresh("@variadic")
    module.declare(
        f"define {rng.choice(LINKAGES)} void {name}(ptr %p, ...) noinline nounwind {{\n"
        "  %room = alloca ptr, addrspace(5)\n"
        f"  %list = addrspacecast {PRIVATE} %room to ptr\n"
        "  call void @llvm.va_start.p0(ptr %list)\n"
        "  %next = load ptr, ptr %list\n"
        "  %first = load i32, ptr %next\n"
        "  store volatile i32 %first, ptr %p\n"
        "  call void @llvm.va_end.p0(ptr %list)\n"
        "  ret void\n}"
    )
    for function in module.some(rng, 0.4):
        arguments = rng.choice(["i32 %n", "i32 1, double 2.0", "i32 1, ptr %p, i64 3"])
        function.body.insert(0, f"call void (ptr, ...) {name}(ptr %p, {arguments})")


@feature
def inreg_arguments(module, rng):
    """The back end replaces such a kernel if it can preload a hidden argument too."""
    reader = module.add_kernel(
        "preloaded",
        f"%hidden = call {CONSTANT} @llvm.amdgcn.implicitarg.ptr()",
        f"%blocks = load i32, {CONSTANT} %hidden",
        f"store i32 %blocks, {GLOBAL} %out",
    )
    for kernel in [reader, *module.kernels]:
        for place in range(3 if kernel is reader else rng.randint(0, 3)):
            kernel.parameters[place] = kernel.parameters[place].replace(" %", " inreg %")


@feature
def fat_pointers(module, rng):
    """The back end replaces a function that has a buffer fat pointer in its signature."""
    name, fat = module.fresh("@buffered"), "ptr addrspace(7)"
    module.declare(
        f"define {rng.choice(LINKAGES)} {fat} {name}({fat} %at) noinline nounwind {{\n"
        f"  store i32 1, {fat} %at\n"
        f"  %next = getelementptr i32, {fat} %at, i32 1\n"
        f"  ret {fat} %next\n}}"
    )
    for function in module.some(rng, 0.3):
        x = module.fresh("%x")
        function.body[:0] = [
            f"{x}.buffer = load ptr addrspace(8), ptr %p",
            f"{x}.fat = addrspacecast ptr addrspace(8) {x}.buffer to {fat}",
            f"{x} = call {fat} {name}({fat} {x}.fat)",
            f"store i32 %n, {fat} {x}",
        ]


def generate_module(seed, tag=""):
    module = Module(tag)
    module.flags[VERSION] = 600
    add_call_graph(module, seed.stream(f"call graph{tag}"))
    for name in seed.features:
        FEATURES[name](module, seed.stream(name + tag))
    return module.text()


def kernels_reaching(text, pattern):
    """The kernels that can reach a function whose body matches, by their names in the metadata."""
    functions = re.findall(r"^define (.*)@(\w+)\(.*\n((?:  .*\n)*)", text, re.M)
    targets = re.findall(r"^@(\w+) = .*alias .*@(\w+)", text, re.M)
    found = {name for _, name, body in functions if re.search(pattern, body)}
    for _ in functions:
        found |= {alias for alias, target in targets if target in found}
        found |= {name for _, name, body in functions if any(f"@{x}(" in body for x in found)}
    kernels = [name for kind, name, _ in functions if "amdgpu_kernel" in kind and name in found]
    return ["''" if name.isdigit() else name for name in kernels]
