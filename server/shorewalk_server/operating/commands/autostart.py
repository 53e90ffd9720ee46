"""Have the server start at log-in."""

import os
import sys
from pathlib import Path

import click
from click.core import ParameterSource

from ...stores import default_place, is_redis
from ...stores.atomic_file import atomic_file
from ...stores.synced_folders import refuse_synced
from ..autostart import MARK, SYSTEMS, Launch, System, folder_for_launchd
from .options import one_line_errors

_THIS_SYSTEM = {"win32": "windows", "darwin": "launchd"}.get(sys.platform, "systemd")


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
@click.option("--remove", is_flag=True, help="Start it at log-in no longer.")
@click.option("--print", "shown", type=click.Choice(list(SYSTEMS)), help="Show that file, and write nothing.")
@click.pass_context
def autostart(context: click.Context, flags: tuple[str, ...], remove: bool, shown: str | None) -> None:
    """Start the server whenever you log in. FLAGS are the server's, such as --online.

    It writes one file of your own, for systemd, launchd or Windows, with the SHOREWALK_ variables that are set.
    """

    system = SYSTEMS[shown or _THIS_SYSTEM]()
    try:
        if remove and not shown:
            _remove(system)
            return
        paths = _check_flags(context.find_root(), flags)
        words, environment = _without_redis_url(flags, _environment())
        folder = folder_for_launchd(paths) if (shown or _THIS_SYSTEM) == "launchd" else Path.cwd()
        launch = Launch([_lasting_python(), "-P", "-m", "shorewalk_server", *words], str(folder), environment)
        if any(letter < " " for letter in "".join([*launch.command, launch.folder, *launch.environment.values()])):
            raise ValueError(
                "A flag, a variable or this folder's name holds a line break or another control character."
            )
        if shown:
            click.echo(system.text(launch), nl=False)
        else:
            _write(system, system.text(launch).encode())
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"Cannot change {system.file}: {error.strerror or error}.") from None


def _check_flags(root: click.Context, flags: tuple[str, ...]) -> list[Path]:
    """Check the server's flags now, since at log-in nobody would read an error. Returns the paths that they name."""
    if any(root.get_parameter_source(name) is ParameterSource.COMMANDLINE for name in root.params):
        raise click.UsageError("Put the server's flags after the word autostart.")
    given = click.Command(None, params=root.command.params).make_context(root.info_name, list(flags)).params
    store, paths = given["store"] or default_place(), [given["backups"].expanduser()] if given["backups"] else []
    with one_line_errors():
        if not is_redis(store):
            paths.append(Path(store).expanduser())
            if not given["unsafe_store"]:
                refuse_synced(paths[-1])
    return paths


def _without_redis_url(flags: tuple[str, ...], environment: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    """Move a Redis URL from the flags to its variable. It may hold a password, and others can see a command line."""
    words, store, rest = [], None, iter(flags)
    for word in rest:
        name, equals, value = word.partition("=")
        if name == "--store":
            store = value if equals else next(rest, None)
        else:
            words.append(word)
    if store is None or not is_redis(store):
        return list(flags), environment
    return words, environment | {"SHOREWALK_STORE": store}


def _lasting_python() -> str:
    # uvx keeps its environments in uv's cache, which has this file, and may be emptied at any time.
    if any((folder / "CACHEDIR.TAG").exists() for folder in Path(sys.prefix).parents):
        raise ValueError(
            "This Shorewalk is in a cache, and may go. Run one that `uv tool install --python 3.14` has installed."
        )
    return sys.executable


def _environment() -> dict[str, str]:
    # At log-in, only Windows has the user's own PATH, and so finds the tunnel program.
    others = () if sys.platform == "win32" else ("PATH", "XDG_DATA_HOME")
    return {name: value for name, value in os.environ.items() if name.startswith("SHOREWALK_") or name in others}


def _refuse_another_s(file: Path) -> None:

    if file.exists() and MARK.encode() not in file.read_bytes():
        raise ValueError(f"{file} was not written by this command, and was left as it is.")


def _write(system: System, data: bytes) -> None:
    _refuse_another_s(system.file)
    system.file.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(system.file, system.file.with_name(f".{system.file.name}.partial")) as file:
        file.write(data)
    if system.link and not system.link.is_symlink():
        system.link.parent.mkdir(exist_ok=True)
        system.link.symlink_to(system.file)
    click.echo(f"Wrote {system.file}\nThe server starts when you next log in. To start it now, {system.start}")


def _remove(system: System) -> None:
    _refuse_another_s(system.file)
    if not system.file.exists():
        click.echo("The server was not set to start at log-in.")
        return
    for file in filter(None, [system.link, system.file]):
        file.unlink(missing_ok=True)
    click.echo(f"Removed {system.file}\nTo stop a server that is running, {system.stop}")
