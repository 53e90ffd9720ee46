"""The page's files that `make schema` and `make page` write are current."""

import runpy
import subprocess
from pathlib import Path

from shorewalk_protocol.actions import VERSIONED
from tests.page.people import BUNDLE, ROOT, WEB
from tests.support.programs import need_program

TOOLS = WEB.with_name("tools")


def test_the_wire_types_and_the_versioned_actions_are_the_schema_s(tmp_path):
    subprocess.run([need_program("node"), TOOLS / "from-schema.mjs", tmp_path], check=True)
    for name in "wire.d.ts", "net/depends-on.js":
        assert (WEB / name).read_bytes() == (tmp_path / name).read_bytes(), "run `make schema`"
    listed = (WEB / "net" / "depends-on.js").read_text(encoding="utf-8")
    assert all(f'["{name}", "{kind.depends_on}"]' in listed for name, kind in VERSIONED.items())


def test_the_bundle_is_the_sources(tmp_path):
    subprocess.run([need_program("node"), TOOLS / "bundle.mjs", WEB, tmp_path], check=True)
    built, kept = (
        {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")} for folder in (tmp_path, BUNDLE)
    )
    stamp = kept.pop(Path("sources.sha256")).decode().strip()
    assert [name for name in built | kept if built.get(name) != kept.get(name)] == [], "run `make page`"
    # With a wrong one, `make run` would ask for Node.
    assert stamp == runpy.run_path(str(ROOT / "make" / "page.py"))["digest"](), "run `make page`"
