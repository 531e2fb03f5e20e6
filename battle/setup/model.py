"""The set-up file's models, and what vision and the rules each take from it."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, StringConstraints, model_validator

from calibration.anchors import Anchor
from calibration.mounts import Style
from rules.charts import Strict
from rules.kit.formations import Shape, drawn_up, rear_middle
from rules.table.moves import Places, hung_on, put
from rules.table.pieces import Place, Stand, Terrain
from rules.table.table import Table
from rules.typed_lengths import LENGTH
from vision.roster import Hill, Label, Layout, Slot, TagMount, TagRoster

FORMAT = 2  # adds `seen_by`, `tape_check`, formations and a stand's `holders`, so format 1 is read as it is
TERRAIN = {kind: kind.title() for kind in ("woods", "hill", "building", "road", "river", "wall")}
MOST_STANDS = 2000
MOST_OUTLINE_POINTS = 500

_ONE_LINE = r"^[^\x00-\x1f\x7f]*$"
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=80, pattern=_ONE_LINE)]
Id = Annotated[Name, Field(min_length=1)]
Length = Annotated[float, Field(ge=0.01, le=1000), LENGTH]
Height = Annotated[float, Field(ge=0, le=24), LENGTH]
Coordinate = Annotated[float, Field(ge=-1000, le=2000), LENGTH]
Point = tuple[Coordinate, Coordinate]
Angle = Annotated[float, Field(ge=-720, le=720)]
TagId = Annotated[int, Field(ge=0)]
TagSize = Annotated[float, Field(ge=0.1, le=24), LENGTH]
SeenBy = Literal["cameras", "photos", "map"]


class TableEntry(Strict):
    size: tuple[Length, Length]
    tag_family: Literal["tag36h11", "tagStandard41h12"] = "tag36h11"


class CameraEntry(Strict):
    height: Length | None = None
    lens: Name | None = None  # the name that a lens file was saved under


class AnchorEntry(Strict):
    tag: TagId
    size: TagSize
    at: Point
    slides: Literal["x", "y"] | None = None


class TerrainEntry(Strict):
    kind: Id
    outline: list[Point] = Field(min_length=3, max_length=MOST_OUTLINE_POINTS)
    height: Height = 0.0
    name: Name = ""
    tall: Height | None = None

    def piece(self) -> Terrain:
        return Terrain(self.kind, tuple(self.outline), self.height, self.name, self.tall)


class TapeCheck(Strict):
    """Two points on the picture, and what a tape reads between them."""

    ends: list[Point] = Field([], max_length=2)
    reading: Length | None = None

    def lengths(self) -> tuple[float, float] | None:
        """By the picture and by the tape, once both are known."""
        pictured = math.dist(*self.ends) if len(self.ends) == 2 else 0
        return (pictured, self.reading) if pictured and self.reading else None


class HolderEntry(Strict):
    """A tag's size and place on its stand."""

    size: TagSize
    at: Point = (0.0, 0.0)
    height: Height = 0.0
    turn: Angle = 0.0
    mount: Style | None = None  # how it is printed


class _Numbered(Strict):
    id: TagId


class TagEntry(HolderEntry, _Numbered):
    def holder(self) -> HolderEntry:
        return HolderEntry(**self.model_dump(exclude={"id"}))


class StandEntry(Strict):
    id: Id
    size: tuple[Length, Length] | None = None
    diameter: Length | None = None
    oval: bool = False
    figures: int = Field(1, ge=0, le=100)
    ranks: int = Field(1, ge=1, le=100)
    wounded: int = Field(0, ge=0)
    tags: list[TagEntry] = Field([], max_length=8)
    holders: list[HolderEntry] = Field([], max_length=8)  # for tags whose ids are not known yet
    at: Point | None = None
    facing: Angle = 0.0

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        rules = {
            "give either size = [frontage, depth] or diameter": (self.size is None)
            != (self.diameter is None),
            "an oval needs size = [frontage, depth], not a diameter": not (self.oval and self.diameter),
            f"has {self.wounded} wounded but {self.figures} figures": self.wounded <= self.figures,
            f"has {self.ranks} ranks but {self.figures} figures": self.ranks <= max(self.figures, 1),
            "has both tags and holders: remove the holders": not (self.tags and self.holders),
            "has a facing but no place: add at = [x, y]": self.at is not None or not self.facing,
        }
        if broken := [fault for fault, holds in rules.items() if not holds]:
            raise ValueError("; ".join(broken))
        return self

    def stand(self, unit: str = "") -> Stand:
        """The stand, as a spare if it has no unit."""
        size = self.size or (self.diameter or 0, self.diameter or 0)
        place = Place(*self.at, self.facing % 360) if self.at and unit else None
        men, is_round = (self.figures, self.ranks, self.wounded), self.size is None
        return Stand(self.id, unit, size, is_round, *men, place, bool(unit), not unit, oval=self.oval)


