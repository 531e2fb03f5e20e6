"""Judges a reading against its limit, and says so in words.

The answer, the margin and the line all come from the figures as they are shown, so they can't disagree.
"""

import math
from dataclasses import dataclass

import shapely

from battle.disputes.verdict import LENGTHS, CameraReading, Evidence, Outcome, QuestionKind
from battle.measuring import Measurement
from rules.lengths import PER_INCH, Units
from rules.offers import Limit
from rules.table.accuracy import sure
from rules.table.pieces import Place, Point
from rules.table.ranges import heading
from rules.words import capital, inches

# Each question, its yes and its no.
WORDS: dict[QuestionKind, tuple[str, str, str]] = {
    "range": ("In range?", "in range", "out of range"),
    "contact": ("In contact?", "in contact", "out of contact"),
    "move": ("Within its move?", "within its move", "too far"),
    "arc": ("In the arc?", "in the arc", "outside the arc"),
    "sight": ("In sight?", "in sight", "out of sight"),
    "front": ("To the front?", "to the front", "outside the front"),
    "flank": ("On the flank?", "on the flank", "off the flank"),
    "rear": ("In the rear?", "in the rear", "short of the rear"),
}
ZONE_NAMES = {"front": "Front", "left": "Left flank", "right": "Right flank", "rear": "Rear"}
_LEAST_ERROR = 0.04  # inches, of a range between two edges that were set by eye
_BAR = 0.35  # inches to each side of the line, of the bar that marks the limit


@dataclass(frozen=True)
class Comparison:
    """How a reading stands to its limit."""

    yes: bool | None  # None with no limit
    close: bool = False
    margin: float | None = None
    sure: float | None = None
    figure: str = ""  # the reading in words
    by: str = ""  # the margin in words; empty if there is none


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    value: str
    text: str
    comparison: Comparison


def length(reading: CameraReading, evidence: Evidence) -> float:
    """The camera's figure, with the ends where people have put them."""
    return max(reading.value - sum(evidence.dragged), 0.0)


def error_of(reading: CameraReading, evidence: Evidence) -> float:
    """The camera's, less the looseness of each labelled unit's stand whose real edge has been looked at."""
    gone = [
        inset.loose**2
        for number, inset in enumerate(reading.insets)
        if inset.loose and evidence.has_set(number)
    ]
    return math.sqrt(max(reading.error**2 - sum(gone), _LEAST_ERROR**2)) if gone else reading.error


def to_check(reading: CameraReading, evidence: Evidence) -> list[int]:
    ends = [n for n, inset in enumerate(reading.insets) if inset.loose and not evidence.has_set(n)]
    return sorted(ends, key=lambda number: -reading.insets[number].loose)


def against(
    distance: float, error: float, limit: Limit | None, units: Units, decimals: int | None = None
) -> Comparison:
    """A length against a limit, both read in the unit that they are shown in.

    With no `decimals` it is read to a hundredth, or to a tenth where that blurs nothing.
    """
    scale, rough = PER_INCH[units], not 0 < error < 0.1
    if limit is None:
        round_figure = not error and round(distance * scale, 2) == round(distance * scale, 1)
        return Comparison(None, figure=inches(distance, decimals or (1 if round_figure else 2), error=error))
    bound = round(limit.inches * scale, decimals or 2)
    rough = rough and abs(distance - limit.inches) >= error + 0.25 and bound == round(bound, 1)
    places = decimals or (1 if rough else 2)
    shown, doubt = (
        round(distance * scale, places),
        math.ceil(round(error * scale * 10**places, 3)) / 10**places,
    )
    margin = round(bound - shown, places)

    def within(spare: float) -> bool:
        return round(spare, places) >= 0 if limit.inclusive else round(spare, places) > 0

    return Comparison(
        within(margin),
        close=within(margin - doubt) != within(margin + doubt),
        margin=margin / scale,
        sure=sure(limit.inches - distance, error),
        figure=inches(shown / scale, places, error=error),
        by=inches(abs(margin) / scale, places) if margin else "",
    )


def compared(
    question: QuestionKind, reading: CameraReading, limit: Limit | None, evidence: Evidence, units: Units
) -> Comparison:
    if question in LENGTHS:
        if evidence.tape is None:
            return against(length(reading, evidence), error_of(reading, evidence), limit, units)
        return against(evidence.tape, 0, limit, units, 2)
    if reading.each_side is not None:
        shown, doubt = round(reading.value, 1), math.ceil(round(reading.error * 10, 3)) / 10
        margin = round(reading.each_side - shown, 1)
        return Comparison(
            margin >= 0,
            close=-doubt <= margin < doubt,
            margin=margin,
            sure=sure(reading.each_side - reading.value, reading.error),
            figure=f"{shown:.1f} ± {doubt:.1f}°" if doubt else f"{shown:.1f}°",
            by=f"{abs(margin):.1f}°" if margin else "",
        )
    if reading.plain:
        return Comparison(reading.yes, sure=1.0)
    margin = abs(reading.value)
    return Comparison(
        reading.yes,
        close=margin < reading.error,
        margin=reading.value,
        sure=sure(margin, reading.error),
        by=inches(margin, 2 if margin < 1 else 1) if margin >= 0.005 else "",
    )


