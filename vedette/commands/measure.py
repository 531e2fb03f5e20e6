import json
from typing import TYPE_CHECKING, Annotated

import typer

from vedette.terminal import JsonFlag, SetupFile, Sources, as_filed, table_as_seen

if TYPE_CHECKING:
    from battle.measuring import Measurement

DECIMALS = 4  # of the lengths in JSON


def command(
    setup: SetupFile,
    a: Annotated[str, typer.Argument(metavar="A", help="The unit or stand to measure from.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The unit or stand to measure to.")],
    sources: Sources = None,
    limit: Annotated[
        str | None,
        typer.Option(metavar="LENGTH", help="Say whether the range is within this, such as 12 or 40cm."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Give the range, bearing, sight and zone between two units or stands."""
    from battle.disputes import findings
    from battle.measuring import find, measure
    from rules.errors import Refused
    from rules.lengths import shown

    most = None if limit is None else _inches(limit)
    rules, state, names = table_as_seen(setup, sources)
    try:
        start, end = (find(state.table, as_filed(typed), names) for typed in (a, b))
        found = measure(state.table, rules.sight(state), start, end)
    except Refused as problem:
        raise Refused(f"{setup}: {problem}") from None
    if as_json:
        print(json.dumps(_figures(found, most)))
        for warning in findings.left_out(found):
            typer.echo(warning, err=True)
    else:
        print(*shown(_sentences(found, most)), sep="\n")


def _inches(typed: str) -> float:
    from rules.errors import Refused
    from rules.typed_lengths import parse_length

    try:
        length = parse_length(typed)
    except ValueError as problem:
        raise Refused(f"--limit: {problem}") from None
    if not 0 <= length <= 1000:
        raise Refused("--limit: Give a length from 0 to 1000 inches.")
    return length


def _figures(found: "Measurement", limit: float | None) -> dict[str, object]:
    from rules.table.accuracy import sure

    figures: dict[str, object] = {
        "distance": round(found.distance, DECIMALS),
        "error": round(found.error, DECIMALS),
        "bearing": round(found.bearing or 0, 3),
        "sight": "clear" if found.clear else "blocked",
        "woods": found.woods,
        "sight_is_close": found.sight_is_close,
        "unseen": found.unseen,
        "zone": found.zone,
    }
    if limit is not None:
        figures["within"] = _within(found.distance, limit, DECIMALS)
        figures["sure"] = round(sure(limit - found.distance, found.error), DECIMALS)
    return figures


def _sentences(found: "Measurement", limit: float | None) -> list[str]:
    from battle.disputes import findings
    from rules.offers import Limit

    # More decimals are shown only where two would give the other answer.
    blurred = limit is not None and _within(found.distance, limit, 2) != _within(
        found.distance, limit, DECIMALS
    )
    bound = None if limit is None else Limit(name="", inches=limit)
    compared = findings.against(found.distance, found.error, bound, "in", DECIMALS if blurred else 2)
    lines = [f"{' to '.join(found.names)}: {compared.figure}"]
    if bound:
        lines.append(f"{findings.answer('range', compared, found.error)} {findings.limit_in_words(bound)}")
    zone = [f"{findings.ZONE_NAMES[found.zone]} of {found.names[1]}."] if found.zone else []
    return [*lines, *findings.details(found), *zone]


def _within(distance: float, limit: float, decimals: int) -> bool:
    return round(distance, decimals) <= round(limit, decimals)
