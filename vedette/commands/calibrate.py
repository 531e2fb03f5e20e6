import sys
from typing import Annotated

import typer


def command(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE", help="Photos or a video of the board, or a live camera."),
    ],
    name: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="What to save the lens as. Default: a live camera's own name."),
    ] = None,
) -> None:
    """Save a lens measured from a printed chessboard. This is optional."""
    from battle.folders import data_folder
    from vision.lenses import calibrate
    from vision.sources import open_source

    opened = [open_source(source) for source in sources]
    print(calibrate(data_folder("lenses"), opened, name, lambda line: print(line, file=sys.stderr)))
