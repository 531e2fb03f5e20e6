"""What a report says, whatever its form."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from battle.disputes.card import verdict_photo
from battle.film.screen import Screen
from battle.film.table_pictures import points_of, without_words
from battle.film.tag_cover import TagCover, tag_outlines
from battle.overlay.illustration import blank, decoded, encoded, illustrated
from battle.report.losses import losses_chart
from battle.saved.entries import JournalEntry, Told
from battle.saved.saved_game import SavedGame
from battle.saved.turns import actions_played
from battle.story.moments import Moment, Story
from battle.story.tally import UnitRow
from rules.kit.actions import holding
from rules.offers import Standing
from rules.state import Result
from rules.story import PUBLIC
from rules.words import listed
from vision.overhead import Overhead, Region

KEY_PHOTOS = 4
MOST_TOLD, QUIETLY_TOLD = 6, 3  # moments in a turn's account, and in that of one where little happened
WORTH_TELLING = 0.5  # more interest than a plain move, a miss or a loose roll has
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
    players: str
    troops: list[UnitRow]


@dataclass(frozen=True)
class Turn:
    number: int
    began: str  # by the clock
    map: Illustration
    photos: list[Illustration]
    story: list[list[Told]]  # a paragraph for each action
    account: list[str]  # what mattered, in a sentence or two for each moment
    remarks: list[Illustration]


@dataclass(frozen=True)
class LuckRow:
    side: str
    expected: float
    got: float
    verdict: str


@dataclass(frozen=True)
class Contents:
    title: str
    subtitle: str
    credit: str
    date: str
    result: Result | None
    standing: list[Standing]
    forces: list[SideRows]
    turns: list[Turn]
    losses: Illustration
    luck_rows: list[LuckRow]
    disputes: list[Illustration]
    departures: str  # from the printed rules

    @property
    def pictures(self) -> list[Illustration]:
        of_turns = [p for turn in self.turns for p in (turn.map, *turn.photos, *turn.remarks) if p.content]
        return [*of_turns, self.losses, *self.disputes]


def gather(saved_game: SavedGame) -> Contents:
    seat = saved_game.reader(PUBLIC)
    actions = actions_played(saved_game, seat)
    first, last = actions[0].entry, saved_game.state(actions[-1].entry.id)
    story = Story(seat)
    moments, summary = story.moments(saved_game), saved_game.summary(last, seat)
    lost_by_turn = {turn: Counter[str]() for turn in range(last.turn + 1)}
    for action in actions:
        for turn in range(min(action.costliest_turn, last.turn), last.turn + 1):
            lost_by_turn[turn] = story.tally(action.entry).lost
    tally = story.tally(actions[-1].entry)
    fights = [
        each for each in moments if each.kind == "fight" and each.chosen is not False and _weight(each.lines)
    ]
    key = {each.key for each in sorted(fights, key=lambda each: -each.interest)[:KEY_PHOTOS]}
    # A game may begin on a bare table, and have its units added in play.
    entries = (action.entry for action in actions)
    deployed = next((entry for entry in entries if saved_game.state(entry.id).table.stands), first)
    turns = []
    for turn in sorted({turn for action in actions for turn in (action.turn, action.entry.turn)}):
        log = [action.told[turn] for action in actions if turn in action.told]
        in_turn = [moment for moment in moments if moment.turn == turn]
        latest = [action.entry for action in actions if action.turn <= turn][-1] if turn else deployed
        turns.append(
            Turn(
                turn,
                time_of_day(log[0][0].time if log and turn else latest.began if turn else first.began),
                _map(saved_game, seat, turn, latest, log),
                [photo for each in in_turn if each.key in key and (photo := _photo(saved_game, seat, each))],
                [kept for lines in log if (kept := _paragraph(lines))],
                list(story.retold(saved_game, _worth_telling(in_turn))),
                [_remark(saved_game, moment) for moment in in_turn if moment.remark],
            )
        )
    forces = [
        SideRows(side.name, side.colour, side.players, tally.rows(side.side, saved_game.sides))
        for side in moments[-1].scoreboard.sides
    ]
    played, lines = (
        {action.entry.id for action in actions},
        [line for action in actions for line in action.lines],
    )
    chart = losses_chart(lost_by_turn, saved_game.sides, saved_game.colours)
    return Contents(
        title=saved_game.title,
        subtitle=saved_game.subtitle,
        credit=saved_game.rules.credit,
        date=_when(first.began, actions[-1].entry.ended if last.result else moments[-1].time),
        result=saved_game.result(last),
        standing=summary.standing,
        forces=[force for force in forces if force.troops],
        turns=turns,
        losses=Illustration(
            "losses.png", encoded(chart, ".png"), "Each side's losses by the end of each turn."
        ),
        luck_rows=_luck_rows(saved_game, lines),
        departures=_departures(lines) if saved_game.rules.credit else "",
        disputes=[
            Illustration(
                f"dispute-{verdict.id}.jpg",
                verdict_photo(saved_game, verdict.id),
                saved_game.worded(
                    verdict.uncited(
                        " ".join([f"{verdict.when.capitalize()},", verdict.sentence, *verdict.details])
                    )
                ),
            )
            for verdict, _ in saved_game.verdicts()
            if verdict.entry in played  # or its photo would show an action that was undone
        ],
    )


def time_of_day(time: float) -> str:
    return f"{datetime.fromtimestamp(time):%H:%M}"


def _when(began: float, ended: float) -> str:
    """The second day is named only if the game was put away overnight."""
    start, end = (
        f"{day.day} {day:%B %Y}, {day:%H:%M}" for day in map(datetime.fromtimestamp, (began, ended))
    )
    return start if start == end else f"{start} to {end if ended - began > 12 * 3600 else time_of_day(ended)}"


def _departures(lines: Sequence[Told]) -> str:
    """What decided any line, other than the printed rules."""
    rulings = [str(number) for number in sorted({number for line in lines for number in line.rulings})]
    grounds = {
        f"Vedette's ruling{'s' * (len(rulings) > 1)} {listed(rulings)}": rulings,
        "house values": any(set(line.house) - set(line.club) for line in lines),
        "the club's own values": any(line.club for line in lines),
    }
    used = "; ".join(holding(grounds))
    return used and f"Beyond the printed rules, this game used: {used}. The log says where."


def _weight(lines: Sequence[Told]) -> float:
    return sum(line.weight for line in lines)


def _worth_telling(moments: Sequence[Moment]) -> list[Moment]:
    """A turn's cards, whatever the umpire chose or reworded, and the few other moments that mattered most."""
    told = [each for each in moments if each.caption and each.chosen is not False]
    told = [each for each in told if each.kind not in ("remark", "verdict", "result")]
    ranked = sorted(told, key=lambda each: -each.interest)
    best = [each for each in ranked[:MOST_TOLD] if each.interest > WORTH_TELLING] or ranked[:QUIETLY_TOLD]
    keys = {each.key for each in best}
    return [each for each in told if each.key in keys or each.kind == "card" or each.chosen or each.reworded]


