from pathlib import Path
from typing import Annotated

import typer


def command(
    game: Annotated[Path, typer.Argument(metavar="GAME", help="A saved game.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The file to write: .html, .zip (Markdown with its pictures), or the log as .json or .csv.",
        ),
    ] = Path("report.html"),
) -> None:
    """Write a game's battle report or log."""
    from battle.files import write_output
    from battle.report import Form, report
    from rules.errors import Refused

    forms: dict[str, Form] = {".html": "html", ".zip": "markdown", ".json": "json", ".csv": "csv"}
    if (form := forms.get(output.suffix.lower())) is None:
        raise Refused(f"{output} must end in .html, .zip (for Markdown with pictures), .json or .csv.")
    write_output(output, report(game, form).content)
    print(f"Wrote {output}")
