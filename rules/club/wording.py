"""The entries of a club's charts in a player's words, for its quick-reference sheet."""

from rules.club import words
from rules.club.charts import Charts
from rules.club.force_charts import Weapon
from rules.club.roll_charts import HIT, PIPS, Conditional, Effect, Modifier, Result, Roll, Row, UnitState
from rules.club.turn_charts import Phase, UnitAction
from rules.kit.actions import holding
from rules.words import capital, count, inches, listed, number, signed


def amount(written: int | str) -> str:
    """Such as "target's save + pierce"."""
    text = number(written) if isinstance(written, int) else written
    for owner in words.OWNERS:
        text = text.replace(f"{owner}.", f"{owner}'s ")
    return text.replace(" - ", " − ").replace(" x ", " × ").replace("-", "−", int(text.startswith("-")))


def distance(written: float | str) -> str:
    return amount(written).replace("bw", "BW") if isinstance(written, str) else inches(written)


def _all(charts: Charts, wanted: list[str]) -> str:
    return ", ".join(map(charts.word, wanted))


def _any(charts: Charts, wanted: list[str]) -> str:
    return " or ".join(map(charts.word, wanted))


def conditions(charts: Charts, entry: Conditional | Weapon, own: str = "when", other: str = "target") -> str:
    """Such as "when mounted, not shaken; target flank". Empty if it has none."""
    mine, theirs = [_all(charts, entry.when)], [_all(charts, entry.against)]
    if isinstance(entry, Modifier):
        moved = {None: "", True: "moved", False: "not moved"}
        mine += [_any(charts, each) for each in (entry.firer_is, entry.weapons)]
        mine += [(entry.firer_in and f"in {_any(charts, entry.firer_in)}") or "", moved[entry.firer_moved]]
        theirs += [_any(charts, entry.target_is), moved[entry.target_moved]]
        theirs += [f"in {_any(charts, entry.target_in)}"] if entry.target_in else []
    said = ((own, ", ".join(filter(None, mine))), (other, ", ".join(filter(None, theirs))))
    return "; ".join(f"{who} {text}" for who, text in said if text)


def roll_name(charts: Charts, key: str) -> str:
    return charts.rolls.name_of(key) if key in charts.rolls.entries else key


def effect(charts: Charts, entry: Effect) -> str:
    """Such as "+1 pins, falls back d6"."""
    added = (
        f"{signed(more) if isinstance(more, int) else amount(more if more[0] in '+-' else f'+{more}')} "
        f"{charts.word(key)}"
        for key, more in entry.add.items()
    )
    parts = {
        "destroyed": entry.destroy,
        f"loses {amount(entry.lose)} in figures": entry.lose,
        f"hits: {amount(entry.hits)}": entry.hits,
        **dict.fromkeys(added, True),
        f"falls back {distance(entry.retreat)}": entry.retreat,
        "or is destroyed if it cannot": entry.or_destroyed,
        f"the enemy follows up {distance(entry.pursue)}": entry.pursue,
        f"action points: {amount(entry.points or 0)}": entry.points is not None,
        f"{'its side' if entry.stop == 'side' else 'it'} does no more in this phase": entry.stop != "no",
        f"rolls for {roll_name(charts, entry.test)}": entry.test,
    }
    whom = "to itself: " if isinstance(entry, Result) and entry.itself else ""
    return whom + (", ".join(holding(parts)) or "no effect")


def line(charts: Charts, roll: Roll, row: Row) -> str:
    """When a line of a roll's `needs` or `results` counts."""
    least, most, parts = row.least, row.most, []
    what = "" if isinstance(row, Result) and not (roll.opposed or roll.need is not None) else "by "
    what = "" if roll.is_pool and isinstance(row, Result) else what
    tested = isinstance(row, Result) and roll.need is not None and not roll.is_pool
    if tested and least is not None and most is None:
        passed = f"passed by {least} or more" if least else "passed"
        parts.append(passed if least >= 0 else f"failed by no more than {-least}")
    elif tested and least is None and most is not None and most < 0:
        parts.append("failed" if most == -1 else f"failed by {-most} or more")
    elif least is not None and most is not None:
        parts.append(f"{what}{number(least)}{f' to {number(most)}' if most != least else ''}")
    elif least is not None or most is not None:
        parts.append(
            f"{what}{number(least)} or more" if least is not None else f"{what}{number(most or 0)} or less"
        )
    if row.ratio:
        parts.append(f"{number(row.ratio)} × the other or {'more' if row.ratio >= 1 else 'less'}")
    if isinstance(row, Result) and row.natural:
        parts.append(f"{'any die' if roll.is_pool else 'the dice'} showing {row.natural}")
    parts.append(conditions(charts, row, *(("winner", "loser") if roll.opposed else ())))
    return "; ".join(filter(None, parts)) or "otherwise"


