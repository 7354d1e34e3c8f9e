# Sources that start with the same headers share a front end, and each gets its own results.
# RUN: %{cases}

from hashlib import md5
from itertools import count

from lib.pausing import COLD, kernel, run_cases

COMMON = '#ifndef COMMON_H\n#define COMMON_H\n#include "runtime.h"\n{}\n#endif\n'
BODY = """static __device__ int table[4];
namespace {{ __global__ void hidden(int *p) {{ *p = __LINE__ + __COUNTER__; }} }}
static __global__ void local(int *p) {{ *p = table[*p] + {0}; }}
const char *names[] = {{__FILE__, __BASE_FILE__, __FILE_NAME__}};
int next();
int first = next() + __INCLUDE_LEVEL__;
void *launch(int *p) {{ local<<<1, 1>>>(p); hidden<<<1, 1>>>(p); return table; }}
"""


def write_sources(project, common="", names="abc", wrapper="#pragma once\n{}"):
    """Each source reaches the common header through a header of its own."""
    project.write("common.h", COMMON.format(common))
    for name in names:
        project.write(f"{name}.h", wrapper.format('#include "common.h"\n', name=name.upper()))
        project.write(f"{name}.hip", kernel(ord(name), f'// {name}\n#include "{name}.h"\n'))


def share(project, *flags, side="device", **expected):
    """The second source leaves a shared process, and the third is the first that can fork it."""
    project.front_end("a.hip", *flags, side=side, fork=False)
    project.front_end("b.hip", *flags, side=side, **expected)
    return project.front_end("c.hip", *flags, side=side, **{"fork": not expected} | expected)


def test_names(project):
    write_sources(project, "enum { counted = __COUNTER__ };")
    for name in "abc":
        project.write(f"{name}.hip", f'#include "{name}.h"\n' + BODY.format(ord(name)))
    for side in ("device", "host"):
        share(project, "-MD", "-MP", side=side)
        assert b".intern." in share(project, "-fgpu-rdc", side=side).output
    project.write("c.hip", '#include "c.h"\n\n' + BODY.format(1))
    assert b"_GLOBAL__sub_I_c.hip" in project.front_end("c.hip", "-fgpu-rdc", side="host").output
    project.write("d-\u00e9 1.hip", '#include "c.h"\n' + BODY.format(2))
    project.front_end("d-\u00e9 1.hip", "-fgpu-rdc", side="host", fork=True)


def test_at_once(project):
    """The first source has no neighbour, and one other leaves the process for the rest."""
    write_sources(project, names="abcdef")
    commands = [["kerf-run-front-end", n, *project.job("device", f"{n}.hip")] for n in "abcdef"]
    warm = [process.communicate() for process in [project.start(*each) for each in commands]]
    assert sum(project.take(name).startswith(b"fork") for name in "abcdef") == 4
    for command, (module, messages) in zip(commands, warm, strict=True):
        cold = project.run(*command, variables=COLD)
        assert cold == {"status": 0, "stdout": module, "messages": messages}


def test_command_that_has_not_reached_its_front_end(project):
    """A command is a neighbour from its start, as those of a parallel build need."""
    assert project.build("a.hip")[1].status != 0
    write_sources(project)
    project.compile("b.hip", forks=0)
    project.compile("c.hip", forks=2)


def test_short_hash(project):
    write_sources(project)
    project.write("c.hip", '#include "c.h"\n' + BODY.format(1))
    # clang prints the first eight bytes of the digest as a number, without leading zeros.
    cuid = next(n for n in count() if md5(b"%d" % n).digest()[7] == 0)
    for side in ("device", "host"):
        share(project, "-fgpu-rdc", f"-cuid={cuid}", side=side)


def test_include_stacks(project):
    project.write("deep.h", "#warning deep\n")
    old = '#include "deep.h"\n[[deprecated]] void old();\ntemplate <class T> void use() { T(1.5); }'
    write_sources(project, old, wrapper="#ifndef {name}_H\n#define {name}_H\n\n{}#endif\n")
    project.write("c.hip", '\n#include "c.h"\nstatic int idle;\nvoid call() { old(); }\n')
    for flags in (["-Wall"], ["-fcolor-diagnostics"]):
        assert "In file included from ./c.h:4:" in share(project, *flags).messages


