"""Edits SYCL sources, and holds each compile by kerf against icpx's own under the same id."""

import json
import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

ID = re.compile(rb"uid[0-9a-f]{16}")
# SYCL's own headers take seconds to read. This has what kerf must cope with in them.
LIGHT = """#pragma once
#include <sycl/detail/kernel_desc.hpp>
template <class T>
struct [[__sycl_detail__::device_global, __sycl_detail__::global_variable_allowed]] global {
  T value;
};
void launch(const char *name, unsigned line, unsigned column, const void *arguments);
template <class Name, class Body> [[clang::sycl_kernel]] void entry(const Body &body) { body(); }
template <class Name, class Body> void submit(Body body) {
#ifdef __SYCL_DEVICE_ONLY__
  entry<Name>(body);
#else
  using Info = sycl::detail::KernelInfo<Name>;
  constexpr unsigned line = Info::getLineNumber(), column = Info::getColumnNumber();
  launch(Info::getName(), line, column, &body);
#endif
}
inline int step() { return 100; }
"""
SOURCE = """#include "light.h"
static global<int> total;
void run(int *p, int n) {
  submit<class First>([=] { p[0] = 11; });
  submit<class Second>([=] { p[1] = total.value + step(); });
}
"""


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


def edit(name, old, new):
    """Saves by rename, as editors do."""
    text = Path(name).read_text()
    assert old in text, old
    Path("saved").write_text(text.replace(old, new, 1))
    Path("saved").rename(name)


def take(output):
    paths = [Path(output), Path(output).with_suffix(".d")]
    contents = [path.read_bytes() if path.exists() else None for path in paths]
    for path in paths:
        path.unlink(missing_ok=True)
    return contents


def run_jobs(command, drawn):
    """Debug info has the command and the integration files' names, which must be kerf's too."""
    names = Path("names").absolute()
    names.mkdir(exist_ok=True)
    for line in run(*command, "-###")[2].splitlines():
        if not line.startswith(' "'):
            continue
        line = re.sub(r"/[^\"=]*-(header|footer)-\w{6}\.h", rf"{names}/integration-\1.h", line)
        line = re.sub(r"/[^\"=]*/icpx-\w{10}/", f"{names}/", line).replace(" -###", "")
        job = shlex.split(ID.sub(drawn, line.encode()).decode())
        mapped = [f"-fdebug-prefix-map={names}=/kerf.run"] if job[1] == "-cc1" else []
        subprocess.run([*job, *mapped], check=True)
    return 0, "", ""


def serve(*command):
    """Returns the command's results, its counters, and what its stats say besides."""
    Path("stats.json").unlink(missing_ok=True)
    # kerf trusts no file that could be written again without a new stamp.
    time.sleep(0.03)
    results = run("env", "KERF_STATS=stats.json", "kerf", *command)
    stats = Path("stats.json").read_text()
    return results, json.loads(stats)["counters"], stats


def check(forks, *flags, source="a.cpp", output="a.o", says=""):
    """So many front ends must be forks, or with None the command a hit. Returns the id."""
    command = ["icpx", "-fsycl", "-O2", "-MD", *flags, "-c", source, "-o", output]
    print("checking", forks, *command, flush=True)
    results, counters, stats = serve(*command)
    files = take(output)
    drawn = next(iter(ID.findall(files[0] or b"")), b"uid" + b"0" * 16)
    if "-g" in flags:
        expected = run_jobs(command, drawn)
    else:
        expected = run(*command, "-Xclang", f"-fsycl-unique-prefix={drawn.decode()}")
    assert results == expected, (results, expected)
    assert files == take(output), "the object or the dependency file differs"
    found = None if "command_hit" in counters else counters.get("front_end_hit", 0)
    assert found == forks and says in stats, stats
    if files[0]:
        Path(output + ".kept").write_bytes(files[0])
    return drawn


def edits():
    first = check(0)
    assert check(None) == first
    edit("a.cpp", "11", "12")
    assert check(2) != first
    edit("a.cpp", "p[0] = 12;", "\n p[0] = 13;\n  ")
    check(2)
    edit("a.cpp", "p[0] = 13;", "p[0] = n;")
    check(1, says="the kernels or their arguments have changed")
    edit("a.cpp", "First", "Renamed")
    check(1)
    edit("light.h", "100", "101")
    check(0, says="light.h has changed")
    edit("light.h", "101", "102; (void)0")
    check(2)
    edit("a.cpp", "void run", "int warns() {}\nvoid run")
    check(2)
    check(None)
    edit("a.cpp", "p[1] =", "p[1] = missing +")
    check(0)


