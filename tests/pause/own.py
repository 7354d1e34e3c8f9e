# A fork of a source's own front end gives the IR of the plain one, whatever the source has.
# RUN: %{cases}

import os

from lib.pausing import kernel, run_cases

START = '#include "runtime.h"\n#include "lib.h"\n'
LIBRARY = """#pragma once
template <class T> __device__ T twice(T x) { return x + x; }
struct Timer { Timer(); ~Timer(); };
static Timer inHeader;
"""
BODY = """static __device__ int table[4];
static __global__ void local(int *p) {{ *p = twice(table[*p]) + {0}; asm("s_nop {0}"); }}
Timer inSource;
int next();
int first = next() + {0};
void *launch(int *p) {{ local<<<1, 1>>>(p); asm("nop"); return table; }}
"""


def edit_twice(project, texts, *flags, sides=("device",), **expected):
    for number, text in enumerate(texts):
        project.write("a.hip", text)
        for side in sides:
            last = project.front_end("a.hip", *flags, side=side, **{"fork": number > 0} | expected)
    return last


def test_sides_and_flags(project):
    project.write("lib.h", LIBRARY)
    texts = [START + BODY.format(1), START + "\n\n" + BODY.format(2)]
    for flags in ("-MD", "-gdwarf-5", "-gdwarf-4", "-fgpu-rdc -gdwarf-5 -O0"):
        last = edit_twice(project, texts, *flags.split(), sides=("device", "host"))
        assert (b"CSK_MD5" in last.output) == ("dwarf-5" in flags)
        assert b"srcloc" not in last.output
        project.write("module.ll", last.output.decode())
        assert project.run("llvm-as", "module.ll")["status"] == 0


def test_places(project):
    macros = "__FILE__ __BASE_FILE__, __LINE__, __COUNTER__, __INCLUDE_LEVEL__, __builtin_COLUMN()"
    project.write("lib.h", f"void note(...);\nvoid inHeader() {{ note({macros}); }}\n")
    texts = [START + "\n" * lines + f"void inSource() {{ note({macros}); }}\n" for lines in (0, 7)]
    assert b"i32 noundef 10, i32 noundef 1," in edit_twice(project, texts, sides=["host"]).output


def test_time(project):
    for macro in ("__DATE__", "__TIMESTAMP__"):
        project.write("a.hip", kernel(f"{macro}[0]"))
        assert not project.front_end("a.hip", says="uses the time").counters["repeatable"]
    project.write("a.hip", kernel("sizeof __TIME__"))
    assert not project.front_end("a.hip", says="uses the time").counters["repeatable"]
    texts = [kernel(f"__TIME__[{place}] + __TIMESTAMP__[0]") for place in (0, 1)]
    fixed = edit_twice(project, texts, "-Xclang", "-source-date-epoch", "-Xclang", "86000")
    assert fixed.counters["repeatable"]


def test_compared_times(project):
    project.write("a.hip", kernel(1) + '#pragma GCC dependency "grammar.y"\n')
    project.write("grammar.y", "")
    os.utime(project.folder / "grammar.y", (2**31, 2**31))
    outcome = project.front_end("a.hip", says="compares the times")
    assert "older than" in outcome.messages and not outcome.counters["repeatable"]
    project.write("lib.h", '#pragma GCC dependency "grammar.y"\n')
    project.write("a.hip", kernel(1, START))
    os.utime(project.folder / "grammar.y", (0, 0))
    assert not project.front_end("a.hip", says="compares the times").messages
    os.utime(project.folder / "grammar.y", (2**31, 2**31))
    assert "older than" in project.front_end("a.hip", says="compares the times").messages


def test_warnings(project):
    project.write("lib.h", "#warning from the header\n#define IN_HEADER\n")
    texts = [f"{START}#define LATE{n}\nstatic const int idle{n} = 1;\n" for n in "12"]
    last = edit_twice(project, texts, "-Wall", "-Wunused-macros")
    assert all(word in last.messages for word in ("LATE2", "idle2", "from the header"))


def test_lines_counted_before_any_header(project):
    texts = ["#warning first\n" + kernel(number) for number in (1, 2)]
    edit_twice(project, texts, fork=False, says="has read the whole source before any header")


def test_warning_among_the_includes(project):
    start = '#include "runtime.h"\n#warning early\n#include "lib.h"\n'
    project.write("lib.h", "")
    texts = [kernel("__LINE__", start + "\n" * lines) for lines in (0, 3)]
    for flags in ([], ["-gdwarf-5"]):
        edit_twice(project, texts, *flags, fork=None)


