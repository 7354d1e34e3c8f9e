"""A second machine, with an empty cache, builds what the first has sent to nginx."""

import json
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .compiler import STENCILS, hip_compiler
from .drop_in import INTERNALIZE, LINK_FLAGS
from .link import NEWEST
from .measure import Command, Runner, Usage, folder_bytes
from .modules import corpus, toolchain
from .report import Section, Target, usage_cells

FLOOR, MOST_ROUNDS = 4, 3
METHOD = (
    "Two machines, one after the other, each with an empty cache folder and a checkout of its own, "
    "and nginx on loopback. Both hash the toolchain anew. The compile is clang 19's, and the link "
    "lld 22's. Each is the fastest of three rounds, or of fewer with `--repeats`."
)
CONFIGURATION = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
  scgi_temp_path t;
  server {{
    listen 127.0.0.1:{port};
    root entries; dav_methods PUT; create_full_put_path on; client_max_body_size 256m;
  }}
}}
"""

Checkout = Callable[[Path], Command]
"""Fills a folder, and returns the command that makes `out` there."""


@contextmanager
def nginx(folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port))
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen(
        [program, "-e", "errors", "-p", str(folder), "-c", "nginx.conf"]
    ) as child:
        try:
            while not (folder / "nginx.pid").exists():
                if child.poll() is not None:
                    sys.exit("bench: nginx did not start")
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            child.terminate()


def stencils(folder: Path) -> Command:
    source = shutil.copy(STENCILS.source, folder)
    return ["kerf", *hip_compiler(), *STENCILS.flags, "-cuid=a", "-c", source, "-o", "out"]


def hip_prim(folder: Path) -> Command:
    inputs = sorted(corpus("hip-prim").with_suffix(".inputs").glob("*.bc"))
    tools = Path(subprocess.check_output(["kerf", "tools"], text=True).rstrip("\n"))
    flags = f"{LINK_FLAGS} {INTERNALIZE} -o out".split()
    copies = [shutil.copy(path, folder) for path in inputs]
    return [f"KERF_LLD={toolchain(NEWEST) / 'ld.lld'}", tools / "ld.lld", *flags, *copies]


def build(runner: Runner, home: Path, machine: str, checkout: Checkout) -> tuple[Usage, int]:
    """Returns what the machine's command took, and how many entries it fetched."""
    folder = home / machine
    folder.mkdir()
    command, report = checkout(folder), folder / "stats.json"
    runner.empty_cache()
    with nginx(home) as url:
        settings = ["no_proxy=127.0.0.1", f"KERF_REMOTE={url}", f"KERF_STATS={report}"]
        usage = runner.once(["env", "-C", folder, *runner.with_cache, *settings, *command])
    return usage, json.loads(report.read_text())["counters"].get("remote_hit", 0)


def race(runner: Runner, section: Section, name: str, checkout: Checkout) -> None:
    home = runner.scratch / "remote"
    firsts, seconds = [], []
    for _ in range(min(runner.repeats, MOST_ROUNDS)):
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()
        firsts.append(build(runner, home, "first", checkout)[0])
        usage, fetched = build(runner, home, "second", checkout)
        seconds.append(usage)
        if not fetched or (home / "first/out").read_bytes() != (home / "second/out").read_bytes():
            sys.exit(f"bench: the second machine fetched nothing of {name}, or made other bytes")
    first, second = (min(runs, key=lambda run: run.wall_seconds) for runs in (firsts, seconds))
    speedup = first.wall_seconds / second.wall_seconds
    sent = f"first, {folder_bytes(home / 'entries') / 1e6:.1f} MB sent"
    section.rows.append([name, sent, *usage_cells(first)[:2], ""])
    section.rows.append(
        ["", f"second, {fetched} entries fetched", *usage_cells(second)[:2], f"{speedup:.1f}x"]
    )
    section.targets.append(Target(f"{name}, a second machine: speed", speedup, "at least", FLOOR))


def second_machine(runner: Runner) -> Section:
    section = Section("A remote cache", METHOD, ["Build", "Machine", "Wall", "CPU", "Speed-up"])
    race(runner, section, STENCILS.title, stencils)
    race(runner, section, "hip-prim", hip_prim)
    return section
