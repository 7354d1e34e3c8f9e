"""Check ESIMD lowering without a GPU: both tools' images must compile to the same GPU code.

PROGRAM is as for sycl_check.py. It is split per kernel, with the ESIMD halves kept apart, and each
ESIMD image goes through llvm-spirv and ocloc. The code and the kernel descriptions must be the same
bytes. An image is skipped if Intel's does not compile, and at least one must pass. Nothing is run.

With --variant, the program is built with those flags too, and must link with the properties of
Intel's images. Each of kerf's images must compile if Intel's does, but the code may differ.
Debug info goes through llvm-spirv, but is stripped for ocloc.
"""

import argparse
import re
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path

from lib.checking import Mismatch, run
from lib.sycl_programs import SPLIT_FLAG, compile_objects, link_with_both, read_header

COMBINE = "instcombine<no-verify-fixpoint>"
BUILTIN_LOAD = re.compile(
    r"^\s+(%\S+) = load (i64|i32), ptr addrspace\(1\) (?:"
    r"getelementptr [a-z ]*\(i8, ptr addrspace\(1\) (@__spirv_BuiltIn\w+), i64 (\d+)\)|"
    r"(@__spirv_BuiltIn(?:Global|Local|Workgroup|NumWorkgroups)"
    r"(?!Linear|InvocationIndex|HW)\w*)),.*$",
    re.M,
)


def load_whole_vector(match):
    result, scalar, variable, offset, bare_variable = match.groups()
    whole, lane = f"%whole{match.start()}", f"%lane{match.start()}"
    return (
        f"  {whole} = load <3 x i64>, ptr addrspace(1) {variable or bare_variable}, align 32\n"
        f"  {lane} = extractelement <3 x i64> {whole}, i32 {int(offset or 0) // 8}\n"
        f"  {result} = {'bitcast' if scalar == 'i64' else 'trunc'} i64 {lane} to {scalar}"
    )


def normalize(image, same_code):
    """The image as text, in a form that is common to both tools and that ocloc can read."""
    # Stock InstCombine rewrites GEPs to byte offsets, and Intel's does not. It can also retype the
    # load of a builtin, which ocloc cannot read, so it runs only where the code is to be compared.
    passes = COMBINE if same_code else "verify"
    if "@llvm.masked" in run("llvm-dis", image, "-o", "-"):
        # ocloc's SPIR-V reader knows no vectors of pointers.
        passes += f",scalarize-masked-mem-intrin,{COMBINE},scalarizer,dce"
    # Nor can it read this llvm-spirv's debug info, or a load of one element of a builtin vector.
    text = run("opt", "-S", "-strip-debug", f"-passes={passes}", image)
    return BUILTIN_LOAD.sub(load_whole_vector, text)


def gpu_code(image, entries, translate, igc, same_code):
    """The code and kernel descriptions that the image compiles to."""
    text = normalize(image, same_code)
    source, module, spirv, binary = (f"{image}.{end}" for end in ("ll", "bc", "spv", "bin"))
    run(*translate, image, "-o", spirv)  # As the driver does, with any debug info.
    Path(source).write_text(text)
    run("llvm-as", source, "-o", module)
    run(*translate, module, "-o", spirv)
    # The half that holds the targets of invoke_simd has no kernel.
    options = "-vc-codegen" if entries else "-vc-codegen -library-compilation"
    device = "acm-g10" if "genx.dpasw" in text else "pvc"
    run(
        *("env", "-C", image.parent, f"LD_LIBRARY_PATH={igc}", "ocloc", "compile", "-q"),
        *("-file", spirv, "-spirv_input", "-options", options, "-device", device),
        *("--format", "zebin", "-output", Path(binary).name, "-output_no_suffix"),
    )
    sections = sorted(set(re.findall(r"\.text\.\S+", run("llvm-readelf", "-SW", binary))))
    if not sections:
        raise Mismatch("ocloc made no code")
    return run("llvm-readelf", *(f"--hex-dump={name}" for name in [*sections, ".ze_info"]), binary)


