"""usage: same.py COMMAND...

Runs the command alone and through kerf, on a pipe or, with ON_TERMINAL set, on a terminal.
Fails unless both give the same status and messages, and leave the same files. Prints the messages.
Of a message from the back end, only the line with its words is compared.
"""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path


def observe(*command):
    before = set(Path().iterdir())
    reader, writer = pty.openpty() if "ON_TERMINAL" in os.environ else os.pipe()
    process = subprocess.Popen(command, stdout=writer, stderr=writer)
    os.close(writer)
    messages = b""
    with suppress(OSError):
        while more := os.read(reader, 4096):
            messages += more
    status = process.wait()
    made = {file for file in set(Path().iterdir()) - before if file.is_file()}
    for file in made:
        file.unlink()
    return status, made, re.sub(r"\S*-[0-9a-f]{6}\.\w+", "TEMPORARY", messages.decode())


def without_quotes(status, made, messages):
    """Leaves out what clang prints around a message that has one of the back end's flags."""
    colour = r"(?:\x1b\[[\d;]*m)*"
    includes = rf"(?:^{colour}In file included from .*\n)*"
    words = r"(.*(?:\[-(?:Wpass-failed|Wframe-larger|Rpass)|used by non-kernel).*\n)"
    quotes = rf"(?:{colour} *\d* \|.*\n|.*note: .*(?:expanded from|could not determine).*\n)*"
    return (
        status,
        made,
        re.sub(includes + colour + words + quotes + colour, r"\1", messages, flags=re.M),
    )


alone, served = observe(*sys.argv[1:]), observe("kerf", *sys.argv[1:])
sides = [without_quotes(*side) for side in (alone, served)]
if sides[0] != sides[1]:
    lines = [f"status {status}, {made}\n{text}".splitlines() for status, made, text in sides]
    sys.exit("\n".join(unified_diff(*lines, "alone", "with kerf", lineterm="")))
print(f"{served[2]}status {served[0]}")
