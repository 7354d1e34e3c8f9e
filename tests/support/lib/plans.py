"""Reads the plan.json of `kerf split`."""

import json


def read_plan(folder):
    return json.loads((folder / "plan.json").read_text())


def largest(plan):
    return max(part["cost"] for part in plan["parts"])
