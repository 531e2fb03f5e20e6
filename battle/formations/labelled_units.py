"""All of a game's labelled units, and how they are kept."""

from collections.abc import Callable, Iterator, Mapping

from battle.formations.labelled_unit import Book, Formation, LabelledUnit
from battle.positions import StandPosition
from battle.setup import Setup
from calibration.mounts import RAISED
from vision.live_tracker import LiveTracker
from vision.roster import Layout


class LabelledUnits:
    """One caller at a time. `book` gives the rules' table, and `changed` is called when there is news to save."""

    def __init__(
        self,
        setup: Setup,
        saved: Mapping[str, Formation],
        book: Callable[[], Book],
        changed: Callable[[], None],
    ) -> None:
        roster, files = setup.roster(), {unit.id: unit.files or 0 for unit in setup.units}
        raised = {mount.stand for mount in roster.mounts if mount.height >= RAISED}
        self._book, self._changed, self._reviewed = book, changed, Book(setup.laid_out())
        self._units = []
        for layout in roster.layouts:
            kept = saved.get(layout.unit)
            formation = kept if kept and _parts(kept.layout) == _parts(layout) else Formation(layout=layout)
            self._units.append(LabelledUnit(formation, layout.labels[0].stand in raised, files[layout.unit]))
        self.labels = {label.stand for layout in roster.layouts for label in layout.labels}

    def __iter__(self) -> Iterator[LabelledUnit]:
        return iter(self._units)

    @property
    def formations(self) -> dict[str, Formation]:
        return {unit.formation.layout.unit: unit.formation for unit in self}

    def restore(self, formations: Mapping[str, Formation], live_tracker: LiveTracker) -> None:
        for unit, formation in zip(self, formations.values(), strict=True):
            unit.formation = formation
            unit.review(self._reviewed, live_tracker.fixes)

    def review(self, live_tracker: LiveTracker) -> None:
        book = self._book()
        if book.table is not self._reviewed.table or book.prompt is not self._reviewed.prompt:
            self._reviewed = book
            for unit in self:
                unit.review(book, live_tracker.fixes)

    def rewind(self, live_tracker: LiveTracker) -> None:
        self._reviewed = self._book()
        for unit in self:
            unit.rewind(self._reviewed, live_tracker.fixes)

    def sightings(self, live_tracker: LiveTracker) -> dict[str, StandPosition]:
        if not self._units:
            return {}
        before, found = self.formations, dict[str, StandPosition]()
        self.review(live_tracker)
        tagged, fitted, now = live_tracker.fixes, live_tracker.fitted, live_tracker.now()
        for unit in self:
            found |= unit.sightings(tagged, fitted, now)
        live_tracker.look_for(tuple(dict.fromkeys(layout for unit in self for layout in unit.wanted)))
        if self.formations != before:
            self._changed()
        return found


def _parts(layout: Layout) -> object:
    """What must not have changed in the set-up, for a saved layout to be of use."""
    return [(slot.stand, slot.size) for slot in layout.slots], [label.stand for label in layout.labels]
