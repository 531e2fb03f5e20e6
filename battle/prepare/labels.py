"""A unit's formation, and which of its stands carries its label."""

import math
from collections.abc import Sequence
from typing import Literal

import shapely
from pydantic import Field

from battle.prepare.deploying import centre_of, formed_up
from battle.prepare.draft import Draft, DraftEdit, InView
from battle.prepare.tags import free_tags, refitted, standard_tag
from battle.setup.model import Id, StandEntry, UnitEntry
from calibration.mounts import FLAG_HEIGHT
from calibration.tags import family_named
from rules.kit.formations import Shape, ranks_of, shape_of
from rules.words import count

Formation = tuple[Shape | None, int | None]  # with a grid's stands abreast

LOOSE: Formation = None, None
_LONGEST_LINE, _WIDEST_GRID = 8, 12  # in stands


def usual_formation(stands: Sequence[StandEntry]) -> Formation:
    """Round and oval bases don't rank up, so each of them carries its own label."""
    if any(stand.diameter or stand.oval for stand in stands):
        return LOOSE
    if len(stands) <= _LONGEST_LINE:
        return "line", None
    return "grid", math.ceil(len(stands) / max(2, math.ceil(len(stands) / _WIDEST_GRID)))


def in_formation(unit: UnitEntry, formation: Formation) -> UnitEntry:
    return unit.model_copy(update={"formation": formation[0], "files": formation[1]})


def carrying(draft: Draft, unit: UnitEntry, carrier: StandEntry) -> UnitEntry:
    """The unit with no tags but this stand's, which go where the formation leaves them in view."""
    taker = unit.label_stand
    tags = [refitted(draft, carrier, taker, tag, tag.size) for tag in carrier.tags]
    stands = [stand.model_copy(update={"tags": tags if stand is taker else []}) for stand in unit.stands]
    if carrier.id in draft.unbound:
        draft.unbound = [*draft.unbound, taker.id]
    return unit.model_copy(update={"stands": stands})


def redrawn(old: UnitEntry, new: UnitEntry) -> UnitEntry:
    """The new unit, formed up on the map where the old one stood."""
    centre = centre_of(old.stands, old.formation)
    return new.model_copy(update={"stands": formed_up(new, centre)}) if centre else new


def draw_followers(draft: Draft) -> None:
    """A file leaves out the places of stands that follow a label. The map needs them."""
    for unit in draft.setup.units:
        drawn = [
            entry.model_copy(update={"at": (round(at.x, 3), round(at.y, 3)), "facing": at.facing % 360})
            for entry, stand in zip(unit.stands, unit.laid_out(), strict=True)
            if (at := stand.place) and not entry.at
        ]
        if drawn:
            draft.amend_stands(drawn)


def label_moved(old: UnitEntry, new: UnitEntry) -> str | None:
    """A label under the wrong stand would put its whole unit out by a base, so a move is always told."""
    before, after = ([n for n, stand in enumerate(unit.stands, 1) if stand.tags] for unit in (old, new))
    if len(after) != 1 or len(new.stands) == 1 or (before == after and old.formation == new.formation):
        return None
    return f"{new.name or new.id}: the label goes on stand {after[0]}."


class FormUnit(DraftEdit):
    """Choose a unit's formation, which needs one tag. With none, every stand carries its own."""

    do: Literal["form"]
    unit: Id
    formation: Shape | None
    files: int | None = Field(None, ge=1, le=100)

    def apply(self, draft: Draft, seen: InView) -> str | None:
        old = draft.unit(self.unit)
        files = (self.files or math.ceil(len(old.stands) / 2)) if self.formation == "grid" else None
        new, tagged = in_formation(old, (self.formation, files)), [s for s in old.stands if s.tags]
        if self.formation:
            new = redrawn(old, carrying(draft, new, tagged[0]) if tagged else new)
        elif tagged:
            fresh, like, tag = free_tags(draft), tagged[0], tagged[0].tags[0]
            stands = [
                stand.model_copy(
                    update={
                        "tags": stand.tags
                        or [
                            refitted(draft, like, stand, tag, tag.size).model_copy(update={"id": next(fresh)})
                        ]
                    }
                )
                for stand in old.stands
            ]
            new = new.model_copy(update={"stands": stands})
        draft.amend_unit(new)
        return label_moved(old, new)


