"""Generates HIP C++ programs of several files, which need no HIP headers or device libraries.

Each feature declares things in the shared header, defines them in one file, and offers expressions
that use them. Helpers and kernels in every file then mix those expressions.
"""

import re

PRELUDE = """#pragma once
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((shared))
#define NOINLINE __attribute__((noinline))
#define TID int(__builtin_amdgcn_workitem_id_x())
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);"""
FEATURES = {}
# This many kernels of padding make several buckets of the default size.
PADDING = 40


class Program:
    """An expression is an int, and may use the ints `x` and `n` and the pointer `p`."""

    def __init__(self, file_count):
        self.header = [PRELUDE]
        self.files = [['#include "shared.h"'] for _ in range(file_count)]
        self.expressions = ["p[x & 63]", "x * n"]
        # These kernels end each file, far from those that features put at its start.
        self.endings = [[] for _ in range(file_count)]

    def define(self, rng, declaration, definition):
        """Declares a thing in the header, and defines it in one of the files."""
        self.header.append(declaration)
        rng.choice(self.files).append(definition)

    def statements(self, rng, most):
        lines = []
        for _ in range(rng.randint(1, most)):
            value = rng.choice(self.expressions)
            forms = [
                f"x += {value};",
                f"x = x * {rng.randrange(3, 99)} ^ ({value});",
                f"if (x > n) x -= {value};",
                f"for (int i = 0; i < n; i++) x ^= i + ({value});",
                f"p[TID + {rng.randrange(64)}] = {value};",
            ]
            lines.append(rng.choice(forms))
        return " ".join(lines)


def numbers(rng, count):
    return ", ".join(str(rng.randrange(1000)) for _ in range(count))


def inlining(rng):
    return rng.choice(["NOINLINE", "NOINLINE", ""])


def feature(function):
    FEATURES[function.__name__.replace("_", "-")] = function
    return function


@feature
def device_variables(program, rng):
    program.define(rng, "extern __device__ int launches;", "__device__ int launches;")
    program.define(rng, "extern __device__ int totals[64];", "__device__ int totals[64] = {1};")
    # Every file has a static of this name.
    program.header += ["static __device__ int calls;", "inline __device__ long ticks = 3;"]
    program.expressions += ["(launches = n, p[0] + p[7])", "totals[x & 63]++", "calls++", "ticks++"]


@feature
def constant_variables(program, rng):
    definition = f"__constant__ int weights[16] = {{{numbers(rng, 16)}}};"
    program.define(rng, "extern __constant__ int weights[16];", definition)
    length = rng.choice([8, 64, 2048])
    program.header.append(f"static constexpr int primes[] = {{{numbers(rng, length)}}};")
    program.expressions += ["weights[x & 15]", "weights[3]", f"primes[x & {length - 1}]"]
    program.expressions += ["(x & 1 ? primes : weights)[n & 7]", '"0123456789abcdef"[x & 15]']


@feature
def shared_variables(program, rng):
    program.header += [
        f"template <int N> __device__ {inlining(rng)} int exchange(int x) {{",
        "  __shared__ int tile[N];",
        "  tile[TID % N] = x; __builtin_amdgcn_s_barrier(); return tile[unsigned(x) % N];",
        "}",
        "extern __shared__ int sized_at_launch[];",
    ]
    program.expressions += ["exchange<16>(x)", "exchange<128>(x)", "sized_at_launch[x & 31]++"]


@feature
def templates(program, rng):
    program.header += [
        f"template <class T, int N> __device__ {inlining(rng)} T fold(const int *p, T x) {{",
        "  T kept[N];",
        "  for (int i = 0; i < N; i++) kept[i] = p[i] * x;",
        "  for (int i = 0; i < N; i++) x += kept[(i + p[N]) % N];",
        "  return x;",
        "}",
        "template <class T> __global__ void scale(T *p, T by)",
        "{ p[TID] *= fold<T, 4>((int *)p, by); }",
    ]
    for kind in rng.sample(["int", "float", "double", "long"], 2):
        program.expressions.append(f"int(fold<{kind}, {rng.choice([4, 24])}>(p, x))")
        for file in rng.sample(program.files, 2):
            file.append(f"template __global__ void scale({kind} *, {kind});")


@feature
def lambdas(program, rng):
    program.header += [
        f"template <class F> __device__ {inlining(rng)} int twice(F f, int x)",
        "{ return f(f(x)); }",
        "template <class F> __global__ void each(F f, int *p) { p[TID] = f(p[TID]); }",
    ]
    program.expressions += [
        "twice([=](int y) { return y * n + p[y & 7]; }, x)",
        "twice([&](int y) { return x += y; }, n)",
    ]
    for number, file in enumerate(program.files):
        body = f"[=] __device__ (int y) {{ return y * n + {rng.randrange(99)}; }}"
        file.append(f"void launch{number}(int *p, int n) {{ launch(p, {body}); }}")
    program.header += [
        'extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void * = 0);',
        "template <class F> void launch(int *p, F f) { each<<<dim3{}, dim3{}>>>(f, p); }",
    ]