def finding(
    question: QuestionKind,
    reading: CameraReading,
    limit: Limit | None,
    evidence: Evidence,
    units: Units,
    *,
    waits: bool,
) -> Finding:
    """`waits` is for a club that leaves its close calls to the umpire."""
    found = compared(question, reading, limit, evidence, units)
    yes, decided = found.yes, ""
    if evidence.ruled is not None:
        yes, decided = evidence.ruled, "An earlier ruling holds" if evidence.earlier else "The umpire rules"
    elif found.close and evidence.die and not evidence.challenged:
        yes, decided = evidence.die >= 4, f"A close call, and a die decides ({evidence.die})"
    value = found.figure or _in_a_word(reading, bool(yes))
    taped = "" if evidence.tape is None else f"The tape reads {value}."
    if yes is None:
        return Finding("measured", value, taped, found)
    outcome: Outcome = "within" if yes else "beyond"
    if decided:
        said = [f"{decided}: {WORDS[question][1 if yes else 2]}."]
    elif evidence.challenged or (found.close and waits):
        outcome = "close"
        why = f"Challenged by {evidence.by}." if evidence.challenged else "Too close to call."
        cure = "A tape or the umpire" if question in LENGTHS else "The umpire"
        if to_check(reading, evidence) and evidence.tape is None and not evidence.challenged:
            cure = "The real edge under the magnifier, a tape or the umpire"
        said = [
            why,
            f"It measures as {_how_far(question, found)}.",
            taped or ("" if any(evidence.dragged) else _how_sure(found, reading.error)),
            f"{cure} must decide.",
        ]
    elif taped:
        said = [taped, answer(question, found, 0)]
    elif any(evidence.dragged):  # nothing says how sure an eye is
        said = [
            f"Set by eye: {_how_far(question, found)}.",
            "A close call, so that stands." if found.close else "",
        ]
    else:
        close = "A close call, so the camera's reading stands." if found.close else ""
        said = [answer(question, found, reading.error), close]
    return Finding(outcome, value, " ".join(filter(None, [*said, _terms(question, reading, limit)])), found)


def answer(question: QuestionKind, found: Comparison, error: float) -> str:
    """The margin and how sure it is."""
    return f"{capital(_how_far(question, found))}. {_how_sure(found, error)}".strip()


def _how_far(question: QuestionKind, found: Comparison) -> str:
    words = WORDS[question][1 if found.yes else 2]
    if found.margin is None:
        return words
    if found.by and found.yes and question in ("contact", "move"):
        return f"{words}, with {found.by} to spare"
    return f"{words} by {found.by}" if found.by else f"{words}, right on the limit"


def _how_sure(found: Comparison, error: float) -> str:
    """Nothing where there is no error, as between stands placed by hand."""
    if not error or found.sure is None:
        return ""
    return "Over 99% sure." if found.sure > 0.99 else f"{math.floor(found.sure * 100)}% sure."


def _in_a_word(reading: CameraReading, yes: bool) -> str:
    if reading.zones:
        return ZONE_NAMES[reading.zones[0 if yes else 1]]
    return "Clear" if yes else "Blocked"


def _terms(question: QuestionKind, reading: CameraReading, limit: Limit | None) -> str:
    if limit is None or (reading.zones and reading.plain):
        return ""
    if reading.each_side is not None:
        return f"The arc is {reading.each_side:g}° to each side{_source(limit)}."
    if question in LENGTHS:
        return limit_in_words(limit)
    return f"The lines run out at 45° from its corners{_source(limit)}."


def limit_in_words(limit: Limit) -> str:
    ground = " over that ground" if limit.kind in ("charge", "move") else ""
    under = "" if limit.inclusive else "under "
    return f"The limit is {under}{inches(limit.inches, exact=True)}{ground}{_source(limit)}."


def _source(limit: Limit) -> str:
    about = ", ".join(filter(None, (limit.name, limit.rule)))
    return about and f" ({about})"


def line(reading: CameraReading, evidence: Evidence) -> list[Point]:
    """The measured line, with its ends where people have put them."""
    points = list(reading.line)
    for inset, shift in zip(reading.insets, evidence.dragged, strict=False):
        if inset.inward:
            end = 0 if inset.first else -1
            points[end] = points[end][0] + shift * inset.inward[0], points[end][1] + shift * inset.inward[1]
    return points if length(reading, evidence) or not any(evidence.dragged) else [points[0], points[0]]


def limit_bar(points: list[Point], limit: Limit) -> list[list[Point]]:
    """A bar across the line where the limit falls, if that is on it or just beyond its end."""
    path = shapely.LineString(points)
    if path.length < 0.001 or not 0 < limit.inches <= path.length + 3:
        return []
    reach = min(limit.inches, path.length)
    before, at = (path.interpolate(max(far, 0)).coords[0] for far in (reach - 0.001, reach))
    there = Place(at[0], at[1], heading((before[0], before[1]), (at[0], at[1])))
    return [[there.offset(side, limit.inches - reach) for side in (-_BAR, _BAR)]]


def details(found: Measurement) -> list[str]:
    """Arc and sight, in words."""
    lines = ["By the tape, until either unit moves."] if found.taped else []
    if found.bearing is not None:
        turn = round(found.bearing)
        lines.append(
            f"Bearing {abs(turn)}° to the {'right' if turn > 0 else 'left'}." if turn else "Dead ahead."
        )
    woods = f", through {inches(found.woods, 2)} of woods" if found.woods else ""
    close = " That is a close call." if found.sight_is_close else ""
    lines.append(f"Sight is {'clear' if found.clear else 'blocked'}{woods}.{close}")
    return [*lines, *left_out(found)]


def left_out(found: Measurement) -> list[str]:
    return [f"Not seen, so left out: {', '.join(found.unseen)}."] if found.unseen else []
