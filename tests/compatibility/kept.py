"""Where the samples are, and what both keep.py and their tests need."""

import base64
import json
import subprocess
from pathlib import Path

import msgpack

from shorewalk_server.operating.backup.file import BackupReader
from shorewalk_server.runtime.documents.kind import kind_name
from tests.support.servers import BIN, clean_environment

RELEASE = "04ae6ae"
SAMPLES = Path(__file__).parent / "samples"
FOR_EVER = "--expire-idle", "never", "--expire-unplayed", "never"


def all_samples():
    return sorted(folder for folder in SAMPLES.iterdir() if folder.is_dir())


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def run_command(*words):
    subprocess.run([BIN / "shorewalk-server", *words], env=clean_environment(), check=True, capture_output=True)


def documents(sample, what):
    """The `rooms` or the `records` of a sample, from its backup, so that no table has to be named."""
    with (sample / "rooms.backup").open("rb") as file:
        rooms = (saved for saved in BackupReader(file).documents() if kind_name(saved.id) == "room")
        if what == "rooms":
            # One with effects is a pair of them and the room.
            unpacked = ((saved.document, msgpack.unpackb(saved.document)) for saved in rooms)
            return [value[1] if isinstance(value, list) else document for document, value in unpacked]
        return [record for saved in rooms for _, record in saved.records]


def missing_from(new, old, where="the message", more=0):
    """Where `new` fails to say what `old` said. A map may say more, and a list may have so many `more` items."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [gap for name in old for gap in missing_from(new.get(name, ...), old[name], f"{where}.{name}", more)]
    if isinstance(old, list) and isinstance(new, list) and len(old) <= len(new) <= len(old) + more:
        return [gap for at, item in enumerate(old) for gap in missing_from(new[at], item, f"{where}[{at}]", more)]
    return [] if new == old else [f"{where} was {old!r}, and is {'gone' if new is ... else repr(new)}"]


def redis_commands(client):
    """The commands that make this Redis again, with each word after the key in base64. DUMP suits one version only."""
    commands = []
    for key in sorted(client.keys()):
        if client.type(key) == b"hash":
            words = [b"HSET", key, *(word for pair in sorted(client.hgetall(key).items()) for word in pair)]
        else:
            entries = client.zrange(key, 0, -1, withscores=True)
            words = [b"ZADD", key, *(word for entry, score in entries for word in (b"%d" % score, entry))]
        commands.append([words[0].decode(), key.decode(), *(base64.b64encode(word).decode() for word in words[2:])])
    return commands


def fill_redis(client, commands):
    for command, key, *words in commands:
        client.execute_command(command, key, *map(base64.b64decode, words))
