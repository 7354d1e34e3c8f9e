"""Check which tasks of the last link missed the cache, from stats.json.

usage: missed.py LEAST MOST [FUNCTION | no-FUNCTION]...

So many must have missed. A task is named after its first function, and one of each name that is
given must have missed too. With `no-` there must be such tasks, and they must have hit.
"""

import json
import sys
from pathlib import Path

units = json.loads(Path("stats.json").read_text())["units"]
least, most, *names = sys.argv[1:]
missed = [unit["name"] for unit in units if unit["cache"] == "miss"]
hit = {unit["name"] for unit in units} - set(missed)
assert int(least) <= len(missed) <= int(most), missed
for name in names:
    assert name[3:] in hit if name.startswith("no-") else name in missed, (name, missed, hit)
