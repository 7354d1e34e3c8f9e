# Paused processes keep nothing of the build, serve only their like, and end when they should.
# REQUIRES: make
# RUN: %{cases}

import os
import pty
import shlex
import shutil
import signal
import socket
import stat
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from lib.pausing import COLD, kernel, run_cases, wait_until

SOCKETS = Path(f"/dev/shm/kerf-paused-{os.geteuid()}")
NOBODY = 65534
ENDLESS = """constexpr long spin() { long n = 0; while (n >= 0) n ^= 1; return n; }
static_assert(spin());
"""


def pause(project, *flags, **variables):
    """Leaves one process, without the cost of a whole command."""
    project.write("a.hip", kernel(1))
    command = ["kerf-run-front-end", "report", *project.job("device", *flags, "a.hip")]
    before = set(project.processes())
    assert project.run(*command, variables=variables)["status"] == 0
    return set(project.processes()) - before


def await_none(project):
    wait_until(lambda: not project.processes(), "the paused processes have gone")


def test_holds_nothing(project):
    project.write("a.hip", kernel(1, '#include "runtime.h"\n#include "large.h"\n'))
    project.write("large.h", "// A header of this size is mapped.\n" * 2000)
    project.write("Makefile", f"all:\n\t+kerf {shlex.join(project.command)} -MD a.hip | cat\n")
    master, terminal = pty.openpty()
    with (project.folder / "held").open("w") as held:
        # This returns only once nothing has the pipes of its output open.
        done = project.run("setsid", "-cw", "make", "-j2", stdin=terminal, pass_fds=[held.fileno()])
    os.close(master)
    os.close(terminal)
    assert done["status"] == 0 and not done["messages"] and len(project.processes()) == 2
    assert stat.S_IMODE(SOCKETS.stat().st_mode) == 0o700
    for process in project.processes():
        entry = Path(f"/proc/{process}")
        files = set()
        for descriptor in (entry / "fd").iterdir():
            with suppress(FileNotFoundError):
                files.add(str(descriptor.readlink()).partition(":")[0])
        assert files == {"/dev/null", "socket"}, files
        assert (entry / "cwd").readlink() == Path("/")
        assert str(project.folder) not in (entry / "maps").read_text()
        session, terminal = (entry / "stat").read_text().split()[5:7]
        assert (int(session), terminal) == (process, "0")


def test_fork_dies_with_kerf(project):
    flags = "-fconstexpr-steps=2000000000", "--offload-device-only"
    project.write("a.hip", kernel(1))
    project.build("a.hip", *flags)
    project.write("a.hip", kernel(1) + ENDLESS)
    for kill in (os.kill, os.killpg):
        command = ["kerf", *project.command, *flags, "a.hip", "-o", "out.o"]
        kerf = project.start(*command, variables={"TMPDIR": "."}, start_new_session=True)
        wait_until(lambda: project.processes("kerf-fork"), "there is a fork")
        kill(kerf.pid, signal.SIGKILL)
        kerf.communicate()
        wait_until(lambda: not project.processes("kerf-fork"), "the fork has gone")
    assert len(project.processes()) == 1


def test_process_whose_kerf_was_killed(project):
    """Nothing removes the run's folder here, and nothing registers the process."""
    project.write("a.hip", kernel(1) + ENDLESS)
    command = ["kerf", *project.command, "-fconstexpr-steps=2000000000", "a.hip"]
    variables = {"KERF_PAUSE_SECONDS": "1", "TMPDIR": "."}
    kerf = project.start(*command, variables=variables, start_new_session=True)
    wait_until(project.processes, "a process is paused")
    os.killpg(kerf.pid, signal.SIGKILL)
    kerf.communicate()
    await_none(project)


def test_signals_cost_only_time(project):
    pause(project)
    for number in (signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP):
        (process,) = project.processes()
        os.kill(process, number)
        try:
            if is_dead := number != signal.SIGSTOP:
                await_none(project)
            # Any other kerf of this user's may have swept away a dead process's files by now.
            says = "did not come to its end"
            project.front_end("a.hip", fork=False, says=says, may_be_silent=is_dead)
        finally:
            if number == signal.SIGSTOP:
                os.kill(process, signal.SIGCONT)
        wait_until(lambda old=process: old not in project.processes(), "the old one has gone")
        project.front_end("a.hip")
        project.front_end("a.hip", fork=True)


def test_killed_fork(project):
    """The fork waits at a pipe, which is a plain file by the time that kerf tries again."""
    project.write("a.hip", kernel(1))
    project.build("a.hip", "--offload-device-only")
    os.mkfifo(project.folder / "gate.h")
    project.write("a.hip", kernel(1) + '#include "gate.h"\n')
    kerf = project.start("kerf", *project.command, "--offload-device-only", "a.hip", "-o", "out.o")
    with (project.folder / "gate.h").open("w"):
        project.write("gate.h", "", by_rename=True)
        (fork,) = project.processes("kerf-fork")
        os.kill(fork, signal.SIGKILL)
    assert kerf.communicate() == (b"", b"") and kerf.returncode == 0
    warm = project.take("out.o")
    assert warm == project.build("a.hip", "--offload-device-only", variables=COLD)[1].output


