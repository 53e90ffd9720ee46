"""The manual's links lead somewhere, and its reference is what the code has."""

import doctest
import re
from pathlib import Path

import pytest

from shorewalk_client import Client, Room
from shorewalk_server.operating.commands import main as server_command

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def section(page, heading):
    return prose(ROOT / "docs" / page).split(f"## {heading}\n")[1].split("\n## ")[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_link_is_broken(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_every_page_and_picture_is_linked():
    text = "".join(map(prose, PAGES))
    files = [*ROOT.glob("docs/*.md"), *ROOT.glob("docs/pictures/*")]
    assert [file.name for file in files if not re.search(rf"[(/]{re.escape(file.name)}[)#]", text)] == []


def test_the_flags_and_their_defaults_are_the_server_s():
    listed = dict(re.findall(r"`(--[a-z-]+)`(?: \((.+?)\))?", section("operating.md", "The flags").split("|", 1)[1]))
    flags = {each.opts[0]: each for each in server_command.params if each.opts[0] != "--version"}
    assert listed.keys() == flags.keys()
    assert listed == {name: str(flag.default) if flag.show_default is True else "" for name, flag in flags.items()}


@pytest.mark.parametrize("kind", [Client, Room])
def test_the_library_s_page_names_every_method(kind):
    table = section("library.md", "What it does for you").split(f"| `{kind.__name__}` |")[1].split("\n\n")[0]
    assert {name for name in vars(kind) if not name.startswith("_")} <= set(re.findall(r"`(\w+)`", table))


def test_the_examples_of_the_rules_run():
    failed, tried = doctest.testfile(str(ROOT / "docs" / "library.md"), False, encoding="utf-8")
    assert (failed, tried > 10) == (0, True)