def test_warning_before_the_shared_header(project):
    write_sources(project, "#warning common", names="abcd")
    share(project, "-Wcomment")
    project.write("e.hip", kernel(1, '#include "common.h" /* /* */\n'))
    project.write("d.h", '/* /* */\n#include "common.h"\n')
    for source in ("d.hip", "e.hip"):
        project.front_end(source, "-Wcomment", says="has a message before the shared headers")


def test_dependency_file(project):
    names = [f"folder/with_a_long_name/header_{number}.h" for number in range(5)]
    for name in names:
        project.write(name, "")
    write_sources(project, "".join(f'#include "{name}"\n' for name in names))
    share(project, "-MMD", "-MP", "-MT", "x" * 60, "-MQ", "second $target" * 2)


def test_header_that_sees_its_includer(project):
    for macro in ("__INCLUDE_LEVEL__", "sizeof __BASE_FILE__"):
        write_sources(project, f"__device__ int seen = {macro};")
        share(project, f"-fmessage-length={len(macro)}0", says=macro.split()[-1])


def test_header_that_tests_a_wrappers_guard(project):
    guarded = "#ifndef {name}_H\n#define {name}_H\n{}#endif\n"
    write_sources(project, "#ifdef C_H\n__device__ int fromC;\n#endif")
    project.write("outer.h", '#include "c.h"\n')
    project.write("c.hip", kernel(1, '#include "outer.h"\n'))
    share(project)
    # This edit leaves a process that has stopped just before the inner wrapper.
    project.write("c.h", '#pragma once\n#include "common.h"\n\n')
    project.front_end("c.hip", fork=True)
    project.write("c.h", guarded.format('#include "common.h"\n', name="C"))
    assert b"fromC" in project.front_end("c.hip", says="has 'C_H'").output


def test_guard_that_is_taken_back(project):
    write_sources(project, "static_assert(__COUNTER__ < 9);\n#  undef \t COMMON_H")
    project.write("c.hip", kernel("__COUNTER__", '#include "c.h"\n'))
    share(project, says="COMMON_H")


def test_guard_that_an_edit_takes_back(project):
    """A header that has passed the search is searched again once it has changed."""
    write_sources(project)
    project.write("c.hip", kernel("__COUNTER__", '#include "c.h"\n'))
    share(project)
    project.write("common.h", COMMON.format("static_assert(__COUNTER__ < 9);\n#undef COMMON_H"))
    project.front_end("c.hip", says="COMMON_H")


def test_unguarded_header(project):
    write_sources(project)
    project.write("common.h", '#include "runtime.h"\nstatic_assert(__COUNTER__ < 9);\n')
    project.write("c.hip", kernel("__COUNTER__", '#include "c.h"\n'))
    share(project, fork=False)
    for name in "abc":
        project.write(f"{name}.hip", kernel("__COUNTER__", '#include "common.h"\n' * 2))
    assert b"store i32 2," in share(project, "-DDIRECT").output


def test_packing(project):
    write_sources(project, "#pragma pack(push, 1)")
    assert "-Wpragma-pack" in share(project, says="shows in its messages").messages


def test_two_folders(project):
    for folder, value in (("one", 11), ("two", 22)):
        project.write(f"{folder}/cfg.h", f'#include "runtime.h"\n#define VALUE {value}\n')
        for name in "abc":
            project.write(f"{folder}/{name}.hip", kernel("VALUE", '#include "cfg.h"\n'))
    for name in "abc":
        for folder, value in (("one", 11), ("two", 22)):
            outcome = project.front_end(f"{folder}/{name}.hip", "-I.", fork=name == "c")
            assert b"store i32 %d," % value in outcome.output


def test_wrapper_in_another_folder(project):
    write_sources(project)
    project.write("inc/common.h", COMMON.format("__device__ int fromOther;"))
    project.write("inc/own.h", '#include "common.h"\n')
    project.write("c.hip", kernel(1, '#include "own.h"\n'))
    assert b"fromOther" in share(project, "-Iinc", "-I.", fork=None).output


def test_what_is_not_shared(project):
    write_sources(project)
    share(project, "-g", says="may record the source's name", fork=False)
    share(project, "-funique-internal-linkage-names", says="may record", fork=False)
    share(project)
    project.write("d.hip", "\ufeff" + kernel(1, '#include "common.h"\n'))
    project.front_end("d.hip", says="byte order mark", fork=False)


run_cases(globals())
