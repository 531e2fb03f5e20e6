"""A game's story, moment by moment. An action that was wholly secret leaves no trace, not even a pause."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean
from typing import Literal

from battle.saved.entries import JournalEntry, Told
from battle.saved.saved_game import SavedGame
from battle.saved.turns import Played, actions_played
from battle.story.captions import Units, caption, catches_troops
from battle.story.edits import read_edits
from battle.story.remarks import Remark, RemarkView, read_remarks
from battle.story.scoreboard import Scoreboard, scoreboard
from battle.story.tally import Tally
from rules.offers import Summary
from rules.story import PUBLIC, Die

Kind = Literal["fight", "move", "card", "verdict", "remark", "result", "other"]

# Besides the weights that the rules give.
INTEREST: dict[Kind, float] = {
    "result": 100,
    "remark": 6,
    "verdict": 1,
    "card": 0.6,
    "fight": 0.4,
    "move": 0.3,
}
LETTERS_A_SECOND = 18  # that people read
PHOTO_SECONDS = 4.0


@dataclass(frozen=True)
class Moment:
    key: str  # the same for as long as the game is kept
    kind: Kind
    time: float
    turn: int
    entry: JournalEntry  # whose state is shown
    scoreboard: Scoreboard
    caption: str = ""  # empty where the table changed, but there is nothing to say
    lines: Sequence[Told] = ()
    remark: Remark | None = None
    author: str = ""  # of a remark
    chosen: bool | None = None  # by the umpire, for the highlights or against
    reworded: bool = False

    @property
    def picture(self) -> int | None:
        return self.remark.picture if self.remark else None

    @property
    def remark_view(self) -> RemarkView | None:
        if not (remark := self.remark):
            return None
        return RemarkView(id=remark.id, author=self.author, text=self.caption, has_photo=bool(remark.picture))

    @property
    def played(self) -> bool:
        """It comes of an action, and was not added between two."""
        return self.kind not in ("remark", "verdict")

    @property
    def told(self) -> bool:
        return bool(self.caption or self.picture)

    @property
    def interest(self) -> float:
        return (INTEREST.get(self.kind, 0.1) + sum(line.weight for line in self.lines)) * self.told

    @property
    def dice(self) -> list[Die]:
        """The roll that decided it, or in a melee those of both sides."""
        rolls = [line for line in self.lines if line.dice and line.topic not in ("loss", "move", "card")]
        decisive = max(rolls, key=lambda line: line.weight, default=None)
        if decisive and decisive.topic == "melee":
            return [die for line in rolls if line.topic == "melee" for die in line.dice]
        return decisive.dice if decisive else []

    @property
    def reading_time(self) -> float:
        reading = 1.2 + len(self.caption) / LETTERS_A_SECOND + 0.7 * bool(self.dice)
        return max(reading, PHOTO_SECONDS if self.picture else 0)


@dataclass(frozen=True)
class _Books:
    """How an action left the game."""

    summary: Summary
    units: Units
    tally: Tally
    seats: dict[str, str]  # the side of each


class Story:
    """Remembers the books of each action that it has read, so that a game in play is quick to tell again."""

    def __init__(self, seat: str = PUBLIC) -> None:
        self._seat = seat
        self._books: dict[int, _Books] = {}

    def tally(self, entry: JournalEntry) -> Tally:
        """The losses up to an action that has been told."""
        return self._books[entry.id].tally

    def retold(self, saved_game: SavedGame, moments: Sequence[Moment]) -> Iterator[str]:
        """Their captions, but that units which left the field one after another share a sentence."""
        for leaving, grouped in groupby(moments, self._is_departure):
            run = list(grouped)
            if leaving:
                before, after = self._books[run[0].entry.parent or 0], self._books[run[-1].entry.id]
                lines = [line for moment in run for line in moment.lines]
                yield saved_game.worded(caption(lines, before.units, after.units))
            else:
                yield from (moment.caption for moment in run)

    def _is_departure(self, moment: Moment) -> bool:
        if moment.kind != "move" or moment.reworded:
            return False
        before, after = (
            self._books[each or 0].units.cards for each in (moment.entry.parent, moment.entry.id)
        )
        return any(card.lost and unit in before and not before[unit].lost for unit, card in after.items())

    def moments(self, saved_game: SavedGame, *, dropped: bool = False) -> list[Moment]:
        """In order. A remark that was dropped, or that followed an undone action, is given only with `dropped`."""
        actions, moments = actions_played(saved_game, self._seat), list[Moment]()
        for action in actions:
            self._read_books(saved_game, action)
        for before, action in zip([None, *actions], actions, strict=False):
            moments += self._of_action(saved_game, before, action)
        if moments[-1].scoreboard.counts_points:  # which a free game begins to do with its first
            moments = [replace(moment, scoreboard=moment.scoreboard.in_points()) for moment in moments]
        standing = {action.entry.id for action in actions}
        moments += [*_verdicts(saved_game, moments, standing), *_remarks(saved_game, moments, standing)]
        edits, edited = read_edits(saved_game.journal), []
        for moment in sorted(moments, key=lambda moment: moment.time):
            if edit := edits.get(moment.key):
                chosen = moment.chosen if edit.chosen is None else edit.chosen
                words = edit.caption or moment.caption
                moment = replace(moment, chosen=chosen, caption=words, reworded=bool(edit.caption))
            if dropped or not (moment.remark and moment.chosen is False):
                edited.append(moment)
        return edited

    def _read_books(self, saved_game: SavedGame, action: Played) -> None:
        if (entry := action.entry).id in self._books:
            return
        state = saved_game.state(entry.id)
        summary = saved_game.rules.summary(state, self._seat)
        if entry.parent:  # books are kept all night, so they share the cards that an action left alone
            before = self._books[entry.parent].units.cards
            cards = [before[card.id] if before.get(card.id) == card else card for card in summary.units]
            summary = summary.model_copy(update={"units": cards})
        tally = self._books[entry.parent].tally.copy() if entry.parent else Tally()
        if entry.id in entry.amended:
            tally.muster(summary.units)
        tally.count(summary.units)
        if not action.turn:
            tally.lost.clear()  # the forces were only being made up
        centres = {
            card.id: (fmean(stand.at.x for stand in stands), fmean(stand.at.y for stand in stands))
            for card in summary.units
            if (stands := state.table.of(card.id))
        }
        units = Units({card.id: card for card in summary.units}, centres)
        seats = {seat.key: seat.side for seat in saved_game.rules.seats(state)}
        self._books[entry.id] = _Books(summary, units, tally, seats)

    def _of_action(self, saved_game: SavedGame, before: Played | None, action: Played) -> Iterator[Moment]:
        entry = action.entry

        def moment(
            key: str, kind: Kind, turn: int, time: float, shown: JournalEntry, lines: list[Told]
        ) -> Moment:
            books = self._books[shown.id]
            board = scoreboard(saved_game, books.summary, books.tally.lost, books.seats)
            text = _quoted(lines) if kind in ("card", "result") else ""
            return Moment(f"{key}-{entry.id}", kind, time, turn, shown, board, text, lines)

        if before is None:
            yield moment("action", "other", entry.turn, entry.ended, entry, [])
            return
        old, new = self._books[before.entry.id].units, self._books[entry.id].units
        deeds = [line for line in action.lines if line.topic not in ("card", "result")]
        for turn, lines in action.told.items():
            ended, shown = entry.ended if turn == max(action.told) else lines[-1].time, None
            if cards := [line for line in lines if line.topic == "card"]:
                # A card is shown as it is drawn, though its troops may be long in arriving.
                shown = before.entry if cards[0].time < ended and turn == min(action.told) else entry
                yield moment(f"card-{turn}", "card", turn, cards[0].time, shown, cards)
            # The books show only what the whole action cost, so all its fighting is told in one turn.
            if turn == action.costliest_turn and (text := saved_game.worded(caption(deeds, old, new))):
                yield replace(moment("action", _kind(deeds), turn, ended, entry, deeds), caption=text)
            elif shown is not entry:
                yield moment(f"turn-{turn}", "other", turn, ended, entry, [])
            if results := [line for line in lines if line.topic == "result"]:
                yield moment("result", "result", turn, ended, entry, results)


def _quoted(lines: Sequence[Told]) -> str:
    """A card's words, and what came of it, but not where its troops were to be put."""
    return " ".join(line.text for line in [lines[0], *(line for line in lines[1:2] if not line.weight)])