def test_end_of_file(project):
    edit_twice(project, [kernel(1), kernel(2).rstrip(), kernel(3) + "// last", kernel(4)])
    project.write("a.hip", kernel(5).rstrip())
    assert "newline" in project.front_end("a.hip", "-Wnewline-eof", says="source's end").messages
    project.write("a.hip", kernel(6) + "// continued \\\n")
    project.front_end("a.hip", says="last line is continued")


def test_errors(project):
    project.write("a.hip", kernel(1))
    project.compile("a.hip", "-MD", forks=0)
    for end in ("void open() {\n", "/* open"):
        project.write("a.hip", kernel(1) + end)
        assert "a.hip:3:" in project.compile("a.hip", "-MD", status=1).messages
    project.write("a.hip", kernel(2))
    project.compile("a.hip", "-MD", forks=2)


def test_encodings(project):
    warns = "#warning \u00e9\n"
    edit_twice(project, ["\ufeff" + kernel(n) + warns for n in (1, 2)], "-gdwarf-5")
    edit_twice(project, [(kernel(n) + warns).replace("\n", "\r\n") for n in ("1", "__LINE__")])


def test_large_source(project):
    padding = ("// " + "x" * 996 + "\n") * 6000
    edit_twice(project, [kernel(1), kernel(2)], "-gdwarf-5")
    texts = [kernel(n) + padding + "__device__ int last = __LINE__;\n" for n in (3, 4)]
    assert b"6003" in edit_twice(project, texts, "-gdwarf-5").output


def test_source_that_includes_itself(project):
    text = '#include "runtime.h"\n#ifndef AGAIN\n#define AGAIN\n#include {}\n#else\n{}#endif\n'
    project.write("a.hip", text.format('"./a.hip"', kernel(1)))
    project.front_end("a.hip", says="reads its source again")
    for number in (2, 3):
        project.write("src/a.hip", text.format('"a.hip"', kernel(number)))
        project.front_end("src/a.hip", "-I.", "-gdwarf-5", fork=number == 3)


def test_edited_header(project):
    project.write("a.hip", START)
    for number in range(4):
        project.write("lib.h", kernel(number), by_rename=number == 3)
        for flags in (["-MD"], ["-gdwarf-5"]):
            project.front_end("a.hip", *flags, fork=number > 1)


def test_edited_header_with_includes(project):
    """The process has read the header's own includes, and knows it again under another name."""
    project.write("a.hip", START + '#include "sub/../lib.h"\n')
    project.write("sub/heavy.h", "#pragma once\nstatic_assert(__COUNTER__ == 0);\n")
    start = '#pragma once\n#include "sub/heavy.h"\n'
    for flags in (["-MD"], ["-gdwarf-5"]):
        for number in range(4):
            project.write("lib.h", start + kernel(number), by_rename=number == 2)
            project.front_end("a.hip", *flags, fork=number > 1)
        project.write("lib.h", start + kernel(5) + "#warning last")
        project.front_end("a.hip", *flags, says="about the end of")
        project.write("lib.h", start + kernel(6))
        project.write("sub/heavy.h", f"#pragma once\n// {flags}\n")
        project.front_end("a.hip", *flags, fork=False, says="heavy.h has changed")


def test_edited_header_under_two_names(project):
    """The header keeps being one file to `#pragma once`, and its old inode is free for another."""
    project.link("twin.h", "lib.h")
    project.write("late.h", "")
    rest = 'void early() {}\n#include "twin.h"\n#include "late.h"\n'
    project.write("a.hip", START + rest + kernel("__COUNTER__", ""))
    for number in range(5):
        if number == 4:
            (project.folder / "lib.h").replace(project.folder / "late.h")
            project.write("late.h", "static_assert(__COUNTER__ < 9);\n")
        text = f'#pragma once\n#include "runtime.h"\n#warning {number}\nint n = __COUNTER__;\n'
        project.write(
            "lib.h", text + "\n" * number + "int line = __LINE__;\n", by_rename=number > 2
        )
        project.front_end("a.hip", "-MD", "-gdwarf-5", side="host", fork=number > 1)


def test_flags_that_show_the_source(project):
    project.write("a.hip", kernel("__LINE__"))
    for flags in (["-H"], ["-g", "-fdebug-macro"], ["-gdwarf-5", "-gembed-source"]):
        project.front_end("a.hip", *flags, says="not pausing")
    assert not project.processes()


run_cases(globals())
