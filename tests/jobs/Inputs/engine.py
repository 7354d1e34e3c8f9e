"""Stands for srun, and adds a line to `calls`. usage: engine.py BEHAVIOUR KERF worker BATCH"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

behaviour, *command = sys.argv[1:]
answers, calls = Path(command[-1] + ".answers"), Path("calls").resolve()
with calls.open("a") as log:
    print(command[-1], file=log)
is_first = calls.read_text().splitlines()[0] == command[-1]

if behaviour == "refuse":
    sys.exit("engine: the queue is closed")
if behaviour == "die-once" and is_first:
    os.kill(os.getpid(), signal.SIGKILL)
if behaviour == "wait-for-four":
    deadline = time.monotonic() + 60
    while len(calls.read_text().splitlines()) < 4:
        if time.monotonic() > deadline:
            sys.exit("engine: fewer than four batches are going")
        time.sleep(0.01)

# Another machine has another working folder, and none of these variables.
status = subprocess.run(command, cwd="/", env={}).returncode
if behaviour == "garble":
    written = bytearray(answers.read_bytes())
    written[150] ^= 1
    answers.write_bytes(written)
if behaviour == "cut-once" and is_first:
    os.truncate(answers, answers.stat().st_size - 9)
sys.exit(status)
