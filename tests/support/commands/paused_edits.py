#!/usr/bin/env python3
"""Check that random edits to a generated project compile warm as they do with no cache.

usage: paused_edits.py CLANG FOLDER FIRST-SEED COUNT

Status, messages, dependency file and object are compared after each edit, and some front ends must
have been forks. EDITS in the environment is the number of edits. If HIP_FLAGS is there, the project
uses HIP's own headers with those flags. A seed that fails leaves its files in FOLDER.
"""

import os
import shlex
from collections import Counter

from lib.checking import Mismatch, check_seeds, expect
from lib.pausing import BARE, Project

SEARCHED = ["first", "current", "include"]
OPTIONS = ["-g", "-fgpu-rdc", "-Wall", "-DEXTRA=3", "-O2", "-Wunused-macros"]


class EditedProject(Project):
    """Each file is a template, in which `@` stands for a number that an edit draws anew."""

    def __init__(self, clang, rng, folder):
        hip = shlex.split(os.environ.get("HIP_FLAGS", ""))
        super().__init__(folder, clang, hip or BARE)
        if hip:
            self.write("runtime.h", "#include <hip/hip_runtime.h>\n")
        self.rng, self.templates, self.environment = rng, {}, {}
        self.flags = [f"-I{name}" for name in (*SEARCHED, ".")]
        self.flags += rng.choice([["-MD"], ["-MD", "-MP"], ["-MMD", "-MP"], []])
        self.options = set(rng.sample(OPTIONS, rng.choice([0, 0, 1, 2])))
        self.sources = [f"{rng.choice(['src', 'src', 'src', 'lib'])}/s{n}.hip" for n in range(4)]
        self.add_headers()
        for source in self.sources:
            self.add_source(source)

    def add(self, name, template, **how):
        self.templates[name] = template
        self.write(name, template.replace("@", str(self.rng.randrange(100, 1000))), **how)

    def guarded(self, name, text):
        macro = f"{name.upper()}_H"
        forms = [f"#pragma once\n{text}", f"#ifndef {macro}\n#define {macro}\n{text}#endif\n"]
        return self.rng.choice(["", "// A comment.\n\n"]) + self.rng.choice(forms)

    def add_headers(self):
        common = """#include "runtime.h"
#include <version.h>
#if __has_include(<optional.h>)
#include <optional.h>
#else
#define OPTIONAL 0
#endif
template <class T> __device__ T scale(T x) { return x * @ + VERSION + OPTIONAL + __COUNTER__; }
"""
        common += self.rng.choice(["", "#warning common @\n", "static void idle() {}\n"])
        self.add("include/common.h", self.guarded("common", common))
        self.add("include/list.h", "static_assert(__COUNTER__ < @);\n")
        for name in ("v1", "v2", "extra"):
            self.add(f"{name}/version.h", "#define VERSION @\n")
        self.add("extra/optional.h", "#define OPTIONAL @\n")
        self.link("current", "v1")
        for name in ("src", "lib"):
            self.add(f"{name}/cfg.h", self.guarded("cfg", "#define CONFIG @\n"))

    def add_source(self, source):
        rng, name = self.rng, source[4:6]
        includes = [rng.choice(['"common.h"', '"common.h"', "<common.h>"]), '"cfg.h"']
        includes += ['"list.h"'] * rng.randrange(3)
        lines = [f"#include {include}\n" for include in includes]
        if rng.random() < 0.7:
            taken, folder = rng.choice([1, 1, 2]), rng.choice([source[:3], "include"])
            taken = 1 if folder == "include" else taken
            own = f"__global__ void {name}_own(int *p) {{ *p = scale(@) + __LINE__; }}\n"
            self.add(f"{folder}/{name}.h", self.guarded(name, "".join(lines[:taken]) + own))
            lines[:taken] = [f'#include "{name}.h"\n']
        body = f"""static __device__ int table[@];
static __global__ void kernel(int *p) {{ *p = scale(table[*p]) + CONFIG + __COUNTER__ + @; }}
int next(const char *, int);
int {name}_first = next(__FILE__, __LINE__);
void *{name}_launch(int *p) {{ kernel<<<1, 1>>>(p); return table; }}
"""
        self.add(source, rng.choice(["", "/* A licence.\n */\n"]) + "".join(lines) + body)

    def save(self, name):
        template, path = self.templates[name], self.folder / name
        how, before = self.rng.choice(["in place", "by rename", "with its time"]), path.stat()
        if how != "with its time" and self.rng.random() < 0.4:
            template = self.rng.choice(["\n" + template, template + "// More.\n"])
        self.add(name, template, by_rename=how == "by rename")
        if how == "with its time":
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        return f"saved {name} {how}"

    def shadow(self):
        name = self.rng.choice(
            ["first/version.h", "first/optional.h", "src/list.h", "src/common.h"]
        )
        if self.templates.pop(name, None):
            (self.folder / name).unlink()
            return f"removed {name}"
        base = name.partition("/")[2]
        self.add(name, self.templates.get(f"include/{base}") or self.templates[f"extra/{base}"])
        return f"added {name}"

    def edit(self, source):
        """Makes one change, and says which."""
        kind = self.rng.choices(range(8), [10, 3, 3, 2, 1, 1, 1, 2])[0]
        headers = [name for name in self.templates if name.endswith(".h")]
        own = [name for name in headers if source[4:6] in name]
        if kind < 3:
            return self.save(self.rng.choice([[source], own or headers, headers][kind]))
        if kind == 3:
            return self.shadow()
        if kind == 4:
            self.link("current", "v2" if (self.folder / "current").resolve().name == "v1" else "v1")
            return "repointed the link"
        if kind == 5:
            self.options ^= {self.rng.choice(OPTIONS)}
            return f"changed the options to {sorted(self.options)}"
        if kind == 6:
            self.environment = {} if self.environment else {"CPATH": "extra"}
            return f"changed the variables to {self.environment}"
        return "changed nothing"


def check_seed(clang, seed, folder):
    counters, story = Counter(), []
    with EditedProject(clang, seed.rng, folder) as project:
        source = project.sources[0]
        for _ in range(int(os.environ.get("EDITS", "12"))):
            if seed.rng.random() < 0.4:
                source = seed.rng.choice(project.sources)
            story.append(f"{project.edit(source)}, and compiled {source}")
            flags = [*project.flags, *sorted(project.options)]
            try:
                outcome = project.compile(source, *flags, variables=project.environment)
            except Mismatch as problem:
                raise Mismatch("\n".join([*story, str(problem)])) from None
            counters += outcome.counters
            counters.update(c for c in outcome.choices if "because" in c and "changed" not in c)
    print(f"{seed}: {dict(counters)}", flush=True)
    expect(counters["front_end_hit"], "no front end was a fork")


if __name__ == "__main__":
    check_seeds(__doc__, check_seed)
