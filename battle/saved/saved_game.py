"""A saved game for reading: the replay, the film and the report are all made from one."""

from functools import cached_property
from pathlib import Path
from typing import Self

from pydantic import BaseModel, TypeAdapter

from battle.disputes.verdict import Verdict
from battle.overlay.palette import side_colours
from battle.overlay.scene import Scene
from battle.saved.entries import JournalEntry, Settings, Told
from battle.saved.format_1_lengths import with_fields
from battle.saved.journal import Journal
from battle.setup import Setup
from battle.setup.rule_set_part import rules_of, title_of
from rules.lengths import Worded, each_text, shown
from rules.offers import Summary
from rules.state import Result, State
from rules.story import PUBLIC, UMPIRE
from rules.table.table import Table

SET_UP = 1  # the number of the first entry
_NAMES = TypeAdapter(dict[str, str])


class Synopsis(BaseModel, frozen=True):
    """A game's line on the home page."""

    title: str
    rules: str
    began: float
    played: float
    turn: int
    result: Result | None


class SavedGame:
    """Reads a game as it stands, even while it is being played. Use it from one thread."""

    def __init__(self, source: Path | Journal) -> None:
        self.journal = source if isinstance(source, Journal) else Journal(source)
        try:
            with self.journal.reading():
                self.first_setup = Setup.model_validate_json(self.journal.note("setup"))
                self.settings = Settings.model_validate_json(self.journal.note("settings"))
                sides = _NAMES.validate_json(self.journal.note("sides"))
            self._setups, self.setup_entry = {SET_UP: (self.first_setup, sides)}, 0
            self.rules = rules_of(self.first_setup.rules)
            self.go_to(self.journal.history(self.journal.record().head, 1)[0])
        except BaseException:
            self.journal.close()
            raise

    def go_to(self, head: JournalEntry) -> None:
        """Takes up the set-up that was in force after this action."""
        entries = [SET_UP, *head.amended]
        if entries[-1] == self.setup_entry:
            return
        for entry in entries:
            if entry not in self._setups and (found := self.journal.progress_of(entry).declaration.amendment):
                self._setups[entry] = found.setup, found.sides
        with self.journal.reading():
            setups = [self._setups[entry] for entry in entries]
        self.setup_entry = entries[-1]
        self.setup, self.sides = setups[-1]  # with the name of each side
        self.title = title_of(self.setup)
        # A side that has been taken off keeps its colour, for the replay.
        self.colours = side_colours(list(dict.fromkeys(side for _, sides in setups for side in sides)))
        vars(self).pop("planned", None)

    @property
    def subtitle(self) -> str:
        """The published game that was played, unless the title says so. A club's own has only its title."""
        return self.rules.title if self.rules.credit and self.rules.title != self.title else ""

    @cached_property
    def planned(self) -> Table:
        """The table with each stand where the set-up file puts it."""
        return self.setup.laid_out()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.journal.close()

    def entries(self) -> list[JournalEntry]:
        """Every action that stands, oldest first, starting with the set-up."""
        return self.journal.history(self.journal.record().head)

    def reader(self, seat: str) -> str:
        """The seat whose eyes to read with. Secrets are everyone's once the game is over."""
        return UMPIRE if self.state(self.journal.record().head).result else seat

    def seat_names(self, state: State | None = None) -> dict[str, str]:
        """By each seat's key, in that state or else as the game stands."""
        seats = self.rules.seats(state or self.state(self.journal.record().head))
        return {UMPIRE: "Umpire"} | {seat.key: seat.name for seat in seats} | {PUBLIC: "Public view"}

    def worded(self, worded: Worded) -> Worded:
        """A text, or all the text in a model or list, with its lengths in the club's units."""
        if self.settings.units == "cm":
            worded = each_text(worded, with_fields)
        return shown(worded, self.settings.units)

    def lines(self, entry: JournalEntry, seat: str = PUBLIC) -> list[Told]:
        """The lines of an action that a seat may read, in the club's units."""
        return self.worded([line for line in entry.lines if line.open_to(seat)])

    def summary(self, state: State, seat: str = PUBLIC) -> Summary:
        return self.worded(self.rules.summary(state, seat))

    def result(self, state: State) -> Result | None:
        return self.worded(state.result)

    def state(self, entry: int) -> State:
        """The game as that action left it."""
        stored = self.journal.snapshot(entry, self.rules.migrations)
        with self.journal.reading():
            state: State = self.rules.state.model_validate_json(stored)
        return state

    def state_shown(self, entry: int) -> State:
        """The same, but that the set-up has its troops where they were deployed."""
        state = self.state(entry)
        if (deployed := self._first_seen(entry)) == entry:
            return state
        places = {stand.id: stand.at for stand in self.state(deployed).table.placed}
        # With no deployment, the first action may already have moved those that the file placed.
        kept = {stand.id for stand in state.table.placed if state.turn}
        return state.on(state.table.following({key: at for key, at in places.items() if key not in kept}))

    def picture(self, entry: int) -> bytes | None:
        """The table from above as that action left it: a JPEG of `Region.of_table`. None on a drawn map."""
        return self.journal.picture(self.journal.picture_of(self._first_seen(entry)))

    def _first_seen(self, entry: int) -> int:
        """The set-up is saved before any camera has looked, so the action that began play stands in for it."""
        if entry != SET_UP:
            return entry
        later = self.entries()[1:]
        return next((each.id for each in later if each.turn), later[0].id if later else entry)

    def scene(self, state: State, seat: str = PUBLIC, *, drawn: bool = False) -> Scene:
        """What a seat sees of a state. Add marks with `dataclasses.replace`."""
        summary = self.summary(state, seat)
        return Scene(state.table, summary.units, self.colours, summary.marks, drawn=drawn)

    def verdicts(self) -> list[tuple[Verdict, int | None]]:
        """Each dispute's last verdict, with the number of its photo in the journal."""
        with self.journal.reading():
            found = [(Verdict.model_validate_json(text), photo) for text, photo in self.journal.verdicts()]
        replaced = {verdict.replaces for verdict, _ in found}
        return [(verdict, picture) for verdict, picture in found if verdict.id not in replaced]

    def synopsis(self) -> Synopsis:
        record = self.journal.record()
        state = self.state(record.head)
        began = self.journal.record(1).time
        return Synopsis(
            title=self.title,
            rules=self.rules.title,
            began=began,
            played=record.time,
            turn=state.turn,
            result=state.result,
        )