def ids():
    """An object with an id is for one source and one output. Any other serves all."""
    for folder in "one", "two":
        Path(folder).mkdir()
        for name in "a.cpp", "light.h":
            Path(folder, name).write_text(Path(name).read_text())
    drawn = set()
    for folder in "one", "../two":
        os.chdir(folder)
        drawn.add(check(0))
    assert len(drawn) == 2
    for folder, forks in ("../two", 2), ("../one", None):
        os.chdir(folder)
        edit("a.cpp", "static global", "global")
        check(forks)


def flags():
    several = "-fsycl-targets=spir64,spir64_x86_64"
    for forks, *given in (2, "-g", "-O0"), (3, several, "--offload-new-driver"):
        check(0, *given)
        edit("a.cpp", "p[0] =", "\np[0] = 1 +")
        check(forks, *given)
        check(None, *given)
    # The host gets the first target's kernels if the last has none.
    edit("a.cpp", "void run", "#ifndef ONLY\nvoid run")
    edit("a.cpp", "});\n}", "});\n}\n#endif")
    for forks in 0, 3:
        edit("a.cpp", "p[0] =", "p[0] = 1 +")
        check(forks, several, "-Xsycl-target-frontend=spir64_x86_64", "-DONLY")


def obstacles():
    check(0)
    edit("a.cpp", "p[0] = 11;", 'p[0] = 11; asm volatile("");')
    check(1, says="as for inline assembly")
    edit("a.cpp", 'asm volatile("");', "")
    edit(
        "a.cpp",
        "void run",
        "constexpr int c = __builtin_sycl_unique_stable_id(total)[0];\nvoid run",
    )
    check(0, says="a.cpp asks for the compile's id")
    Path("a.cpp").write_text(SOURCE + "// Both obstacles are gone, which a whole run finds out.\n")
    check(0)
    early = "constexpr int line = sycl::detail::KernelInfo<Outer>::getLineNumber();"
    edit(
        "a.cpp",
        "void run",
        f"class Outer;\n#ifndef __SYCL_DEVICE_ONLY__\n{early}\n#endif\nvoid run",
    )
    edit("a.cpp", "class First", "Outer")
    check(1, says="its results show the integration header")
    check(0, "-gdwarf-5", "-g", says="DWARF 5")
    assert serve("icpx", "-fsycl", "-qopt-report", "-c", "a.cpp")[1] == {"side_output": 1}
    # A job that no fork can do is run twice only once.
    edit("a.cpp", "void run", "const char *date = __DATE__;\nvoid run")
    check(0, "-DNDEBUG", says="again without pausing it, because it uses the time")
    check(0, "-DNDEBUG", says="its last run could not be repeated")


def program():
    """Two versions of one file, with the real headers, keep their own constants and globals."""
    Path("part.cpp").write_text(Path(__file__).with_name("own_names.cpp").read_text())
    assert serve("icpx", "-fsycl", "-O2", "-MD", "-c", "part.cpp", "-o", "part.o")[0] == (0, "", "")
    Path("part.o").rename("one.o")
    edit("part.cpp", "#define NUMBER 1", "#define NUMBER 2")
    assert serve("icpx", "-fsycl", "-O2", "-MD", "-c", "part.cpp", "-o", "part.o")[0] == (0, "", "")
    edit("part.cpp", "+= amount;", "+=\n 2 * amount;")
    check(2, source="part.cpp", output="part.o")
    Path("part.o.kept").rename("two.o")
    Path("main.cpp").write_text(
        "#include <stdio.h>\ntemplate <int> int part(int);\n"
        'int main() { part<1>(10), part<2>(20), printf("%d %d", part<1>(0), part<2>(0)); }\n'
    )
    for forks in 0, 2:
        results, counters, stats = serve("icpx", "-fsycl", "main.cpp", "one.o", "two.o")
        assert results == (0, "", "") and counters.get("front_end_hit", 0) == forks, stats
        assert run("./a.out") == (0, "110 240", "")


os.environ["KERF_CACHE_DIR"] = str(Path("cache").absolute())
Path("light.h").write_text(LIGHT)
Path("a.cpp").write_text(SOURCE)
try:
    globals()[sys.argv[1]]()
finally:
    run("kerf", "stop")
