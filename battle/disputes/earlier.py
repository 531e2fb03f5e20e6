"""Asking again undoes no tape, die or ruling, whichever end it is asked from and whatever the limit."""

import math
from collections.abc import Sequence

from battle.disputes import findings
from battle.disputes.judging import reading_of
from battle.disputes.verdict import ZONES, Evidence, QuestionKind, Verdict
from rules.lengths import Units
from rules.offers import Limit
from rules.table.pieces import Point
from rules.table.rulings import STILL, Matter, Ruling
from rules.table.table import Table

_MATTERS: dict[QuestionKind, Matter] = {
    "range": "range",
    "contact": "range",
    "sight": "sight",
    "arc": "arc",
    "front": "zone",
    "flank": "zone",
    "rear": "zone",
}


def with_what_is_known(verdict: Verdict, earlier: Sequence[Verdict], table: Table, units: Units) -> Verdict:
    """`table` has the rulings that hold. The same question takes the place of the earlier one."""
    evidence, replaces, reading = Evidence(), None, reading_of(verdict)
    for old in earlier:
        if not (old.reading and old.question == verdict.question and table.still_at(old.places)):
            continue
        forwards, backwards = (_same_line(old.reading.line[::way], reading.line) for way in (1, -1))
        if forwards and old.reading.each_side == reading.each_side and _same_limit(old.limit, verdict.limit):
            evidence, replaces = Evidence() if old.evidence.earlier else old.evidence, old.id
        elif (
            (forwards or backwards)
            and any([*old.evidence.dragged, *old.evidence.checked])
            and replaces is None
        ):
            way = 1 if forwards else -1
            evidence = Evidence(dragged=old.evidence.dragged[::way], checked=old.evidence.checked[::way])
    held = table.ruling(_MATTERS[verdict.question], *verdict.units) if verdict.units else None
    if held and (replaces is None or held.dispute != replaces):
        given = next((old.evidence for old in earlier if old.id == held.dispute), Evidence())
        if held.taped:
            evidence = Evidence(tape=max(reading.value + held.correction, 0.0), final=given.final)
        elif given.ruled is not None or given.die:
            evidence = Evidence(
                dragged=evidence.dragged, checked=evidence.checked, earlier=True, final=given.final
            )
            found = findings.compared(verdict.question, reading, verdict.limit, evidence, units)
            if (yes := _answer_by(held, verdict, units)) != found.yes or found.close:
                evidence = evidence.model_copy(update={"ruled": yes})
    elif held is None and not evidence.challenged and (called := _called(verdict, table)) is not None:
        found = findings.compared(verdict.question, reading, verdict.limit, evidence, units)
        if found.close:
            evidence = Evidence(earlier=True, ruled=called)
    return verdict.model_copy(update={"evidence": evidence, "replaces": replaces})


def _called(verdict: Verdict, table: Table) -> bool | None:
    """Which way the umpire or a die settled a close call between these two, in the middle of an action."""
    if verdict.units is None or verdict.question in ZONES:
        return None
    ways = [verdict.units] if verdict.question == "arc" else [verdict.units, verdict.units[::-1]]
    calls = (table.ruling("call", start, end) for start, end in ways)
    return next((call.yes for call in calls if call and call.yes is not None), None)


def _answer_by(ruling: Ruling, verdict: Verdict, units: Units) -> bool | None:
    """What the rules now make of this question."""
    if verdict.question == "sight":
        return ruling.yes
    if verdict.question in ZONES:
        return ruling.about == verdict.question
    reading = reading_of(verdict)
    ruled = reading.value + ruling.correction
    if reading.each_side is not None:
        return round(ruled, 6) <= reading.each_side
    return findings.against(ruled, 0, verdict.limit, units, 2).yes


def _same_line(one: Sequence[Point], other: Sequence[Point]) -> bool:
    return len(one) == len(other) and all(math.dist(*ends) <= STILL for ends in zip(one, other, strict=True))


def _same_limit(one: Limit | None, other: Limit | None) -> bool:
    """A rule's limit is known by its name, as how far a charge reaches may wander with the camera's reading."""
    return one == other or bool(
        one and other and one.name and one.name == other.name and abs(one.inches - other.inches) <= STILL
    )
