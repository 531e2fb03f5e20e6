"""The two cuts of a game: which stretch of its clock fills each stretch of the film."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from battle.film import panel
from battle.film.mp4 import Chapter
from battle.film.passages import Passage, Span, reading_time
from rules.story import Line

CARD_SECONDS = 4.0
GLIDE_SECONDS = 0.6  # to close in, or to draw back
MOVE_SECONDS, LEAST_SPEED = 3.0, 3.0  # the hands of one action are hurried to fit
FIGHTING_SHARE = 0.65  # of the highlights, before moves and cards get their turn
FIGHTING = {"fire", "melee", "verdict"}
# Besides the weights that the rules give. A line of any other topic earns no place by itself.
INTEREST = {
    "result": 100.0,
    "card": 0.6,
    "melee": 0.5,
    "fire": 0.3,
    "move": 0.3,
    "morale": 0.1,
    "order": 0.05,
}


@dataclass(frozen=True)
class Segment:
    """`seconds` of film that show the game's clock from `start` to `end`, which are equal in a freeze."""

    seconds: float
    start: float
    end: float
    passage: Passage
    close: bool = False

    def clock_at(self, elapsed: float) -> float:
        return self.start + (self.end - self.start) * elapsed / self.seconds


def within(spans: Sequence[Span], start: float, end: float) -> list[Span]:
    return [(max(a, start), min(b, end)) for a, b in spans if min(b, end) - max(a, start) > 1e-3]


def without(spans: Sequence[Span], holes: Sequence[Span]) -> list[Span]:
    edges = [-math.inf, *(edge for hole in holes for edge in hole), math.inf]
    return [
        part for start, end in zip(edges[::2], edges[1::2], strict=True) for part in within(spans, start, end)
    ]


def full_game(passages: Sequence[Passage], recorded: Sequence[Span]) -> list[Segment]:
    """All the footage at its own speed. It freezes only where the words would go by too fast to read."""
    segments = []
    for passage, until in zip(passages, [*(passage.time for passage in passages[1:]), math.inf], strict=True):
        played = [
            Segment(end - start, start, end, passage) for start, end in within(recorded, passage.time, until)
        ]
        short = passage.reading_time - sum(segment.seconds for segment in played)
        if short > 0 and (passage.lines or not played):
            segments.append(Segment(short, passage.time, passage.time, passage))
        segments += played
    return segments


def _gist(lines: Sequence[Line]) -> tuple[Line, ...]:
    """An action's first line, and the most telling others that fit with it, in their own order."""
    kept, room = [], (panel.BOTTOM - panel.TOP) * 0.85
    for number in sorted(range(len(lines)), key=lambda n: (n > 0, -_interest(lines[n]), not lines[n].dice))[
        :5
    ]:
        if (room := room - panel.height_of(lines[number])) >= 0:
            kept.append(number)
    marks = [mark for number, line in enumerate(lines) if number not in kept for mark in line.marks]
    first, *others = (lines[number] for number in sorted(kept))
    return first.model_copy(update={"marks": first.marks + marks}), *others


def _interest(line: Line) -> float:
    return line.weight + INTEREST.get(line.topic, 0.0)


def _told_briefly(before: Passage, last: Passage, stirring: Sequence[Span]) -> list[Segment]:
    topics = {line.topic for line in last.lines}
    passage = replace(last, lines=_gist(last.lines))
    reading = min(reading_time(passage.lines), 6.0)
    hands = within(stirring, before.time, last.time) if "move" in topics else []
    length = sum(end - start for start, end in hands)
    speed = max(LEAST_SPEED, length / MOVE_SECONDS)
    moving = replace(passage, entry=before.entry)
    segments = [Segment((end - start) / speed, start, end, moving) for start, end in hands]
    if topics & FIGHTING:
        return [*segments, Segment(reading + 2 * GLIDE_SECONDS, last.time, last.time, passage, close=True)]
    return [*segments, Segment(max(1.0, reading * 0.8 - length / speed), last.time, last.time, passage)]


def highlights(passages: Sequence[Passage], stirring: Sequence[Span], seconds: float) -> list[Segment]:
    """The actions that mattered most, in order, in no more than `seconds` with the two cards."""
    ends = sorted({passage.key: passage for passage in passages}.values(), key=lambda passage: passage.time)
    interest = {number: sum(map(_interest, passage.lines)) for number, passage in enumerate(ends)}
    ranked = sorted((number for number in interest if interest[number]), key=lambda number: -interest[number])
    told = {number: _told_briefly(ends[number - 1], ends[number], stirring) for number in ranked}
    fights = [number for number in ranked if told[number][-1].close or interest[number] >= INTEREST["result"]]
    room, spent = seconds - 2 * CARD_SECONDS, 0.0
    chosen: set[int] = set()
    for numbers, share in (
        (fights, FIGHTING_SHARE),
        ([n for n in ranked if n not in fights], 1),
        (ranked, 1),
    ):
        for number in numbers:
            length = sum(segment.seconds for segment in told[number])
            if number not in chosen and spent + length <= room * (share if chosen else 1):
                chosen.add(number)
                spent += length
    return [segment for number in sorted(chosen) for segment in told[number]]


def turn_name(turn: int) -> str:
    return f"Turn {turn}" if turn else "Set-up"


def chapters_of(segments: Sequence[Segment]) -> list[Chapter]:
    """One for each turn. The first takes in the title card, and the last the result card."""
    turns = [
        (turn, sum(each.seconds for each in run))
        for turn, run in groupby(segments, lambda each: each.passage.turn)
    ]
    ends = [CARD_SECONDS + end for end in accumulate(length for _, length in turns)]
    if ends:
        ends[-1] += CARD_SECONDS
    return [
        Chapter(start, end, turn_name(turn))
        for start, end, (turn, _) in zip([0.0, *ends], ends, turns, strict=False)
    ]
