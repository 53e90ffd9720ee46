import json
import re
from pathlib import Path
from typing import get_args

import pytest

from shorewalk_protocol import games
from shorewalk_protocol.actions import Action
from shorewalk_protocol.close_codes import CloseCode
from shorewalk_protocol.club.wire import ClubOptions
from shorewalk_protocol.errors import ErrorCode
from shorewalk_protocol.pushes import Push
from shorewalk_protocol.replies import Reply
from shorewalk_protocol.requests import Request
from shorewalk_protocol.schema import schema_text
from shorewalk_protocol.signals import PICTURES, Gesture

ROOT = Path(__file__).parents[2]
OPTIONS = [game.options for game in games.GAMES.values()]


def test_the_committed_schema_is_the_one_that_the_types_make():
    assert (ROOT / "protocol" / "schema.json").read_text() == schema_text(), "run `make schema`"


@pytest.fixture(scope="module")
def documented():
    prose = re.sub(r"```.*?```", "", (ROOT / "docs" / "protocol.md").read_text(), flags=re.DOTALL)
    return {word for span in re.findall(r"`([^`]+)`", prose) for word in re.findall(r"[\w-]+", span)}


def test_the_manual_names_every_message_and_field(documented):
    kinds = [*get_args(Request | Reply | Push | Action | Gesture | games.View), *OPTIONS, ClubOptions]
    names = {name for kind in kinds for name in (kind.__struct_config__.tag, *kind.__struct_fields__) if name}
    closes = {code.name.lower().replace("_", "-") for code in CloseCode}
    assert (names | closes | set(ErrorCode) | set(PICTURES)) - documented == set()


@pytest.mark.parametrize(("message", "kinds"), [("Create", [*OPTIONS, ClubOptions]), ("Switch", OPTIONS)])
def test_options_are_a_game_s_options_and_nothing_else(message, kinds):
    choices = json.loads(schema_text())["$defs"][message]["properties"]["options"]["anyOf"]
    assert choices == [*({"$ref": f"#/$defs/{kind.__name__}"} for kind in kinds), {"type": "null"}]
