"""The server's key for Web Push: one for a store, however many nodes start and whatever is restored."""

import asyncio
import io
from contextlib import AsyncExitStack

import pytest

from shorewalk_server.hub import Hub, Settings
from shorewalk_server.kinds import KINDS
from shorewalk_server.operating.backup import Restorer, save
from shorewalk_server.owner.settings import ID, SERVER_SETTINGS, ServerSettings
from shorewalk_server.runtime.documents.kind import Unreadable
from shorewalk_server.stores import open_store
from shorewalk_server.stores.interface import Write
from tests.support.redis_server import RedisProcess
from tests.support.wire import eventually


@pytest.fixture
async def node(tmp_path):
    """`await node(place)` is a hub that has not started."""
    async with AsyncExitStack() as stack:

        async def make(place=tmp_path / "rooms.sqlite"):
            store = await open_store(str(place))
            stack.push_async_callback(store.close)
            hub = Hub(store, None, Settings())
            stack.push_async_callback(hub.stop)
            return hub

        yield make


@pytest.fixture
def redis(tmp_path):
    with RedisProcess(tmp_path) as running:
        yield running.patient_url


def quietly(done, total):
    pass


async def test_nodes_that_start_together_agree_and_take_up_a_restored_key(redis, node):
    old, *hubs = [await node(), await node(redis), await node(redis), await node(redis)]
    await asyncio.gather(*(hub.start() for hub in (old, *hubs)))
    (key,) = {hub.server_settings.push_key for hub in hubs}
    assert len(key) == 87 and key != old.server_settings.push_key

    saved = await save(old.store, file := io.BytesIO(), KINDS, quietly)
    restorer, store = Restorer(file, KINDS, quietly), (await node(redis)).store
    assert not saved.documents.total()
    await restorer.restore(store, quietly, overwrite=False)
    await eventually(lambda: {hub.server_settings.private_key for hub in hubs} == {old.server_settings.private_key})
    assert {hub.server_settings.push_key for hub in hubs} == {old.server_settings.push_key}


@pytest.mark.parametrize(
    "document",
    [
        b"\xc1",
        SERVER_SETTINGS.encode(ServerSettings(1, bytes(32))),
        SERVER_SETTINGS.encode(ServerSettings(99, b"k" * 32)),
    ],
    ids=["garbled", "no key", "newer"],
)
async def test_unreadable_settings_are_left_as_they_are_and_stop_only_push(node, document, caplog):
    hub = await node()
    await hub.store.swap(Write(ID, None, 1, document))
    await hub.start()
    assert hub.server_settings.push_key is None and "cannot be read" in caplog.text
    with pytest.raises(Unreadable):
        _ = hub.server_settings.private_key
    assert (await hub.store.load(ID)).document == document
