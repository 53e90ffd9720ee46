"""The parsers of what people paste and save. Each target may refuse its bytes, and may raise nothing else."""

import gzip
import io
from contextlib import closing, contextmanager
from random import Random

import msgspec

from shorewalk_protocol.codecs import JSON, MSGPACK
from shorewalk_protocol.errors import Illegal, Malformed
from shorewalk_protocol.four_shore import Position, Rules
from shorewalk_protocol.links import Link, socket_address
from shorewalk_protocol.records import read_record, write_record
from shorewalk_protocol.text import printable
from shorewalk_protocol.walk_the_dog import Challenge, solutions
from shorewalk_server.kinds import KINDS
from shorewalk_server.limits import Limits
from shorewalk_server.operating.backup import BadBackup, Restorer
from shorewalk_server.operating.backup.file import BackupWriter, Entry, Start
from shorewalk_server.rooms.admission import Join
from shorewalk_server.rooms.commands import Create
from shorewalk_server.rooms.held import replay
from shorewalk_server.rooms.records import encode_record
from shorewalk_server.rooms.step import step
from shorewalk_server.rooms.storing import encode_room
from shorewalk_server.runtime.documents.world import World

CHALLENGE = ".CRD./....W/..T../.D.../.B..."
MATCH = """> Game: 4 Shore
> Date: 2026-12-25 14:30 UTC
Rules: Flotsam
Area: .##./..../..../.#..
Line: 3
Waves: no
Diagonals: yes
Line loses: no
Clock: 300+2.5
Starfish: Zoë
Crab: さくら
Starts: crab

1. a1 d1?! {a remark
on two lines} 2. a2 (2. b2 $1) 2... d2  3. ａ３# 1-0 ; the end
Result: crab wins by a line
"""
PUZZLE = f"""Game: Walk the Dog
Challenge: {CHALLENGE}
Level: junior
Solvers: Ann, "Bob, the ""elder"" one"
1. blue b5-b4 2. loose a1 3. lift loose
4. yellow e2-e4 5. red c1-d3 6. loose d1
Result: solved
"""


@contextmanager
def may_refuse(*refusals):
    try:
        yield
    except refusals as error:
        said = str(error)
        assert said == printable(said) and len(said) < 500, f"unfit to show: {said!r}"


def challenge(data):
    with may_refuse(Malformed, Illegal):
        parsed = Challenge.parse(data)
        assert Challenge.parse(str(parsed)) == parsed
        return all(park.solved for park in solutions(parsed))


def area(data):
    first, text = data[0] if data else 0, data[1:].decode(errors="replace")
    with may_refuse(Malformed, Illegal):
        position = Position.start(Rules(text, 3 + first % 4, *(bool(first & bit) for bit in (4, 8, 16))))
        while position.result is None:
            position = position.play(position.legal[first % len(position.legal)])
        return True


def record(data):
    parsed = None
    with may_refuse(Malformed, Illegal):
        parsed = read_record(data)
    if parsed is None:
        return None
    written = write_record(parsed)
    assert write_record(read_record(written)) == written
    return all(codec.encode([parsed, replay(parsed)]) for codec in (JSON, MSGPACK))


def link(data):
    parsed = None
    with may_refuse(Malformed):
        parsed = Link.parse(data.decode(errors="surrogateescape"))
    if parsed is None:
        return None
    assert str(parsed) == printable(str(parsed))
    assert Link.parse(str(parsed)).code == parsed.code
    return parsed.server is None or socket_address(parsed.server).endswith("/ws")


def backup(data):
    """The checksum would stop nearly every change, so what is not a whole file is taken for its contents."""
    if not data.startswith(b"Shorewalk"):
        data = b"Shorewalk backup 2\n" + gzip.compress(data, 0)
    with may_refuse(BadBackup):
        return Restorer(io.BytesIO(data), KINDS, lambda done, total: None).records >= 0


def _backups():
    world, file = World(1, 1, Random(0).randrange, {}, Limits()), io.BytesIO()
    writer = BackupWriter(file, Start(1, 1))
    for game, options in ("four-shore", {"clock": {"seconds": 9}, "opening": ["a"]}), ("walk-the-dog", {"number": 1}):
        room = step(None, Create(game, "ann", game, options), world).value
        room = step(room, Join("ann", "Ann", False, room.door.play), world).value
        room = msgspec.structs.replace(room, records=1)
        with closing(Entry(room.id, encode_room(room))) as entry:
            entry.add_older([(1, encode_record(read_record(MATCH)))])
            writer.add(entry)
    writer.finish()
    return [file.getvalue(), gzip.decompress(file.getvalue().partition(b"\n")[2])]


# Each target returns true for input that it accepts, as it does each of these.
SAMPLES = {
    challenge: [CHALLENGE.encode(), CHALLENGE.replace("/", "\r\n").lower().encode("utf-16")],
    area: [b"\x04#..#/..../..../....", b"\x09....\n.#..\n....\n....\n"],
    record: [MATCH.encode(), PUZZLE.encode(), b"Game: 4 Shore\n1. a b\nResult: draw by agreement"],
    link: [
        b'"https://games.example:8443/shore/#2568-CFHJ-KMRT".',
        b"ws://[::1]/ws%232568%20cfhj kmrt",
        b"[a](https://safe.example/?url=http%3A%2F%2Fann%3Apw%40attic%2F%25232568-CFHJ-KMRT&data=1)",
    ],
    backup: _backups(),
}
