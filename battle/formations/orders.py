"""What people say about a unit's formation, and what they are shown of it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from battle.formations import layouts
from battle.formations.labelled_unit import LabelledUnit
from battle.positions import Positions, StandPosition
from rules import marks
from rules.charts import Strict
from rules.errors import Refused
from rules.kit.formations import Shape, drawn_up, front_of, ranks_of, shape_of
from rules.marks import Mark
from rules.table.moves import Places, kept_on_table
from rules.table.pieces import Place, Stand, middle
from rules.table.table import Table

_BEHIND = 0.45  # inches from a stand's rear edge to the mark for its label


class FormationChange(Strict):
    """Give the unit and one thing more. The rules hear of it as they do of any stands that have moved."""

    unit: str = Field(max_length=200)
    shape: Shape | None = None
    files: int | None = Field(None, ge=1, le=100, description="The stands abreast in a grid.")
    detach: str | None = Field(None, max_length=200, description="A stand, to be placed by hand from now on.")
    rejoin: str | None = Field(None, max_length=200, description="A detached stand.")
    label: str | None = Field(None, max_length=200, description="The stand that the label is now behind.")

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if sum(each is not None for each in (self.shape, self.detach, self.rejoin, self.label)) != 1:
            raise ValueError("give one of shape, detach, rejoin and label")
        if (self.shape == "grid") != (self.files is not None):
            raise ValueError("give files with a grid, and only then")
        return self


class FormationView(BaseModel, frozen=True):
    """A unit that can be formed in one tap: one that has a label, or whose stands are all placed by hand."""

    unit: str
    shape: Shape | Literal["other"]
    files: int
    stands: list[str]  # rank by rank from the left
    labelled: list[str] = []
    detached: list[str] = []
    label_to: str | None = None  # the stand that a label is waiting to be put behind
    label_at: str = ""  # in words, the stand that a lone label is or will be behind


def formation_views(
    positions: Positions, table: Table, sightings: Mapping[str, StandPosition], known: Collection[str]
) -> list[FormationView]:
    views = {}
    for unit in positions.labelled or ():
        if unit.label and unit.members and unit.unit in known and unit.unit not in views:
            views[unit.unit] = _view_of(unit, table)
    for key, stands in table.units.items():
        if key in known and key not in views and len(stands) > 1 and _by_hand(stands, sightings):
            shape, files = shape_of(stands) or ("other", 0)
            order = [stand.id for stand in layouts.in_order(stands)]
            views[key] = FormationView(unit=key, shape=shape, files=files, stands=order)
    return list(views.values())


def _by_hand(stands: Sequence[Stand], sightings: Mapping[str, StandPosition]) -> bool:
    return all(sightings[s.id].state == "hand" if s.id in sightings else s.at.by_hand for s in stands)


def _view_of(unit: LabelledUnit, table: Table) -> FormationView:
    stands, formation = unit.drawn_up(), unit.formation
    shape, files = shape_of(stands) or ("other", 0)
    labelled, due = sorted(layouts.carriers(unit.layout) & unit.members.keys()), None
    if formation.awaited and formation.awaited.needed:
        due = formation.awaited.layout.labels[0].carrier
        stands = [stand for stand in stands if stand.id not in unit.leaving]
    elif formation.label_due:
        due = labelled[0]
    return FormationView(
        unit=unit.unit,
        shape=shape,
        files=files,
        stands=[stand.id for stand in layouts.in_order(unit.drawn_up())],
        labelled=labelled,
        detached=[key for key in formation.detached if table.stands[key].in_play],
        label_to=due,
        label_at=_which(stands, due or labelled[0]) if due or len(labelled) == 1 else "",
    )


def _which(stands: Sequence[Stand], key: str) -> str:
    shape, rear = shape_of(stands), [stand.id for stand in ranks_of(stands)[-1]]
    if len(stands) == 1:
        return "its only stand"
    if not shape or shape[0] == "square" or key not in rear:
        return "the marked stand"
    if len(rear) == 1:
        return "its rear stand"
    named = {(len(rear) - 1) / 2: "the middle stand", 0: "the left stand", len(rear) - 1: "the right stand"}
    which = named.get(rear.index(key), f"stand {rear.index(key) + 1} from the left")
    return f"{which} of its {'line' if shape[0] == 'line' else 'rear rank'}"


def label_marks(views: Sequence[FormationView], table: Table, chosen: str | None) -> list[Mark]:
    """Where labels are waiting to go, and where the tapped unit's is taken to be."""
    found = []
    for view in views:
        for key in [view.label_to] if view.label_to else view.labelled if view.unit == chosen else []:
            if (stand := table.stands[key]).place and len(view.stands) + bool(view.label_to) > 1:
                spot = stand.at.offset(0, -stand.size[1] / 2 - _BEHIND)
                found.append(marks.spot("note", spot, "Label here" if view.label_to else ""))
    return found


def carry_out(change: FormationChange, positions: Positions, table: Table) -> tuple[Places, list[str]]:
    """Gives the stands that it places by hand, and those that go back to the camera. `table` is as it stands."""
    now = {stand.id: stand.at for stand in table.placed}
    units = [each for each in positions.labelled or () if each.unit == change.unit and each.label]
    if change.shape:
        if not any(unit.members for unit in units):
            return _formed_by_hand(change, positions, table), []
        for unit in filter(lambda unit: unit.members, units):
            unit.reshape(layouts.formed_up(unit.drawn_up(), change.shape, change.files or 0))
        return {}, [key for unit in units for key in unit.members]
    key = change.detach or change.rejoin or change.label or ""
    found = next((unit for unit in units if key in (*unit.members, *unit.formation.detached)), None)
    if found is None or not table.stands[key].in_play:
        raise Refused(f'"{key}" is not a stand that a label of that unit places. Look again.')
    if change.label:
        if key not in found.members:
            raise Refused("That stand is detached. Rejoin it first.")
        found.move_label(key)
        return {}, list(found.members)
    if change.rejoin and key not in found.members:
        found.rejoin(key, now)
        return {}, [key]
    if change.detach and key in found.members:
        if len(found.members) == 1:
            raise Refused("That is the only stand left with the label. Use Place by hand to move it.")
        found.detach(key, now)
        return {key: Place(now[key].x, now[key].y, now[key].facing)}, []
    return {}, []  # a second tap


def _formed_by_hand(change: FormationChange, positions: Positions, table: Table) -> Places:
    """On the middle of its present front."""
    stands = table.of(change.unit)
    if not stands:
        raise Refused("That unit has not been seen. Uncover its label, or place it by hand.")
    if not _by_hand(stands, positions.sightings()):
        raise Refused("The camera follows each of its stands. Move the miniatures, and the outlines follow.")
    assert change.shape
    was = shape_of(stands)
    front = stands[:1] if was and was[0] == "square" else ranks_of(stands)[0]
    at = Place(*front_of(front), middle(front).facing)
    return kept_on_table(
        table, stands, drawn_up(layouts.in_order(stands), change.shape, at, change.files or 0)
    )
