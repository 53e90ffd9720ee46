"""Sentinel replaces Redis's primary under load. Every acknowledged act must make its room's next version."""

from itertools import cycle

import pytest

from tests.support.redis_pair import RedisPair, Sentinel
from tests.support.servers import PATIENCE

from .test_kills import kill_under_load


class Primary:
    """It is lost in each of four ways, in turn."""

    def __init__(self, sentinel):
        ways = sentinel.destroy_primary, sentinel.replace_live_primary, sentinel.kill_primary, sentinel.freeze_primary
        self._ways = cycle(ways)

    def restart(self):
        next(self._ways)()


@pytest.mark.parametrize(
    ("failovers", "options"),
    [
        pytest.param(1, f"?socket_timeout={PATIENCE}", id="short"),
        pytest.param(50, "", id="long", marks=[pytest.mark.slow, pytest.mark.timeout(3600)]),
    ],
)
@pytest.mark.long
async def test_failovers_lose_and_double_no_move(tmp_path, start_server, player, failovers, options):
    with RedisPair(tmp_path) as pair, Sentinel(tmp_path, pair) as sentinel:
        nodes = [start_server(store=pair.url + options) for _ in range(2)]
        await kill_under_load(player, nodes, [Primary(sentinel)], failovers)
