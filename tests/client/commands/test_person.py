"""A terminal as one of a person's devices."""

import asyncio
import re

import pytest
from click.testing import CliRunner

from shorewalk_client.commands import main
from shorewalk_client.commands.names import remember_name
from shorewalk_client.tokens import TokenFile
from tests.support.servers import run_command
from tests.support.terminal import Running, Typed, link_in, shorewalk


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

    id = re.search(r"(\w+)  Safari on iPad, added .*, last used", await run("devices"))[1]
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


async def names_in(client, room):
    return [each.name for each in (await client.summary(room)).members]


async def test_a_key_or_the_owner_s_link_is_the_way_back_at_a_new_address(start_server, tmp_path):
    old = start_server()
    for name in "Gran", "Mia":
        shorewalk("new", "--name", name, "--server", old.url)
    await run("key", "-o", str(tmp_path / "key.txt"))
    assert "A new one ends it. To go on, add --yes" in await run("key", status=1)
    assert "already there" in await run("key", "--yes", "-o", str(tmp_path / "key.txt"), status=1)
    assert "still answers" in await run("rooms", "--drop", old.url, status=1)
    old.kill()
    new, gran = start_server(), TokenFile().find(old.url, "Gran")

    code = link_in((tmp_path / "key.txt").read_text(), "Its code")
    assert "now Mia, with 1 room" in await run("join", code.lower(), "--server", new.url)
    assert "is Mia already" in await run("join", code, "--server", new.url)
    assert TokenFile().find(old.url, "Gran") == gran
    assert f"shorewalk rooms --drop {old.url}" in await run("rooms")
    assert "no longer be Gran on" in await run("rooms", "--drop", old.url, status=1)

    link = run_command(new.store, "device-link", gran.player).splitlines()[-1]
    assert "now Gran, with 1 room" in await run("join", link.rpartition("#")[2], "--server", new.url)
    await run("rooms", "--drop", old.url)
    assert {(each.server, each.name) for each in TokenFile().players()} == {(new.url, "Gran"), (new.url, "Mia")}


async def test_a_second_ann_is_ann_2_only_in_this_terminal_and_a_club_s_ann_is_left_alone(server, player):
    phone, other_ann = await player(server, "Ann", tokens=False), await player(server, "Ann")
    room = await phone.create("four-shore")
    await other_ann.create("club")
    assert "--name 'Ann 2'" in await run("join", await phone.make_key())
    assert "In the room: Ann (starfish, you" in shorewalk("join", (await room.links()).play).stdout
    assert TokenFile().find(server.url, "Ann").token == other_ann.token


async def test_signing_out_says_first_what_it_costs(server, player):
    phone = await player(server, "Ann", tokens=False, device="Phone")
    await run("join", key := await phone.make_key())
    id = re.search(r"(\w+)  Phone.*made your key", await run("devices"))[1]
    assert "ends the key too. To go on, add --yes" in await run("sign-out", id, status=1)
    await run("sign-out")
    assert "Nobody has played" in await run("devices", status=1)

    await run("join", key)
    await run("sign-out", id, "--yes")
    assert "no longer works" in await run("join", key, status=1)
    assert "First make a key" in await run("sign-out", status=1)
    key = link_in(await run("key"), "The key of Ann")
    assert "only their key brings them back" in await run("sign-out", status=1)
    await run("sign-out", "--yes")
    assert "This terminal is now Ann" in await run("join", key)


@pytest.mark.parametrize("which", ["play", "recovery", "replaced"])
async def test_a_link_opens_as_the_person_here_who_is_in_that_room(server, player, which):
    gran = await player(server, "Gran")
    room = await gran.create("four-shore")
    link = getattr(await room.links(), "recovery" if which == "recovery" else "play")
    if which == "replaced":
        await room.act("replace-codes")
    await player(server, "Mia")
    remember_name("Mia")
    assert "In the room: Gran (starfish, you, host)." in shorewalk("join", link).stdout
    assert (await gran.summary(room.id)).host == gran.player


async def test_a_link_asks_who_is_playing_if_nobody_here_is_in_its_room(server, player):
    ann = await player(server, "Ann", tokens=False)
    room = await ann.create("four-shore")
    for name in "Gran", "Mia":
        await player(server, name)
    remember_name("Mia")
    with Typed("join", (await room.links()).play) as terminal:
        assert "1. Mia\n2. Gran\n3. Someone else" in terminal.says("Type a number")
        terminal.type("3", "Leo")
        terminal.says("In the room")
    assert await names_in(ann, room.id) == ["Ann", "Leo"]


async def test_the_last_name_used_takes_nobody_s_place_by_a_recovery_link_or_a_knock(server, player):
    gran = await player(server, "Gran", tokens=False)
    room, mia = await gran.create("four-shore"), await player(server, "Mia")
    remember_name("Mia")
    links = await room.links()
    await room.act("lock")
    for arguments in [links.recovery], [links.play, "--knock"]:
        assert "Who is taking their place back? Add --name" in await run("join", *arguments, status=1)
    with Typed("join", links.recovery) as terminal:
        terminal.says("2. Someone else")
        terminal.type("2", "Gran")
        terminal.says("Gran (starfish, you, host)")
    assert await mia.rooms() == []
