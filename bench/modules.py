"""The modules to measure on: real ones from the corpus, and generated extremes."""

import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from .measure import Command

DEV = Path(__file__).resolve().parent.parent / "dev"
SHARED_HELPERS = 64
CHAIN_KERNELS = 4
TABLE_STEPS = 80
COLLECTIVE_KERNELS, COLLECTIVE_CALLEES, COLLECTIVE_STEPS = 8, 16, 40


def corpus(name: str) -> Path:
    """A module of bench/corpus, built on first use."""
    return Path(subprocess.check_output([DEV, "corpus", name], text=True).rstrip("\n"))


def dpcpp() -> Path:
    """The folder of Intel's DPC++, installed on first use."""
    return Path(subprocess.check_output([DEV, "dpcpp"], text=True).rstrip("\n"))


def toolchain(name: str) -> Path:
    """The folder of another LLVM's clang and lld, installed on first use."""
    return Path(subprocess.check_output([DEV, "toolchain", name], text=True).rstrip("\n"))


def function(name: str, *callees: str) -> str:
    calls = "".join(f"  call void @{callee}(ptr addrspace(1) %p)\n" for callee in callees)
    body = f"{calls}  store volatile i32 1, ptr addrspace(1) %p\n  ret void\n"
    kind = "amdgpu_kernel" if name.startswith("kernel") else "internal"
    return f"define {kind} void @{name}(ptr addrspace(1) %p) {{\n{body}}}\n"


def many_kernels(count: int) -> Iterator[str]:
    """Each kernel calls a helper of its own, and one of a few that it shares."""
    for i in range(SHARED_HELPERS):
        yield function(f"shared{i}")
    for i in range(count):
        yield function(f"own{i}")
        yield function(f"kernel{i}", f"own{i}", f"shared{i % SHARED_HELPERS}")


def deep_chain(depth: int) -> Iterator[str]:
    """A few kernels enter one chain of calls, at even distances from its end."""
    yield function("link0")
    for i in range(1, depth):
        yield function(f"link{i}", f"link{i - 1}")
    for i in range(CHAIN_KERNELS):
        yield function(f"kernel{i}", f"link{depth * (i + 1) // CHAIN_KERNELS - 1}")


def chase_loads(number: int, steps: int) -> Iterator[str]:
    """Instructions that lead from `%x0` to `%x{steps}`, and differ for each `number`."""
    for i in range(steps):
        yield (
            f"  %at{i} = getelementptr i32, ptr addrspace(1) %p, i32 %x{i}\n"
            f"  %v{i} = load i32, ptr addrspace(1) %at{i}\n"
            f"  %w{i} = mul i32 %v{i}, {2 * (number + i) + 101}\n"
            f"  %x{i + 1} = xor i32 %w{i}, %x{i}\n"
        )


def table_and_kernels(functions: int, kernels: int) -> Iterator[str]:
    entries = ", ".join(f"ptr @f{number}" for number in range(functions))
    yield f"@table = internal addrspace(4) constant [{functions} x ptr] [{entries}]\n"
    for number in range(kernels):
        yield (
            f"define amdgpu_kernel void @kernel{number}(ptr addrspace(1) %p, i32 %i) {{\n"
            "  %entry = getelementptr ptr, ptr addrspace(4) @table, i32 %i\n"
            "  %f = load ptr, ptr addrspace(4) %entry\n"
            f"  %start = add i32 %i, {number}\n"
            "  %x = call i32 %f(ptr addrspace(1) %p, i32 %start)\n"
            "  store i32 %x, ptr addrspace(1) %p\n  ret void\n}\n"
        )


def function_table(count: int) -> Iterator[str]:
    """One kernel calls any of `count` large functions, no two alike, through a table."""
    for number in range(count):
        yield f"define internal i32 @f{number}(ptr addrspace(1) %p, i32 %x0) {{\n"
        yield from chase_loads(number, TABLE_STEPS)
        yield f"  ret i32 %x{TABLE_STEPS}\n}}\n"
    yield from table_and_kernels(count, 1)


def collectives(count: int) -> Iterator[str]:
    """A few kernels share a table of `count` functions. Each of those calls one of a few shared
    callees, and keeps its state in LDS, as a library of collective operations does."""
    yield "@state = internal addrspace(3) global [256 x i32] undef\n"
    for number in range(COLLECTIVE_CALLEES):
        yield f"define internal i32 @shared{number}(ptr addrspace(1) %p, i32 %x0) noinline {{\n"
        yield from chase_loads(count + number, TABLE_STEPS)
        yield f"  ret i32 %x{TABLE_STEPS}\n}}\n"
    for number in range(count):
        callee = f"@shared{number % COLLECTIVE_CALLEES}"
        yield (
            f"define internal i32 @f{number}(ptr addrspace(1) %p, i32 %i) {{\n"
            "  %slot = getelementptr i32, ptr addrspace(3) @state, i32 %i\n"
            "  %old = load i32, ptr addrspace(3) %slot\n"
            f"  %x0 = call i32 {callee}(ptr addrspace(1) %p, i32 %old)\n"
        )
        yield from chase_loads(number, COLLECTIVE_STEPS)
        yield f"  store i32 %x{COLLECTIVE_STEPS}, ptr addrspace(3) %slot\n  ret i32 %old\n}}\n"
    yield from table_and_kernels(count, COLLECTIVE_KERNELS)


def convert(clang: Path | str, source: Path, output: Path | str, action: str) -> Command:
    """The command with which a toolchain's own clang turns text into bitcode, or back."""
    flags = "-cc1 -triple amdgcn-amd-amdhsa -disable-llvm-passes -x ir"
    return [clang, *flags.split(), action, source, "-o", output]


def edit_first_kernel(clang: Path, source: Path, output: Path, statement: str) -> None:
    """Copies bitcode through text, with `statement` added to its first kernel."""
    text = output.with_suffix(".ll")
    with (
        subprocess.Popen(
            convert(clang, source, "-", "-emit-llvm"), stdout=subprocess.PIPE
        ) as reader,
        text.open("wb") as file,
    ):
        assert reader.stdout
        in_kernel = False
        for line in reader.stdout:
            in_kernel |= line.startswith(b"define") and b" amdgpu_kernel " in line
            if in_kernel and line.startswith(b"  ret void"):
                file.write(statement.encode())
                statement = ""
            file.write(line)
    subprocess.run(convert(clang, text, output, "-emit-llvm-bc"), check=True)


def assemble(functions: Iterable[str], output: Path, clang: Path | str = "clang") -> Path:
    text = output.with_suffix(".ll")
    with text.open("w") as file:
        file.write('target triple = "amdgcn-amd-amdhsa"\n')
        file.writelines(functions)
    # Unlike llvm-as, clang fills in the data layout, which lld demands.
    subprocess.run(convert(clang, text, output, "-emit-llvm-bc"), check=True)
    return output


def count_instructions(module: Path) -> int:
    # Only instructions are indented by two: switch cases and debug records go deeper.
    instruction = re.compile(rb"  [%a-z]")
    with subprocess.Popen(["llvm-dis", module, "-o", "-"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        count = sum(1 for line in process.stdout if instruction.match(line))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return count
