"""What a report says, whatever its form."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime

from battle.disputes.card import verdict_photo
from battle.film.screen import Screen
from battle.overlay.illustration import blank, decoded, encoded, illustrated
from battle.report.losses import Tally, losses_chart
from battle.saved.entries import Entry, Told
from battle.saved.saved_game import SavedGame
from rules.offers import Standing
from rules.state import Result
from rules.story import PUBLIC
from vision.overhead import Overhead, Region

KEY_PHOTOS = 4
PICTURE_WIDTH, SHOWN_WIDTH = 1600, 1100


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


def gather(saved_game: SavedGame) -> Contents:
    seat, entries = saved_game.reader(PUBLIC), saved_game.entries()
    told = {entry.id: saved_game.lines(entry, seat) for entry in entries}
    by_turn = {turn: list(group) for turn, group in itertools.groupby(entries, lambda entry: entry.turn)}
    tally, lost_by_turn = Tally(), {0: Counter[str]()}
    for entry in entries:
        summary = saved_game.summary(saved_game.state(entry.id), seat)
        tally.count(summary.units)
        if entry.parent and entry.turn:
            lost_by_turn[entry.turn] = tally.lost.copy()
    last = saved_game.state(entries[-1].id)
    stories = _stories(entries, told)
    weights = {
        entry: sum(line.weight for line in lines)
        for entry, lines in told.items()
        if any(line.topic in ("fire", "melee") for line in lines)
    }
    key = sorted(filter(weights.get, weights), key=lambda entry: -weights[entry])[:KEY_PHOTOS]
    forces = [
        Force(
            name,
            saved_game.colours[side],
            [
                Troops(
                    card.name,
                    card.type,
                    tally.began[card.id],
                    card.strength,
                    ", ".join(card.badges) if card.lost else "",
                )
                for card in summary.units
                if card.side == side
            ],
        )
        for side, name in saved_game.sides.items()
    ]
    chart = losses_chart(lost_by_turn, saved_game.sides, saved_game.colours)
    return Contents(
        title=saved_game.title,
        rules=saved_game.rules.title,
        credit=saved_game.rules.credit,
        date=f"{datetime.fromtimestamp(entries[0].began):%d %B %Y}".lstrip("0"),
        result=saved_game.result(last),
        standing=summary.standing,
        forces=[force for force in forces if force.troops],
        turns=[
            Turn(
                turn,
                # A camera's places are first written down by the action that follows the set-up.
                _map(
                    saved_game,
                    seat,
                    turn,
                    group[-1] if turn else entries[min(len(group), len(entries) - 1)],
                    stories[turn],
                ),
                [photo for e in group if e.id in key and (photo := _photo(saved_game, seat, e, told[e.id]))],
                [kept for lines in stories[turn] if (kept := [line for line in lines if not line.minor])],
            )
            for turn, group in by_turn.items()
        ],
        losses=Picture("losses.png", encoded(chart, ".png"), "Each side's losses by the end of each turn."),
        fortunes=_fortunes(saved_game, [line for lines in told.values() for line in lines]),
        disputes=[
            Picture(
                f"dispute-{verdict.id}.jpg",
                verdict_photo(saved_game, verdict.id),
                saved_game.worded(
                    " ".join([f"{verdict.when.capitalize()}.", verdict.sentence, *verdict.details])
                ),
            )
            for verdict, _ in saved_game.verdicts()
        ],
    )


def _stories(entries: list[Entry], told: dict[int, list[Told]]) -> dict[int, list[list[Told]]]:
    """Each turn's lines, action by action. An action that ends one turn and starts the next is told in both."""
    stories: dict[int, list[list[Told]]] = {entry.turn: [] for entry in entries}
    for before, entry in itertools.pairwise(entries):
        lines = told[entry.id]
        cut = next(
            (at for at, line in enumerate(lines) if line.topic == "turn" and entry.turn != before.turn), 0
        )
        stories[before.turn].append(lines[:cut])
        stories[entry.turn].append([line for line in lines[cut:] if line.topic != "turn"])
    return stories


def _map(saved_game: SavedGame, seat: str, turn: int, last: Entry, story: list[list[Told]]) -> Picture:
    scene = saved_game.scene(saved_game.state(last.id), seat, drawn=True)
    arrows = [
        mark.model_copy(update={"text": ""})
        for line in itertools.chain(*story)
        for mark in line.marks
        if mark.shape == "line" and mark.purpose in ("trail", "fire", "melee")
    ]
    cards = [card.model_copy(update={"acted": False, "brief": ""}) for card in scene.cards]
    region = Region.of_table(scene.table.size)
    pixels = illustrated(
        blank(region, PICTURE_WIDTH), region, replace(scene, marks=arrows, cards=cards), SHOWN_WIDTH
    )
    caption = f"The table after turn {turn}. Blue arrows are moves, and orange ones are attacks."
    return Picture(f"turn-{turn}.jpg", encoded(pixels), caption if turn else "The table as it was set up.")


def _photo(saved_game: SavedGame, seat: str, entry: Entry, lines: list[Told]) -> Picture | None:
    """A close-up of an action, where there was a camera."""
    state, units = saved_game.state(entry.id), frozenset(unit for line in lines for unit in line.units)
    drawn = [mark for line in lines for mark in line.marks]
    points = [stand.at.point for unit in units for stand in state.table.of(unit)]
    points += [point for mark in drawn if mark.shape != "area" for point in mark.points[0]]
    if not points or (jpeg := saved_game.picture(entry.id)) is None:
        return None
    screen = Screen(state.table.size, 1080)
    region = screen.close_on(points)
    pixels = screen.cropped(Overhead(decoded(jpeg), Region.of_table(state.table.size)), region)
    scene = replace(saved_game.scene(state, seat), marks=drawn, chosen=units)
    caption = max(lines, key=lambda line: line.weight).text
    return Picture(
        f"moment-{entry.id}.jpg", encoded(illustrated(pixels, region, scene, SHOWN_WIDTH)), caption
    )


def _fortunes(saved_game: SavedGame, lines: list[Told]) -> list[Fortune]:
    fortunes = []
    for side, name in saved_game.sides.items():
        if rolls := [luck for line in lines for luck in line.luck if luck.side == side]:
            expected, got = sum(luck.expected for luck in rolls), sum(luck.got for luck in rolls)
            spread = math.sqrt(sum(luck.variance for luck in rolls))
            swing = (got - expected) / spread if spread else 0.0
            word = "lucky" if swing > 0 else "unlucky"
            verdict = "about par" if abs(swing) < 1 else word if abs(swing) < 2 else f"very {word}"
            fortunes.append(Fortune(name, expected, got, verdict))
    return fortunes
