"""A small OpenMP program, which is built with and without kerf."""

import json
import os
import re
import shutil
import struct
from collections import Counter
from pathlib import Path

from lib.checker import check_code
from lib.checking import demand, expect
from lib.code_objects import CodeObject, embedded_code_objects
from lib.pausing import COLD, Project

INPUTS = Path(__file__).resolve().parents[2] / "toolchains/openmp/Inputs"
APART = {"KERF_OPTIMIZE": "groups", "KERF_BUCKET_SIZE": "1"}
GENERIC = 1


class Program(Project):
    def __init__(self, folder, tools):
        self.runtime = Path(os.environ["OPENMP_RUNTIME"])
        libraries = f"--rocm-device-lib-path={os.environ['ROCM_DEVICE_LIBS']}"
        flags = ["--gcc-toolchain=/usr", "--sysroot=/", "-O2", "-fopenmp", libraries, "-Isystem"]
        super().__init__(folder, Path(tools, "clang++"), flags)
        self.linker = [*self.command[:-1], f"-L{self.runtime}", "-Qunused-arguments"]
        for source in INPUTS.iterdir():
            self.write(source.name, source.read_text())
        self.write("system/omp.h", (self.runtime / "clang/19/include/omp.h").read_text())

    def edit(self, name, old, new, by_rename=False):
        text = (self.folder / name).read_text()
        expect(old in text, f"{name} lacks {old}")
        self.write(name, text.replace(old, new, 1), by_rename)

    def plain(self, *words):
        ran = self.run(*self.linker, *words)
        expect(ran["status"] == 0, ran["messages"].decode())
        return ran

    def served(self, *words, variables=None):
        """Returns the counters of the command and of its device links."""
        variables = {"KERF_STATS": "stats/"} | (variables or {})
        ran = self.run(self.kerf, *self.linker, *words, variables=variables)
        expect(ran["status"] == 0, ran["messages"].decode())
        self.messages, counters = ran["messages"].decode(), Counter()
        for file in (self.folder / "stats").iterdir():
            counters.update(json.loads(file.read_text()).get("counters"))
        shutil.rmtree(self.folder / "stats")
        expect(not counters["failed"], self.messages)
        return counters

    def expect_same_when_cold(self, output, *words, variables=None):
        warm = (self.folder / output).read_bytes()
        self.served(*words, variables=(variables or {}) | COLD)
        expect((self.folder / output).read_bytes() == warm, f"the cache has changed {output}")

    def code_objects(self, name):
        images = embedded_code_objects((self.folder / name).read_bytes())
        paths = [self.folder / f"{name}.{number}.gpu" for number in range(len(images))]
        for path, image in zip(paths, images, strict=True):
            path.write_bytes(image)
        return paths

    def compare(self, plain, kerfs):
        """Checks the device code, and that each kernel has its mode. Returns the modes."""
        pairs = list(zip(self.code_objects(plain), self.code_objects(kerfs), strict=True))
        expect(pairs, f"{plain} has no device code")
        for theirs, ours in pairs:
            check_code(theirs, ours)
            demand("modes", modes(ours), modes(theirs))
        return modes(pairs[0][1])


def modes(path):
    """Returns the execution mode of each kernel, by its function and its line."""
    code, found = CodeObject(path), {}
    for symbol in code.dynamic:
        if name := re.search(r"_Z\d+([a-z]+).*_l(\d+)_kernel_environment", symbol.name):
            found[name[1], int(name[2])] = struct.unpack("3B", code.read(symbol.address, 3))[2]
    return found
