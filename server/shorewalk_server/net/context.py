"""What all connections of one server share."""

from dataclasses import replace

from ..hub import Hub
from ..rate_limits import RateLimits
from .http.origin_policy import OriginPolicy
from .http.routes import Routes
from .limits.connection_limits import ConnectionLimits
from .websocket.outbox import Flusher
from .websocket.session import Service

READ_BYTES = 2048


class Context:
    def __init__(self, hub: Hub, origin_policy: OriginPolicy, url: str | None) -> None:
        self.limits = hub.settings.limits
        self.origin_policy = origin_policy
        self.routes = Routes(hub, origin_policy, url)
        self.flusher = Flusher()
        self.service = Service(hub, RateLimits(self.limits), url)
        self.connection_limits = ConnectionLimits(self.limits, self.service.rate_limits, hub.settings.metrics)
        # One buffer is enough: each connection copies what it has read before the next one reads.
        self.read_buffer = bytearray(READ_BYTES)
        # The clock for timeouts, in seconds. It stops while the server is suspended, so no client is blamed for that.
        self.uptime = 0.0

    def move(self, origin_policy: OriginPolicy, url: str) -> None:
        self.origin_policy = origin_policy
        self.routes = Routes(self.service.hub, origin_policy, url)
        self.service = replace(self.service, url=url)
