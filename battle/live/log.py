"""A game's log, as one seat may read it."""

from collections.abc import Sequence

from battle.disputes.verdict import Verdict
from battle.saved.entries import JournalEntry, Told


def log_of(
    entries: Sequence[JournalEntry], open_lines: Sequence[Told], verdicts: Sequence[Verdict], seat: str
) -> list[Told]:
    """The lines of these actions and of the open one, with the verdicts since the first, oldest first."""
    lines = [*(line for entry in entries for line in entry.lines), *open_lines]
    lines += [
        Told(
            text=verdict.uncited(verdict.sentence),
            rule=verdict.limit.rule if verdict.limit else "",
            topic="verdict",
            time=verdict.time,
            verdict=verdict.id,
        )
        for verdict in verdicts
        if verdict.time >= entries[0].began
    ]
    return sorted((line for line in lines if line.open_to(seat)), key=lambda line: line.time)
