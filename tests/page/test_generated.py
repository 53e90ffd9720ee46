"""The page's files that `make schema` writes are current."""

import subprocess
from pathlib import Path

from shorewalk_protocol.actions import VERSIONED
from tests.page import depends_on
from tests.page.people import WEB
from tests.support.programs import need_program


def test_the_page_s_list_of_versioned_actions_is_the_protocol_s():
    text = (WEB / "net" / "depends-on.js").read_text(encoding="utf-8")
    assert text == depends_on.module_text(), "run `make schema`"
    assert all(f'["{name}", "{kind.depends_on}"]' in text for name, kind in VERSIONED.items())


def test_the_wire_types_are_the_schema_s():
    command = [need_program("node"), Path(__file__).parent / "tools" / "wire-types.mjs"]
    generated = subprocess.run(command, capture_output=True, check=True).stdout
    assert (WEB / "wire.d.ts").read_bytes() == generated, "run `make schema`"
