import asyncio
import os
import signal
import subprocess
import sys
from contextlib import AsyncExitStack, ExitStack

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from shorewalk_client import connect  # noqa: E402
from tests.support.servers import ServerProcess  # noqa: E402
from tests.support.wire import Wire  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the programs that the tests interrupt.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionstart(session):
    """No test sees a stale page. In CI, that is left for `test_generated.py` to find."""
    if not os.environ.get("CI") and not hasattr(session.config, "workerinput"):
        subprocess.run([sys.executable, session.config.rootpath / "make" / "page.py"], check=True)


@pytest.fixture(autouse=True)
def own_tokens(tmp_path, monkeypatch):
    """No test touches the user's own seats."""
    monkeypatch.setenv("SHOREWALK_TOKENS", str(tmp_path / "players.json"))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A server that many tests share, with no rate limits. Do not stop it."""
    with ServerProcess(tmp_path_factory.mktemp("shared") / "rooms.sqlite") as running:
        yield running


@pytest.fixture
def start_server(tmp_path):
    """`start_server(*flags)` gives a test a server of its own."""
    with ExitStack() as stack:

        def start(*flags, store=tmp_path / "rooms.sqlite", **settings):
            return stack.enter_context(ServerProcess(store, *flags, **settings))

        yield start


@pytest.fixture
async def wire():
    """`await wire(server, "Ann")` is a bare client that is dropped after the test."""
    opened = []

    async def open_wire(*arguments, **settings):
        opened.append(await Wire.open(*arguments, **settings))
        return opened[-1]

    yield open_wire
    await asyncio.gather(*(each.drop() for each in opened))


@pytest.fixture
async def player():
    """`await player(server, "Ann")` is a library client that is closed after the test."""
    async with AsyncExitStack() as stack:

        async def connected(server, name="Ann", **settings):
            return await stack.enter_async_context(connect(getattr(server, "url", server), name=name, **settings))

        yield connected
