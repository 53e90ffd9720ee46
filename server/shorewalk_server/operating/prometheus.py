"""What the server counts, for Prometheus. No label comes from a client, so none can hold a secret or multiply."""

from collections.abc import Callable
from functools import cache
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, start_http_server
from prometheus_client.metrics import disable_created_metrics

from shorewalk_protocol.actions import Action
from shorewalk_protocol.errors import ErrorCode

from ..metrics import Metrics, PushOutcome

_MOVES = frozenset({"place", "put", "lift"})
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class PrometheusMetrics(Metrics):
    are_kept = True

    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._connections = Gauge("shorewalk_connections", "Open websockets.", registry=registry)
        self._rooms = Gauge("shorewalk_rooms", "Rooms in use on this node.", registry=registry)
        self._moves = Counter("shorewalk_moves", "Pieces placed, put or lifted.", registry=registry)
        acts = Counter("shorewalk_acts", "Acts answered with done.", ["action"], registry=registry)
        errors = Counter("shorewalk_errors", "Requests answered with an error.", ["code"], registry=registry)
        # Looking a label up costs more than counting.
        self._acts, self._errors = cache(acts.labels), cache(errors.labels)
        # A series that begins at 1 shows no rise, so the first error would set off no alert.
        for code in ErrorCode:
            self._errors(str(code))
        self._pushes = Counter("shorewalk_pushes", "Tries at sending a notification.", ["outcome"], registry=registry)
        for outcome in get_args(PushOutcome):
            self._pushes.labels(outcome)
        self._backup_at = Gauge("shorewalk_backup_timestamp_seconds", "When the last backup began.", registry=registry)
        self._backup_failing = Gauge("shorewalk_backup_failing", "1 if the latest backup failed.", registry=registry)
        self._store_up = Gauge("shorewalk_store_up", "1 while the store answers.", registry=registry)
        self._store_delay = Histogram(
            "shorewalk_store_delay_seconds", "How long a write took.", buckets=_SECONDS, registry=registry
        )
        self._loop_delay = Histogram(
            "shorewalk_loop_delay_seconds", "How late a timer fired.", buckets=_SECONDS, registry=registry
        )

    def serve(self, host: str, port: int, store_is_up: Callable[[], bool]) -> int:
        """Serve the metrics from a thread, so that they answer while the event loop is busy. Returns the port."""
        self._store_up.set_function(store_is_up)
        server, _ = start_http_server(port, host, self._registry)
        return server.server_port

    def connected(self, change: int) -> None:
        self._connections.inc(change)

    def document_loaded(self, kind: str, change: int) -> None:
        if kind == "room":
            self._rooms.inc(change)

    def acted(self, action: Action) -> None:
        kind = str(action.__struct_config__.tag)
        self._acts(kind).inc()
        if kind in _MOVES:
            self._moves.inc()

    def refused(self, code: str) -> None:
        self._errors(str(code)).inc()

    def pushed(self, outcome: PushOutcome) -> None:
        self._pushes.labels(outcome).inc()

    def backups_seen(self, last_at: float, failing: bool) -> None:
        self._backup_at.set(last_at)
        self._backup_failing.set(failing)

    def stored(self, seconds: float) -> None:
        self._store_delay.observe(seconds)

    def loop_late(self, seconds: float) -> None:
        self._loop_delay.observe(seconds)
