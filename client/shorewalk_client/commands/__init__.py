"""The `shorewalk` command."""

import errno
from collections import UserDict
from importlib import import_module
from typing import Any

import click

from ..terminal.options import is_plain, name_option, plain_option, server_option

_INTERRUPTED = 130
# Each command's file, its name there, and its line in the help. Only the file of the command that runs is imported.
COMMANDS = {
    "new": ("playing", "new_command", "Make a room, and get the link to invite others with."),
    "join": ("playing", "join_command", "Play in a room, or come back to it."),
    "watch": ("playing", "watch_command", "Look on, without taking a seat."),
    "rooms": ("rooms", "rooms_command", "List your rooms on every server."),
    "progress": ("progress", "progress_command", "Show what you have solved, beaten, begun and drawn."),
    "mistakes": ("coach", "mistakes_command", "Try the mistakes in your recent games of 4 Shore again."),
    "records": ("records", "records_command", "List a room's finished games."),
    "export": ("records", "export_command", "Print a finished game as text, or all of yours."),
    "import": ("records", "import_command", "Add saved games to a room's records."),
    "replay": ("records", "replay_command", "Go through a saved game step by step."),
    "review": ("coach", "review_command", "Tell why a saved game of 4 Shore was lost."),
    "key": ("person", "key_command", "Make a key that brings back all that is yours, on any device."),
    "add-device": ("person", "add_device_command", "Get a link and a QR code that make another device you too."),
    "devices": ("person", "devices_command", "List the devices that are you."),
    "sign-out": ("person", "sign_out_command", "Sign one of your devices out, for good."),
    "rename": ("person", "rename_command", "Change the name that all your rooms show."),
    "forget": ("person", "forget_command", "Have a server forget your name and devices, for good."),
    "club": ("playing", "club_command", "Make a club, for a class or a contest of bots."),
    "bot": ("bots", "bot_command", "Run a bot."),
    "arena": ("arena", "arena_command", "Play 4 Shore bots against one another, and rate them."),
    "grade": ("analysis", "grade_command", "Try a 4 Shore bot on solved positions."),
    "analyse": ("analysis", "analyse_command", "Tell what each move of a 4 Shore position leads to."),
    "solve": ("puzzles", "solve_command", "Solve a Walk the Dog challenge, or check a draft of your own."),
    "booklet": ("puzzles", "booklet_command", "Write a game's booklet, to print from a browser."),
    "check": ("check", "check", "Try your server as a player would reach it."),
}


class _ImportedOnUse(UserDict[str, Any]):
    def __getitem__(self, command: str) -> Any:
        file, name, _ = self.data[command]
        return getattr(import_module(f".{file}", __name__), name)


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_, _, line) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        """Run a command, and turn an expected error into a message without a traceback."""
        from shorewalk_protocol import ShorewalkError
        from shorewalk_protocol.text import for_reading, printable

        from ..terminal.waits import showing_waits

        try:
            with showing_waits(lambda sentence: click.echo(printable(sentence), err=True)):
                return super().invoke(ctx)
        except ShorewalkError as error:
            raise click.ClickException("\n".join(map(for_reading, str(error).expandtabs().split("\n")))) from None
        except KeyboardInterrupt:
            raise click.exceptions.Exit(_INTERRUPTED) from None
        except OSError as error:
            # Click ends quietly when a pipe's reader has gone.
            if error.errno == errno.EPIPE:
                raise
            raise click.ClickException(f"{printable(error.strerror or str(error))}.") from None


@click.group(
    cls=_Commands,
    commands=_ImportedOnUse(COMMANDS),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@name_option
@server_option
@plain_option
@click.version_option(package_name="shorewalk")
@click.pass_context
def main(context: click.Context, name: str | None, server: str | None, plain: bool) -> None:
    """Play 4 Shore and Walk the Dog. With no command, it shows a menu.

    Your seats are kept in players.json in your data folder, or in the file that SHOREWALK_TOKENS names.

    The exit status is 1 after an error or a refused line of a script, 2 for wrong arguments, and 130 after Ctrl-C.
    """
    if context.invoked_subcommand is None:
        from .menu import run_menu

        run_menu(context, is_plain(plain), name, server)
        return
    # Pass the flags before a command on to it, so that "shorewalk --plain join LINK" works.
    typed = click.core.ParameterSource.COMMANDLINE
    given = {flag: value for flag, value in context.params.items() if context.get_parameter_source(flag) is typed}
    context.default_map = {context.invoked_subcommand: given}
