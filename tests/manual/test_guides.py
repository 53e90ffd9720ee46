"""The guides can be followed: their commands run as they are printed, and their bold words are on the screen."""

import os
import pty
import re
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from websockets.sync.client import connect

from tests.page.people import Partner, texts_of
from tests.support.bots import FIRST_CELL
from tests.support.servers import BIN, PATIENCE, free_port, wait_for
from tests.support.tunnels import OnlineServer

ROOT = Path(__file__).parents[2]
CTRL_D = b"\x04"
# These install something, or need root.
NOT_RUN = {
    "make run",
    "make test",
    "uvx --python 3.14 --from SOURCE shorewalk-server",
    "uv tool install --python 3.14 SOURCE",
    "uv tool install --python 3.14 --reinstall SOURCE",
    "curl -fsSL https://tailscale.com/install.sh | sh",
    "sudo tailscale up --operator=$USER",
    "sudo loginctl enable-linger $USER",
    "sudo reboot",
}
# In a sentence, these are names and not something to type.
NAMES = {"shorewalk", "shorewalk-server", "shorewalk join"}
# Bold words that are not the page's: the word itself, and the headings of hosting.md's mishaps.
OTHER_BOLD = {
    "Mia has deleted a room.",
    "Gran's tablet no longer knows her, or the server has a new address.",
    "Nobody can reach the server.",
    "bold",
}


def commands_in(text):
    for block, span in re.findall(r"```sh\n(.*?)```|`(shorewalk(?:-server)?(?: [^`]*)?)`", text, re.DOTALL):
        lines = [re.sub(r"\s+# .*", "", line) for line in block.splitlines() or [span]]
        yield from (line for line in lines if line not in NOT_RUN and span not in NAMES)


class Command:
    """A line in a terminal of its own."""

    def __init__(self, line, folder, environment):
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self._keyboard, terminal = pty.openpty()
        pipes = {"stdin": terminal, "stdout": self._log, "stderr": self._log}
        line = line if "|" in line else f"exec {line}"
        self.process = subprocess.Popen(line, shell=True, cwd=folder, env=environment, start_new_session=True, **pipes)
        os.close(terminal)

    @property
    def output(self):
        return os.pread(self._log.fileno(), 2**24, 0).decode()

    def says(self, pattern):
        wait_for(lambda: re.search(pattern, self.output) or self.process.poll() is not None, pattern)
        found = re.search(pattern, self.output)
        assert found, self.output
        return found[found.re.groups]

    def ends(self, keys=CTRL_D):
        os.write(self._keyboard, keys)
        assert self.process.wait(PATIENCE * 3) == 0 and "Traceback" not in self.output, self.output
        return self

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(PATIENCE)
        assert "Traceback" not in self.output, self.output

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self._keyboard)
        self._log.close()


class Reader:
    """Someone who types a page's commands in order, in an empty folder and with a home folder of their own."""

    def __init__(self, page, folder):
        text = (ROOT / page).read_text("utf-8")
        self.left, self.started, self.folder, self.blanks = list(commands_in(text)), [], folder, {}
        self.environment = {"PATH": str(BIN), "HOME": str(folder), "PYTHONUTF8": "1"}
        self.environment |= {"SHOREWALK_STORE": str(folder / "rooms.sqlite"), "SHOREWALK_PORT": str(free_port())}
        for before, program in re.findall(r"(.*?)```python\n(.*?)```", text, re.DOTALL):
            (folder / re.findall(r"(\w+\.py)`", before)[-1]).write_text(program)

    def start(self, words):
        """Type the next command, which has these words in it."""
        line = self.left.pop(0)
        assert words in line
        return self.also(line)

    def also(self, line):
        """Type a command that the page only tells of in words."""
        line = re.sub(r"\b(ROOM|PLAYER|URL|LINK|CLUB_LINK|CODE)\b", lambda blank: self.blanks[blank[0]], line)
        self.started.append(Command(line, self.folder, self.environment))
        return self.started[-1]

    def run(self, words):
        return self.start(words).ends()


@pytest.fixture
def read(tmp_path):
    """`read(page)` gives its reader. The test fails if it leaves out one of the page's commands."""
    readers = []
    yield lambda page: readers.append(Reader(page, tmp_path)) or readers[-1]
    [reader] = readers
    for command in reader.started:
        command.kill()
    assert reader.left == []


@pytest.fixture
def club(server):
    with connect(server.ws, proxy=None, max_queue=None) as socket:
        yield Partner(socket, server.url, "club", {})


