import pytest

from tests.support.redis_server import RedisProcess
from tests.support.servers import ServerProcess


@pytest.fixture(scope="module", params=["sqlite", "redis"])
def nodes(request, server, tmp_path_factory):
    """One node on SQLite twice, and two nodes on Redis."""
    if request.param == "sqlite":
        yield server, server
        return
    with (
        RedisProcess(tmp_path_factory.mktemp("people")) as redis,
        ServerProcess(redis.patient_url) as one,
        ServerProcess(redis.patient_url) as other,
    ):
        yield one, other
