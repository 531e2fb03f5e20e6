"""The cuts of a game: which stretch of its clock fills each stretch of the film."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise
from typing import Literal

from battle.film.footage import Footage
from battle.film.mp4 import Chapter
from battle.saved.saved_game import SavedGame
from battle.story.moments import Moment

Cut = Literal["full", "highlights", "upright"]
Span = tuple[float, float]

CARD_SECONDS = 4.0
UPRIGHT_SECONDS = 60.0
GLIDE_SECONDS = 0.6  # to close in, or to draw back
CLOSE_SECONDS = 4.5  # the least for a close-up
MOVE_SECONDS, LEAST_SPEED = 3.0, 3.0  # the hands of one action are hurried to fit
LEAD_SECONDS = 2.0  # of footage before a result is entered, which is when the players see it
FIGHTING_SHARE = 0.65  # of the highlights, before moves and cards get their turn
TABLE_SECONDS = 4.0  # for which the table is shown after anything happens on it, before a second angle
CUTAWAY_SECONDS = 1.5, 8.0  # the shortest and longest look through a second angle


@dataclass(frozen=True)
class Segment:
    """`seconds` of film that show the game's clock from `start` to `end`, which are equal in a freeze."""

    seconds: float
    start: float
    end: float
    moment: Moment
    close: bool = False

    @property
    def natural(self) -> bool:
        """It runs at the speed that it was recorded at, so it can have its sound."""
        return math.isclose(self.end - self.start, self.seconds, abs_tol=1e-3)

    def clock_at(self, elapsed: float) -> float:
        return self.start + (self.end - self.start) * elapsed / self.seconds


def segments_of(
    cut: Cut, saved_game: SavedGame, moments: Sequence[Moment], footage: Footage, minutes: float
) -> list[Segment]:
    undone = taken_back(saved_game)
    recorded = without(footage.recorded, undone)
    # A note or a dispute from such a stretch is shown on the table as it stood before.
    moments = [
        replace(moment, time=next((start for start, end in undone if start < moment.time < end), moment.time))
        for moment in moments
    ]
    if cut == "full":
        return full_game(moments, recorded)
    seconds = UPRIGHT_SECONDS if cut == "upright" else minutes * 60
    chosen = highlights(moments, recorded, without(footage.stirring, undone), seconds)
    # A whole table is too small to follow on an upright phone.
    return [replace(segment, close=True) for segment in chosen] if cut == "upright" else chosen


def taken_back(saved_game: SavedGame) -> list[Span]:
    """The stretches between two actions in which another was played and undone."""
    journal, entries, last = saved_game.journal, saved_game.entries(), saved_game.journal.record()
    heads, begun = {entry.id for entry in entries}, {entry.began for entry in entries}
    if last.progress:
        begun.add(last.progress.steps[0].time)
    records = list(map(journal.record, range(1, last.revision + 1)))
    replaced = [
        record.time
        for record in records
        if record.head not in heads or (record.progress and record.progress.steps[0].time not in begun)
    ]
    # A move that was adjusted is replaced too, but the game never went back.
    went_back = [new.time for old, new in pairwise(records) if new.redo or new.head < old.head]
    gaps = zip(
        [entry.ended for entry in entries], [*(entry.began for entry in entries[1:]), math.inf], strict=True
    )
    return [
        (start, end)
        for start, end in gaps
        if all(any(start <= time <= end for time in times) for times in (replaced, went_back))
    ]


def within(spans: Sequence[Span], start: float, end: float) -> list[Span]:
    return [(max(a, start), min(b, end)) for a, b in spans if min(b, end) - max(a, start) > 1e-3]


def without(spans: Sequence[Span], holes: Sequence[Span]) -> list[Span]:
    edges = [-math.inf, *(edge for hole in holes for edge in hole), math.inf]
    return [
        part for start, end in zip(edges[::2], edges[1::2], strict=True) for part in within(spans, start, end)
    ]


def _played(moment: Moment, spans: Sequence[Span], least: float, close: bool = False) -> list[Segment]:
    """Footage at its own speed, and then a freeze for as long as it falls short."""
    played = [Segment(end - start, start, end, moment, close) for start, end in spans]
    short, last = least - sum(segment.seconds for segment in played), spans[-1][1] if spans else moment.time
    return [*played, Segment(short, last, last, moment, close)] if short > 1e-3 else played


def _starts(moments: Sequence[Moment]) -> list[float]:
    """A moment with nothing to say waits until the caption before it has been read, so that the talk runs on."""
    starts, read = [], -math.inf
    for moment in moments:
        read = moment.time + moment.reading_time if moment.told else read
        starts.append(moment.time if moment.told else max(moment.time, read))
    return list(accumulate(reversed(starts), min))[::-1]


