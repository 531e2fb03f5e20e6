"""What can be argued about two things on the table, with the limits that the rule set says apply to them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

from pydantic import BaseModel

from battle.disputes import readings
from battle.disputes.last_move import LastMove
from battle.disputes.verdict import CameraReading, QuestionKind
from battle.measuring import End
from rules.offers import Limit
from rules.ruleset import RuleSet
from rules.state import State
from rules.table.pieces import Point, Stand, middle
from rules.table.table import Table
from rules.terms import Arc, Flanks, Terms
from rules.words import capital, inches

USUAL_ARC = Arc("", 45)  # where the rules give a unit none


class Choice(BaseModel, frozen=True):
    """One thing that can be argued."""

    question: QuestionKind
    key: str  # send it back as the dispute's `choice`
    label: str


@dataclass(frozen=True)
class Case:
    question: QuestionKind
    label: str
    read: Callable[[], CameraReading]
    limit: Limit | None = None  # for an arc or a zone, only its name and rule count

    @property
    def choice(self) -> Choice:
        return Choice(question=self.question, key=self.limit.name if self.limit else "", label=self.label)


def between(
    rules: RuleSet[Any], state: State, a: End, b: End, names: Mapping[str, str], typed: float | None = None
) -> list[Case]:
    """With a `typed` length or angle, that is the only limit."""
    table, units = state.table, (a.stands[0].unit, b.stands[0].unit)
    troops = all(end.stands[0].id for end in (a, b))
    terms: Terms = rules.terms(state, *units) if troops and units[0] != units[1] else Terms()

    def among(stands: Sequence[Stand]) -> Sequence[Stand]:
        """Players who name one stand mean that one."""
        return [stand for stand in stands if any(stand.id == own.id for own in a.stands)] or a.stands

    def of_range(question: QuestionKind, limit: Limit | None, stands: Sequence[Stand] = ()) -> Case:
        read = partial(readings.of_range, table, among(stands), b.stands, names)
        return Case(question, _label(limit) if limit else "Just the range", read, limit)

    if typed is None:
        cases = [of_range("range", reach.limit, reach.stands) for reach in terms.reaches]
        cases.append(of_range("range", None))
    else:
        cases = [of_range("range", Limit(name="", inches=typed))]
    look = partial(
        readings.of_sight, table, among(terms.eyes), b.stands, terms.sight or rules.sight(state), names
    )
    cases.append(Case("sight", "Line of sight", look))
    for arc in (terms.arcs or [USUAL_ARC]) if a.stands[0].id else ():
        name, angle = (arc.name, arc.each_side) if typed is None else ("", typed)
        read = partial(readings.of_arc, table, among(arc.stands), b.stands, angle, names)
        label = f"{capital(name) or 'Arc'}: {angle:g}° each side"
        cases.append(Case("arc", label, read, Limit(name=name, inches=0, rule=arc.rule if name else "")))
    if troops:
        cases.append(of_range("contact", terms.contact if typed is None else Limit(name="", inches=typed)))
    if b.stands[0].id:
        flanks = terms.flanks or Flanks(middle(a.stands).point, b.stands)
        for aspect in ("front", "flank", "rear"):
            read = partial(readings.of_zone, table, a.stands, b.stands, flanks, aspect, names)
            cases.append(Case(aspect, capital(aspect), read, Limit(name="", inches=0, rule=flanks.rule)))
    return cases


def of_move(
    rules: RuleSet[Any], move: LastMove, table: Table, names: Mapping[str, str], typed: float | None = None
) -> list[Case]:
    """Each allowance is given as the length that it buys over the ground that was crossed."""
    cases = []
    for allowance in rules.allowances(move.before, move.stands[0].unit) if typed is None else ():
        going = replace(allowance.move, stands=move.stands)
        made = going.measure([table.stands[stand.id] for stand in move.stands], move.paths)
        path = made.route.path
        if 0 < made.cost < math.inf and not made.route.blocked:
            limit = Limit(
                name=allowance.name,
                inches=round(_length(path) * going.allowance / made.cost, 6),
                rule=allowance.rule,
                kind="move",
            )
            cases.append(
                Case("move", _label(limit), partial(readings.of_move, table, made.stand, path, names), limit)
            )
    ways = [(move.paths.get(s.id) or [s.at.point, table.stands[s.id].at.point], s) for s in move.stands]
    path, stand = max(ways, key=lambda way: _length(way[0]))
    own = None if typed is None else Limit(name="", inches=typed)
    return [
        *cases,
        Case("move", "Just its length", partial(readings.of_move, table, stand, path, names), own),
    ]


def likeliest(cases: Sequence[Case]) -> Case:
    """Of one question's cases: the shortest limit that is met, or else the longest, and a weapon's before any other."""
    fire = [case for case in cases if case.limit and case.limit.kind == "fire"]
    limited = sorted(
        ((case, case.limit.inches) for case in fire or cases if case.limit), key=lambda pair: pair[1]
    )
    if len(limited) < 2:
        return limited[0][0] if limited else cases[0]
    return next((case for case, limit in limited if round(case.read().value, 2) <= limit), limited[-1][0])


def _label(limit: Limit) -> str:
    return f"{capital(limit.name) or 'Limit'}: {'' if limit.inclusive else 'under '}{inches(limit.inches)}"


def _length(path: Sequence[Point]) -> float:
    return sum(math.dist(*step) for step in pairwise(path))