def _kind(lines: Sequence[Told]) -> Kind:
    topics = {line.topic for line in lines}
    if topics & {"fire", "melee", "loss"} or any(map(catches_troops, lines)):
        return "fight"
    return "move" if "move" in topics else "other"


def _at(moments: Sequence[Moment], time: float, key: str, kind: Kind) -> Moment:
    """A moment on the table as it then stood, with nothing yet to say."""
    last = moments[max(0, bisect_right(moments, time, key=lambda moment: moment.time) - 1)]
    return Moment(key, kind, max(time, last.time), last.turn, last.entry, last.scoreboard)


def _verdicts(saved_game: SavedGame, moments: Sequence[Moment], standing: set[int]) -> Iterator[Moment]:
    for verdict, _ in saved_game.verdicts():
        if verdict.entry in standing:
            answered = f"Disputed. {verdict.title}: {verdict.value}. {verdict.asked} {verdict.answer}."
            text = verdict.uncited(answered if verdict.asked and verdict.answer else verdict.sentence)
            said = saved_game.worded(Told(text=text, topic="verdict", marks=verdict.marks, time=verdict.time))
            moment = _at(moments, verdict.time, f"verdict-{verdict.id}", "verdict")
            yield replace(moment, caption=said.text, lines=[said])


def _remarks(saved_game: SavedGame, moments: Sequence[Moment], standing: set[int]) -> Iterator[Moment]:
    if remarks := read_remarks(saved_game.journal):
        names = saved_game.seat_names() | {
            key: name for key, name in saved_game.settings.players.items() if name
        }
        for remark in remarks:
            yield replace(
                _at(moments, remark.time, f"remark-{remark.id}", "remark"),
                caption=remark.text,
                remark=remark,
                author=names.get(remark.by, ""),
                chosen=None if remark.entry in standing else False,
            )
