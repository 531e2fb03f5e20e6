import json
from pathlib import Path
from typing import Annotated

import typer

from vedette.terminal import JsonFlag


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A CSV, .ros or .rosz list, or a unit on each line.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """List the units in an army list, with their numbers of figures."""
    from battle.setup.army_lists.reading import read_army
    from battle.setup.army_lists.rosters import MOST_BYTES
    from battle.setup.text import read_bytes
    from rules.words import count

    army = read_army(read_bytes(file, MOST_BYTES), str(file))
    for note in army.notes:
        typer.echo(f"Warning: {note}", err=True)
    if as_json:
        print(json.dumps({"units": [{"name": unit.name, "figures": unit.figures} for unit in army.units]}))
        return
    for unit in army.units:
        print(f"{unit.figures:>5}  {unit.name}")
    print(f"{count(len(army.units), 'unit')}, {count(sum(unit.figures for unit in army.units), 'figure')}.")
