import json
from typing import Annotated

import typer

from vedette.terminal import JsonFlag, SetupFile, Sources, as_filed, table_as_seen


def command(
    setup: SetupFile,
    a: Annotated[str, typer.Argument(metavar="A", help="The unit or stand to measure from.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The unit or stand to measure to.")],
    sources: Sources = None,
    as_json: JsonFlag = False,
) -> None:
    """Give the range, bearing and sight between two units or stands."""
    from battle.disputes import findings
    from battle.measuring import find, measure
    from rules.errors import Refused
    from rules.lengths import shown

    rules, state, names = table_as_seen(setup, sources)
    try:
        start, end = (find(state.table, as_filed(typed), names) for typed in (a, b))
        found = measure(state.table, rules.sight(state), start, end)
    except Refused as problem:
        raise Refused(f"{setup}: {problem}") from None
    if as_json:
        figures = {
            "distance": round(found.distance, 4),
            "error": round(found.error, 4),
            "bearing": round(found.bearing or 0, 3),
        }
        sight = {"sight": "clear" if found.clear else "blocked", "woods": found.woods}
        print(json.dumps(figures | sight | {"sight_is_close": found.sight_is_close, "unseen": found.unseen}))
        if found.unseen:
            typer.echo(findings.details(found)[-1], err=True)
    else:
        reading = findings.reading(found.distance, found.error, None, exact=True)
        print(*shown([f"{' to '.join(found.names)}: {reading}", *findings.details(found)]), sep="\n")
