"""The `golf` command: finds the subcommand, and turns what goes wrong into an exit status."""

import contextlib
import importlib
import os
import signal
import sys
from typing import NoReturn

import click

from golf_harness import ProblemError

from .display import harmless
from .parameters import directory_option
from .terminal import suggestion

COMMANDS = (
    *("new", "pull", "show", "run", "check", "harden", "add", "size", "score", "serve"),
    *("minify", "shrink", "learn", "fill", "pack", "unpack", "submission"),
)


class LazyGroup(click.Group):
    """Imports only the command that is called, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"golf_tools.commands.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and (hint := suggestion(args[0], COMMANDS)):
            ctx.fail(f"No such command {args[0]!r}{hint}")
        return super().resolve_command(ctx, args)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="golfbench")
@directory_option
def golf() -> None:
    """A workbench for Python code golf.

    Exit status: 0 all is well; 1 a candidate failed, or none was found; 2 the call or the problem is wrong.
    """


def _fail(message: str) -> int:
    click.echo(f"golf: {harmless(message)}", err=True)
    return 2


def main() -> NoReturn:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)  # clean up as after Ctrl-C
    try:
        status = golf.main(prog_name="golf", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = 2
    except (click.Abort, KeyboardInterrupt):
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        os._exit(130)  # all is cleaned up by now; do not wait for a user's check() that hangs in a thread
    except ProblemError as error:
        status = _fail(str(error))
    except OSError as error:
        status = _fail(f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else str(error))
    sys.exit(status)