class UseLabels(DraftEdit):
    """Change every tab, sabot and wide flag for labels: one a unit, where the unit keeps a formation."""

    do: Literal["use-labels"]

    def apply(self, draft: Draft, seen: InView) -> str:
        stands = draft.setup.laid_out().stands.values()
        others = shapely.STRtree([stand.footprint for stand in stands if stand.place])
        units = [_relabelled(draft, unit, others) for unit in draft.setup.units]
        draft.amend(units=units, spares=[_labelled(draft, spare, others) for spare in draft.setup.spares])
        return f"There are now {count(sum(bool(stand.tags) for stand in draft.setup.stands), 'holder')} to print."


class RaiseLabels(DraftEdit):
    """Change every label for a slim flag, as a camera at the table's side needs. False changes them back."""

    do: Literal["raise-labels"]
    raised: bool = True

    def apply(self, draft: Draft, seen: InView) -> None:
        draft.slim_flags = self.raised
        style, changed = draft.holder, []
        for stand in draft.setup.stands:
            if stand.tags and not _is_bulky(stand) and (old := stand.tags[0]).mount != style:
                tag = standard_tag(draft, stand, old.id, style, old.size, FLAG_HEIGHT)
                changed.append(stand.model_copy(update={"tags": [tag, *stand.tags[1:]]}))
        draft.amend_stands(changed)


def _relabelled(draft: Draft, unit: UnitEntry, others: shapely.STRtree) -> UnitEntry:
    tagged = [stand for stand in unit.stands if stand.tags]
    if not any(map(_is_bulky, tagged)):
        return unit
    if len(tagged) == len(unit.stands):  # else some are placed by hand, or follow already
        unit = _as_it_stands(unit)
        unit = carrying(draft, unit, tagged[0]) if unit.formation else unit
    return unit.model_copy(update={"stands": [_labelled(draft, stand, others) for stand in unit.stands]})


def _as_it_stands(unit: UnitEntry) -> UnitEntry:
    """In the formation that it is drawn in, with its stands listed in that order."""
    usual = usual_formation(unit.stands)
    if usual == LOOSE or not all(stand.at for stand in unit.stands):
        return in_formation(unit, usual)
    placed = [stand.stand(unit.id) for stand in unit.stands]
    shape, files = shape_of(placed) or LOOSE
    if shape not in (None, "square"):
        order = [stand.id for rank in ranks_of(placed) for stand in rank]
        unit = unit.model_copy(update={"stands": sorted(unit.stands, key=lambda s: order.index(s.id))})
    return in_formation(unit, (shape, files if shape == "grid" else None))


def _is_bulky(stand: StandEntry) -> bool:
    return any(tag.mount not in ("label", "slim-flag") for tag in stand.tags)


def _labelled(draft: Draft, stand: StandEntry, others: shapely.STRtree) -> StandEntry:
    """It gets a slim flag if another stand is drawn where its label would lie."""
    if not _is_bulky(stand):
        return stand
    old = stand.tags[0]
    lying = standard_tag(draft, stand, old.id, "label", draft.tag_size, 0)
    style = draft.holder
    if stand.at:
        half = family_named(draft.setup.table.tag_family).printed_size(draft.tag_size) / 2
        if others.query(shapely.Point(stand.stand("unit").at.offset(*lying.at)), "dwithin", half).size:
            style = "slim-flag"
    tag = standard_tag(draft, stand, old.id, style, draft.tag_size, max(old.height, FLAG_HEIGHT))
    return stand.model_copy(update={"tags": [tag]})
