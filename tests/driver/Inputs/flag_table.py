"""usage: flag_table.py CLANG...

Holds the table in src/driver/FlagTable.cpp against the options that each clang lists for -cc1.
"""

import re
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3] / "src/driver/FlagTable.cpp"
TABLE = [
    (pattern, role)
    for role, strings in re.findall(r'\{Role::(\w+),((?:\s*"[^"]*")+)\}', SOURCE.read_text())
    for pattern in "".join(re.findall(r'"([^"]*)"', strings)).split(" ")
]
ROLES = dict(TABLE)
REFUSED = {"OtherAction", "SideOutput", "WholeModule"}
FOR_PIECES = {"Shared", "Language", "Unknown"}
DEVICE = ["-triple", "amdgcn-amd-amdhsa", "-target-cpu", "gfx90a", "-fcuda-is-device"]


def look_up(word):
    """Returns the word's role, and whether the next word is its value."""
    for name in (word, *(word[:end] + "*" for end in range(len(word), 0, -1))):
        for pattern in (name, name + ":"):
            if pattern in ROLES:
                return ROLES[pattern], pattern != name
    return "Unknown", False


def ask(clang, *words):
    done = subprocess.run([clang, *words], input="", capture_output=True, text=True)
    return done.stdout + done.stderr


def complaints(clang, flags, language):
    """Returns what clang says of the flags. The last of them is wrong, so it compiles nothing."""
    words = ["-cc1", *DEVICE, "-emit-obj", *flags, "-ferror-limit", "0", "-x", language, "--stop"]
    return set(ask(clang, *words).splitlines())


def check(clang):
    listed = dict(re.findall(r"^  (-[^\s<\[]+)(\S*(?: <\S+)?)", ask(clang, "-cc1", "--help"), re.M))
    if len(listed) < 500:
        yield f"it lists only {len(listed)} options"
    for name, value in listed.items():
        if re.search(r"<(file|\w*path|dir)", value) and look_up(name)[0] in FOR_PIECES:
            yield f"{name}{value}: the pieces would get a file's name"

    # Completion also has the flags that the help leaves out, and each group of warnings.
    completed = re.findall(r"^-[^W\s]\S*", ask(clang, "--autocomplete=-cc1,-"), re.M)
    names = sorted(name for name in {*listed, *completed} if not name.endswith("="))
    # A level such as -O4 crashes clang 19.
    names = [n for n in names if look_up(n)[0] not in REFUSED | {"Action"} and n[:2] != "-O"]
    # clang complains of a probe unless the flag before it takes it for its value.
    probed = [word for number, name in enumerate(names) for word in (name, f"-@{number}")]
    unknown = set(
        re.findall(
            r"'-@(\d+)'",
            "".join(
                line for line in complaints(clang, probed, "hip") if "unknown argument" in line
            ),
        )
    )
    plain = []
    for number, name in enumerate(names):
        has_value = str(number) not in unknown
        if has_value != look_up(name)[1]:
            yield f"{name}: the table is wrong about its value"
        if not has_value and not listed.get(name):
            plain.append(name)

    for line in complaints(clang, plain, "hip"):
        if "action" in line:
            yield f"the table lacks an action: {line}"
    if not any("action" in line for line in complaints(clang, ["-emit-pch"], "hip")):
        yield "it does not tell an action from another flag"

    flags = [name for name in plain if look_up(name)[0] in FOR_PIECES]
    flags += [name + "1" for name in listed if name[-1] == "=" and look_up(name)[0] == "Unknown"]
    as_hip = complaints(clang, flags, "hip")
    if not any("'--stop'" in line for line in as_hip):
        yield "it does not read all of the flags"
    for language in ("ir", "c++"):
        for line in complaints(clang, flags, language) - as_hip:
            yield f"only with -x {language}: {line}"


patterns = [pattern for pattern, _ in TABLE]
problems = [f"{one} is listed twice" for one in set(patterns) if patterns.count(one) > 1]
problems += [f"{clang}: {problem}" for clang in sys.argv[1:] for problem in check(clang)]
sys.exit("\n".join(problems) or None)
