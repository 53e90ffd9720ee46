"""The page's files that `make schema` and `make page` write are current."""

import runpy
import subprocess
from pathlib import Path

from shorewalk_protocol.actions import VERSIONED
from tests.page import depends_on
from tests.page.people import BUNDLE, WEB
from tests.support.programs import need_program


def test_the_page_s_list_of_versioned_actions_is_the_protocol_s():
    text = (WEB / "net" / "depends-on.js").read_text(encoding="utf-8")
    assert text == depends_on.module_text(), "run `make schema`"
    assert all(f'["{name}", "{kind.depends_on}"]' in text for name, kind in VERSIONED.items())


def test_the_wire_types_are_the_schema_s():
    command = [need_program("node"), Path(__file__).parent / "tools" / "wire-types.mjs"]
    generated = subprocess.run(command, capture_output=True, check=True).stdout
    assert (WEB / "wire.d.ts").read_bytes() == generated, "run `make schema`"


def test_the_bundle_is_the_sources(tmp_path):
    subprocess.run([need_program("node"), Path(__file__).parent / "tools" / "bundle.mjs", WEB, tmp_path], check=True)
    built, kept = (
        {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")} for folder in (tmp_path, BUNDLE)
    )
    stamp = kept.pop(Path("sources.sha256")).decode().strip()
    assert [name for name in built | kept if built.get(name) != kept.get(name)] == [], "run `make page`"
    # With a wrong one, `make run` would ask for Node.
    assert stamp == runpy.run_path(str(WEB.parents[2] / "make" / "page.py"))["digest"](), "run `make page`"
