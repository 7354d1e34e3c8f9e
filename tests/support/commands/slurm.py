#!/usr/bin/env python3
"""Run a command beside a Slurm cluster of one node, which listens only on loopback.

usage: slurm.py COMMAND...

The daemons run as the caller, with a key, ports and a folder of their own.
"""

import getpass
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

DAEMONS = os.environ["PATH"] + ":/usr/sbin"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def configure(folder):
    node, user = socket.gethostname().split(".")[0], getpass.getuser()
    # With NoInAddrAny, the daemons listen on the address of this name.
    if not socket.gethostbyname(node).startswith("127."):
        sys.exit(f"{node} does not name a loopback address")
    settings = {
        "ClusterName": "test",
        "SlurmctldHost": f"{node}(127.0.0.1)",
        "SlurmctldPort": free_port(),
        "SlurmdPort": free_port(),
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "SlurmUser": user,
        "SlurmdUser": user,
        "AuthInfo": f"socket={folder}/socket",
        "StateSaveLocation": folder,
        "SlurmdSpoolDir": folder,
        "SlurmctldPidFile": folder / "controller.pid",
        "SlurmdPidFile": folder / "node.pid",
        # Control groups are not to be had in a container.
        "ProctrackType": "proctrack/linuxproc",
        # A job takes a core, not the node.
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU",
        "SlurmdParameters": "config_overrides",
        "NodeName": f"{node} NodeAddr=127.0.0.1 CPUs=4",
        "PartitionName": f"test Nodes={node} Default=YES",
    }
    (folder / "slurm.conf").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    (folder / "key").touch(0o600)
    (folder / "key").write_bytes(secrets.token_bytes(128))


def node_is_idle():
    state = subprocess.run(["sinfo", "--noheader", "--format=%t"], capture_output=True, text=True)
    return state.stdout.strip() == "idle"


def main(command):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        log = stack.enter_context((folder / "log").open("w"))
        configure(folder)

        def start(program, *arguments):
            words = [shutil.which(program, path=DAEMONS), *arguments]
            daemon = stack.enter_context(subprocess.Popen(words, stdout=log, stderr=log))
            stack.callback(daemon.terminate)

        def wait_until(is_ready):
            deadline = time.monotonic() + 120
            while not is_ready():
                if time.monotonic() > deadline:
                    sys.exit(f"Slurm did not start:\n{(folder / 'log').read_text()}")
                time.sleep(0.1)

        files = [f"--{name}-file={folder}/{name}" for name in ("key", "pid", "seed")]
        start("munged", "--foreground", "--force", f"--socket={folder}/socket", *files)
        wait_until((folder / "socket").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_until(node_is_idle)
        return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
