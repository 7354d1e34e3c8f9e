"""Check that a JSON file keeps what an older one has. It may have more.

usage: compare.py fields|values OLD[:KEY] NEW[:KEY]

`fields` compares the paths of the fields and their types, and the version. `values` compares each
value and the length of each list, but not the version, which a report leaves out of its stats.
"""

import json
import sys
from pathlib import Path


def load(argument):
    name, _, key = argument.partition(":")
    value = json.loads(Path(name).read_text())
    return value[key] if key else value


def facts(value, with_values, path=""):
    if isinstance(value, dict):
        for key, member in value.items():
            if not (with_values and key == "version"):
                yield from facts(member, with_values, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path}: list of {len(value)}" if with_values else f"{path}: list"
        for place, member in enumerate(value):
            yield from facts(member, with_values, f"{path}[{place if with_values else ''}]")
    else:
        # JSON has one type of number.
        value = float(value) if type(value) is int else value
        shown = repr(value) if with_values or path == ".version" else type(value).__name__
        yield f"{path}: {shown}"


mode, old, new = sys.argv[1:]
with_values = {"fields": False, "values": True}[mode]
if lost := set(facts(load(old), with_values)) - set(facts(load(new), with_values)):
    sys.exit(f"{new} lacks, of {old}:\n" + "\n".join(sorted(lost)))
