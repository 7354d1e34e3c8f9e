#!/usr/bin/env python3
"""Check that generated programs compile through `kerf COMPILER` as they do alone.

usage: generated_driver.py CLANG FOLDER FIRST-SEED COUNT [--features A,B] [--without A,B]

Each seed is a HIP C++ program of hip_programs.py. Its files are compiled to bitcode one by one, and
to an object as one source. The seed picks the processor. Each kernel has a bucket, but every fourth
program is padded to fill several of the default size. A seed that fails leaves its files in FOLDER.
"""

from functools import partial
from pathlib import Path

from generators import hip_programs
from lib.checker import check_code
from lib.checking import check_seeds, expect, run
from lib.comparisons import link_flags, processor_for
from lib.driver import build, build_through_kerf, check_command

FLAGS = "--no-default-config -x hip -std=c++17 -O3 -w -nogpuinc -nogpulib -c"
FLAGS += " --offload-device-only --no-gpu-bundle-output --no-offload-new-driver"


def check_seed(clang, seed, folder):
    cpu, is_padded = processor_for(seed, clang), seed.number % 4 == 3
    variables = {} if is_padded else {"KERF_BUCKET_SIZE": "1"}
    files = hip_programs.generate_program(seed, is_padded)
    sources = [name for name in files if name.endswith(".hip")]
    files["whole.hip"] = hip_programs.as_one_source(files)
    for name, text in files.items():
        (folder / name).write_text(text)
    command = [Path(clang), *FLAGS.split(), f"--offload-arch={cpu}"]
    whole = [*command, (folder / "whole.hip").absolute()]
    buckets, _ = check_command(whole, (folder / "whole").absolute(), **variables)
    expect(buckets >= 2, "nothing was split")

    sides = {"expected": build, "actual": partial(build_through_kerf, **variables)}
    for side, compile_file in sides.items():
        modules = [folder / f"{side}-{name}.bc" for name in sources]
        for name, module in zip(sources, modules, strict=True):
            built = compile_file([*command, "-fgpu-rdc", f"-cuid={name}", name], folder.absolute())
            module.write_bytes(built.output)
        run(Path(clang).with_name("ld.lld"), *link_flags(cpu), *modules, "-o", folder / side)
    check_code(*(folder / side for side in sides))


if __name__ == "__main__":
    check_seeds(__doc__, check_seed, hip_programs.FEATURES)
