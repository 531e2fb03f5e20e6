"""What a report says, whatever its form."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime

from battle.disputes.card import verdict_photo
from battle.film.screen import Screen
from battle.overlay.illustration import blank, decoded, encoded, illustrated
from battle.report.forces import Tally, UnitRow
from battle.report.losses import losses_chart
from battle.saved.entries import JournalEntry, Told
from battle.saved.saved_game import SavedGame
from battle.saved.turns import Played, actions_played
from rules.offers import Standing
from rules.state import Result
from rules.story import PUBLIC
from vision.overhead import Overhead, Region

KEY_PHOTOS = 4
PICTURE_WIDTH, SHOWN_WIDTH = 1600, 1100


@dataclass(frozen=True)
class Illustration:
    name: str  # as a file
    content: bytes
    caption: str


@dataclass(frozen=True)
class SideRows:
    name: str
    colour: str
    troops: list[UnitRow]


@dataclass(frozen=True)
class Turn:
    number: int
    map: Illustration
    photos: list[Illustration]
    story: list[list[Told]]  # a paragraph for each action


@dataclass(frozen=True)
class LuckRow:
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
    forces: list[SideRows]
    turns: list[Turn]
    losses: Illustration
    luck_rows: list[LuckRow]
    disputes: list[Illustration]

    @property
    def pictures(self) -> list[Illustration]:
        return [*(p for turn in self.turns for p in (turn.map, *turn.photos)), self.losses, *self.disputes]


def gather(saved_game: SavedGame) -> Contents:
    seat = saved_game.reader(PUBLIC)
    actions = actions_played(saved_game, seat)
    first, last = actions[0].entry, saved_game.state(actions[-1].entry.id)
    tally, lost = Tally(), {turn: Counter[str]() for turn in range(last.turn + 1)}
    for action in actions:
        summary = saved_game.summary(saved_game.state(action.entry.id), seat)
        lost[min(_costliest_turn(action), last.turn)] += tally.count(summary.units)
    lost[0].clear()  # the forces were only being made up
    lost_by_turn = dict(enumerate(itertools.accumulate(lost.values())))
    fights = [
        a for a in actions if _weight(a.lines) and any(line.topic in ("fire", "melee") for line in a.lines)
    ]
    key = {
        action.entry.id for action in sorted(fights, key=lambda action: -_weight(action.lines))[:KEY_PHOTOS]
    }
    turns = []
    for turn in sorted({turn for action in actions for turn in (action.turn, action.entry.turn)}):
        story = [action.told[turn] for action in actions if turn in action.told]
        shown = [action for action in actions if action.entry.id in key and _costliest_turn(action) == turn]
        latest = [action.entry for action in actions if action.turn <= turn][-1] if turn else first
        turns.append(
            Turn(
                turn,
                _map(saved_game, seat, turn, latest, story),
                [photo for each in shown if (photo := _photo(saved_game, seat, each.entry, each.lines))],
                [kept for lines in story if (kept := _paragraph(lines))],
            )
        )
    forces = [
        SideRows(name, saved_game.colours[side], tally.rows(side, saved_game.sides))
        for side, name in saved_game.sides.items()
    ]
    chart = losses_chart(lost_by_turn, saved_game.sides, saved_game.colours)
    return Contents(
        title=saved_game.title,
        rules=saved_game.rules.title,
        credit=saved_game.rules.credit,
        date=f"{datetime.fromtimestamp(first.began):%d %B %Y}".lstrip("0"),
        result=saved_game.result(last),
        standing=summary.standing,
        forces=[force for force in forces if force.troops],
        turns=turns,
        losses=Illustration(
            "losses.png", encoded(chart, ".png"), "Each side's losses by the end of each turn."
        ),
        luck_rows=_luck_rows(saved_game, [line for action in actions for line in action.lines]),
        disputes=[
            Illustration(
                f"dispute-{verdict.id}.jpg",
                verdict_photo(saved_game, verdict.id),
                saved_game.worded(
                    " ".join([f"{verdict.when.capitalize()}.", verdict.sentence, *verdict.details])
                ),
            )
            for verdict, _ in saved_game.verdicts()
        ],
    )


def _weight(lines: list[Told]) -> float:
    return sum(line.weight for line in lines)


def _costliest_turn(action: Played) -> int:
    """An action that ends a turn may go on to fighting at the start of the next."""
    fighting = {
        turn: _weight([line for line in lines if line.topic in ("fire", "melee", "morale", "loss")])
        for turn, lines in action.told.items()
    }
    return max([action.turn, *fighting], key=lambda turn: fighting.get(turn, 0))


def _paragraph(lines: list[Told]) -> list[Told]:
    """An action without its working. A shot is told even if it missed, and a close call only with its outcome."""
    shot = next((line for line in lines if line.topic == "fire"), None)
    kept = [line for line in lines if line is shot or not (line.minor or line.topic == "turn")]
    return [line for line in lines if line.topic != "turn"] if _only_calls(kept) else kept


def _only_calls(lines: list[Told]) -> bool:
    return {line.topic for line in lines} == {"verdict"}


def _map(
    saved_game: SavedGame, seat: str, turn: int, last: JournalEntry, story: list[list[Told]]
) -> Illustration:
    state = saved_game.state_shown(last.id)
    scene = saved_game.scene(state, seat, drawn=True)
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
    when = "after" if state.turn > turn or state.result else "during"
    caption = f"The table {when} turn {turn}. Blue arrows are moves, and orange ones are attacks."
    return Illustration(
        f"turn-{turn}.jpg", encoded(pixels), caption if turn else "The table as it was set up."
    )


def _photo(saved_game: SavedGame, seat: str, entry: JournalEntry, lines: list[Told]) -> Illustration | None:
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
    return Illustration(
        f"moment-{entry.id}.jpg", encoded(illustrated(pixels, region, scene, SHOWN_WIDTH)), caption
    )


def _luck_rows(saved_game: SavedGame, lines: list[Told]) -> list[LuckRow]:
    luck_rows = []
    for side, name in saved_game.sides.items():
        if rolls := [luck for line in lines for luck in line.luck if luck.side == side]:
            expected, got = sum(luck.expected for luck in rolls), sum(luck.got for luck in rolls)
            spread = math.sqrt(sum(luck.variance for luck in rolls))
            swing = (got - expected) / spread if spread else 0.0
            word = "lucky" if swing > 0 else "unlucky"
            verdict = "about par" if abs(swing) < 1 else word if abs(swing) < 2 else f"very {word}"
            luck_rows.append(LuckRow(name, expected, got, verdict))
    return luck_rows
