"""A game's public story, divided into what a film shows at one time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from battle.film import panel
from battle.saved.entries import JournalEntry
from battle.saved.saved_game import SavedGame
from battle.saved.turns import Played
from rules.story import Line

Span = tuple[float, float]


@dataclass(frozen=True)
class Passage:
    """Lines told together. An action has several if it waited for players, or has too much to say at once."""

    time: float
    turn: int
    key: tuple[str, int, int]  # the same for all the passages of one action or verdict in one turn
    entry: JournalEntry  # whose state is shown: the action before, until this one's last word
    lines: tuple[Line, ...]  # the action's story so far
    fresh: int  # how many of them are new

    @property
    def reading_time(self) -> float:
        return reading_time(self.lines[len(self.lines) - self.fresh :])


def reading_time(lines: Sequence[Line]) -> float:
    return min(8.0, 1.2 + sum(len(line.text) / 32 + (0.5 if line.dice else 0) for line in lines))


def _pages(lines: Sequence[Line]) -> Iterator[list[Line]]:
    page: list[Line] = []
    for line in lines:
        if page and sum(map(panel.height_of, [*page, line])) > (panel.BOTTOM - panel.TOP) * 0.7:
            yield page
            page = []
        page.append(line)
    yield page


def passages_of(saved_game: SavedGame, actions: Sequence[Played]) -> list[Passage]:
    """Only what the public seat was told. An action that was wholly secret leaves no trace, not even a pause."""
    verdicts, first = [verdict for verdict, _ in saved_game.verdicts()], actions[0].entry
    passages = [Passage(first.ended, first.turn, ("action", first.id, first.turn), first, (), 0)]
    for before, action in pairwise([actions[0], *actions]):
        entry, own = action.entry, []
        for turn, in_turn in action.told.items():
            told: tuple[Line, ...] = ()
            for time, lines in groupby(in_turn, lambda line: line.time):
                for page in _pages(list(lines)):
                    told += tuple(page)
                    shown = entry if time >= entry.ended else before.entry
                    own.append(Passage(time, turn, ("action", entry.id, turn), shown, told, len(page)))
        if own and own[-1].entry is not entry:
            own.append(replace(own[-1], time=entry.ended, entry=entry, fresh=0))
        passages += own
        for verdict in verdicts:
            if verdict.entry == entry.id:
                marks = saved_game.worded(verdict.marks)
                said = (
                    Line(text=saved_game.worded(verdict.sentence), topic="verdict", marks=marks, weight=1),
                )
                passages.append(
                    Passage(verdict.time, entry.turn, ("verdict", verdict.id, entry.turn), entry, said, 1)
                )
    return sorted(passages, key=lambda passage: passage.time)


def taken_back(saved_game: SavedGame, entries: Sequence[JournalEntry]) -> list[Span]:
    """The stretches between two actions in which another was played and undone."""
    journal, last = saved_game.journal, saved_game.journal.record()
    heads, begun = {entry.id for entry in entries}, {entry.began for entry in entries}
    if last.progress:
        begun.add(last.progress.steps[0].time)
    undone = [
        record.time
        for record in map(journal.record, range(1, last.revision + 1))
        if record.head not in heads or (record.progress and record.progress.steps[0].time not in begun)
    ]
    gaps = zip(
        [entry.ended for entry in entries], [*(entry.began for entry in entries[1:]), math.inf], strict=True
    )
    return [(start, end) for start, end in gaps if any(start <= time <= end for time in undone)]
