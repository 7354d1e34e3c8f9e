# A paused process and a cached command are used only while all that the compiler saw is unchanged.
# RUN: %{cases}

import os
import shutil
from pathlib import Path

from lib.pausing import kernel, run_cases, wait_until

START = '#include "runtime.h"\n#include "value.h"\n'


def expect_value(project, value, *flags, **expected):
    assert b"store i32 %d," % value in project.front_end("a.hip", *flags, **expected).output


def test_each_way(project):
    project.write("a.hip", kernel(1))
    project.compile("a.hip", "-MD", forks=0)
    assert project.compile("a.hip", "-MD", forks=0).counters["command_hit"]
    project.write("a.hip", kernel(2))
    counters = project.compile("a.hip", "-MD", forks=2).counters
    assert counters["host_hit"] and not counters["command_hit"]


def test_source_without_device_code(project):
    project.write("empty.h", "")
    for number in (1, 2):
        project.write("a.hip", f'#include "empty.h"\nint host() {{ return {number}; }}\n')
        assert not project.compile("a.hip", forks=2 * (number - 1)).messages


def test_same_size_and_time(project):
    project.write("a.hip", kernel("VALUE", START))
    for value in (1, 2):
        project.write("value.h", f"#define VALUE {value}\n")
        os.utime(project.folder / "value.h", (1000, 1000))
        assert not project.compile("a.hip", forks=0).counters["command_hit"]


def test_missing_paths(project):
    asks = '#if __has_include("extra.h")\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n'
    project.write("a.hip", kernel("VALUE", START))
    project.write("late/value.h", asks)
    flags = "-Iearly", "-Ilate"
    expect_value(project, 1, *flags, fork=False)
    expect_value(project, 1, *flags, fork=True)
    for value, name in enumerate(["extra.h", "early/value.h", "value.h"], 2):
        project.write("late/extra.h" if value == 2 else name, f"#define VALUE {value}\n")
        expect_value(project, value, *flags, says="has changed")


def test_links(project):
    project.write("a.hip", kernel("VALUE", START))
    for value in (1, 2):
        project.write(f"v{value}/value.h", f"#define VALUE {value}\n")
        project.link("current", f"v{value}")
        expect_value(project, value, "-Icurrent", fork=False)


def test_inodes(project):
    """A file that gets the inode of a header with `#pragma once` must not be taken for that."""
    project.write("value.h", "#pragma once\n#define VALUE 1\n")
    project.write("late.h", "")
    project.write("a.hip", START + 'void early() {}\n#include "late.h"\n' + kernel("VALUE", ""))
    expect_value(project, 1, fork=False)
    (project.folder / "value.h").replace(project.folder / "late.h")
    project.write("value.h", "#pragma once\n#define VALUE 1\n")
    project.write("late.h", "#undef VALUE\n#define VALUE 2\n")
    expect_value(project, 2, fork=False, says="value.h has changed")


def test_copy_that_becomes_a_link(project):
    for name in ("value.h", "twin.h"):
        project.write(name, "#pragma once\nstatic_assert(__COUNTER__ < 9);\n")
    project.write("a.hip", kernel("__COUNTER__", START + '#include "twin.h"\n'))
    before = project.compile("a.hip")
    project.link("twin.h", "value.h")
    assert project.compile("a.hip").output != before.output


def test_saved_during_the_compile(project):
    """The front end waits at a pipe, after it has read the files that are then saved."""
    os.mkfifo(project.folder / "gate.h")
    project.write("value.h", "#define VALUE 1\n")
    project.write("a.hip", kernel("VALUE", START) + '#include "gate.h"\n')
    command = ["kerf-run-front-end", "report", *project.job("device", "a.hip")]
    process = project.start(*command)
    with (project.folder / "gate.h").open("w"):
        project.write("value.h", "#define VALUE 2\n")
        project.write("gate.h", "", by_rename=True)
    process.communicate()
    assert process.returncode == 0 and b"repeatable" not in project.take("report")
    wait_until(lambda: not project.processes(), "the process with the old header has gone")
    expect_value(project, 2, fork=False)


def test_variables(project):
    project.write("a.hip", kernel("VALUE", START))
    for value in (1, 2):
        project.write(f"v{value}/value.h", f"#define VALUE {value}\n")
        project.compile("a.hip", variables={"CPATH": f"v{value}"}, forks=0)
    project.write("a.hip", kernel("VALUE + 1", START))
    project.compile("a.hip", variables={"CPATH": "v2", "UNRELATED": "1"}, forks=2)


def test_unusual_paths(project):
    home = project.folder / "my k\u00e9rf:1"
    installed = Path(shutil.which("kerf")).resolve().parents[1]
    shutil.copytree(installed / "libexec", home / "libexec", symlinks=True)
    (home / "bin").mkdir()
    os.link(installed / "bin/kerf", home / "bin/kerf")
    if (installed / "lib").exists():
        (home / "lib").symlink_to(installed / "lib")
    project.kerf = str(home / "bin/kerf")
    project.variables |= {"KERF_CACHE_DIR": str(home / "my cach\u00e9"), "TMPDIR": str(home)}
    for number in (1, 2):
        project.write("my f\u00f6lder/a b.hip", kernel(number))
        project.compile("my f\u00f6lder/a b.hip", "-I.", "-MD", "-g", forks=2 * (number - 1))


def test_scripts(project):
    """A script that only starts the driver is no obstacle. One that is the front end too is."""
    clang = shutil.which("clang++")
    project.variables["KERF_WRAPPERS"] = "clang++"
    for name, start, forks in (("outer", "", 2), ("inner", '-a "$0"', 0)):
        project.write(f"{name}/clang++", f'#!/bin/bash\nexec {start} "{clang}" "$@"\n')
        (project.folder / name / "clang++").chmod(0o755)
        project.command[0] = str(project.folder / name / "clang++")
        for number in (1, 2):
            project.write("a.hip", kernel(number))
            flags = ["-no-canonical-prefixes"] * (not forks)
            outcome = project.compile("a.hip", *flags, forks=forks * (number - 1))
        assert outcome.says("cannot see what this compiler reads") == (not forks)


run_cases(globals())
