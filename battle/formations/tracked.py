"""Labelled units as `track` follows them, with no game to say that a formation has changed."""

from collections.abc import Mapping, Sequence

from battle.formations.recognising import alternatives, is_contradicted, recognised
from battle.positions import place_of
from battle.setup import Setup
from calibration.mounts import RAISED
from vision.formations.inferring import Fitted, evidence_of, path_beside, with_formations
from vision.placing import gap
from vision.roster import Fix, Layout, SeenMove
from vision.tracking.resting import NUDGE


class TrackedUnits:
    def __init__(self, setup: Setup) -> None:
        roster = setup.roster()
        self.wanted = roster.layouts  # the layouts that the tracker should look for
        self._table, self._layouts = setup.laid_out(), {layout.unit: layout for layout in roster.layouts}
        self._raised = {mount.stand for mount in roster.mounts if mount.height >= RAISED}
        self._files = {unit.id: unit.files or 0 for unit in setup.units}
        self._rested: dict[str, Fix] = {}
        self._due: dict[str, SeenMove] = {}  # the label's move, for each stand yet to be seen at its end

    def follow(
        self, tagged: Mapping[str, Fix], fitted: Fitted, moves: Sequence[SeenMove]
    ) -> tuple[dict[str, Fix], list[SeenMove]]:
        """Every stand's fix and move, from those of the tags."""
        fixes, others = with_formations(self._layouts.values(), tagged, fitted), list[Layout]()
        found, unsure = {move.stand: move for move in moves}, set[str]()
        for unit, layout in self._layouts.items():
            for move in [found.pop(label.stand) for label in layout.labels if label.stand in found]:
                self._due |= {slot.stand: move for slot in layout.slots}
            if is_contradicted(layout, tagged, fitted):
                stands = [self._table.stands[slot.stand] for slot in layout.slots]
                tried = alternatives(
                    layout, stands, layout.labels[0].stand in self._raised, self._files[unit]
                )
                table = self._table.following({key: place_of(fix) for key, fix in fixes.items()})
                if new := recognised(tried, tagged, fitted, table):
                    self._layouts[unit] = new
                    self._due = {slot.stand: SeenMove(slot.stand, 0, ()) for slot in new.slots} | self._due
                    fixes |= with_formations(
                        [new], {new.labels[0].stand: tagged[new.labels[0].stand]}, fitted
                    )
                elif any(evidence_of(each, tagged) not in fitted for each in tried):
                    unsure.add(unit)
                others += [] if new else tried
        if (wanted := (*self._layouts.values(), *others)) != self.wanted:
            self.wanted = wanted
        return fixes, [*found.values(), *self._moves(fixes, unsure)]

    def _moves(self, fixes: Mapping[str, Fix], unsure: set[str]) -> list[SeenMove]:
        """None for a unit whose formation is still being looked for, as its stands may yet be elsewhere."""
        moves = []
        for stand in (
            s.stand for unit, each in self._layouts.items() if unit not in unsure for s in each.slots
        ):
            if (end := fixes.get(stand)) and end.state == "seen":
                start, led = self._rested.get(stand), self._due.pop(stand, None)
                if start and led and (distance := gap(start, end)) > NUDGE:
                    moves.append(
                        SeenMove(stand, distance, path_beside(led.path, (start.x, start.y), (end.x, end.y)))
                    )
                self._rested[stand] = end
        return moves
