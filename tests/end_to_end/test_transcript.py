"""The conversation in docs/protocol.md is what a server really says."""

import json
import re
import urllib.request
from pathlib import Path

import jsonschema
import pytest

MANUAL = Path(__file__).parents[2] / "docs" / "protocol.md"
MADE_UP = {"push_key", "player", "token", "room", "play", "watch", "recovery", "now"}


def transcript():
    block = re.search(r"```transcript\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    return [line.split(" ", 2) for line in block.splitlines() if not line.startswith("#")]


def learn(written, heard, real):
    """Note the real value of each id, code and time that the manual had to make up."""
    for name, value in written.items():
        if name in MADE_UP:
            real.setdefault(json.dumps(value), json.dumps(heard[name]))
        elif name == "codes":
            learn(value, heard[name], real)


def translated(text, real):
    for made_up, value in real.items():
        text = text.replace(made_up, value)
    return json.loads(text)


@pytest.mark.parametrize("encoding", [None, "json", "msgpack"])
async def test_the_transcript_replays_and_fits_the_served_schema(server, wire, encoding):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(server.url + "schema.json") as response:
        schema = jsonschema.Draft202012Validator(json.load(response))
    people = {name: await wire(server, None, encoding=encoding) for name in ("Ann", "Ben")}
    read, real = dict.fromkeys(people, 0), {}
    for name, arrow, text in transcript():
        person = people[name]
        if arrow == "→":
            message = translated(text, real)
            schema.validate(message)
            await person.send(message.pop("type"), **message)
            continue
        heard = await person.hears(lambda message: message["type"] != "presence", read[name])
        read[name] = person.heard.index(heard, read[name]) + 1
        schema.validate(heard)
        assert heard["type"] == json.loads(text)["type"], heard
        learn(json.loads(text), heard, real)
        written = translated(text, real)
        if "view" in written:
            heard = {**heard, "view": {field: heard["view"][field] for field in written["view"]}}
        assert heard == written
    assert not schema.is_valid({"type": "act", "id": "1", "room": "r", "action": {"type": "dance"}})