class UnitEntry(Strict):
    """Any further keys are the rule set's, and it checks them."""

    model_config = ConfigDict(extra="allow")

    id: Id
    side: Id
    type: Name = ""
    name: Name = ""
    formation: Shape | None = None
    files: int | None = Field(None, ge=1, le=100)  # a grid's stands abreast
    stands: list[StandEntry] = Field(min_length=1, max_length=100)

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        if self.formation == "grid" and not self.files:
            raise ValueError("is a grid, so say how many stands are abreast, as in files = 3")
        if self.files and self.formation != "grid":
            raise ValueError('has files, which only a grid has: add formation = "grid", or remove them')
        return self

    @property
    def followers(self) -> list[str]:
        """The stands that are placed from the others by the formation."""
        return [s.id for s in self.stands if self.formation and not (s.tags or s.holders or s.at)]

    @property
    def is_labelled(self) -> bool:
        return bool(self.followers or (self.formation and len(self.stands) == 1))

    @property
    def label_stand(self) -> StandEntry:
        """The one behind which the formation leaves a label in view."""
        chosen = rear_middle(put([stand.stand(self.id) for stand in self.stands], self._formed()))
        return next(stand for stand in self.stands if stand.id == chosen.id)

    def _formed(self) -> Places:
        stands = [stand.stand(self.id) for stand in self.stands]
        return drawn_up(stands, self.formation or "line", Place(0, 0), self.files or 0)

    def layout(self) -> Layout | None:
        """None unless it is labelled and its tags are known. Those placed by hand are left out."""
        followers, labels = self.followers, tuple(Label(s.id, s.id) for s in self.stands if s.tags)
        if not (self.is_labelled and labels):
            return None
        formed = self._formed()
        stands = [s.stand(self.id).put(formed[s.id]) for s in self.stands if s.tags or s.id in followers]
        return Layout(self.id, tuple(map(slot_of, stands)), labels)

    def laid_out(self) -> list[Stand]:
        """A follower is placed from the nearest stand that has a place, and a tag if any has one."""
        stands, followers = [stand.stand(self.id) for stand in self.stands], self.followers
        tagged = {stand.id for stand in self.stands if stand.tags}
        leaders = [stand for stand in stands if stand.place and (stand.id in tagged or not tagged)]
        if not (followers and leaders):
            return stands
        formed = self._formed()

        def followed(stand: Stand) -> Stand:
            leader = min(leaders, key=lambda each: math.dist(formed[each.id].point, formed[stand.id].point))
            return stand.put(hung_on(formed, leader.id, leader.at)[stand.id])

        return [followed(stand) if stand.id in followers else stand for stand in stands]


def slot_of(stand: Stand) -> Slot:
    square_cornered = len(stand.footprint.exterior.coords) == 5
    return Slot(stand.id, stand.size, stand.at.x, stand.at.y, stand.at.facing, square_cornered)


class Setup(Strict):
    """A set-up. `load_setup`, `parse_setup` and `check_setup` give one whose parts agree with each other."""

    format: int = Field(ge=1, le=FORMAT)
    name: Name = ""
    rules: Name | None = None
    options: dict[str, Any] = {}
    charts: dict[str, Any] = {}  # the club's own numbers
    seen_by: SeenBy | None = None  # for the guided set-up
    tape_check: TapeCheck = TapeCheck()
    table: TableEntry
    cameras: list[CameraEntry] = Field([], max_length=8)
    anchors: list[AnchorEntry] = Field([], max_length=100)
    terrain: list[TerrainEntry] = Field([], max_length=200)
    units: list[UnitEntry] = Field([], max_length=MOST_STANDS)
    spares: list[StandEntry] = Field([], max_length=200)

    @property
    def stands(self) -> list[StandEntry]:
        return [stand for unit in self.units for stand in unit.stands] + self.spares

    def roster(self) -> TagRoster:
        """What vision needs to know."""
        labelled = {stand.id for unit in self.units if unit.is_labelled for stand in unit.stands}
        return TagRoster(
            self.table.size,
            tuple(Anchor(anchor.tag, anchor.size, anchor.at, anchor.slides) for anchor in self.anchors),
            tuple(
                TagMount(tag.id, stand.id, tag.size, tag.at, tag.height, tag.turn, stand.id in labelled)
                for stand in self.stands
                for tag in stand.tags
            ),
            tuple(Hill(tuple(hill.outline), hill.height) for hill in self.terrain if hill.height),
            self.table.tag_family,
            self.tape_check.lengths(),
            tuple(layout for unit in self.units if (layout := unit.layout())),
        )

    def laid_out(self) -> Table:
        """The table with its terrain, and a place for each stand that the file places by hand."""
        stands = [stand for unit in self.units for stand in unit.laid_out()]
        stands += [spare.stand() for spare in self.spares]
        return Table(
            self.table.size, tuple(entry.piece() for entry in self.terrain), {s.id: s for s in stands}
        )
