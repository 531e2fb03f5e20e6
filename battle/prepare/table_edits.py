"""The table: its size, its anchor cards and its terrain."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal

import shapely
from pydantic import Field

from battle.prepare.deploying import centre_of
from battle.prepare.draft import Draft, DraftEdit, InView
from battle.prepare.labels import RaiseLabels
from battle.prepare.printed import Printed
from battle.prepare.tags import refitted, renumber_clashes
from battle.setup.faults import suggestion
from battle.setup.model import (
    MOST_OUTLINE_POINTS,
    AnchorEntry,
    Height,
    Id,
    Length,
    Name,
    Point,
    TableEntry,
    TagSize,
    TapeCheck,
    TerrainEntry,
)
from battle.setup.rule_set_part import charts_of
from calibration.camera import Camera
from calibration.planner import MOST_CAMERAS, standard_anchors
from rules.charts import Strict, amended
from rules.errors import Refused
from vision.overhead import recast

_LEAST_AREA = 0.01  # square inches; anything smaller was a slip of the finger


class Layout(Strict):
    """What decides the anchor cards and the size and holder of new tags."""

    table: TableEntry
    cameras: int = Field(1, ge=1, le=MOST_CAMERAS)
    anchor_size: TagSize = 2.0
    tag_size: TagSize = 0.8
    slim_flags: bool = False  # in place of labels, for a camera at the table's side

    def anchors(self) -> list[AnchorEntry]:
        cards = standard_anchors(self.table.size, self.cameras, self.table.tag_family, self.anchor_size)
        return [AnchorEntry(**asdict(card)) for card in cards]


def layout_of(draft: Draft) -> Layout:
    anchors = draft.setup.anchors
    return Layout(
        table=draft.setup.table,
        cameras=min(max(1, (len(anchors) - 2) // 4), MOST_CAMERAS),  # as the standard layout has them
        anchor_size=anchors[0].size if anchors else 2.0,
        tag_size=draft.tag_size,
        slim_flags=draft.slim_flags,
    )


def resize(draft: Draft, table: TableEntry) -> None:
    """Terrain and objectives stretch with the table, as after a mistyped size they must. Units keep their shape."""
    wider, deeper = (new / old for new, old in zip(table.size, draft.setup.table.size, strict=True))
    if (wider, deeper) == (1, 1):
        return draft.amend(table=table)
    moved = []
    for unit in draft.setup.units:
        if centre := centre_of(unit.stands):
            dx, dy = centre.x * (wider - 1), centre.y * (deeper - 1)
            moved += [
                s.model_copy(update={"at": _tidy(s.at[0] + dx, s.at[1] + dy)}) for s in unit.stands if s.at
            ]
    terrain = [
        piece.model_copy(update={"outline": [_tidy(x * wider, y * deeper) for x, y in piece.outline]})
        for piece in draft.setup.terrain
    ]
    top = shapely.box(0, 0, *draft.setup.table.size)
    ends = [_tidy(x * wider, y * deeper) for x, y in draft.tape.ends if shapely.intersects_xy(top, x, y)]
    draft.tape = TapeCheck(ends=ends, reading=draft.tape.reading)
    draft.amend(table=table, terrain=terrain)
    if places := draft.rules.stretched(charts_of(draft.rules, draft.setup.charts), wider, deeper):
        draft.amend(charts=amended(draft.setup.charts or draft.rules.shipped_charts, places))
    return draft.amend_stands(moved)


def _tidy(x: float, y: float) -> Point:
    return round(x, 2), round(y, 2)


class LayTable(DraftEdit):
    """Set the table's size and tags. Anchors of the club's own placing give way to standard cards if they must."""

    do: Literal["lay-table"]
    layout: Layout

    def apply(self, draft: Draft, seen: InView) -> str | None:
        old, new = layout_of(draft), self.layout
        own_anchors = draft.setup.anchors and not any(anchor.slides for anchor in draft.setup.anchors)
        before = Printed().including(draft.setup)
        resize(draft, new.table)
        if new.tag_size != old.tag_size:
            draft.tag_size = new.tag_size
            draft.amend_stands(
                [
                    s.model_copy(
                        update={"tags": [refitted(draft, s, s, tag, new.tag_size) for tag in s.tags]}
                    )
                    for s in draft.setup.stands
                ]
            )
        if new.slim_flags != old.slim_flags:
            RaiseLabels(do="raise-labels", raised=new.slim_flags).apply(draft, seen)
        tags = {"tag_size": new.tag_size, "slim_flags": new.slim_flags}
        only_tags = new != old and new == old.model_copy(update=tags)
        keeps_anchors = only_tags and draft.setup.anchors
        if not keeps_anchors:
            draft.amend(anchors=new.anchors())
        notes = [
            own_anchors
            and not keeps_anchors
            and "Standard anchor cards have replaced the file's own. Lay them as shown.",
            renumber_clashes(draft),
        ]
        if draft.seen_by != "map" and (changed := before.outdated(draft.bound())):
            notes.append(f"That changes {changed}. If you have printed them, print them again.")
        return " ".join(note for note in notes if note) or None


class TraceTerrain(DraftEdit):
    """Add a piece, or replace the one with this number. With a width, the points run along its middle."""

    do: Literal["trace"]
    piece: int | None = Field(None, ge=0)
    kind: Id
    points: list[Point] = Field(min_length=2, max_length=MOST_OUTLINE_POINTS)
    width: Length | None = None
    height: Height = 0.0
    tall: Height | None = None
    name: Name = ""
    on_picture: bool = False  # traced on the flat picture, where a hill's top looks farther out than it is

    def apply(self, draft: Draft, seen: InView) -> None:
        kinds, terrain = draft.vocabulary().terrain, list(draft.setup.terrain)
        if self.kind not in kinds:
            raise Refused(
                f'"{self.kind}" is not a kind of terrain in this game. {suggestion(self.kind, kinds)}'
            )
        if self.on_picture and self.height and not seen.cameras:
            raise Refused("The picture is being read again. Try once more in a moment.")
        outline = recast(
            self._outline(), seen.cameras if self.on_picture and self.height else (), self.height
        )
        piece = None
        if 3 <= len(outline) <= MOST_OUTLINE_POINTS:
            piece = TerrainEntry.model_construct(
                kind=self.kind, outline=list(outline), height=self.height, name=self.name, tall=self.tall
            )
        if piece is None or piece.piece().shape.area < _LEAST_AREA:
            raise Refused(f"An outline needs 3 to {MOST_OUTLINE_POINTS} points that enclose some ground.")
        if self.piece is None:
            terrain.append(piece)
        else:
            terrain[_numbered(draft, self.piece)] = piece
        draft.amend(terrain=terrain)

    def _outline(self) -> Sequence[Point]:
        if self.width is None:
            return self.points
        strip = shapely.LineString(self.points).buffer(
            self.width / 2, cap_style="flat", join_style="mitre", mitre_limit=2
        )
        if not isinstance(strip, shapely.Polygon) or strip.interiors:
            raise Refused("That line closes on itself, which would fill the ring. Trace it as two pieces.")
        return [(x, y) for x, y in strip.exterior.coords[:-1]]


class RemoveTerrain(DraftEdit):
    """Remove one piece, or with no number all of them."""

    do: Literal["remove-terrain"]
    piece: int | None = Field(ge=0)

    def apply(self, draft: Draft, seen: InView) -> str:
        if self.piece is None:
            draft.amend(terrain=[])
            return "Cleared the terrain."
        terrain = list(draft.setup.terrain)
        removed = terrain.pop(_numbered(draft, self.piece))
        draft.amend(terrain=terrain)
        return f"Removed the {removed.kind}."


def _numbered(draft: Draft, piece: int) -> int:
    if piece >= len(draft.setup.terrain):
        raise Refused("That piece of terrain is no longer there.")
    return piece


def as_pictured(piece: TerrainEntry, cameras: Sequence[Camera]) -> list[Point]:
    """Where a piece's outline lies on the flat picture."""
    return list(recast(piece.outline, cameras, 0.0, piece.height)) if piece.height else piece.outline