@pytest.mark.parametrize("guide", ["playing", "class", "hosting"])
def test_bold_words_are_on_the_screen(guide):
    # A button such as "Make cards: 3" is named without its count.
    texts = {re.sub(r": \{count\}$", "", text) for text in texts_of("en").values()}
    bold = re.findall(r"\*\*(.+?)\*\*", (ROOT / f"docs/{guide}.md").read_text("utf-8"), re.DOTALL)
    assert bold and {" ".join(words.split()) for words in bold} - texts - OTHER_BOLD == set()


def test_playing_needs_no_command(read):
    assert read("docs/playing.md").left == []


@pytest.mark.long
def test_the_readme(read):
    read("README.md").run("arena").says(r"\d +my_bot ")


@pytest.mark.long
def test_a_class(read, tmp_path):
    teacher = read("docs/class.md")
    teacher.run("booklet")
    teacher.run("four-shore")
    assert len(list(tmp_path.glob("*.html"))) == 2


@pytest.mark.long
@pytest.mark.timeout(400)
def test_a_first_bot(read, server, club):
    author = read("docs/first-bot.md")
    author.blanks |= {"URL": server.url, "LINK": club.link}
    author.run("--against").says("dice (?:wins|draws|loses)")
    author.run("arena").says("shorewalk review games/")
    author.run("review").says("my_bot|dice")
    author.run("grade").says("300")
    author.run("--until-decided").says("my_bot is shown to be stronger")
    standing = author.start("--standing")
    standing.says(f"{server.url}#")
    standing.interrupt()
    author.start("LINK")
    wait_for(lambda: "my_bot" in [member["name"] for member in club.view()["members"]])


@pytest.mark.long
def test_hosting(read, tmp_path):
    kim = read("docs/hosting.md")
    kim.environment |= OnlineServer(tmp_path, ["tailscale"]).stand_ins
    kim.environment["PATH"] += f"{os.pathsep}{BIN}"
    address = f"127.0.0.1:{kim.environment['SHOREWALK_PORT']}"

    def go_online():
        server = kim.start("--online")
        kim.blanks["URL"] = server.says(r"Others open (\S+)\n")
        return server

    server = kim.start("--lan")
    server.says("Ctrl-C")
    with connect(f"ws://{address}/ws", proxy=None, max_queue=None) as socket:
        ann = Partner(socket, f"http://{address}/", "four-shore", {})
    server.interrupt()

    server = go_online()
    kim.run("invite").says(f"{kim.blanks['URL']}#")
    kim.run("status").says("1 room")
    kim.run("owner").says(f"{kim.blanks['URL']}#")
    server.interrupt()
    kim.run("autostart")
    assert list(tmp_path.rglob("*.service"))
    kim.run("--remove")
    assert not list(tmp_path.rglob("*.service"))
    go_online().interrupt()
    kim.run("autostart")

    kim.run("backup")
    kim.blanks["ROOM"] = kim.run("--dry-run").says(r"(\w+), .*Ann")
    kim.run("--room").says("1 room")
    kim.blanks["PLAYER"] = kim.run("people").says(ann.welcome["player"])
    kim.run("device-link").says(f"{kim.blanks['URL']}#")
    kim.also("shorewalk-server --online").says("Others open")
    kim.run("check")


@pytest.mark.long
def test_the_terminal(read, start_server):
    old = start_server()
    ann = read("docs/terminal.md")
    ann.environment["SHOREWALK_SERVER"] = old.url
    ann.run("--help")
    link = ann.blanks["LINK"] = ann.start("new").says(r"To play: (\S+)")
    ann.start("join").says("Ann")
    ann.start("watch").says("Ben")
    ann.run("--bot")
    ann.run("--exercise")
    ann.blanks["CODE"] = ann.run("key").says(r"#(\S+)")

    old.stop()
    new = start_server()
    ann.blanks |= {"URL": new.url, "LINK": link.replace(old.url, new.url)}
    ann.start("CODE").ends(b"y\n" + CTRL_D)
    ann.blanks["URL"] = old.url
    ann.start("--drop").ends(b"y\n")

    ann.environment["SHOREWALK_SERVER"] = new.url
    # The two scripts need someone to play against, and a club whose host is at this terminal.
    ann.blanks["LINK"] = ann.also("shorewalk new --name Ann").ends().says(r"To play: (\S+)")
    ann.also("printf 'd\\nd\\nd\\nwait\\n' | shorewalk join LINK --name Cem")
    ann.run("printf").says(r"Ann \(starfish\) wins")
    ann.blanks["CLUB_LINK"] = ann.also("shorewalk club --name Ann").ends().says(r"(http\S+#\S+)")
    (ann.folder / "first.py").write_text(FIRST_CELL)
    for name in "One", "Two":
        ann.also(f"shorewalk bot first.py CLUB_LINK --name {name}").says("One|Two")
    ann.run("tournament")
    assert list(ann.folder.glob("*.xlsx")) + list(ann.folder.glob("*.csv"))
