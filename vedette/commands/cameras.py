from typing import Annotated

import typer


def command(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE", help="Cameras or stream addresses to try. Default: all plugged in."),
    ] = None,
) -> None:
    """List the cameras, with the size and rate that each delivers."""
    from vision.sources.trial import camera_report

    for line in camera_report(sources or []):
        print(line, flush=True)
