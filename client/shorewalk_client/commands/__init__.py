"""The `shorewalk` command."""

import errno
from typing import Any

import click

from shorewalk_protocol import ShorewalkError
from shorewalk_protocol.text import printable

from ..terminal.options import is_plain, name_option, plain_option, server_option
from ..terminal.plain import say
from ..terminal.waits import showing_waits
from . import analysis, arena, bots, check, person, playing, progress, puzzles, records, rooms
from .menu import run_menu

_INTERRUPTED = 130


class _OneLineErrors(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with showing_waits(lambda sentence: say([sentence], error=True)):
                return super().invoke(ctx)
        except ShorewalkError as error:
            raise click.ClickException("\n".join(map(printable, str(error).expandtabs().split("\n")))) from None
        except KeyboardInterrupt:
            raise click.exceptions.Exit(_INTERRUPTED) from None
        except OSError as error:
            # Click ends quietly when a pipe's reader has gone.
            if error.errno == errno.EPIPE:
                raise
            raise click.ClickException(f"{printable(error.strerror or str(error))}.") from None


@click.group(cls=_OneLineErrors, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@name_option
@server_option
@plain_option
@click.version_option(package_name="shorewalk")
@click.pass_context
def main(context: click.Context, name: str | None, server: str | None, plain: bool) -> None:
    """Play 4 Shore and Walk the Dog. With no command, it shows a menu."""
    if context.invoked_subcommand is None:
        run_menu(context, is_plain(plain), name, server)
        return
    # So that "shorewalk --plain join LINK" means what it says.
    typed = click.core.ParameterSource.COMMANDLINE
    given = {flag: value for flag, value in context.params.items() if context.get_parameter_source(flag) is typed}
    context.default_map = {context.invoked_subcommand: given}


for command in (
    *(playing.new_command, playing.join_command, playing.watch_command, rooms.rooms_command),
    progress.progress_command,
    *(records.records_command, records.export_command, records.import_command, records.replay_command),
    *(person.key_command, person.add_device_command, person.devices_command, person.sign_out_command),
    *(person.rename_command, person.forget_command),
    playing.club_command,
    bots.bot_command,
    *(arena.arena_command, analysis.grade_command, analysis.analyse_command),
    *(puzzles.solve_command, puzzles.booklet_command),
    check.check,
):
    main.add_command(command)
