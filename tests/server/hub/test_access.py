"""What lasts of a private server's rights: through its first start, through time, and through a restore."""

import asyncio
import io
from contextlib import AsyncExitStack

import pytest
from msgspec.structs import replace

from shorewalk_protocol.errors import Refused
from shorewalk_server.hub import Hub, Settings
from shorewalk_server.kinds import KINDS
from shorewalk_server.operating.backup import Restorer, save
from shorewalk_server.owner import access
from shorewalk_server.owner import service as owner
from shorewalk_server.owner.invitations import INVITATIONS, LIFE, OWNER_ID, Admit, Make, invitation_id
from shorewalk_server.owner.settings import ID, SERVER_SETTINGS
from shorewalk_server.people.document import person_id
from shorewalk_server.people.kind import PEOPLE
from shorewalk_server.people.step import AdoptName, Stand
from shorewalk_server.runtime.expiry import Expiry
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import Write
from tests.support.servers import PATIENCE
from tests.support.tables import create_room

HOSTS = [f"host{number}" for number in range(30)]


@pytest.fixture
async def node(tmp_path):
    """`await node(**settings)` is a started hub. They share one store, unless they name another."""
    async with AsyncExitStack() as stack:
        stores = {}

        async def start(store="rooms", **settings):
            if store not in stores:
                stores[store] = await open_store(str(tmp_path / f"{store}.sqlite"))
                stack.push_async_callback(stores[store].close)
            hub = Hub(stores[store], None, Settings(**settings))
            stack.push_async_callback(hub.stop)
            await hub.start()
            return hub

        yield start


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not await condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def invited(hub):
    found, _ = await owner.invitations(hub, "", 100)
    return sorted(person.player for invitation in found for person in invitation.people)


async def admit(hub, player):
    made = await owner.invite(hub, player, Make())
    await hub.access.redeem(invitation_id(player), made.code, player, preview=False)


async def backup_of(hub):
    await save(hub.store, file := io.BytesIO(), KINDS, lambda done, total: None)
    return Restorer(file, KINDS, lambda done, total: None)


async def test_the_first_private_start_survives_a_stop_and_invites_each_host_once(node, monkeypatch):
    monkeypatch.setattr(access, "ROOMS_AT_ONCE", 2)
    monkeypatch.setattr(access, "PAGES_BEFORE_SERVING", 2)
    public = await node()
    rooms = [await create_room(public, host, id, "four-shore", None) for host in HOSTS for id in "ab"]
    await owner.delete(public, (await create_room(public, "former", "a", "four-shore", None)).id)

    await create_room(public, "a bot's guest", "a", "four-shore", None, by_uninvited=True)

    first = await node(private=True)
    assert await first.access.may_create(max(rooms, key=lambda room: room.id).host)
    await first.stop()
    assert 0 < len(await invited(public)) < len(HOSTS)

    one, _ = await asyncio.gather(node(private=True), node(private=True))

    async def is_done():
        return (await one.runner.read(SERVER_SETTINGS, ID)).hosts_invited

    await until(is_done)
    assert await invited(one) == sorted(HOSTS)

    await create_room(public, "latecomer", "a", "four-shore", None)
    await owner.withdraw(one, "host-host0")
    later = await node(private=True)
    assert [await later.access.may_create(each) for each in ("host0", "host1", "latecomer")] == [False, True, False]


async def test_the_invited_and_the_shut_out_outlast_others_who_have_no_room(node):
    hub = await node(private=True, expiry=Expiry(0.2, 0.2))
    await admit(hub, "ann")
    await admit(hub, "ben")
    for player in "ann", "ben", "cy":
        await hub.runner.run(PEOPLE, person_id(player), AdoptName(player))
        if player == "ben":
            await owner.shut_out(hub, player, True)

    async def cy_has_expired():
        return await hub.store.load(person_id("cy")) is None

    await until(cy_has_expired)
    assert (await hub.people.read("ann")).name == "ann" and await hub.access.may_create("ann")
    assert (await hub.people.read("ben")).shut_out and not await hub.access.may_create("ben")


async def test_a_standing_bot_outlasts_others_who_have_no_room(node):
    hub = await node(expiry=Expiry(0.2, 0.2))
    stood = await hub.runner.run(PEOPLE, person_id("bot"), Stand("1", "Robo", None, None, False))
    await hub.runner.run(PEOPLE, person_id("cy"), AdoptName("cy"))

    async def cy_has_expired():
        return await hub.store.load(person_id("cy")) is None

    await until(cy_has_expired)
    assert await hub.store.find(stood.value.bot.code) == person_id("bot")


async def test_an_old_invitation_admits_nobody_new(node):
    hub = await node()
    await admit(hub, "ann")
    made, world = await hub.runner.read(INVITATIONS, invitation_id("ann")), hub.runner.world()
    later = replace(world, now=world.now + LIFE)
    assert INVITATIONS.step(made, Admit(made.code, "ann"), later) is None
    with pytest.raises(Refused, match="too old"):
        INVITATIONS.step(made, Admit(made.code, "ben"), later)


async def test_a_restore_keeps_invitations_and_brings_back_no_right_that_was_taken(node):
    public = await node()
    await create_room(public, "ann", "a", "four-shore", None)
    await admit(public, "ann")
    code, _ = await owner.owner_code(public)
    await public.access.redeem(OWNER_ID, code, "kim", preview=False)
    backup = await backup_of(public)

    other = await node("other", private=True)
    await owner.owner_code(other)
    await backup.restore(other.store, lambda done, total: None, overwrite=False)
    assert not await other.access.is_owner("kim") and await other.access.may_create("ann")

    await node(private=True)
    await owner.withdraw(public, "ann")
    await owner.owner_code(public, replace=True)
    await backup.restore(public.store, lambda done, total: None, overwrite=True)
    again = await node(private=True)
    assert not await again.access.is_owner("kim") and not await again.access.may_create("ann")


async def test_a_damaged_owners_link_can_be_replaced(node):
    hub = await node()
    code, _ = await owner.owner_code(hub)
    await hub.access.redeem(OWNER_ID, code, "kim", preview=False)
    assert await hub.store.swap(Write(OWNER_ID, (await hub.store.load(OWNER_ID)).revision, 1, b"damaged"))
    assert (await owner.owner_code(hub, replace=True))[0] != code
    assert not await hub.access.is_owner("kim")
