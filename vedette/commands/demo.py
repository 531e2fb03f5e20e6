from typing import Annotated

import typer

from vedette.serving_options import Browser, Port


def command(
    game: Annotated[
        str | None,
        typer.Argument(metavar="SAMPLE", help="The sample to open first. The page offers the others."),
    ] = None,
    port: Port = None,
    browser: Browser = True,
) -> None:
    """Try a game on rendered sample footage. Nothing is saved."""
    from webui.serving import serve_demo

    serve_demo(game, port, browser)
