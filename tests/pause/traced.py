# Each path that the kernel sees a front end touch is among its lookups, or is the loader's.
# REQUIRES: strace
# RUN: %{cases}

import re

from lib.pausing import kernel, run_cases

LOADED = r".*\.so(\.[\w.]+)?|/etc/ld\.so\.\w+|/proc/self/.*"


def test_no_path_is_missed(project):
    project.write("real/deep.h", '#if __has_include("absent.h")\n#endif\n')
    project.link("linked", "real")
    project.write("forced.h", "")
    project.write("ignored.txt", "fun:other\n")
    project.write("a.hip", kernel(1, '#include "runtime.h"\n#include <deep.h>\n#warning said\n'))
    flags = ["-Imissing", "-isystem", "linked", "-include", "forced.h", "-g", "-MD"]
    flags += ["-fprofile-list=ignored.txt", "-fdiagnostics-absolute-paths", "a.hip"]
    for side in ("device", "host"):
        lookups = project.front_end(flags[-1], *flags[:-1], side=side).lookups
        job = [word.replace("-emit-obj", "-emit-llvm") for word in project.job(side, *flags)]
        job[job.index("-o") + 1] = "-"
        done = project.run("strace", "-f", "-s4096", "-e", "trace=%file", "-o", "trace", *job)
        assert done["status"] == 0, done["messages"]
        calls = project.take("trace").decode().splitlines()
        # The loader searches its folders before it opens the last library.
        start = max(place for place, call in enumerate(calls) if re.search(r"\.so[.\d]*\"", call))
        touched = {m[1] for call in calls[start:] if (m := re.search(r'\((?:\w+, )?"(.+?)"', call))}
        assert {"linked/deep.h", "missing", "ignored.txt"} <= touched, touched

        known = {lookup[1:] for lookup in lookups} | {"out.d", "gpu.bin", str(project.folder)}
        # `realpath` walks each folder on its way, and the lookup has where it has ended.
        for path in [project.folder / lookup[1:] for lookup in lookups if lookup[0] == "r"]:
            for way in (path, path.resolve()):
                known |= {str(step) for step in (way, *way.parents)}
        missed = {path for path in touched - known if not re.fullmatch(LOADED, path)}
        assert not missed, missed


run_cases(globals())
