"""Rules that rest on a measurement, written as functions of the whole state."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from rules.ask import Ask
from rules.marks import Mark, line
from rules.ruleset import S
from rules.table.accuracy import range_error
from rules.table.ranges import nearest, tape
from rules.table.table import Table
from rules.words import inches


@dataclass(frozen=True)
class Decision:
    """Two decisions differ only if their outcomes do, however they are worded."""

    outcome: Hashable
    text: str = field(compare=False)


def may_change(
    table: Table, verdict: Callable[[Table], object], measured: object, leans: Sequence[int]
) -> bool:
    """Whether leaning the table in any of these ways changes a verdict that is already known."""
    return table.in_doubt and any(verdict(table.leaning(lean)) != measured for lean in leans)


def settled(
    state: S,
    ask: Ask,
    text: str,
    verdict: Callable[[S], Decision],
    *,
    rule: str,
    distance: float | None = None,
    error: float = 0.0,
    marks: Sequence[Mark] = (),
    between: tuple[str, str] | None = None,
) -> S:
    """The game to measure on, after a close call if the measuring error could change the verdict."""
    table = ask.settle(
        text,
        lambda table: verdict(state.on(table)),
        lambda found: found.text,
        rule=rule,
        distance=distance,
        error=error,
        marks=marks,
        between=between,
    )
    return state.model_copy(update={"table": table})


def settled_gap(
    state: S, ask: Ask, text: str, verdict: Callable[[S], Decision], start: str, end: str, rule: str
) -> S:
    """The same for a verdict on the gap between two units that have been seen, which a tape can settle."""
    distance, own, other = nearest(state.table, state.table.of(start), state.table.of(end))
    error, drawn = range_error(own, other), [line("tape", tape(own, other), inches(distance, 2))]
    return settled(
        state,
        ask,
        text,
        verdict,
        rule=rule,
        distance=distance,
        error=error,
        marks=drawn,
        between=(start, end),
    )
