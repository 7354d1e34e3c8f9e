# An OpenMP compile gives clang's own results, warm as cold, wherever its regions are.
# REQUIRES: conda-22
# RUN: env PYTHONPATH=%{support}/.. %{python} %s %t/19 %{conda-19}
# RUN: env PYTHONPATH=%{support}/.. %{python} %s %t/22 %{conda-22}

import re
import sys

from lib.offloading import Program

COMMAND = ["-MD", "-Wall", "-c", "loops.cpp", "-o", "out.o"]


def results(program):
    """The host's instructions, the names of all symbols and kernels, and the dependency file."""
    code = program.run("llvm-objdump", "--disassemble", "--reloc", "out.o")["stdout"]
    symbols = program.run("llvm-nm", "--just-symbol-name", "out.o")["stdout"]
    names = re.findall(rb"__omp_offloading_\w+?_l\d+", program.take("out.o"))
    return code, symbols, set(names), program.take("out.d")


def compile_(program, *flags, **expected):
    counters = program.served(*COMMAND, *flags)
    assert {name: counters[name] for name in expected} == expected, counters
    messages = program.messages
    program.expect_same_when_cold("out.o", *COMMAND, *flags)
    ours = results(program)
    assert program.plain(*COMMAND, *flags)["messages"].decode() == messages
    assert ours == results(program)


with Program(*sys.argv[1:]) as program:
    program.edit("loops.cpp", "  clear(p, n);", "  int unused; clear(p, n);")
    compile_(program, front_end_miss=2)
    assert "unused" in program.messages
    assert program.served(*COMMAND)["command_hit"] == 1

    program.edit("loops.cpp", "1001", "1002", by_rename=True)
    compile_(program, front_end_hit=2, bucket_miss=1)

    # The kernels' names change with a file's inode and with their lines, and nothing else does.
    for name in "loops.cpp", "regions.h":
        program.edit(name, "", "", by_rename=True)
        compile_(program, command_miss=1, bucket_miss=0, host_hit=1)
    program.edit("loops.cpp", "void fill", "\n\nvoid fill")
    compile_(program, front_end_hit=1, bucket_miss=0, host_hit=1)

    program.served(*COMMAND, "-g")
    program.edit("loops.cpp", "", "", by_rename=True)
    compile_(program, "-g", front_end_hit=2, bucket_miss=0, host_hit=1)

    # Only the host's second job gets this flag, under which no name could be put back.
    program.served(*COMMAND, "-g", "-Wa,--compress-debug-sections=zlib")
    described = program.run("llvm-dwarfdump", "--name=loops.cpp", "out.o")["stdout"]
    assert str(program.folder).encode() in described, described
    assert program.served(*COMMAND, "--offload-device-only") == {"no_object": 1}

    program.edit("loops.cpp", "1002", "undeclared")
    assert program.run("kerf", *program.linker, *COMMAND) == program.run(*program.linker, *COMMAND)