def full_game(moments: Sequence[Moment], recorded: Sequence[Span]) -> list[Segment]:
    """All the footage at its own speed. It freezes only where words would go by too fast to read."""
    segments = _played(moments[0], [], moments[0].reading_time) if not recorded else []
    for moment, (start, end) in zip(moments, pairwise([*_starts(moments), math.inf]), strict=True):
        spans = within(recorded, start, end)
        # A move's caption stays in the panel under the next, so it is not worth a break in the talk.
        hurried = not moment.told or (spans and moment.kind == "move")
        segments += _played(moment, spans, 0 if hurried else moment.reading_time)
    return segments or _played(moments[0], [], moments[0].reading_time)


def _told_briefly(
    before: Moment, moment: Moment, recorded: Sequence[Span], stirring: Sequence[Span]
) -> list[Segment]:
    moved = any(line.topic == "move" for line in moment.lines)
    hands = within(stirring, before.time, moment.time) if moved else []
    length = sum(end - start for start, end in hands)
    speed = max(LEAST_SPEED, length / MOVE_SECONDS)
    # A fight's outcome is not given away while its troops are still being moved.
    moving = replace(moment, entry=before.entry, scoreboard=before.scoreboard)
    moving = moving if moment.kind == "move" else replace(moving, caption="", lines=[])
    segments = [Segment((end - start) / speed, start, end, moving) for start, end in hands]
    if moment.kind == "move":
        return [*segments, *_played(moment, [], max(1.0, moment.reading_time - length / speed))]
    close = moment.kind in ("fight", "verdict")
    seconds = max(moment.reading_time, CLOSE_SECONDS) + 2 * GLIDE_SECONDS if close else moment.reading_time
    start = moment.time if hands else max(before.time, moment.time - LEAD_SECONDS)
    around = [span for span in within(recorded, start, start + seconds) if span[0] <= moment.time <= span[1]]
    return [*segments, *_played(moment, around, seconds, close)]


def highlights(
    moments: Sequence[Moment], recorded: Sequence[Span], stirring: Sequence[Span], seconds: float
) -> list[Segment]:
    """The moments that mattered most, in order, in no more than `seconds` with the two cards."""
    offered = [number for number, moment in enumerate(moments) if moment.told and moment.chosen is not False]
    ranked = sorted(offered, key=lambda number: -moments[number].interest)
    told = {n: _told_briefly(moments[max(0, n - 1)], moments[n], recorded, stirring) for n in ranked}
    fights = [number for number in ranked if moments[number].kind in ("result", "remark", "fight", "verdict")]
    room, spent = seconds - 2 * CARD_SECONDS, 0.0
    chosen: set[int] = set()
    for numbers, share in (
        ([number for number in ranked if moments[number].chosen], 1),
        # The closing card gives the result.
        ([number for number in fights if moments[number].kind != "result"], FIGHTING_SHARE),
        ([number for number in ranked if number not in fights], 1),
        ([number for number in ranked if moments[number].kind != "result"], 1),
    ):
        for number in numbers:
            length = sum(segment.seconds for segment in told[number])
            if number not in chosen and spent + length <= room * (share if chosen else 1):
                chosen.add(number)
                spent += length
    return _once_through([segment for number in sorted(chosen) for segment in told[number]])


def _once_through(segments: Sequence[Segment]) -> list[Segment]:
    """Where two moments' footage overlaps, the later runs on from the earlier, so that no talk is heard twice."""
    kept: list[Segment] = []
    for segment in segments:
        if kept and segment.natural and (heard := kept[-1].end - segment.start) > 0 and kept[-1].natural:
            rest = [(kept[-1].end, segment.end)] if heard < segment.seconds else []
            kept += _played(segment.moment, rest, segment.seconds, segment.close)
        else:
            kept.append(segment)
    return kept


def cutaways(run: Sequence[Segment], stirring: Sequence[Span]) -> list[Span]:
    """When, in one moment's segments, the table has nothing to show, and a second angle may take its place."""
    moment, (shortest, longest) = run[0].moment, CUTAWAY_SECONDS
    if not (natural := [(segment.start, segment.end) for segment in run if segment.natural]):
        return []
    elsewhere = moment.told and not any(line.units or line.marks for line in moment.lines)
    shown = within(
        natural, natural[0][0] + (0 if elsewhere and not moment.picture else TABLE_SECONDS), math.inf
    )
    calm = without(shown, [(start, end + TABLE_SECONDS) for start, end in stirring])
    return [(start, min(end, start + longest)) for start, end in calm if end - start >= shortest]


def turn_name(turn: int) -> str:
    return f"Turn {turn}" if turn else "Set-up"


def chapters_of(segments: Sequence[Segment]) -> list[Chapter]:
    """One for each turn. The first takes in the title card, and the last the result card."""
    turns = [
        (turn, sum(each.seconds for each in run))
        for turn, run in groupby(segments, lambda each: each.moment.turn)
    ]
    ends = [CARD_SECONDS + end for end in accumulate(length for _, length in turns)]
    if ends:
        ends[-1] += CARD_SECONDS
    return [
        Chapter(start, end, turn_name(turn))
        for start, end, (turn, _) in zip([0.0, *ends], ends, turns, strict=False)
    ]
