"""The options of every command that serves the page."""

from typing import Annotated

import typer

Port = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=0, max=65535, help="The port to serve on. Default: 8812, or the next free one."
    ),
]
Listen = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="The one address of this computer that invited phones use. Default: each on a local network.",
    ),
]
PhonePortOption = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=0,
        max=65534,
        help="The port for invited phones. Those that are cameras use the next free one. Default: as --port.",
    ),
]
Browser = Annotated[bool, typer.Option(help="Open the page in a browser.")]
