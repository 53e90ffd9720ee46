"""A program or a script that was written for any earlier release still works."""

import json

import pytest

from shorewalk_client import Room
from shorewalk_protocol.schema import schema_text
from shorewalk_server.operating.commands import main

from . import schemas, surface
from .kept import missing_from, read_json


def test_the_protocol_only_grows(sample):
    assert schemas.breaks(read_json(sample / "schema.json"), json.loads(schema_text())) == []


def test_public_names_signatures_and_flags_only_grow(sample):
    assert surface.breaks((sample / "surface.txt").read_text("utf-8").splitlines(), surface.facts()) == []


def field(parts, name):
    owner, _, its = name.partition(".")
    return parts[owner]["properties"][its]


def add_field(part, required):
    part["properties"]["more"] = {"type": "string"}
    part["required"] += ["more"] * required


SCHEMA_CHANGES = [
    (lambda parts: add_field(parts["Act"], required=False), None),
    (lambda parts: add_field(parts["Done"], required=True), None),
    (lambda parts: parts["ErrorCode"]["enum"].append("brand-new"), None),
    (lambda parts: add_field(parts["Act"], required=True), "Act.more is now needed"),
    (lambda parts: parts["Done"]["required"].remove("version"), "Done.version may now be left out"),
    (lambda parts: parts["FourShoreView"]["properties"].pop("legal"), "FourShoreView.legal is gone"),
    (lambda parts: parts["FourShoreOptions"]["properties"].pop("hints"), "FourShoreOptions.hints is gone"),
    (lambda parts: field(parts, "Lock.locked").update(default=False), "Lock.locked has another default"),
    (lambda parts: field(parts, "Act.id").update(maxLength=8), "Act.id has a tighter maxLength"),
    (lambda parts: field(parts, "AddBot.level")["enum"].remove("easy"), "AddBot.level can no longer be 'easy'"),
    (lambda parts: field(parts, "Done.version").update(type="string"), "Done.version can now be string"),
    (lambda parts: field(parts, "Resign.type").update(enum=["give-up"]), "Act.action can no longer be a map (resign)"),
    (lambda parts: parts["CloseCode"]["oneOf"].pop(0), "CloseCode can no longer be 1000"),
]


@pytest.mark.parametrize(("change", "complaint"), SCHEMA_CHANGES)
def test_a_change_to_the_protocol_is_judged_rightly(change, complaint):
    old, new = json.loads(schema_text()), json.loads(schema_text())
    change(new["$defs"])
    found = schemas.breaks(old, new)
    assert complaint in found if complaint else found == []


async def with_an_option(self, cell, *, gently=False): ...
async def with_a_demand(self, cell, why): ...
async def renamed(self, square): ...
def not_awaited(self, cell): ...


@pytest.mark.parametrize(
    ("place", "complaint"),
    [
        (with_an_option, None),
        (with_a_demand, "now: shorewalk_client.Room.place needs why"),
        (renamed, "no longer: shorewalk_client.Room.place takes cell by name"),
        (not_awaited, "no longer: shorewalk_client.Room.place is awaited"),
    ],
)
def test_a_change_to_a_method_is_judged_rightly(place, complaint, monkeypatch):
    old = surface.facts()
    monkeypatch.setattr(Room, "place", place)
    found = surface.breaks(old, surface.facts())
    assert complaint in found if complaint else found == []


def test_a_flag_that_goes_is_noticed(monkeypatch):
    old = surface.facts()
    monkeypatch.setattr(main, "params", [flag for flag in main.params if flag.name != "lan"])
    assert "no longer: shorewalk-server takes --lan" in surface.breaks(old, surface.facts())


def test_a_message_may_say_more_and_never_less():
    old = {"moves": ["c1"], "result": None}
    assert missing_from({**old, "more": 1}, old) == []
    assert missing_from({"moves": ["d1"]}, old, "view") == [
        "view.moves[0] was 'c1', and is 'd1'",
        "view.result was None, and is gone",
    ]
