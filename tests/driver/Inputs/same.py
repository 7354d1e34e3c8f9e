"""usage: same.py COMMAND...

Runs the command alone and through kerf, on a pipe or, with ON_TERMINAL set, on a terminal.
Fails unless both give the same status and messages, and leave the same files. Prints the messages.
"""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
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


alone, served = observe(*sys.argv[1:]), observe("kerf", *sys.argv[1:])
if alone != served:
    sys.exit(f"alone: {alone}\nwith kerf: {served}")
print(f"{served[2]}status {served[0]}")