def lines(charts: Charts, entry: Roll) -> list[tuple[str, str]]:
    """A roll's table: when each line counts, and what it gives."""
    needs = [(line(charts, entry, row), f"needs {amount(row.need)}") for row in entry.needs]
    results = [
        (line(charts, entry, row), ": ".join(filter(None, [capital(row.name), effect(charts, row)])))
        for row in entry.results
    ]
    return [("always", results[0][1])] if not needs and [*dict(results)] == ["otherwise"] else needs + results


def roll(charts: Charts, entry: Roll) -> str:
    """How it is rolled, without its table."""
    need = "the score below" if entry.needs else amount(entry.need or 0)
    goal = f"{need} or {'less' if entry.under else 'more'}" if entry.needs or entry.need is not None else ""
    if entry.is_pool:
        dice = f"{amount(entry.dice)} dice, each" if entry.dice is not None else "each"
        text = (
            f"{'the target saves on ' if entry.saves else ''}{dice} d{entry.die or charts.game.die} at {goal}"
        )
    elif entry.total is None:
        text = "no dice"
    else:
        text = f"{amount(entry.total)}{' each, highest wins' if entry.opposed else f' for {goal}' if goal else ''}"
    more = {
        f"by {' less '.join(map(amount, entry.compare))}": entry.compare,
        f"re-roll {entry.reroll}": entry.reroll != "none",
        f"the best score counts as {entry.top_counts}": entry.top_counts > 1,
        f"1 for every {amount(entry.every)}": entry.every != 1,
        f"only {conditions(charts, entry)}": entry.when or entry.against,
    }
    return "; ".join([text, *holding(more)])


def modifier(charts: Charts, entry: Modifier) -> str:
    """What it does and to what, such as "−1 to hit", without its conditions."""

    def plus(written: int | str) -> str:
        return (
            signed(written)
            if isinstance(written, int)
            else amount(written if written[0] in "+-" else f"+{written}")
        )

    of_dice = all(key in charts.all_rolls and charts.all_rolls[key].is_pool for key in entry.to or [HIT])
    parts = {
        plus(entry.value): entry.value,
        f"{plus(entry.dice)} dice": entry.dice,
        f"×{number(entry.times)}{' dice' if of_dice else ''}": entry.times != 1,
        f"re-roll {entry.reroll}": entry.reroll != "none",
    }
    to = ("the cost in pips" if key == PIPS else roll_name(charts, key) for key in entry.to or [HIT])
    return f"{', '.join(holding(parts)) or 'nothing'} to {listed(to)}"


def state(charts: Charts, entry: UnitState) -> str:
    nearby = f"{'a friend' if entry.near == 'friend' else 'an enemy'} within {distance(entry.within)}"
    parts = {
        _all(charts, entry.when): entry.when,
        f"{amount(entry.count or 0)} at least {amount(entry.reaches)}": entry.count is not None,
        f"{nearby}{f' that is {_all(charts, entry.that_is)}' if entry.that_is else ''}": entry.near
        != "nobody",
    }
    return "; ".join(holding(parts)) + (f". Then: {effect(charts, entry.then)}" if entry.then else "")


def action(charts: Charts, entry: UnitAction, *, points: bool = True) -> str:
    """`points` is whether the game has action points."""
    goes = "a move" if entry.distance == words.MOVE else distance(entry.distance)
    parts = {
        f"{'charges' if entry.does == 'charge' else 'goes'} up to {goes}": entry.does in ("move", "charge"),
        f"{'rolls' if entry.does == 'test' else 'first rolls'}: {roll_name(charts, entry.roll)}": entry.roll,
        count(entry.cost, "action point"): points,
        "may be repeated": entry.repeats,
        f"only {conditions(charts, entry)}": entry.when or entry.against,
    }
    return "; ".join(holding(parts))


def phase(charts: Charts, entry: Phase) -> str:
    """Of one of `charts.all_phases`."""
    who = {
        "active": "the side whose turn it is",
        "others": "the other side",
        "each": "each side in turn",
        "alternate": "a unit of each side in turn",
        "bag": "a unit of the side drawn from the bag",
    }[entry.who]
    actions = (charts.all_actions[key].name.lower() or key.replace("-", " ") for key in entry.actions)
    parts = {
        who: any(each.who != "active" for each in charts.all_phases),
        f"pips: {amount(entry.pips or 0)}": entry.pips is not None,
        f"each unit rolls: {roll_name(charts, entry.roll)}": entry.roll,
        f"action points: {amount(entry.points or 0)}": entry.points is not None,
        f"{', '.join(actions)}{', in any order' if entry.any_order else ''}": entry.actions,
    }
    return "; ".join(holding(parts))
