"""What any earlier release stored is still read, and means the same."""

import base64
import json
import shutil
from contextlib import ExitStack

import msgpack
import msgspec
import pytest

from shorewalk_client import tokens
from shorewalk_server.clubs.document import Club
from shorewalk_server.games.four_shore.table import FourShoreTable
from shorewalk_server.games.walk_the_dog.table import WalkTheDogTable
from shorewalk_server.kinds import KINDS
from shorewalk_server.operating.backup import file as backup_file
from shorewalk_server.rooms.document import FORMAT, Room
from shorewalk_server.rooms.records import decode_record, encode_record
from shorewalk_server.rooms.storing import decode_room, encode_room
from shorewalk_server.runtime.documents.kind import kind_name
from shorewalk_server.runtime.documents.snapshot import decode_document
from shorewalk_server.stores.redis import scripts
from shorewalk_server.stores.sqlite import migrations
from tests.support import servers
from tests.support.redis_server import RedisProcess
from tests.support.stored import until_no_backup_holds

from .household import NAMES
from .kept import FOR_EVER, SAMPLES, all_samples, documents, fill_redis, missing_from, read_json, run_command
from .old_rooms import in_the_old_layout

# A seat link lasted ten minutes, and is gone.
CHANGED_BY_FORMAT_3 = "rooms.keys.seats", "rooms.table.tables_paid", "rooms.table.result.reason", "rooms.movers"
ADD_SAMPLES = "Put it to use in household.py, and run: python -m tests.compatibility.keep"


@pytest.fixture(params=["sqlite", "redis", "backup"])
def place(request, sample, tmp_path):
    """A store that holds the sample's rooms."""
    path = tmp_path / "sample.sqlite"
    with ExitStack() as stack:
        if request.param == "sqlite":
            yield shutil.copyfile(sample / "rooms.sqlite", path)
        elif request.param == "backup":
            run_command("restore", sample / "rooms.backup", "--store", path)
            yield path
        else:
            redis = stack.enter_context(RedisProcess(tmp_path))
            fill_redis(redis.client, read_json(sample / "redis.json"))
            yield redis.patient_url


async def test_the_host_is_told_the_same_and_plays_on(sample, place, start_server, wire, request):
    server = start_server(*FOR_EVER, store=place)
    host, views = await wire(server, None), {}
    # She was forgotten, and a release left her name in her club.
    talk = json.loads((sample / "conversation.json").read_text("utf-8").replace("Fay", "?"))
    await until_no_backup_holds(place, "Fay")
    for turn in talk:
        fields = dict(turn["request"])
        if fields["type"] == "owner-invitations" and request.node.callspec.params["place"] != "sqlite":
            # A store that was made from a backup has a new owner's link.
            await host.ok("redeem", code=servers.run_command(place, "owner").partition("#")[2])
        reply = await host.ask(fields.pop("type"), **fields)
        assert missing_from(reply, turn["reply"]) == []
        if "view" in turn:
            views[reply["room"]] = await host.view(reply["room"])
            assert missing_from(views[reply["room"]], turn["view"]) == []

    (timed,) = (room for room, view in views.items() if view.get("clock"))
    after = await host.act(timed, "place", cell="e")
    assert after["moves"] == [*views[timed]["moves"], "e2"]
    # The time since the sample was made counts as an outage, and so not against the clock.
    assert views[timed]["clock"]["starfish"] - after["clock"]["starfish"] < 600_000
    (daily,) = (room for room, view in views.items() if view.get("day"))
    assert views[daily]["pieces"]["red"] and not (await host.act(daily, "undo"))["pieces"]["red"]


@pytest.mark.parametrize("table", ["rooms", "records"])
def test_no_part_of_a_document_is_dropped(sample, table):
    stored = documents(sample, table)
    assert len(stored) >= 4
    for document in stored:
        old = msgpack.unpackb(document)
        if table == "records":
            today = msgpack.unpackb(encode_record(decode_record(document), old.get("players")))
        else:
            room = decode_room(document)
            assert decode_room(encode_room(room)) == room
            today = in_the_old_layout(room) if old["format"] < 3 else msgpack.unpackb(encode_room(room))
            # Format 2 went on noting when a claim was made after the claim had ended.
            claiming = {claim["player"] for claim in old.get("claims", ())}
            if "claimed_at" in old:
                old["claimed_at"] = {who: version for who, version in old["claimed_at"].items() if who in claiming}
        del old["format"]
        gaps = missing_from(today, old, table, more=1)
        assert [gap for gap in gaps if not gap.startswith(CHANGED_BY_FORMAT_3)] == []


def test_no_part_of_any_other_document_or_of_an_effect_is_dropped(sample):
    kinds = {kind.name: kind for kind in KINDS}
    with (sample / "rooms.backup").open("rb") as file:
        for saved in backup_file.BackupReader(file).documents():
            kind, old = kinds[kind_name(saved.id)], msgpack.unpackb(saved.document)
            value, effects = decode_document(kind, saved.id, saved.document)
            if effects:
                assert missing_from(msgspec.to_builtins(list(effects), builtin_types=[bytes]), old[0]) == []
            elif kind.name != "room":
                del old["format"]
                assert missing_from(msgpack.unpackb(kind.encode(value)), old) == []


