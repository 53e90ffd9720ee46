"""Prints the page's `net/depends-on.js` from `protocol/schema.json`: `make schema`."""

import json
from pathlib import Path

SCHEMA = Path(__file__).parents[2] / "protocol" / "schema.json"


def module_text():
    parts = json.loads(SCHEMA.read_text(encoding="utf-8"))["$defs"].values()
    entries = [
        f'  ["{part["properties"]["type"]["enum"][0]}", "{part["x-depends-on"]}"],\n'
        for part in parts
        if "x-depends-on" in part
    ]
    return (
        "// Generated from protocol/schema.json by `make schema`.\n\n"
        "/** The actions that are sent with a version, and what each depends on. */\n"
        f"export const DEPENDS_ON = new Map([\n{''.join(entries)}]);\n"
    )


if __name__ == "__main__":
    print(module_text(), end="")