def capture_link(arguments, scratch):
    """The driver's commands for sycl-post-link, without its files, and llvm-spirv; the module."""
    driver = ["icpx", "-fsycl", *arguments, "-o", scratch / "program"]
    module, stand_in = scratch / "input.bc", scratch / "sycl-post-link"
    stand_in.write_text(f'#!/bin/bash\ncp "${{@: -1}}" {shlex.quote(str(module))}\nexit 1\n')
    stand_in.chmod(0o755)
    try:
        run(*driver, "-B", scratch)
    except Mismatch:
        if not module.exists():
            raise
    with (scratch / "commands").open("w") as log:
        run(*driver, "-###", stderr=log)
    lines = (scratch / "commands").read_text().splitlines()
    steps = [shlex.split(line) for line in lines if line.startswith(' "')]
    post_link = next(step for step in steps if step[0].endswith("/sycl-post-link"))[:-3]
    spirv = next(step for step in steps if any(word.startswith("-spirv-ext") for word in step))
    translate = [w for w in spirv if w.endswith("/llvm-spirv") or w.startswith("-spirv-")]
    return post_link, translate, module


def esimd_images(command, module, table):
    """(entry points, file) for each ESIMD image that the command writes."""
    run(*command, "-o", table, module)
    rows = [row.split("|") for row in table.read_text().splitlines()[1:]]
    return sorted(
        (Path(symbols).read_text().split(), Path(code))
        for code, _, symbols in rows
        if "_esimd" in Path(code).name
    )


def compare(tools, arguments, igc, same_code, scratch):
    """Yield (entry points, verdict, reason) for each ESIMD image."""
    arguments = [*arguments, SPLIT_FLAG + "per_kernel", "-fsycl-device-code-split-esimd"]
    (reference, *flags), translate, module = capture_link(arguments, scratch)
    expected = esimd_images([reference, *flags], module, scratch / "intel.table")
    actual = esimd_images([tools / "sycl-post-link", *flags], module, scratch / "kerf.table")
    wanted, found = ([entries for entries, _ in images] for images in (expected, actual))
    if wanted != found:
        raise Mismatch(f"ESIMD images {found}, expected {wanted}")
    for (entries, theirs), (_, ours) in zip(expected, actual, strict=True):
        try:
            code = gpu_code(theirs, entries, translate, igc, same_code)
        except Mismatch as problem:
            yield entries, "skipped", f"Intel's image: {problem}"
            continue
        try:
            if gpu_code(ours, entries, translate, igc, same_code) != code and same_code:
                raise Mismatch("the GPU code differs")
            yield entries, "passed", ""
        except Mismatch as problem:
            yield entries, "failed", str(problem)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, required=True, help="holds kerf's sycl-post-link")
    parser.add_argument("--cache", type=Path, required=True, help="where object files are kept")
    parser.add_argument("--igc", type=Path, required=True, help="holds the libraries for ocloc")
    parser.add_argument("--variant", type=shlex.split, default=[], metavar="FLAGS")
    parser.add_argument("program", type=Path, metavar="PROGRAM")
    options = parser.parse_args()
    tools, igc, program = (p.absolute() for p in (options.tools, options.igc, options.program))

    flags = read_header(program)[0] + options.variant
    arguments = [*flags, *compile_objects(program, flags, options.cache)]
    if options.variant:
        with tempfile.TemporaryDirectory() as scratch:
            link_with_both(tools, arguments, Path(scratch))
    totals = Counter(passed=0, failed=0, skipped=0)
    with tempfile.TemporaryDirectory() as scratch:
        verdicts = compare(tools, arguments, igc, not options.variant, Path(scratch))
        for entries, verdict, reason in verdicts:
            totals[verdict] += 1
            if reason:
                print(f"{verdict}: {' '.join(entries) or 'no kernel'}: {reason}")
    print(", ".join(f"{count} {verdict}" for verdict, count in totals.items()))
    if totals["failed"] or not totals["passed"]:
        sys.exit(1)


if __name__ == "__main__":
    try:
        main()
    except Mismatch as problem:
        sys.exit(str(problem))
