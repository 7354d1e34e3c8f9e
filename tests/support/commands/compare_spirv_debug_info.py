"""Compare the debug info in two folders of SPIR-V images: Intel's, then kerf's.

Each image has one kernel. From the kernel's two images, translated back to IR, everything that a
function or a variable refers to must be the same: lines, scopes, variables and types, to any depth.
The compile units' own lists may differ, and of a class that no variable has or leads to, only the
name counts. Prints what the kernels have.
"""

import re
import shutil
import subprocess
import sys
from itertools import zip_longest
from pathlib import Path

TRANSLATOR = Path(shutil.which("icpx")).parent / "compiler/llvm-spirv"
REFERENCE = re.compile(r"(?<![\w\"])!\d+")
# The translator spreads one unit's functions over all the units of an image, and gives a block a
# column that is not the source's and that grows with the image.
UNIT = re.compile(r", unit: !\d+")
BLOCK_COLUMN = re.compile(r"(!DILexicalBlock\(.*), column: \d+")
CLASS = re.compile(r'DW_TAG_(class|structure|union)_type, name: "[^"]+"')
UNIT_LIST = re.compile(r", (enums|retainedTypes|globals|imports|macros): !\d+")


def debug_roots(definition, nodes):
    """A symbol's own node, its variables' records, and the source lines of its instructions."""
    header, *body = definition.splitlines()
    records = [re.sub(r"\(.*?, !", "(!", line, count=1) for line in body if "#dbg_" in line]
    # Not instruction by instruction: where it lowers a specialization constant, Intel's tool leaves
    # a dead load behind, and gives the new call no location.
    places = [nodes[place] for place in re.findall(r"!dbg (!\d+)", "\n".join(body))]
    lines = dict.fromkeys(re.sub(r", column: \d+", "", place) for place in places)
    return [*re.findall(r"!dbg !\d+", header), *records, *lines]


def reachable(roots, nodes):
    """The roots, then each node that they lead to, numbered in the order they are met."""
    lines, numbers = list(roots), {}

    def renumber(match):
        if match[0] not in numbers:
            numbers[match[0]] = f"!{len(numbers)}"
            lines.append(nodes[match[0]])
        return numbers[match[0]]

    # The list grows as it is read.
    return [REFERENCE.sub(renumber, line) for line in lines]


def variables_classes(nodes):
    """The classes that are in the type of some variable."""

    def fields(text, names):
        return re.findall(rf"\b(?:{names}): (!\d+)", text)

    work = [ref for text in nodes.values() if "Variable(" in text for ref in fields(text, "type")]
    required = set()
    while work:
        if (ref := work.pop()) not in required:
            required.add(ref)
            work += fields(nodes[ref], "baseType")
            for members in fields(nodes[ref], "elements"):
                work += [m for m in REFERENCE.findall(nodes[members]) if "DerivedType" in nodes[m]]
    return {named[0] for ref in required if (named := CLASS.search(nodes[ref]))}


def read_image(path):
    """The kernel's name, and the image's text and nodes."""
    bitcode = subprocess.check_output([TRANSLATOR, "-r", path, "-o", "-"])
    done = subprocess.run(["llvm-dis"], input=bitcode, capture_output=True, check=True)
    if done.stderr:
        sys.exit(f"{path}: {done.stderr.decode()}")
    module = UNIT_LIST.sub("", UNIT.sub("", BLOCK_COLUMN.sub(r"\1", done.stdout.decode())))
    nodes = dict(re.findall(r"^(!\d+) = (.*)", module, re.M))
    (kernel,) = re.findall(r"^define .*spir_kernel [^@]*@([^(]+)", module, re.M)
    return kernel, (module, nodes)


def describe(module, nodes, classes):
    """Describes each function and variable with debug info, and other classes by name alone."""
    names = {ref: named[0] for ref, text in nodes.items() if (named := CLASS.search(text))}
    nodes = nodes | {ref: name for ref, name in names.items() if name not in classes}
    definitions = [
        *re.finditer(r"^define [^@]*(@[^(]+).*\n(?:.*\n)*?}", module, re.M),
        *re.finditer(r"^(@\S+) = .*!dbg.*", module, re.M),
    ]
    return {found[1]: reachable(debug_roots(found[0], nodes), nodes) for found in definitions}


def main(intel, kerf):
    folders = [sorted(Path(folder).glob("*.spv")) for folder in (intel, kerf)]
    expected, actual = (dict(map(read_image, images)) for images in folders)
    if not expected or expected.keys() != actual.keys():
        sys.exit(f"kernels {sorted(actual)}, expected {sorted(expected)}")
    for kernel, image in sorted(actual.items()):
        classes = variables_classes(image[1]) & variables_classes(expected[kernel][1])
        symbols, wanted = describe(*image, classes), describe(*expected[kernel], classes)
        if odd := symbols.keys() ^ wanted.keys():
            sys.exit(f"{kernel}: only one image has {sorted(odd)}")
        for symbol, lines in symbols.items():
            for ours, theirs in zip_longest(lines, wanted[symbol]):
                if ours != theirs:
                    sys.exit(f"{kernel}: {symbol} has\n  {ours}\nexpected\n  {theirs}")
        text = "\n".join(line for lines in symbols.values() for line in lines)
        if "!DILocation(" not in text:
            sys.exit(f"{kernel} has no lines")
        print("kernel", kernel)
        for kind in ("LocalVariable", "GlobalVariable", "CompositeType"):
            names = re.findall(rf'!DI{kind}\((?:tag: \w+, )?name: "([^"]+)"', text)
            print(f"  {kind}:", *(f"[{name}]" for name in sorted(set(names))))

    theirs, ours = (sum(image.stat().st_size for image in images) for images in folders)
    if ours >= theirs:
        sys.exit(f"nothing was pruned: {ours} bytes of SPIR-V, and Intel's tool gives {theirs}")


if __name__ == "__main__":
    main(*sys.argv[1:])