@feature
def structs(program, rng):
    length = rng.choice([2, 6, 40])
    program.header.append(f"struct Box {{ int items[{length}]; char tag; double weight; }};")
    signature = "__device__ Box turn(Box box, int x)"
    body = f"{{ box.items[unsigned(x) % {length}] += box.tag; box.weight *= x; return box; }}"
    program.define(rng, f"{signature};", f"{inlining(rng)} {signature} {body}")
    rng.choice(program.files).append(
        "__global__ void boxed(Box box, Box *out) { out[TID] = turn(box, TID); }"
    )
    program.expressions += ["turn(Box{{x, n}, 1, 2.0}, x).items[1]", "turn(*(Box *)p, n).tag"]


@feature
def virtual_calls(program, rng):
    program.header.append(
        "struct Shape { __device__ virtual int area(int x) const { return x; } };"
    )
    for name in ("Square", "Disc"):
        declaration = f"struct {name} : Shape {{ __device__ int area(int) const override; }};"
        body = f"{{ return x * x * {rng.randrange(2, 9)}; }}"
        program.define(rng, declaration, f"__device__ int {name}::area(int x) const {body}")
    program.header += [
        "inline __device__ NOINLINE int measure(const Shape &s, int x) { return s.area(x); }"
    ]
    program.expressions += ["measure(Square(), x)", "(x & 1 ? measure(Disc(), n) : measure({}, x))"]


@feature
def function_pointers(program, rng):
    for name, result in [("add", "a + b"), ("divide", "a / (b | 1)")]:
        signature = f"__device__ int {name}(int a, int b)"
        program.define(rng, f"{signature};", f"{signature} {{ return {result}; }}")
    kind = rng.choice(["const", ""])
    program.header.append(f"static __device__ int (*{kind} steps[])(int, int) = {{add, divide}};")
    program.expressions.append("steps[x & 1](x, n)")


@feature
def recursion(program, rng):
    for name, other in [("ping", "pong"), ("pong", rng.choice(["ping", "pong"]))]:
        signature = f"__device__ int {name}(int x)"
        room = f"volatile int room[{rng.choice([2, 30])}]; room[x & 1] = x;"
        body = f"{{ {room} return x < 2 ? x : {other}(x - 1) * {other}(x - 2) + room[x & 1]; }}"
        program.define(rng, f"{signature};", f"{inlining(rng)} {signature} {body}")
    program.expressions += ["ping(x & 7)", "pong(n)"]


@feature
def copied_constants(program, rng):
    for number, length in enumerate(rng.sample([4, 8, 32, 128], 2)):
        program.header += [
            f"inline __device__ {inlining(rng)} int copied{number}(int *p, int x) {{",
            f"  int local[] = {{{numbers(rng, length)}}};",
            f"  local[x & {length - 1}] = x;",
            f'  __builtin_memcpy(p + 8, "a string of some length", {rng.choice([7, 16, 24])});',
            f"  return local[p[0] & {length - 1}];",
            "}",
        ]
        program.expressions.append(f"copied{number}(p, x)")


@feature
def switches(program, rng):
    for name, result in [("by_table", "{}"), ("by_branch", "x * {} / (n | 1)")]:
        cases = " ".join(
            f"case {case}: return {result.format(rng.randrange(1000))};"
            for case in range(rng.randint(4, 12))
        )
        program.header.append(
            f"static __device__ {inlining(rng)} int {name}(int x, int n)"
            f" {{ switch (x) {{ {cases} }} return 0; }}"
        )
        program.expressions.append(f"{name}(x, n)")


@feature
def dynamic_lds(program, rng):
    """A callee finds its LDS by the kernel's id, or directly if the other kernels allow that."""
    program.header.append("extern __shared__ int pool[];")
    own = "__shared__ int {}[128];"
    for name, room in [("pool", ""), ("left", own), ("right", own)]:
        program.header += [
            f"inline __device__ NOINLINE int through_{name}(int x) {{ {room.format(name)}",
            f"  {name}[TID & 127] = x; __builtin_amdgcn_s_barrier();",
            f"  return {name}[(TID ^ 1) & 127];",
            "}",
        ]
    program.header.append(
        "inline __device__ NOINLINE int deeper(int x) { return 3 * through_pool(x); }"
    )
    program.expressions += ["through_pool(x)", "deeper(n)", "through_left(x)"]
    file = rng.randrange(len(program.files))
    kernel = "__global__ void pooled{}(int *p) {{ p[TID] = {}; }}".format
    program.files[file].append(kernel(0, f"{rng.choice(['through_pool', 'deeper'])}(TID)"))
    others = ["left(through_pool(TID))", "left(through_right(TID))", "right(deeper(TID))"]
    for number, call in enumerate(others[: rng.choice([1, 3, 3])], 1):
        program.endings[file].append(kernel(number, f"through_{call}"))


