"""A terminal as one of a person's devices."""

import asyncio
import re

from click.testing import CliRunner

from shorewalk_client.commands import main
from shorewalk_client.tokens import TokenFile
from tests.support.servers import run_command
from tests.support.terminal import Running, link_in, shorewalk


async def run(*arguments, status=0):
    result = await asyncio.to_thread(CliRunner().invoke, main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


async def test_a_device_link_keeps_whoever_played_here_and_brings_a_signed_out_terminal_back(server, player):
    phone, other_ann = await player(server, "Ann", tokens=False), await player(server, "Ann")
    await phone.create("four-shore")
    await other_ann.create("walk-the-dog")
    link = await phone.device_link()

    assert "now Ann, with 1 room. Here that is --name 'Ann 2'." in await run("join", link)
    assert "no longer works" in await run("join", link, status=1)
    assert "is Ann 2 already" in await run("join", await phone.device_link())
    assert re.findall(r"^(Ann.*): (.*), ", await run("rooms"), re.M) == [("Ann", "Walk the Dog"), ("Ann 2", "4 Shore")]

    await run("rename", "Annie", "B")
    terminal = (await phone.devices())[1]
    assert terminal.label.startswith("Terminal on ")
    await phone.sign_out(terminal.device)
    assert "signed out" in await run("rooms")
    assert "This terminal is now Annie B, with 1 room. See" in await run("join", await phone.device_link())
    assert (await player(server, "Annie B")).player == phone.player
    assert (await player(server, "Ann")).player == other_ann.player


async def test_adding_listing_signing_out_and_forgetting(server, player):
    assert "Nobody has played" in await run("devices", status=1)
    await player(server, "Ann")
    assert 'Nobody called "Anm"' in await run("add-device", "--name=Anm", status=1)
    phone = await player(server, "Ann", tokens=False, device="Safari on iPad")
    await phone.redeem(link_in(await run("add-device"), "To be Ann too"))

    id = re.search(r"(\w+)  Safari on iPad, added", await run("devices"))[1]
    assert "Signed out: Safari on iPad" in await run("sign-out", id.upper())
    assert "has no device" in await run("sign-out", id, status=1)
    assert "add --yes" in await run("forget", status=1)
    await run("forget", "--yes")
    assert TokenFile().players() == []


async def test_someone_who_is_locked_out_knocks_and_a_sign_out_ends_their_game(server, player):
    anns = await (await player(server, "Ann")).create("four-shore")
    link, old = (await anns.links()).play, await player(server, "Ben", tokens=False)
    await old.join(link)
    await anns.act("lock")
    assert "add --knock" in await run("join", link, "--name=Ben", status=1)
    with Running("join", link, "--name=Ben", "--knock") as ben:
        digits = re.search(r"room: (\d{4})", ben.says("Waiting until"))[1]
        await anns.act("admit", player=old.player, number=digits)
        ben.says("Ben (crab, you)")
        await run("forget", "--name=Ben", "--yes")
        ben.says("Error: This device was signed out")
        assert ben.finish() == 1


async def test_an_invitation_opens_a_private_server(start_server):
    server = start_server("--private")
    invitation = run_command(server.store, "invite").splitlines()[-1]
    assert "This server is private" in await run("new", "--name=Gran", "--server", server.url, status=1)
    assert f"Gran is now invited to {server.url}" in await run("join", invitation, "--name=Gran")
    assert shorewalk("new", "--server", server.url).returncode == 0