def test_other_surroundings(project):
    pause(project)
    others = [
        ["env", f"KERF_CACHE_DIR={project.folder}/other"],
        ["bash", "-c", 'ulimit -n 200 && exec "$@"', "-"],
        ["bash", "-c", 'umask 077 && exec "$@"', "-"],
        ["nice"],
    ]
    if project.run("unshare", "-m", "true")["status"] == 0:
        others.append(["unshare", "-m"])
    for within in [*others, ["env"]]:
        project.run(*within, "kerf-run-front-end", "report", *project.job("device", "a.hip"))
        assert project.take("report").startswith(b"new" if within in others else b"fork"), within
    project.run(*others[0], "kerf", "stop")
    assert len(project.processes()) == len(others)


def test_other_user(project):
    """Even through a link that anyone may use, a process answers only its own user."""
    if os.geteuid() != 0:
        return
    (process,) = pause(project)
    held = {link.readlink().name for link in Path(f"/proc/{process}/fd").iterdir()}
    rows = [line.split() for line in Path("/proc/net/unix").read_text().splitlines()]
    (path,) = (row[7] for row in rows if f"socket:[{row[6]}]" in held and len(row) > 7)
    project.write("run/request", "\0" * 100_000)

    def answers(user, at):
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as client:
            os.seteuid(user)
            try:
                client.connect(at)
                client.send(bytes(project.folder / "run"))
                return bool(client.recv(1))
            except (PermissionError, ConnectionError):
                return False
            finally:
                os.seteuid(0)

    with tempfile.TemporaryDirectory(dir=SOCKETS.parent) as public:
        os.link(path, link := f"{public}/socket")
        for each in public, link:
            Path(each).chmod(0o777)
        assert not answers(NOBODY, path) and not answers(NOBODY, link) and answers(0, link)


def test_short_memory(project):
    """The process reads its figures from a file of the test's, in a namespace of its own."""
    within = ["unshare", "-m", "sh", "-c", 'mount --bind meminfo /proc/meminfo && exec "$@"', "-"]
    figures = "MemTotal: 64000000 kB\nMemAvailable: {} kB\n"
    project.write("meminfo", figures.format(4_000_000))
    if project.run(*within, "true")["status"] != 0:
        return
    project.write("a.hip", kernel(1))
    project.run(*within, "kerf-run-front-end", "report", *project.job("device", "a.hip"))
    time.sleep(1.5)  # A paused process looks at the figures once a second.
    assert project.processes()
    (project.folder / "meminfo").write_text(figures.format(3_000_000))
    await_none(project)


def test_turned_off(project):
    assert not pause(project, **COLD) and not pause(project, KERF_PAUSE_MEMORY="0")
    assert b"repeatable" in project.take("report")


def test_budget(project):
    (first,) = pause(project, "-DFIRST")
    size = int(Path(f"/proc/{first}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
    budget = {"KERF_PAUSE_MEMORY": str(size * 5 // 2)}
    (second,) = pause(project, "-DSECOND", **budget)
    assert not pause(project, "-DFIRST", **budget)
    (third,) = pause(project, "-DTHIRD", **budget)
    wait_until(lambda: second not in project.processes(), "the one unused the longest has gone")
    pause(project, "-DFOURTH", KERF_PAUSE_MEMORY="100K")
    wait_until(lambda: set(project.processes()) == {first, third}, "the one too large has gone")


def test_idle(project):
    (patient,) = pause(project)
    wait_until(lambda: pause(project, "-DBRIEF", KERF_PAUSE_SECONDS="1"), "a process is seen")
    wait_until(lambda: project.processes() == [patient], "only the idle process has gone")


def test_ends(project):
    for command in (["stop"], ["cache", "clear"]):
        assert pause(project)
        assert project.run("kerf", *command)["status"] == 0
        assert not project.processes()
    assert pause(project)
    shutil.rmtree(project.folder / "cache")
    await_none(project)


def test_library(project):
    library = Path(project.run("kerf", "tools")["stdout"].decode().strip(), "kerf-pause.so")
    listing = project.run("llvm-readelf", "--dynamic", "--dyn-syms", library)["stdout"]
    assert b"getenv" in listing and b"NEEDED" not in listing and b"@" not in listing
    assert library.stat().st_size < 500_000

    # `env` stands for a compiler that starts a program. An empty request only asks for a log.
    project.write("run/request", "\0" * 100_000)
    project.link("kerf-pause.so", library)
    for others in ("", ":libm.so.6"):
        variables = {"LD_PRELOAD": f"./kerf-pause.so{others}", "KERF_RUN_FOLDER": "run"}
        project.run("env", "env", variables=variables)
        seen = project.take("run/out").decode()
        assert "PATH=" in seen and "kerf-pause" not in seen and "KERF_RUN" not in seen
        assert ("LD_PRELOAD=libm.so.6\n" in seen) == bool(others)


run_cases(globals())
