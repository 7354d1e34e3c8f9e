"""lit's configuration. It takes --param build=BUILD-FOLDER and --param llvm=LLVM-BIN-FOLDER."""

import atexit
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats


def folder_param(name):
    if name not in lit_config.params:
        lit_config.fatal(f"pass --param {name}=FOLDER, or run ./dev test")
    return Path(lit_config.params[name]).resolve()


def llvm_major(tool):
    banner = subprocess.check_output([tool, "--version"], text=True)
    return int(re.search(r"LLVM version (\d+)", banner)[1])


def stop_front_ends(build):
    """Ends the paused front ends of each cache that a test has left."""
    for anchors in (build / "lit").rglob("v1/paused"):
        cache = {"KERF_CACHE_DIR": str(anchors.parents[1])}
        subprocess.run([build / "bin/kerf", "stop"], env=cache, check=False)


def substitute(name, *words):
    config.substitutions.append((f"%{{{name}}}", shlex.join(map(str, words))))


build, llvm = folder_param("build"), folder_param("llvm")
tests = Path(__file__).resolve().parent
commands = tests / "support/commands"

config.name = "kerf"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".test"]
config.excludes = ["Inputs", "dpcpp-releases", "fuzz", "package", "support", "toolchains", "unit"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "lit")

# conda-forge keeps FileCheck, not, count and split-file in libexec.
path = [build / "bin", llvm, llvm.parent / "libexec/llvm", os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(map(str, path))
# Never the user's cache. A test that counts hits names a folder of its own.
config.environment["KERF_CACHE_DIR"] = str(build / "lit/kerf-cache")
config.environment["KERF_CACHE_SIZE"] = "500M"
# Nor are the user's and the system's settings read.
config.environment |= dict.fromkeys(["XDG_CONFIG_HOME", "XDG_CONFIG_DIRS"], str(build / "lit"))
# Each test's paused front ends have a budget of their own, so they must not pile up.
config.environment["KERF_PAUSE_SECONDS"] = "10"
atexit.register(stop_front_ends, build)

substitute("tools", build / "libexec/kerf")
substitute("python", sys.executable)
substitute("support", commands)
substitute("split-check", sys.executable, commands / "split_check.py", "split", "kerf")
substitute("compile-check", sys.executable, commands / "split_check.py", "compile", "kerf")
substitute("nvptx-check", sys.executable, commands / "nvptx_check.py", "kerf")
substitute("link-check", sys.executable, commands / "link_check.py", build / "libexec/kerf")
substitute("like-lld", sys.executable, commands / "like_lld.py", build / "libexec/kerf")
substitute("held", sys.executable, commands / "held_workers.py")
if " " in f"{tests}{build}":
    # lit pastes its own paths unquoted.
    config.substitutions += [(rf"%{name}\b", f"'%{name}'") for name in "sStp"]

major = llvm_major(llvm / "llvm-as")
config.available_features |= {f"llvm-{major}", f"{platform.machine()}-host"}
if shutil.which("ptxas") and shutil.which("nvlink"):
    config.available_features.add("cuda")
if "-fsanitize=" in (cmake_cache := (build / "CMakeCache.txt").read_text()):
    config.available_features.add("sanitizer")
    names = ["TSAN"] if "-fsanitize=thread" in cmake_cache else ["ASAN", "UBSAN", "LSAN"]
    config.environment |= {
        k: v for k, v in os.environ.items() if k.removesuffix("_OPTIONS") in names
    }
for newer in range(major + 1, major + 5):
    if assembler := shutil.which(f"llvm-as-{newer}"):
        config.available_features.add("newer-llvm")
        substitute("newer-llvm-as", assembler)
        break