def _remark(saved_game: SavedGame, moment: Moment) -> Illustration:
    """A note alone has no picture."""
    caption = f"{moment.caption} — {moment.author}" if moment.caption else f"Photo: {moment.author}"
    return Illustration(f"{moment.key}.jpg", saved_game.journal.picture(moment.picture) or b"", caption)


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
    lasting = [mark for mark in scene.marks if mark.purpose in ("objective", "marker")]
    cards = [card.model_copy(update={"acted": False, "brief": ""}) for card in scene.cards]
    region = Region.of_table(scene.table.size)
    pixels = illustrated(
        blank(region, PICTURE_WIDTH),
        region,
        replace(scene, marks=[*lasting, *arrows], cards=cards),
        SHOWN_WIDTH,
    )
    when = "after" if state.turn > turn or state.result else "during"
    caption = f"The table {when} turn {turn}. Blue arrows are moves, and orange ones are attacks."
    return Illustration(
        f"turn-{turn}.jpg", encoded(pixels), caption if turn else "The table as it was set up."
    )


def _photo(saved_game: SavedGame, seat: str, moment: Moment) -> Illustration | None:
    """A close-up of an action, where there was a camera."""
    entry, lines, caption = moment.entry, moment.lines, moment.caption
    state, units = saved_game.state(entry.id), frozenset(unit for line in lines for unit in line.units)
    drawn = [mark for line in lines for mark in line.marks]
    points = points_of(lines, state.table)
    if not points or (jpeg := saved_game.picture(entry.id)) is None:
        return None
    screen = Screen(state.table.size, 1080)
    region = screen.close_on(points)
    pixels = screen.cropped(Overhead(decoded(jpeg), Region.of_table(state.table.size)), region)
    if saved_game.settings.hide_tags:
        outlines = tag_outlines(saved_game.setup.roster(), state.table)
        pixels = TagCover().covered(Overhead(pixels, region), outlines)
    scene = replace(saved_game.scene(state, seat), marks=without_words(drawn), chosen=units)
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
