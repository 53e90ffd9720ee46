"""Run the server."""

import asyncio
import gc
import logging
import math
import os
import signal
import sys
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from shorewalk_protocol.links import DEFAULT_PORT, server_address
from shorewalk_protocol.names import clean_name

from ...games.engines.pool import Pool
from ...hub import Hub, Settings
from ...limits import Limits
from ...logs import FORMATS, log_loop_error, start_logging
from ...metrics import Metrics
from ...net.http.origin_policy import Network, OriginPolicy
from ...net.server import Server
from ...news.push.addresses import default_contact, push_contact, push_origin
from ...news.push.sender import WebPush
from ...runtime.background_tasks import BackgroundTasks
from ...runtime.expiry import Expiry
from ...stores import default_place, is_redis, open_store, shown_place
from ..auto_backup.schedule import BackupSchedule
from .listening import cannot_listen, home_address, listen, qr_code, web_address
from .online import Online, installed_tunnels
from .options import chosen_store, duration, flag, network, run, store_flag
from .owner import owner_line

if TYPE_CHECKING:
    from ..prometheus import PrometheusMetrics

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Flags:
    host: str | None
    port: int
    lan: bool
    online: bool
    tunnel: str | None
    public_url: str | None
    private: bool
    owner_name: str | None
    store: str | None
    unsafe_store: bool
    expire_unplayed: float
    expire_idle: float
    backups: Path | None
    backup_every: float
    engines: int
    allow_host: tuple[str, ...]
    allow_origin: tuple[str, ...]
    trusted_proxy: tuple[Network, ...]
    no_push: bool
    push_origin: tuple[str, ...]
    push_contact: str | None
    limit: tuple[str, ...]
    no_rate_limits: bool
    drain_seconds: float | None
    metrics_port: int | None
    metrics_host: str
    log_format: str
    log_level: str


