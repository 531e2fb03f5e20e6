import json
from itertools import combinations
from typing import Annotated

import typer

from vedette.terminal import JsonFlag, SetupFile, Sources, table_as_seen


def command(
    setup: SetupFile,
    sources: Sources = None,
    stands: Annotated[bool, typer.Option("--stands", help="Measure between stands, not units.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give the range between every two units on the table, with its error."""
    from rules.lengths import shown
    from rules.table.accuracy import range_error
    from rules.table.ranges import nearest
    from rules.words import inches, listed

    _, state, names = table_as_seen(setup, sources)
    table = state.table
    groups = {stand.id: (stand,) for stand in table.placed} if stands else table.units
    ranges = []
    for a, b in combinations(groups, 2):
        distance, *ends = nearest(table, groups[a], groups[b])
        ranges.append((a, b, distance, range_error(*ends)))
    if unseen := [stand.id for stand in table.stands.values() if stand.in_play and not stand.place]:
        typer.echo(f"Warning: Not seen, so left out: {listed(unseen)}.", err=True)
    if as_json:
        rows = [{"a": a, "b": b, "distance": round(d, 4), "error": round(e, 4)} for a, b, d, e in ranges]
        print(json.dumps({"ranges": rows}))
        return
    named = {} if stands else names
    for a, b, distance, error in ranges:
        print(shown(f"{named.get(a, a)} to {named.get(b, b)}: {inches(distance, 2, error=error)}"))
    if not ranges:
        print(f"There are not two {'stands' if stands else 'units'} on the table to measure between.")
