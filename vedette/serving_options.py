"""The options of every command that serves the page."""

from typing import Annotated

import typer

Port = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=0, max=65535, help="The port to serve on. Default: 8812, or the next free one."
    ),
]
Browser = Annotated[bool, typer.Option(help="Open the page in a browser.")]
