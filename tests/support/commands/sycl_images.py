"""Runs sycl-post-link, verifies each image, and describes the images for FileCheck.

    sycl_images.py TOOL [--show WHAT,...] FLAG... INPUT

Each image gets a line with its entry points, and then whatever --show names: `contents` (what it
defines and declares), `ir`, `code` (instructions only), or a word of the name of a property set,
such as `requirements`. Byte arrays are decoded. The last line is `end`.
"""

import re
import string
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

ALPHABET = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
LINKAGES = {"internal", "private", "weak", "weak_odr", "linkonce_odr", "available_externally"}


def decode(key, value):
    kind, text = value.split("|")
    if kind == "1":
        return text
    stream = sum(ALPHABET.index(letter) << 6 * place for place, letter in enumerate(text))
    bits, number = stream & (2**64 - 1), stream >> 64
    data = number.to_bytes((bits + 7) // 8, "little")
    if bits % 8:
        return "bits " + f"{number:0{bits}b}"[::-1]
    if key == "all":
        return data.hex(" ")
    if re.fullmatch(rb"[ -~]+", data):
        return f'"{data.decode()}"'
    return str(list(struct.unpack(f"<{len(data) // 4}i", data)))


def show_properties(path, wanted):
    for block in path.read_text().split("[SYCL/")[1:]:
        name, _, body = block.partition("]\n")
        if not wanted & set(name.split()):
            continue
        print(f"  {name}:")
        lines = body.splitlines()
        # The order of keys matters to the runtime in one set only.
        for line in lines if name == "specialization constants" else sorted(lines):
            key, _, value = line.rpartition("=")
            print(f"    {key} = {decode(key, value)}")


def show_contents(ir):
    patterns = {
        "defines": r"^define (?P<words>[^@]*)@(?P<name>[^(]+)",
        "declares": r"^declare (?P<words>[^@]*)@(?P<name>[^(]+)",
        "variables": r"^@(?P<name>\S+) = (?P<words>\S+)",
    }
    for title, pattern in patterns.items():
        names = [
            match["name"] + "".join(f"({w})" for w in match["words"].split() if w in LINKAGES)
            for match in re.finditer(pattern, ir, re.MULTILINE)
        ]
        if names:
            print(f"  {title}:", *names)


def read_verified(path):
    ir = subprocess.check_output(["llvm-dis", path, "-o", "-"], text=True)
    # opt refuses Intel's own architectures.
    known = re.sub(r'triple = "spir64_\w+', 'triple = "spir64', ir)
    verify = ["opt", "-passes=verify", "-disable-output"]
    result = subprocess.run(verify, input=known, text=True, capture_output=True, check=False)
    if result.returncode or "invalid" in result.stderr:
        sys.exit(result.stderr)
    return ir


def main(tool, *arguments):
    wanted = set()
    if arguments[0] == "--show":
        wanted, arguments = set(arguments[1].split(",")), arguments[2:]
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "out.table")
        subprocess.run([tool, "-properties", "-symbols", "-o", table, *arguments], check=True)
        for number, row in enumerate(table.read_text().splitlines()[1:]):
            code, properties, symbols = map(Path, row.split("|"))
            ir = read_verified(code)
            print(f"image {number}:", *symbols.read_text().split())
            if "contents" in wanted:
                show_contents(ir)
            show_properties(properties, wanted)
            if "ir" in wanted:
                print(ir)
            if "code" in wanted:
                print(*re.findall(r"^  .*", ir, re.MULTILINE), sep="\n")
    print("end")


if __name__ == "__main__":
    main(*sys.argv[1:])
