"""The roster editor: units and their stands."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, Literal

from battle.prepare.deploying import deploy
from battle.prepare.draft import Draft, DraftEdit, InView
from battle.prepare.labels import Formation, carrying, in_formation, label_moved, redrawn, usual_formation
from battle.prepare.tags import free_tags, refitted, standard_tag
from battle.setup.army_lists.model import Base
from battle.setup.faults import FaultList, checked, suggestion
from battle.setup.model import Id, Length, Name, StandEntry, UnitEntry
from battle.setup.rule_set_part import NOT_FOR_RULES
from calibration.mounts import FLAG_HEIGHT
from rules.errors import Refused
from rules.ruleset import TroopType


def unused_ids(draft: Draft, stem: str) -> Iterator[str]:
    """Units and stands share one set of ids, since a measurement may name either."""
    taken = {unit.id for unit in draft.setup.units} | {stand.id for stand in draft.setup.stands}
    stem = re.sub(r"[\W_]+", "-", stem.casefold()).strip("-")[:60] or "unit"
    return (key for number in count(1) if (key := f"{stem}-{number}") not in taken)


def enlist(draft: Draft, unit: UnitEntry) -> None:
    """Adds a unit from elsewhere, keeping the ids that are printed on its tags unless they are taken."""
    taken = {each.id for each in draft.setup.units} | {stand.id for stand in draft.setup.stands}
    if taken & {unit.id, *(stand.id for stand in unit.stands)}:
        key = next(unused_ids(draft, unit.type or "unit"))
        stands = [
            s.model_copy(update={"id": k}) for s, k in zip(unit.stands, unused_ids(draft, key), strict=False)
        ]
        unit = unit.model_copy(update={"id": key, "stands": stands})
    draft.amend(units=[*draft.setup.units, unit])
    deploy(draft, unit.id)


def _copies(draft: Draft, stands: Sequence[StandEntry], stem: str) -> list[StandEntry]:
    """The same designs, with ids and tags of their own."""
    fresh = free_tags(draft)
    return [
        stand.model_copy(
            update={"id": key, "tags": [t.model_copy(update={"id": next(fresh)}) for t in stand.tags]}
        )
        for stand, key in zip(stands, unused_ids(draft, stem), strict=False)
    ]


def _troop(draft: Draft, kind: str) -> TroopType:
    types = draft.vocabulary().types
    if types and kind not in types and not draft.vocabulary().open:
        raise Refused(f'"{kind}" is not a type of unit in this game. {suggestion(kind, types)}')
    return types.get(kind) or TroopType(name="Unit")


def usual_stand(draft: Draft, kind: str) -> StandEntry:
    """A club bases all its troops of one type alike, so the last such stand is the best guess at the next."""
    if earlier := [unit for unit in draft.setup.units if unit.type == kind]:
        last = max(reversed(earlier[-1].stands), key=lambda stand: bool(stand.tags))
        return last.model_copy(update={"at": None, "facing": 0.0, "wounded": 0})
    troop = _troop(draft, kind)
    stand = StandEntry(id="design", size=troop.size, figures=troop.figures, ranks=troop.ranks)
    tags = [standard_tag(draft, stand, 0, draft.holder, draft.tag_size, FLAG_HEIGHT)] if draft.tagged else []
    return stand.model_copy(update={"tags": tags})


def _unused_name(draft: Draft, name: str) -> str:
    stem, taken = re.sub(r" \d+$", "", name)[:70], {unit.name for unit in draft.setup.units}
    return next(each for n in count(1) if (each := stem if n == 1 else f"{stem} {n}") not in taken)


def _check(draft: Draft, unit: dict[str, Any]) -> None:
    faults, words = FaultList("That change", unit), draft.vocabulary()
    faults.parse(draft.rules.unit, {key: value for key, value in unit.items() if key not in NOT_FOR_RULES})
    for key, known in (("side", words.sides), ("type", {} if words.open else words.types)):
        if known and str(unit[key]) not in known:
            faults.add([key], f'"{unit[key]}" is not known. {suggestion(str(unit[key]), known)}')
    faults.raise_any()


def _set_stands(draft: Draft, unit: str | None, stands: list[StandEntry], form_up: bool) -> str | None:
    """A unit's only label moves to stay in view, as stands come and go."""
    if unit is None:
        draft.amend(spares=stands)
        return None
    old = draft.unit(unit)
    new, tagged = old.model_copy(update={"stands": stands}), [stand for stand in old.stands if stand.tags]
    if old.formation and len(tagged) == 1 and len(stands) != len(old.stands):
        new = carrying(draft, new, tagged[0])
    draft.amend_unit(redrawn(old, new) if form_up else new)
    return label_moved(old, new)


def _owner(draft: Draft, stand: str) -> str | None:
    return next((unit.id for unit in draft.setup.units if draft.stand(stand) in unit.stands), None)


def add_unit(
    draft: Draft,
    side: str,
    kind: str,
    name: str,
    designs: Sequence[StandEntry],
    formation: Formation | None = None,
) -> None:
    """A name that is taken gets a number. An army on tabs or wide flags goes on with one to a stand."""
    key = next(unused_ids(draft, kind))
    if any(unit.name == name for unit in draft.setup.units):
        name = _unused_name(draft, name)
    unit = UnitEntry(id=key, side=side, type=kind, name=name, stands=list(designs))
    if formation or any(tag.mount in ("label", "slim-flag") for tag in designs[0].tags):
        unit = in_formation(unit, formation or usual_formation(designs))
    if unit.formation:
        numbered = [stand.model_copy(update={"id": str(number)}) for number, stand in enumerate(designs)]
        unit = carrying(draft, unit.model_copy(update={"stands": numbered}), numbered[0])
    unit = unit.model_copy(update={"stands": _copies(draft, unit.stands, key)})
    _check(draft, unit.model_dump())
    enlist(draft, unit)


