import pytest

from shorewalk_server.stores import open_store
from tests.support.redis_server import RedisProcess


@pytest.fixture(params=["sqlite", "redis"])
def place(request, tmp_path):
    """Where an empty store of each kind can be opened."""
    if request.param == "sqlite":
        yield str(tmp_path / "rooms.sqlite")
    else:
        with RedisProcess(tmp_path) as redis:
            yield redis.patient_url


@pytest.fixture
async def reopen(place):
    """`await reopen()` closes the store, if it is open, and opens it again."""
    opened = []

    async def open_again():
        if opened:
            await opened.pop().close()
        opened.append(await open_store(place))
        return opened[0]

    yield open_again
    if opened:
        await opened.pop().close()


@pytest.fixture
async def store(reopen):
    return await reopen()


@pytest.fixture
def redis(tmp_path):
    with RedisProcess(tmp_path) as running:
        yield running


@pytest.fixture
async def opened():
    """`await opened(url)` is a store that is closed after the test."""
    stores = []

    async def open_one(place, **settings):
        stores.append(await open_store(place, **settings))
        return stores[-1]

    yield open_one
    for store in stores:
        await store.close()


class Heard(list):
    def changed(self, room, revision):
        self.append((room, revision))

    def written(self, room, written):
        self.append((room, written))

    def told(self, room, notice):
        self.append((room, notice))

    def missed(self):
        self.append("missed")


@pytest.fixture
def listening(opened):
    async def listen(url, *rooms):
        store, heard = await opened(url), Heard()
        store.feed.listen(heard)
        for room in rooms:
            await store.feed.follow(room)
        return store, heard

    return listen
