"""Works a verdict out from its reading and evidence, and the ruling that the game then plays by."""

from battle.disputes import findings
from battle.disputes.verdict import LENGTHS, ZONES, CameraReading, Verdict
from battle.saved.entries import Settings
from rules.table.rulings import Ruling
from rules.table.zones import ASPECTS
from rules.words import inches

_LEAST = 0.01  # inches or degrees, by which a ruling of no puts a reading past its limit


def reading_of(verdict: Verdict) -> CameraReading:
    found = verdict.measurement
    return verdict.reading or CameraReading(value=found.distance, error=found.error, line=list(found.line))


def judged(verdict: Verdict, settings: Settings) -> Verdict:
    """The same verdict, with all that follows from its question, reading, limit and evidence."""
    question, reading, limit, evidence = (
        verdict.question,
        reading_of(verdict),
        verdict.limit,
        verdict.evidence,
    )
    found = findings.finding(
        question, reading, limit, evidence, settings.units, waits=settings.close_calls == "umpire"
    )
    line, measurement, guides = findings.line(reading, evidence), verdict.measurement, reading.guides
    by_camera = (
        evidence.tape is None and evidence.ruled is None and not (found.comparison.close and evidence.die)
    )
    if question in LENGTHS:
        figures = {
            "distance": findings.length(reading, evidence),
            "error": findings.error_of(reading, evidence),
            "line": (line[0], line[-1]),
        }
        measurement = measurement.model_copy(update=figures)
        # The bar shows the camera's answer, so it is left off where someone else gave one.
        if limit and by_camera and question != "contact":
            guides = [*guides, *findings.limit_bar(line, limit)]
    doubt = (
        " A stand that is not seen may be nearer." if measurement.unseen and found.outcome == "beyond" else ""
    )
    return verdict.model_copy(
        update={
            "measurement": measurement,
            "outcome": found.outcome,
            "asked": "" if found.outcome == "measured" else findings.WORDS[question][0],
            "value": found.value,
            "finding": found.text + doubt,
            "details": _details(verdict, reading, settings),
            "margin": found.comparison.margin,
            "sure": found.comparison.sure if by_camera and not any(evidence.dragged) else None,
            "close": found.comparison.close,
            "to_check": findings.to_check(reading, evidence)
            if found.comparison.close and evidence.tape is None and evidence.ruled is None
            else [],
            "line": line,
            "guides": guides,
        }
    )


def _details(verdict: Verdict, reading: CameraReading, settings: Settings) -> list[str]:
    evidence, lines = verdict.evidence, []
    if evidence.tape is not None or any(evidence.dragged):
        own = findings.against(reading.value, reading.error, None, settings.units, 2).figure
        lines.append(f"The camera read {own}." if reading.error else f"On the map it is {own}.")
    shifts = evidence.dragged if evidence.tape is None else ()
    for number, (inset, shift) in enumerate(zip(reading.insets, shifts, strict=False)):
        if shift:
            way = "shorter" if shift > 0 else "longer"
            lines.append(f"The end at {inset.name} was set by eye, {inches(abs(shift), 2)} {way}.")
        elif evidence.has_set(number):
            lines.append(f"The end at {inset.name} was found to be on its real edge.")
    if lines and evidence.by and not evidence.challenged:
        lines.append(f"Changed by {evidence.by}.")
    found = verdict.measurement
    return [
        *lines,
        *reading.notes,
        *(findings.details if verdict.question == "range" else findings.left_out)(found),
    ]


def ruling_of(verdict: Verdict) -> Ruling | None:
    """None where the camera's own reading already gives the rules this answer, beyond doubt."""
    reading, evidence, limit = reading_of(verdict), verdict.evidence, verdict.limit
    if verdict.units is None or verdict.outcome == "close" or verdict.question == "move" or evidence.earlier:
        return None
    yes, units, places = verdict.outcome == "within", verdict.units, tuple(verdict.places)
    decided = (
        verdict.close
        or evidence.tape is not None
        or evidence.ruled is not None
        or any(evidence.dragged)
        or any(evidence.checked)
    )
    if verdict.question == "sight":
        return Ruling("sight", units, places, yes=yes, dispute=verdict.id) if decided else None
    if verdict.question in ZONES and reading.zones:
        aspect = ASPECTS[reading.zones[0 if yes else 1]]
        return Ruling("zone", units, places, about=aspect, dispute=verdict.id) if decided else None
    figure = findings.length(reading, evidence) if evidence.tape is None else evidence.tape
    most = reading.each_side
    if most is None and limit:
        most = limit.inches if limit.inclusive else limit.inches - _LEAST
    if most is not None:
        figure = min(figure, most) if yes else max(figure, most + _LEAST)
    if not decided and figure == reading.value:
        return None
    return Ruling(
        "arc" if verdict.question == "arc" else "range",
        units,
        places,
        correction=figure - reading.value,
        taped=evidence.tape is not None,
        dispute=verdict.id,
    )
