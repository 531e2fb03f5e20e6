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
    tint: Annotated[str, typer.Option(help="Of labels: khaki, green, snow, desert or white.")] = "khaki",
    wanted: Annotated[
        list[str] | None,
        typer.Option(
            "--only", metavar="NAME", help="Just this unit, stand or tag number. It may be repeated."
        ),
    ] = None,
    no_spares: Annotated[
        bool, typer.Option("--no-spare-stands", help="Leave out the holders of the set-up's spare stands.")
    ] = False,
) -> None:
    """Write true-size sheets of anchor cards and stand tags."""
    from battle.sheets import Choice, save_sheets, sheets

    subject = setup_for(setup, None) if setup else None
    save_sheets(sheets(subject, paper, spares, board, tint, Choice(wanted or (), not no_spares)), output)
    print(f"Wrote {output}. Print it at 100% on matt card, and check its ruler with a tape.")
