from pathlib import Path
from typing import Annotated

import typer

from vedette.serving_options import Browser, Listen, PhonePortOption, Port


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
    listen: Listen = None,
    phone_port: PhonePortOption = None,
) -> None:
    """Play a game in the browser. With no file, serves the home page."""
    from webui.serving import ServingOptions, serve_file, serve_home

    options = ServingOptions(port, browser, listen, phone_port)
    if setup is None:
        serve_home(options)
    else:
        serve_file(setup, sources or [], options)
