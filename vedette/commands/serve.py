from pathlib import Path
from typing import Annotated

import typer

from vedette.serving_options import Browser, Port


def command(
    setup: Annotated[
        Path | None,
        typer.Argument(metavar="SETUP|GAME", help="A set-up file, or a saved .vedette game to resume."),
    ] = None,
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE", help="Cameras, streams, videos or photos. None: a drawn map."),
    ] = None,
    port: Port = None,
    browser: Browser = True,
) -> None:
    """Play a game in the browser. With no file, serves the home page."""
    from webui.serving import serve_file, serve_home

    if setup is None:
        serve_home(port, browser)
    else:
        serve_file(setup, sources or [], port, browser)
