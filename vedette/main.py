"""The `vedette` program: gathers the commands, and turns bad input into a message and exit status 2."""

import importlib
import os
import pkgutil
import sys
from typing import Annotated

import typer

from vedette import commands, process

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)


def show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"vedette {version('vedette')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def home(
    context: typer.Context,
    _version: Annotated[
        bool, typer.Option("--version", callback=show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A camera umpire for miniature wargames. With no command, opens the home page."""
    if context.invoked_subcommand is None:
        from webui.serving import ServingOptions, serve_home

        serve_home(ServingOptions())


def main() -> None:
    process.prepare()
    from calibration.errors import PictureError
    from rules.errors import Refused

    try:
        app()
    except (PictureError, Refused) as problem:
        print(problem, file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
