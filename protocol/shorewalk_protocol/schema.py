"""The JSON Schema of every message. `make schema` writes it to protocol/schema.json."""

import json

import msgspec

from .actions import VERSIONED
from .close_codes import CloseCode
from .club.wire import ClubOptions
from .errors import ErrorCode
from .games import GAMES
from .pushes import Push
from .replies import Reply
from .requests import Request


def schema_text() -> str:
    (request, reply, push, _, club, *options), parts = msgspec.json.schema_components(
        [Request, Reply, Push, ErrorCode, ClubOptions, *(game.options for game in GAMES.values())]
    )
    for action in VERSIONED.values():
        parts[action.__name__]["x-depends-on"] = action.depends_on
    # The types leave `options` a plain map, so that the server can refuse wrong ones as `bad-options`. The schema names
    # their real types.
    for name in "Create", "Switch", "Analyse", "Review":
        choices = {"Create": [*options, club], "Switch": options}.get(name, options[:1])
        parts[name]["properties"]["options"] = {"anyOf": [*choices, {"type": "null"}], "default": None}
    close_codes = [{"const": code.value, "title": code.name.lower().replace("_", "-")} for code in CloseCode]
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Shorewalk protocol, version 1",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in ("Request", "Reply", "Push")],
        "$defs": {"Request": request, "Reply": reply, "Push": push, "CloseCode": {"oneOf": close_codes}, **parts},
    }
    return json.dumps(schema, indent=1, sort_keys=True) + "\n"


if __name__ == "__main__":
    print(schema_text(), end="")