async def test_a_game_that_a_release_stored_keeps_its_offer_and_knows_who_has_played(sample, place, start_server, wire):
    server, talk = start_server(*FOR_EVER, store=place), read_json(sample / "conversation.json")
    tokens_by_name = {each["name"]: each["token"] for each in read_json(sample / "players.json")["players"]}
    ann, ben = [await wire(server, name, token=tokens_by_name[name]) for name in NAMES[:2]]
    (room,) = (turn["reply"]["room"] for turn in talk if turn.get("view", {}).get("offer"))
    recovery = (await ann.ok("invite", room=room))["recovery"]
    assert await ben.refused("join", code=recovery) == ("not-allowed", "would-merge")
    await ann.ok("join", room=room)
    version, yes = (await ann.latest("update", room))["version"], {"type": "answer", "yes": True}
    assert await ann.refused("act", room=room, action=yes, version=version - 2) == ("stale", None)
    await ann.ok("act", room=room, action=yes, version=version)


async def test_a_room_s_ticks_become_its_members_and_outlast_it(sample, place, start_server, wire):
    server, talk = start_server(*FOR_EVER, store=place), read_json(sample / "conversation.json")
    tokens_by_name = {each["name"]: each["token"] for each in read_json(sample / "players.json")["players"]}
    ann, ben, cy = [await wire(server, name, token=tokens_by_name[name]) for name in NAMES[:3]]
    (room,) = (turn["reply"]["room"] for turn in talk if "view" in turn and turn["view"]["score"]["solved"])
    await ann.ok("act", room=room, action={"type": "delete"})
    assert [(await each.ok("progress"))["solved"] for each in (ann, ben, cy)] == [[1], [1], []]


def test_the_token_file_gives_the_same_players(sample, tmp_path):
    file = tokens.TokenFile(shutil.copyfile(sample / "players.json", tmp_path / "players.json"))
    hello = read_json(sample / "conversation.json")[0]["request"]
    assert file.token_for("http://games.example/", hello["name"]) == hello["token"]
    assert len(file.players()) == 4


def test_the_folder_that_said_who_each_token_was_moves_into_the_token_file(tmp_path):
    sample = shutil.copytree(SAMPLES / "003", tmp_path / "sample")
    noted = {path.read_text() for path in (sample / "players.json.ids").iterdir()}
    welcome = read_json(sample / "conversation.json")[0]["reply"]
    file = tokens.TokenFile(sample / "players.json")
    before = file.players()
    assert len(noted) == 3 and {known.player for known in before} == {*noted, None}
    file.token_for("http://games.example/", "Newcomer")
    assert not (sample / "players.json.ids").exists()
    assert file.players()[1:] == before and file.last_player(welcome["token"]) == welcome["player"]


def test_a_message_may_say_more_and_never_less():
    old = {"moves": ["c1"], "result": None}
    assert missing_from({**old, "more": 1}, old) == []
    assert missing_from({"moves": ["d1"]}, old, "view") == [
        "view.moves[0] was 'c1', and is 'd1'",
        "view.result was None, and is gone",
    ]


def fields_of(kind, found):
    """Every field that can be in a value of this type, from `msgspec.inspect`."""
    if isinstance(kind, msgspec.inspect.StructType):
        for field in kind.fields:
            if (name := f"{kind.cls.__name__}.{field.name}") not in found:
                found.add(name)
                fields_of(field.type, found)
    inner = [getattr(kind, name, None) for name in ("item_type", "value_type")]
    for each in [*filter(None, inner), *getattr(kind, "types", ()), *getattr(kind, "item_types", ())]:
        fields_of(each, found)
    return found


def fields_used(value):
    if isinstance(value, msgspec.Struct):
        for field in msgspec.structs.fields(value):
            if (inner := getattr(value, field.name)) not in (field.default, None, (), {}):
                yield f"{type(value).__name__}.{field.name}"
                yield from fields_used(inner)
    elif isinstance(value, tuple | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from fields_used(inner)


def test_the_samples_use_every_part_of_a_room():
    rooms = tuple(decode_room(document) for sample in all_samples() for document in documents(sample, "rooms"))
    # Who starts is an option, but a table keeps it as `first`.
    # Only a private server notes `by_uninvited`.
    never_stored = {"FourShoreOptions.starts", "Door.by_uninvited"}
    # A club adds `by` as it makes its view, and is `restored` only until a server has looked at it.
    never_stored |= {"ListedGame.by", "ListedPuzzle.by", "Club.restored"}
    # A `ruling` is added as a record is read. Only an imported record keeps one, and that lies beside its room.
    never_stored |= {"FourShoreRecord.ruling"}
    assert (
        fields_of(msgspec.inspect.type_info(Room[FourShoreTable | WalkTheDogTable | Club]), set())
        - set(fields_used(rooms))
        == never_stored
    ), ADD_SAMPLES


def test_the_newest_samples_have_today_s_formats():
    newest = all_samples()[-1]
    meta = next(words for words in read_json(newest / "redis.json") if words[1] == scripts.META)
    assert int.from_bytes((newest / "rooms.sqlite").read_bytes()[60:64]) == migrations.FORMAT, ADD_SAMPLES
    assert (newest / "rooms.backup").read_bytes().startswith(b"Shorewalk backup %d\n" % backup_file.FORMAT), ADD_SAMPLES
    assert {msgpack.unpackb(each)["format"] for each in documents(newest, "rooms")} == {FORMAT}, ADD_SAMPLES
    assert read_json(newest / "players.json")["format"] == tokens.FORMAT, ADD_SAMPLES
    assert [base64.b64decode(word) for word in meta[2:4]] == [b"format", b"%d" % scripts.FORMAT], ADD_SAMPLES