@feature
def literal_addresses(program, rng):
    """One kernel stores the address of a constant, and another measures from it."""
    constants = {
        "names": 'constexpr const char *names = "red\\0green\\0blue";',
        "squares": "static constexpr char squares[] = {1, 4, 9, 16, 25, 36};",
        "greeting()": f'static __device__ {inlining(rng)} auto greeting() {{ return "hello"; }}',
    }
    for number, (name, definition) in enumerate(constants.items()):
        file, slot = rng.randrange(len(program.files)), f"((const char **)p)[{512 + number}]"
        program.files[file] += [
            definition,
            f"__global__ void pick{number}(int *p, int n) {{ {slot} = {name} + (n & 3); }}",
        ]
        result = rng.choice([f"{slot} - {name}", f"{slot} == {name} + (n & 3)"])
        program.endings[file].append(
            f"__global__ void which{number}(int *p, int n) {{ p[TID] = {result}; }}"
        )


@feature
def implicit_inputs(program, rng):
    """Callees read what their kernel has to pass on, some of them through another callee."""
    inputs = [f"__builtin_amdgcn_work{kind}_id_{x}()" for kind in ("item", "group") for x in "xyz"]
    # These are the size of a group in the dispatch packet, and the number of groups.
    inputs += [
        "((const short *)__builtin_amdgcn_dispatch_ptr())[2]",
        "((const int *)__builtin_amdgcn_implicitarg_ptr())[1]",
    ]
    for number, value in enumerate(rng.sample(inputs, 5)):
        signature = f"__device__ int input{number}(int x)"
        inner = rng.choice(["x", f"input{rng.randrange(number)}(x)" if number else "x"])
        body = f"{{ return {inner} * 7 + {value}; }}"
        if rng.random() < 0.5:
            program.define(rng, f"{signature};", f"NOINLINE {signature} {body}")
        else:
            program.header += [f"static NOINLINE {signature} {body}"]
        program.expressions.append(f"input{number}(x)")
    rng.choice(program.endings).append(
        "__global__ void inputs(int *p, int n) { p[TID] = input4(input3(n)) + input2(TID); }"
    )


@feature
def arithmetic(program, rng):
    """Only the first of these may be fused, and each rounds differently if it is."""
    for name, pragma in [("fused", "fast"), ("unfused", "off")]:
        program.header += [
            f"inline __device__ {inlining(rng)} int {name}(float a, float b) {{",
            f"#pragma clang fp contract({pragma})",
            "  return __builtin_bit_cast(int, a * 1.1f - b);",
            "}",
        ]
        program.expressions.append(f"{name}(x & 1023, (x & 1023) + n)")


def padding(first, count):
    terms = "".join(f" x = x * p[{term}] ^ {term + 1};" for term in range(60))
    return [
        f"__global__ void pad{number}(int *p) {{ int x = {number} + TID;{terms} p[TID + 64] = x; }}"
        for number in range(first, first + count)
    ]


def generate_program(seed, is_padded=False):
    """Each file's text, by its name."""
    rng = seed.stream("program")
    program = Program(rng.randint(2, 3))
    for name in seed.features:
        FEATURES[name](program, seed.stream(name))
    parameters = "(int *p, int x, int n)"
    for number, file in enumerate(program.files):
        body = f"{{ {program.statements(rng, 3)} return x; }}"
        program.header.append(f"__device__ int helper{number}{parameters};")
        file.append(f"__device__ {inlining(rng)} int helper{number}{parameters} {body}")
        program.expressions.append(f"helper{number}(p, x, n)")
    for number, file in enumerate(program.files):
        # Every file has a static function of this name.
        body = f"{{ {program.statements(rng, 3)} return x; }}"
        file.append(f"static __device__ {inlining(rng)} int local{parameters} {body}")
        for kernel in range(rng.randint(2, 3)):
            bounds = rng.choice(["", "", "__attribute__((amdgpu_flat_work_group_size(1, 256)))"])
            result = rng.choice(["x", "local(p, x, n)"])
            file.append(
                f"__global__ {bounds} void kernel{number}_{kernel}(int *p, int n)"
                f" {{ int x = TID; {program.statements(rng, 4)} p[TID] = {result}; }}"
            )
        share = PADDING // len(program.files) if is_padded else 0
        file += padding(number * share, share) + program.endings[number]
    # This kernel shares nothing, so there is always something to split.
    program.files[0].append("__global__ void alone(int *p) { p[TID] = 1; }")
    files = {f"file{number}.hip": lines for number, lines in enumerate(program.files)}
    files["shared.h"] = program.header
    return {name: "\n".join(lines) + "\n" for name, lines in files.items()}


def as_one_source(files):
    """The files' static functions have one name, and several instantiate the same kernel."""
    sources = [text for name, text in files.items() if name.endswith(".hip")]
    text = "".join(re.sub(r"\blocal\b", f"local{at}", each) for at, each in enumerate(sources))
    return "".join(dict.fromkeys(text.splitlines(keepends=True)))
