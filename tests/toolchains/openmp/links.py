# An OpenMP link keeps each kernel's mode and figures, and an edit recompiles only its own region.
# RUN: env PYTHONPATH=%{support}/.. %{python} %s %t %{conda-19}

import sys

from lib.offloading import APART, GENERIC, Program

LINK = ["loops.o", "libmain.a", "-o"]


def prints(program, name):
    """With no GPU, the regions run on the host."""
    ran = program.run(f"./{name}", variables={"LD_LIBRARY_PATH": str(program.runtime)})
    assert ran["status"] == 0 and ran["stdout"], ran
    return ran["stdout"]


def relink(program, variables):
    program.served("-c", "loops.cpp", variables=variables)
    return program.served(*LINK, "kerfs", variables=variables)


with Program(*sys.argv[1:]) as program:
    program.plain("-c", "loops.cpp", "main.cpp")
    program.run("llvm-ar", "rc", "libmain.a", "main.o")
    program.plain(*LINK, "plain")

    for variables, buckets in ({}, 2), (APART, 7):
        assert relink(program, variables)["bucket_miss"] >= buckets
        modes = program.compare("plain", "kerfs")
        assert len(modes) == 8 and modes["rows", 31] != GENERIC, modes
        assert prints(program, "kerfs") == prints(program, "plain")
    program.expect_same_when_cold("kerfs", *LINK, "kerfs", variables=APART | {"KERF_JOBS": "1"})

    program.edit("loops.cpp", "1001", "1002", by_rename=True)
    assert relink(program, APART)["bucket_miss"] == 1
    program.edit("loops.cpp", "void fill", "\n\nvoid fill", by_rename=True)
    counters = relink(program, APART)
    assert counters["command_miss"] and not counters["bucket_miss"], counters
    program.plain(*LINK, "plain")
    program.compare("plain", "kerfs")

    # A GPU has no use for vectors, so each stage warns of this loop.
    loop = "for (int i = 0; i < n; ++i) p[i] = p[q[i]] + 1;"
    region = f"#pragma omp target teams distribute parallel for simd\n{loop}"
    program.write("simd.cpp", f"void f(int *p, int *q, int n) {{\n{region}\n}}\nint main() {{}}\n")
    assert program.served("simd.cpp", "-o", "simd")["served"] == 1
    assert "clang-linker-wrapper: warning: " in program.messages, program.messages
    assert program.messages == program.plain("simd.cpp", "-o", "simd")["messages"].decode()

    # The optimizer remarks on the whole program, so the wrapper keeps it.
    remarks = ["-Rpass=openmp-opt", *LINK, "kerfs"]
    assert program.served(*remarks) == {"link_option": 1}
    assert program.messages == program.plain(*remarks)["messages"].decode()
