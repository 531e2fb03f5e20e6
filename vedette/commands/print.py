from pathlib import Path
from typing import Annotated

import typer

from vedette.terminal import setup_for


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.pdf", help="The PDF to write.")],
    setup: Annotated[Path | None, typer.Argument(metavar="SETUP", help="The set-up file.")] = None,
    paper: Annotated[str, typer.Option(help="a4 or letter.")] = "a4",
    spares: Annotated[int, typer.Option(help="How many extra tags to add, with unused ids.")] = 0,
    board: Annotated[
        bool, typer.Option("--board", help="Add the chessboard for `vedette calibrate`.")
    ] = False,
) -> None:
    """Write true-size sheets of anchor cards and stand tags."""
    from battle.sheets import save_sheets, sheets

    save_sheets(sheets(setup_for(setup, None) if setup else None, paper, spares, board), output)
    print(f"Wrote {output}. Print it at 100% on matt card, and check its ruler with a tape.")
