"""Checks that kerf did split its input, since an unsplit program passes every other comparison.

A test gets at least two parts, units or groups, unless it names the number that it expects.
"""

import json
import re
import subprocess

from lib.checking import Mismatch, run

NOTE = re.compile(r"^kerf: note: (.*)", re.M)


def stated_count(kind, *modules):
    """The number in a text module's `; Parts: N`, `; Units: N` or `; Groups: N` line, if any."""
    text = "".join(module.read_text() for module in modules if module.suffix == ".ll")
    found = re.search(rf"^; {kind}: (\d+)", text, re.M)
    return int(found[1]) if found else None


def demand_count(kind, count, wanted=None, fallback=None):
    because = f" ({fallback})" if fallback else ""
    if wanted is None and (count < 2 or fallback):
        raise Mismatch(f"nothing was split: {count} {kind}{because}")
    if wanted is not None and count != wanted:
        raise Mismatch(f"{count} {kind}, expected {wanted}{because}")


def split(kerf, module, folder, *options, wanted=None):
    """Returns the parts."""
    run(kerf, "split", module, *options, "-o", folder)
    parts = sorted(folder.glob("part-*.bc"))
    demand_count("parts", len(parts), wanted)
    return parts


class Compilation:
    """A run of `kerf compile` or of the lld drop-in, without the cache unless it is turned on."""

    def __init__(self, command, scratch, **variables):
        stats = scratch / "stats.json"
        stats.unlink(missing_ok=True)
        variables = {"KERF_NO_CACHE": "1", "KERF_STATS": str(stats)} | variables
        self.log = run(*command, stderr=subprocess.STDOUT, variables=variables)
        notes = "; ".join(NOTE.findall(self.log))
        recorded = json.loads(stats.read_text()) if stats.exists() else {}
        if not recorded.get("units") or "leaving this device link to lld" in notes:
            reason = notes or recorded.get("fallback", "it gave no reason")
            raise Mismatch(f"kerf compiled nothing: {reason}")
        self.units, self.fallback = recorded["units"], recorded.get("fallback")

    def demand_units(self, wanted=None):
        """The unit that holds only the variables is not counted."""
        count = sum(unit["functions"] > 0 for unit in self.units)
        demand_count("units", count, wanted, self.fallback)

    def count_groups(self):
        """The group that holds only the variables is not counted."""
        return sum(unit["optimizes"] and unit["functions"] > 0 for unit in self.units)

    def demand_groups(self, least=None):
        """How many more there are depends on the rules for buckets."""
        count = self.count_groups()
        demand_count("groups", min(count, least or count), least, self.fallback)
