"""Builds and runs programs for this machine."""

import shlex
import subprocess
from functools import cache

from .checking import run


@cache
def link_command():
    """The driver's, with the words OBJECTS and OUTPUT. Asking once halves the time of a link."""
    command = ["clang", "-###", "-fuse-ld=lld", "-pie", "-Wl,--gc-sections,OBJECTS", "-o", "OUTPUT"]
    return shlex.split(run(*command, stderr=subprocess.STDOUT).splitlines()[-1])


def compile_each(modules):
    for module in modules:
        run("llc", "-O0", "-filetype=obj", "-relocation-model=pic", module)
    return [module.with_suffix(".o") for module in modules]


def link_and_run(objects, output):
    words = {"OBJECTS": objects, "OUTPUT": [output]}
    run(*(each for word in link_command() for each in words.get(word, [word])))
    return run(output)
