from typing import Annotated

import typer

from vedette.serving_options import Browser, Listen, PhonePortOption, Port


def command(
    game: Annotated[
        str | None,
        typer.Argument(metavar="SAMPLE", help="The sample to open first. The page offers the others."),
    ] = None,
    port: Port = None,
    browser: Browser = True,
    listen: Listen = None,
    phone_port: PhonePortOption = None,
) -> None:
    """Try a game on rendered sample footage. Nothing is saved."""
    from webui.serving import ServingOptions, serve_demo

    serve_demo(game, ServingOptions(port, browser, listen, phone_port))
