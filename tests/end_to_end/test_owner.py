"""Invitations and the owner's commands, beside one node on SQLite and beside two on Redis."""

import asyncio
import json
import os
import pty
import subprocess
from contextlib import ExitStack

import pytest

from tests.support.redis_server import RedisProcess
from tests.support.servers import ServerProcess, clean_environment, run_command, wait_for
from tests.support.wire import play

SHUT_OUT = 4005
NOT_INVITED = "not-allowed", "not-invited"
FLAGS = "--private", "--owner-name", "Kim"


@pytest.fixture(scope="module", params=["sqlite", pytest.param("redis", marks=pytest.mark.long)])
def nodes(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("owner")
    with ExitStack() as stack:
        if request.param == "sqlite":
            yield [stack.enter_context(ServerProcess(folder / "rooms.sqlite", *FLAGS))] * 2
        else:
            redis = stack.enter_context(RedisProcess(folder))
            yield [stack.enter_context(ServerProcess(redis.patient_url, *FLAGS)) for _ in range(2)]


@pytest.fixture
def command(nodes):
    return lambda *words, **how: asyncio.to_thread(run_command, nodes[0].store, *words, **how)


def code_in(output):
    return output.splitlines()[-1].partition("#")[2]


async def owner_of(node, wire):
    owner = await wire(node, "Kim")
    assert (await owner.ok("redeem", code=code_in(node.owner_link)))["kind"] == "owner"
    return owner


@pytest.mark.long
async def test_an_invitation_admits_so_many_on_all_their_devices_until_it_is_withdrawn(nodes, wire, command):
    link = (await command("invite", "for", "Gran", "--people", "2")).strip()
    assert link.startswith(nodes[1].url + "#")
    code, racing = code_in(link), [await wire(node) for node in (*nodes, *nodes)]
    assert racing[0].heard[0]["uninvited"] and racing[0].heard[0]["owner_name"] == "Kim"
    assert await racing[0].refused("join", code=code) == ("unknown-code", "redeem-instead")
    assert (await racing[0].ok("redeem", code=code, preview=True))["kind"] == "invitation"
    assert "Ask Kim" in (await racing[0].ask("create", game="four-shore"))["message"]

    answers = await asyncio.gather(*(each.ask("redeem", code=code) for each in racing))
    ann, _ = [each for each, answer in zip(racing, answers, strict=True) if answer["type"] == "redeemed"]
    await ann.ok("redeem", code=code)
    phone = await wire(nodes[1])
    await phone.ok("redeem", code=(await ann.ok("link-device"))["code"])
    created = await phone.ok("create", "once", game="four-shore")
    assert "uninvited" not in (await wire(nodes[0], token=phone.token)).heard[0]

    (listed,) = [each for each in json.loads(await command("invite", "--list", "--json")) if each["note"] == "for Gran"]
    assert listed["code"] is None and ann.player in [each["player"] for each in listed["people"]]
    await command("invite", "--withdraw", listed["invitation"].upper())
    assert await phone.refused("create", game="four-shore") == NOT_INVITED
    assert await ann.refused("redeem", code=code) == ("unknown-code", "link-gone")
    assert await ann.ok("create", "once", game="four-shore") == created
    await ann.ok("join", room=created["room"])


@pytest.mark.long
async def test_the_owner_counts_lists_and_deletes_rooms(nodes, wire, command):
    kim, ben = await owner_of(nodes[0], wire), await wire(nodes[1], '<b>"Ben"')
    before = (await kim.ok("owner-status"))["status"]
    (room, codes), _ = await kim.host("four-shore", ben), await kim.host()
    await play(room, kim, ben, "abababa")
    status = json.loads(await command("status", "--json"))
    assert (status["rooms"], status["records"]) == (before["rooms"] + 2, before["records"] + 1)
    listed = json.loads(await command("rooms", "--json"))
    (found,) = [each for each in listed if each["room"] == room]
    assert len(listed) == status["rooms"] and [each["name"] for each in found["people"]] == ["Kim", '<b>"Ben"']
    assert json.loads(await command("rooms", "--json", "--limit", "1", "--after", listed[0]["room"])) == listed[1:2]

    assert "Aborted" in await command("delete", room, fails=True)
    await command("delete", f"{nodes[0].url}#{codes['watch']}", "--yes")
    assert (await ben.latest("left", room))["reason"] == "deleted"
    status = (await kim.ok("owner-status"))["status"]
    assert (status["rooms"], status["records"]) == (before["rooms"] + 1, before["records"])
    assert room not in [each["room"] for each in (await kim.ok("owner-rooms"))["rooms"]]
    for other in "server:settings", "owner:link", "nowhere":
        assert await kim.refused("owner-delete", room=other) == ("not-allowed", "no-such-room")


async def test_someone_who_is_shut_out_loses_every_device_and_gets_all_back(nodes, wire, command):
    kim, ben, phone = await owner_of(nodes[0], wire), await wire(nodes[1], "Ben"), await wire(nodes[0])
    room, _ = await kim.host("four-shore", ben)
    await phone.ok("redeem", code=(await ben.ok("link-device"))["code"])
    unused = (await ben.ok("link-device"))["code"]
    assert f"Ben [{ben.player}] is shut out" in await command("shut-out", ben.player)
    assert [await each.closed() for each in (ben, phone)] == [SHUT_OUT] * 2
    again = await wire(nodes[0], None)
    assert await again.refused("hello", name="Ben", token=phone.token) == ("not-allowed", "shut-out")
    assert (await (await wire(nodes[0])).refused("redeem", code=unused))[0] == "unknown-code"
    assert (await kim.ok("owner-people-shut-out"))["people"] == [{"player": ben.player, "name": "Ben"}]
    assert await kim.refused("owner-shut-out", player=kim.player) == ("not-allowed", "is-owner")
    assert await kim.refused("owner-shut-out", player="a typo") == ("not-allowed", "no-such-player")

    await kim.ok("owner-shut-out", player=ben.player, out=False)
    assert (await again.ok("hello", name="Ben", token=ben.token))["player"] == ben.player
    assert (await again.ok("join", room=room))["role"] == "player"


async def test_a_new_owners_link_ends_the_old_one_and_neither_is_logged(start_server, wire):
    server = start_server("--private")
    kim, old = await owner_of(server, wire), code_in(server.owner_link)
    assert (await wire(server, token=kim.token)).heard[0]["owner"]
    new = code_in(await asyncio.to_thread(run_command, server.store, "owner", "--replace"))
    assert await kim.refused("owner-status") == ("not-allowed", "not-owner")
    assert await kim.refused("create", game="four-shore") == NOT_INVITED
    assert (await kim.refused("redeem", code=old))[0] == "unknown-code"
    await kim.ok("redeem", code=new)
    await asyncio.to_thread(server.restart)
    assert old not in server.output and new not in server.output
    await (await wire(server, token=kim.token)).ok("owner-status")


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_a_terminal_gets_the_owners_link_but_the_log_beside_it_never_does(tmp_path, log_format):
    server, log = ServerProcess(tmp_path / "rooms.sqlite", "--private", "--log-format", log_format), tmp_path / "log"
    screen, terminal = pty.openpty()
    with log.open("wb") as file:
        process = subprocess.Popen(server.command, stdout=terminal, stderr=file, env=clean_environment())
    os.close(terminal)
    with process, open(screen, encoding="utf-8") as shown:  # noqa: PTH123
        try:
            if log_format == "text":
                assert shown.readline() == f"The owner's link, for you alone: {server.owner_link}\n"
            else:
                wait_for(lambda: "Ctrl-C" in log.read_text())
                assert "run shorewalk-server owner" in log.read_text()
        finally:
            process.terminate()
    assert code_in(server.owner_link) not in log.read_text()