@click.group(
    invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@flag("--host", help="The address to listen on. [default: 127.0.0.1]")
@flag("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True, help="0 takes any free port.")
@flag("--lan", is_flag=True, help="Let the home network in, and print its address and a QR code.")
@flag("--online", is_flag=True, help="Get an https:// address through a tunnel. Implies --private.")
@flag("--tunnel", type=click.Choice(["tailscale", "cloudflared"]), help="The only program for --online to use.")
@flag("--public-url", type=server_address, metavar="URL", help="The address that others reach, for the links.")
@flag("--private", is_flag=True, help="Let only invited people make rooms. A terminal shows the owner's link.")
@flag("--owner-name", type=clean_name, metavar="NAME", help="Whom a private server tells strangers to ask.")
@store_flag
@flag("--unsafe-store", is_flag=True, help="Use a Redis or a synced folder that can lose an acknowledged move.")
@flag(
    "--expire-unplayed",
    type=duration,
    metavar="TIME",
    default="7d",
    show_default=True,
    help="When a room goes that one person made and left alone.",
)
@flag(
    "--expire-idle", type=duration, metavar="TIME", default="never", show_default=True, help="When any idle room goes."
)
@flag(
    "--backups",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Where backups go. [default: backups beside the SQLite file, or in your data folder]",
)
@flag(
    "--backup-every",
    type=duration,
    metavar="TIME",
    default="1d",
    show_default=True,
    help="How often to back up, such as 12h or never. A stop and a revocation renew one more backup.",
)
@flag(
    "--engines",
    type=click.IntRange(2),
    default=min(4, max(2, os.cpu_count() or 2)),
    help="The most worker processes. [default: one a core, from 2 to 4]",
)
@flag("--allow-host", multiple=True, metavar="NAME", help="Another name that this server goes by.")
@flag("--allow-origin", multiple=True, metavar="URL", help="Another site whose pages may use this server.")
@flag("--trusted-proxy", multiple=True, type=network, metavar="NETWORK", help="Believe X-Forwarded-For from here.")
@flag("--no-push", is_flag=True, help="Send no notifications, and so no request to a push service.")
@flag("--push-origin", multiple=True, type=push_origin, metavar="URL", help="Another push service that may be used.")
@flag(
    "--push-contact",
    type=push_contact,
    metavar="ADDRESS",
    help="An e-mail or https address at which push services can reach you. [default: that of --public-url]",
)
@flag("--limit", multiple=True, metavar="NAME=NUMBER", help="Change one of the limits.")
@flag("--no-rate-limits", is_flag=True, help="Lift every limit on a rate or a count. For tests and benchmarks.")
@flag(
    "--drain-seconds",
    type=click.FloatRange(0, 3600),
    help="Send clients on over this long when stopping. [default: 0, or 0.8 with Redis]",
)
@flag("--metrics-port", type=click.IntRange(0, 65535), help="Serve Prometheus metrics on this port. [default: none]")
@flag("--metrics-host", default="127.0.0.1", show_default=True, help="The address for the metrics. Keep it private.")
@flag(
    "--log-format", type=click.Choice(list(FORMATS)), default="text", show_default=True, help="How the log is written."
)
@flag(
    "--log-level",
    type=click.Choice(["info", "warning", "error"], case_sensitive=False),
    default="info",
    show_default=True,
    help="The least that is logged.",
)
@click.version_option(package_name="shorewalk")
@click.pass_context
def main(context: click.Context, /, **given: Any) -> None:
    """Serve 4 Shore and Walk the Dog: the page, the websocket and /healthz, on one port."""
    if context.invoked_subcommand is None:
        flags = _with_what_online_implies(Flags(**given))
        limits = _limits(flags)
        start_logging(flags.log_format, flags.log_level)
        _allow_many_files()
        try:
            with suppress(KeyboardInterrupt):
                run(_serve(flags, limits, chosen_store(flags.store)))
        except click.ClickException as error:
            if flags.log_format == "text":
                raise
            log.error("%s", error.message)
            context.exit(error.exit_code)


def _with_what_online_implies(flags: Flags) -> Flags:
    if not flags.online:
        if flags.tunnel:
            raise click.UsageError("--tunnel needs --online.")
        return flags
    if flags.public_url or flags.trusted_proxy or flags.host not in (None, "127.0.0.1", "0.0.0.0"):
        raise click.UsageError("--online sets --host, --public-url and --trusted-proxy itself. --lan can be added.")
    return replace(flags, private=True)


def _limits(flags: Flags) -> Limits:
    limits = Limits().without_rates() if flags.no_rate_limits else Limits()
    for setting in flags.limit:
        try:
            limits = limits.adjusted(setting)
        except ValueError as error:
            raise click.BadParameter(str(error), param_hint="--limit") from None
    return limits


def _allow_many_files() -> None:
    # Each connection is an open file, and the usual allowance is 256 or 1,024.
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = 10240 if hard == resource.RLIM_INFINITY else hard
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


async def _serve(flags: Flags, limits: Limits, place: str) -> None:
    stopping, tunnels = _on_stop_signals(), installed_tunnels(flags.tunnel) if flags.online else []
    asyncio.get_running_loop().set_exception_handler(log_loop_error)
    async with AsyncExitStack() as stack:
        host = flags.host or ("0.0.0.0" if flags.lan else "127.0.0.1")
        sockets = [stack.enter_context(listening) for listening in listen(host, flags.port)]
        port = sockets[0].getsockname()[1]
        home = (home_address() if host in ("0.0.0.0", "::") else host) if flags.lan else None
        url = flags.public_url or (web_address(home, port) if home else None)

        store = await open_store(place, unsafe=flags.unsafe_store)
        stack.push_async_callback(store.close)
        # What is put here runs when everything but the store has stopped.
        at_last = await stack.enter_async_context(AsyncExitStack())
        pool = Pool(flags.engines - 1, limits.engine_queue, limits.questions_per_address)
        stack.push_async_callback(pool.close)
        metrics = _metrics(flags)
        push = None
        if not flags.no_push:
            push = WebPush(flags.push_origin, flags.push_contact or default_contact(url), metrics or Metrics())
            stack.push_async_callback(push.close)
        settings = Settings(limits, Expiry(flags.expire_unplayed, flags.expire_idle), metrics or Metrics(), push=push)
        hub = Hub(store, pool, replace(settings, private=flags.private, owner_name=flags.owner_name))
        pool.is_attended = hub.runner.is_observed
        stack.push_async_callback(hub.stop)
        await hub.start()
        facts = [f"Shorewalk is serving at {web_address(host, port)}", f"Rooms are kept in {shown_place(place)}"]
        if folder := _backup_folder(flags, place):
            facts.append(f"Backups go to {folder}")
        if flags.private and not flags.online:
            facts.insert(0, await owner_line(hub, url or web_address(host, port), _may_show_codes(flags)))
        if metrics is not None:
            facts.append(f"Metrics are at {_serve_metrics(metrics, flags, hub)}")
        server = Server(hub, OriginPolicy(url, flags.allow_host, flags.allow_origin, flags.trusted_proxy), url)
        await server.start(sockets)
        # The tunnel ends after the server, so that players still get their last replies.
        tunnelling = BackgroundTasks()
        stack.push_async_callback(tunnelling.stop)
        spread = flags.drain_seconds if flags.drain_seconds is not None else 0.8 if store.feed else 0
        stack.push_async_callback(server.stop, spread)

        _tune_garbage_collector()
        if flags.online:
            tunnelling.start(_online(flags, hub, server, facts).run(tunnels, web_address("127.0.0.1", port)))
        else:
            _announce(facts, url, flags)
        if folder:
            backups = BackupSchedule(hub, place, folder, flags.backup_every)
            backups.start()
            at_last.push_async_callback(backups.renew_latest)
        await stopping.wait()
        log.info("Stopping. Connections to send on: %d.", len(server.connections))


def _online(flags: Flags, hub: Hub, server: Server, facts: list[str]) -> Online:

    def move(url: str, header: str) -> None:
        server.move(OriginPolicy(url, flags.allow_host, flags.allow_origin, [network("127.0.0.1")], header), url)

    def announce(first: str, remarks: list[str], url: str) -> None:
        _announce([first, *facts, *remarks], url, flags)

    return Online(hub, move, announce, _may_show_codes(flags))


def _may_show_codes(flags: Flags) -> bool:
    """Whether to print secret links. Not unless output is text on a terminal, since others may read a log."""
    return flags.log_format == "text" and sys.stdout is not None and sys.stdout.isatty()


def _backup_folder(flags: Flags, place: str) -> Path | None:
    if flags.backup_every == math.inf:
        return None
    beside_store = Path(default_place() if is_redis(place) else place).with_name("backups")
    return (flags.backups or beside_store).expanduser().absolute()


def _tune_garbage_collector() -> None:
    # A move makes no reference cycles. Yet by default the collector would run every few dozen moves, and now and
    # then stop all games while it scans the program's own code and every connection.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)


def _metrics(flags: Flags) -> "PrometheusMetrics | None":
    if flags.metrics_port is None:
        return None
    from ..prometheus import PrometheusMetrics

    return PrometheusMetrics()


def _serve_metrics(metrics: "PrometheusMetrics", flags: Flags, hub: Hub) -> str:
    host, port = flags.metrics_host, flags.metrics_port or 0
    try:
        return web_address(host, metrics.serve(host, port, lambda: not hub.clock.failing)) + "metrics"
    except (OSError, UnicodeError) as error:
        raise cannot_listen(error, host, port, "--metrics-port") from None


def _on_stop_signals() -> asyncio.Event:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in signal.SIGINT, signal.SIGTERM:
        # Windows has no such handlers. There Ctrl-C cancels the task, which unwinds in the same order.
        with suppress(NotImplementedError):
            loop.add_signal_handler(number, stopping.set)
    return stopping


def _announce(facts: list[str], url: str | None, flags: Flags) -> None:
    lines, readable = list(facts), flags.log_format == "text"
    if url is not None:
        lines.append(f"Others open {url}")
        if (flags.lan or flags.online) and readable:
            lines.append(qr_code(url))
    elif flags.lan:
        lines.append("This machine is on no network just now, so nobody else can reach it.")
    elif flags.host is None:
        lines.append("Only this machine can reach it. Add --lan for the home network, or --online for another home.")
    lines.append("Ctrl-C stops it.")
    if readable:
        click.echo("\n".join(lines))
    else:
        for line in lines:
            log.info("%s", line)