class AddUnit(DraftEdit):
    """Add a unit of a type, with that type's usual stands."""

    do: Literal["add-unit"]
    side: Id
    type: Name = ""

    def apply(self, draft: Draft, seen: InView) -> None:
        troop = _troop(draft, self.type)
        designs = [usual_stand(draft, self.type)] * troop.stands
        add_unit(draft, self.side, self.type, troop.name, designs)


class CopyUnit(DraftEdit):
    do: Literal["copy-unit"]
    unit: Id

    def apply(self, draft: Draft, seen: InView) -> None:
        unit = draft.unit(self.unit)
        key, name = next(unused_ids(draft, unit.type)), _unused_name(draft, unit.name or unit.id)
        enlist(
            draft,
            unit.model_copy(update={"id": key, "name": name, "stands": _copies(draft, unit.stands, key)}),
        )


class ChangeUnit(DraftEdit):
    """Set a unit's name, side or type, or any of the rule set's own keys. Null gives a key its default."""

    do: Literal["change-unit"]
    unit: Id
    values: dict[str, Any]

    def apply(self, draft: Draft, seen: InView) -> None:
        old = draft.unit(self.unit)
        if {"formation", "files"} & self.values.keys():
            raise Refused('A formation also moves the label, so it is set by the edit "form".')
        if {"id", "stands"} & self.values.keys():
            raise Refused(
                "A unit's id and stands can't be set here. Add, change or remove its stands instead."
            )
        values = {key: value for key, value in (old.model_dump() | self.values).items() if value is not None}
        _check(draft, {"side": "", "type": ""} | values)
        draft.amend(units=[values if unit is old else unit for unit in draft.setup.units])


class RemoveUnit(DraftEdit):
    do: Literal["remove-unit"]
    unit: Id

    def apply(self, draft: Draft, seen: InView) -> str:
        old = draft.unit(self.unit)
        draft.amend(units=[unit for unit in draft.setup.units if unit is not old])
        return f"Removed {old.name or old.id}."


class AddStand(DraftEdit):
    """Add a stand like a unit's last one. With no unit, add a spare for troops of a type."""

    do: Literal["add-stand"]
    unit: Id | None
    type: Name = ""

    def apply(self, draft: Draft, seen: InView) -> str | None:
        stands = draft.stands_of(self.unit)
        design = stands[-1].model_copy(update={"wounded": 0}) if self.unit else usual_stand(draft, self.type)
        if self.unit and draft.unit(self.unit).formation:
            design = design.model_copy(update={"tags": []})
        return _set_stands(
            draft, self.unit, stands + _copies(draft, [design], self.unit or "spare"), form_up=True
        )


class ChangeStand(DraftEdit):
    """Set a stand's base and figures. A round base has a diameter, and any other a size."""

    do: Literal["change-stand"]
    stand: Id
    size: tuple[Length, Length] | None = None
    diameter: Length | None = None
    oval: bool = False
    figures: int
    ranks: int
    wounded: int

    def apply(self, draft: Draft, seen: InView) -> None:
        old, unit = draft.stand(self.stand), _owner(draft, self.stand)
        data = old.model_dump() | self.model_dump(exclude={"do", "stand"})
        new = checked(StandEntry, data, f'Stand "{self.stand}"')
        new = new.model_copy(update={"tags": [refitted(draft, old, new, tag, tag.size) for tag in old.tags]})
        stands = [new if stand is old else stand for stand in draft.stands_of(unit)]
        _set_stands(draft, unit, stands, form_up=new.stand().size != old.stand().size)


def rebased(draft: Draft, stand: StandEntry, base: Base) -> StandEntry:
    """With as many ranks as give each figure about as much depth as front."""
    new = stand.model_copy(update=dict(base))
    front, depth = new.stand().size
    ranks = max(min(round(math.sqrt(stand.figures * depth / front)), stand.figures), 1)
    tags = [refitted(draft, stand, new, tag, tag.size) for tag in stand.tags]
    return new.model_copy(update={"ranks": ranks, "tags": tags})


class RebaseUnit(DraftEdit):
    """Put all of a unit's stands on one size of base."""

    do: Literal["rebase"]
    unit: Id
    base: Base

    def apply(self, draft: Draft, seen: InView) -> None:
        stands = [rebased(draft, stand, self.base) for stand in draft.stands_of(self.unit)]
        _set_stands(draft, self.unit, stands, form_up=True)


class RemoveStand(DraftEdit):
    do: Literal["remove-stand"]
    stand: Id

    def apply(self, draft: Draft, seen: InView) -> str | None:
        unit = _owner(draft, self.stand)
        stands = [stand for stand in draft.stands_of(unit) if stand.id != self.stand]
        if unit and not stands:
            raise Refused("That is the unit's only stand. Remove the unit instead.")
        return _set_stands(draft, unit, stands, form_up=bool(unit and draft.unit(unit).formation))
