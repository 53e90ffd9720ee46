"""Every Python program in the README and the manual runs as it is printed."""

import re
import sys
from pathlib import Path

import pytest

from tests.support.bots import bot_file, running, soon

ROOT = Path(__file__).parents[2]
PROGRAMS = {
    f"{page.stem}-{number}": program
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    for number, program in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL), 1)
}
BOTS = [name for name, program in PROGRAMS.items() if re.search(r"^def (choose|answer_offer)\(", program, re.MULTILINE)]


@pytest.mark.parametrize("name", BOTS)
async def test_a_bot_plays_a_game(name, server, tmp_path):
    # One that only answers offers is an addition to the first.
    file = bot_file(tmp_path, "my_bot", PROGRAMS["README-1"] * ("def choose" not in PROGRAMS[name]) + PROGRAMS[name])
    async with running("bot", file, "--against", "beginner", "--server", server.url) as bot:
        status, output, errors = await bot.ends()
    assert (status, errors) == (0, "") and re.search("my_bot (wins|draws|loses)", output)


@pytest.mark.parametrize("name", [name for name in PROGRAMS if name not in BOTS])
async def test_any_other_program_ends_well(name, server, player, tmp_path):
    room = await (await player(server)).create("four-shore")
    await room.act("free-seat")
    await room.act("add-bot", level="beginner")
    file = bot_file(tmp_path, "program", PROGRAMS[name].replace("http://127.0.0.1:8440/", server.url))
    async with running(file, (await room.links()).play, program=sys.executable) as program:
        status, _, errors = await program.ends()
    assert (status, errors) == (0, "")
    if "sys.argv" in PROGRAMS[name]:
        await soon(room.until(lambda view: view.phase == "over"))
