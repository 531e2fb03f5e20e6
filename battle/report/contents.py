"""What a report says, whatever its form."""

import itertools
import math
from dataclasses import dataclass, replace
from datetime import datetime

import cv2

from battle.chronicle import Chronicle
from battle.entries import Entry, Told
from battle.illustration import blank, decoded, encoded, illustrated
from battle.report.losses import losses_chart
from battle.verdict_card import verdict_photo
from rules.offers import Standing
from rules.state import Result
from rules.story import PUBLIC
from vision.overhead import Region

KEY_PHOTOS = 4
PICTURE_WIDTH, SHOWN_WIDTH = 1400, 900


@dataclass(frozen=True)
class Picture:
    name: str  # as a file
    content: bytes
    caption: str


@dataclass(frozen=True)
class Troops:
    name: str
    type: str
    began: int
    ended: int
    fate: str


@dataclass(frozen=True)
class Force:
    name: str
    colour: str
    troops: list[Troops]


@dataclass(frozen=True)
class Turn:
    number: int
    map: Picture
    photos: list[Picture]
    story: list[list[Told]]  # a paragraph for each action


@dataclass(frozen=True)
class Fortune:
    side: str
    expected: float
    got: float
    verdict: str


@dataclass(frozen=True)
class Contents:
    title: str
    rules: str
    credit: str
    date: str
    result: Result | None
    standing: list[Standing]
    forces: list[Force]
    turns: list[Turn]
    losses: Picture
    fortunes: list[Fortune]
    disputes: list[Picture]

    @property
    def pictures(self) -> list[Picture]:
        return [*(p for turn in self.turns for p in (turn.map, *turn.photos)), self.losses, *self.disputes]


def gather(chronicle: Chronicle) -> Contents:
    seat, entries = chronicle.reader(PUBLIC), chronicle.entries()
    told = {entry.id: chronicle.lines(entry, seat) for entry in entries}
    by_turn = {turn: list(group) for turn, group in itertools.groupby(entries, lambda entry: entry.turn)}
    # The first column is the set-up; each of the others is the end of a turn.
    ends = [entries[0], *(group[-1] for turn, group in by_turn.items() if turn)]
    cards = [chronicle.rules.summary(chronicle.state(entry.id), seat).units for entry in ends]
    last = chronicle.state(entries[-1].id)
    weights = {entry.id: sum(line.weight for line in told[entry.id]) for entry in entries}
    key = {
        entry for entry in sorted(weights, key=lambda entry: -weights[entry])[:KEY_PHOTOS] if weights[entry]
    }
    first = {card.id: card.strength for column in reversed(cards) for card in column}
    forces = [
        Force(
            name,
            chronicle.colours[side],
            [
                Troops(
                    card.name,
                    card.type,
                    first[card.id],
                    card.strength,
                    ", ".join(card.badges) if card.lost else "",
                )
                for card in cards[-1]
                if card.side == side
            ],
        )
        for side, name in chronicle.sides.items()
    ]
    chart = losses_chart(cards, [entry.turn for entry in ends], chronicle.sides, chronicle.colours)
    return Contents(
        title=chronicle.title,
        rules=chronicle.rules.title,
        credit=chronicle.rules.credit,
        date=f"{datetime.fromtimestamp(entries[0].began):%d %B %Y}".lstrip("0"),
        result=last.result,
        standing=chronicle.rules.summary(last, seat).standing,
        forces=[force for force in forces if force.troops],
        turns=[
            Turn(
                turn,
                _map(chronicle, seat, group[-1], [line for entry in group for line in told[entry.id]]),
                [photo for e in group if e.id in key and (photo := _photo(chronicle, seat, e, told[e.id]))],
                [
                    lines
                    for entry in group
                    if (lines := [line for line in told[entry.id] if line.topic != "turn"])
                ],
            )
            for turn, group in by_turn.items()
        ],
        losses=Picture("losses.png", encoded(chart, ".png"), "Each side's losses by the end of each turn."),
        fortunes=_fortunes(chronicle, [line for lines in told.values() for line in lines]),
        disputes=[
            Picture(
                f"dispute-{verdict.id}.jpg",
                verdict_photo(chronicle, verdict.id),
                chronicle.worded(" ".join([f"Turn {verdict.turn}.", verdict.sentence, *verdict.details])),
            )
            for verdict, _ in chronicle.verdicts()
        ],
    )


def _map(chronicle: Chronicle, seat: str, last: Entry, lines: list[Told]) -> Picture:
    scene = chronicle.scene(chronicle.state(last.id), seat, drawn=True)
    arrows = [
        mark.model_copy(update={"text": ""})
        for line in lines
        for mark in line.marks
        if mark.shape == "line" and mark.purpose in ("trail", "fire", "melee")
    ]
    cards = [card.model_copy(update={"acted": False}) for card in scene.cards]
    region = Region.of_table(scene.table.size)
    pixels = illustrated(
        blank(region, PICTURE_WIDTH), region, replace(scene, marks=arrows, cards=cards), SHOWN_WIDTH
    )
    caption = f"The table after turn {last.turn}. Blue arrows are moves, and orange ones are attacks."
    return Picture(
        f"turn-{last.turn}.jpg", encoded(pixels), caption if last.turn else "The table as it was set up."
    )


def _photo(chronicle: Chronicle, seat: str, entry: Entry, lines: list[Told]) -> Picture | None:
    """A close-up of an action, where there was a camera."""
    state, units = chronicle.state(entry.id), frozenset(unit for line in lines for unit in line.units)
    drawn = [mark for line in lines for mark in line.marks]
    points = [stand.at.point for unit in units for stand in state.table.of(unit)]
    points += [point for mark in drawn if mark.shape != "area" for point in mark.points[0]]
    if not points or (jpeg := chronicle.picture(entry.id)) is None:
        return None
    whole, table, region = decoded(jpeg), Region.of_table(state.table.size), Region.around(points, 7, 16 / 9)
    scale = whole.shape[1] / table.width
    size = (round(region.width * scale), round(region.depth * scale))
    centre = (
        (region.left - table.left) * scale + (size[0] - 1) / 2,
        (table.far - region.far) * scale + (size[1] - 1) / 2,
    )
    pixels = blank(region, PICTURE_WIDTH)
    pixels[:] = cv2.resize(
        cv2.getRectSubPix(whole, size, centre), pixels.shape[1::-1], interpolation=cv2.INTER_CUBIC
    )
    scene = replace(chronicle.scene(state, seat), marks=drawn, chosen=units)
    caption = max(lines, key=lambda line: line.weight).text
    return Picture(
        f"moment-{entry.id}.jpg", encoded(illustrated(pixels, region, scene, SHOWN_WIDTH)), caption
    )


def _fortunes(chronicle: Chronicle, lines: list[Told]) -> list[Fortune]:
    fortunes = []
    for side, name in chronicle.sides.items():
        if rolls := [luck for line in lines for luck in line.luck if luck.side == side]:
            expected, got = sum(luck.expected for luck in rolls), sum(luck.got for luck in rolls)
            spread = math.sqrt(sum(luck.variance for luck in rolls))
            swing = (got - expected) / spread if spread else 0.0
            word = "lucky" if swing > 0 else "unlucky"
            verdict = "about par" if abs(swing) < 1 else word if abs(swing) < 2 else f"very {word}"
            fortunes.append(Fortune(name, expected, got, verdict))
    return fortunes
