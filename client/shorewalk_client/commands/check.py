"""Try a deployment from outside."""

import click

from shorewalk_protocol.links import server_address, server_in
from shorewalk_protocol.text import printable

_COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@click.command()
@click.argument("url")
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 3600),
    default=8,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for each answer.",
)
@click.option(
    "--idle",
    type=click.FloatRange(0, 86400),
    default=0,
    metavar="SECONDS",
    help="Also keep a quiet connection for this long, to see whether a proxy drops it.",
)
@click.pass_context
def check(context: click.Context, url: str, timeout: float, idle: float) -> None:
    """Try your server as a player would reach it. A failure comes with its likely cause.

    URL is the server's address, or any link to it. The check makes one room, plays a move in it, and deletes it.
    """
    from .checking import steps

    server = server_in(url.partition("#")[0])
    click.echo(f"Checking {printable(server_address(server))}")
    for finding in steps.check(server, timeout, idle):
        verdict = click.style(f"{finding.verdict:4}", fg=_COLOURS[finding.verdict], bold=True)
        click.echo(f"{verdict}  {finding.step:9}  {printable(finding.seen)}")
        if finding.cause is not None:
            click.echo(f"{'':17}{'Likely cause: ' * (finding.verdict == 'FAIL')}{printable(finding.cause)}")
        if finding.verdict == "FAIL":
            context.exit(1)
    click.echo("Players can play here.")
