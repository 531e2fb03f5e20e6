"""Whether a verdict is a close call, and what the answer to its `Call` prompt does to the table."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from rules.marks import Mark
from rules.prompts import Answer, Call
from rules.story import Die
from rules.table.rulings import Ruling
from rules.table.table import Table
from rules.words import inches

CHOICES = {"measured": None, "for": True, "against": False}
LEANS = {None: 0, True: 1, False: -1}


@dataclass(frozen=True)
class Settlement:
    table: Table  # to measure on
    rulings: list[Ruling]  # to keep until either unit moves
    how: str
    marks: list[Mark]
    dice: list[Die]


def is_close(table: Table, verdict: Callable[[Table], Hashable]) -> bool:
    """Whether the measuring error could change a verdict."""
    return table.in_doubt and verdict(table.leaning(1)) != verdict(table.leaning(-1))


def settlement_of(table: Table, call: Call, answer: Answer) -> Settlement:
    ruling = Ruling("call", call.between or ("", ""), table.places_of(*call.between or ()), about=call.rule)
    if answer.tape is not None and call.distance is not None:
        correction, reading = answer.tape - call.distance, inches(answer.tape, 2)
        earlier = table.ruling("range", *ruling.units)
        total = correction + (earlier.correction if earlier else 0.0)
        taped = replace(ruling, matter="range", correction=total, about="", taped=not answer.by_eye)
        how = f"Set by eye to {reading}" if answer.by_eye else f"The tape reads {reading}"
        marks = [
            mark.model_copy(update={"text": reading}) if mark.shape == "line" and mark.text else mark
            for mark in call.marks
        ]
        return Settlement(replace(table, taped=correction), [ruling, taped], how, marks, [])
    yes = CHOICES[answer.choice or "measured"]
    how = "Taken as measured" if yes is None else "The umpire rules"
    if yes is None and call.distance is not None:
        how += f", {inches(call.distance, 2)}"
    if dice := [Die(sides=6, score=score) for score in (answer.dice or [])[:1]]:
        how = f"A die decides ({dice[0].score})"
    return Settlement(table.leaning(LEANS[yes]), [replace(ruling, yes=yes)], how, call.marks, dice)
