"""An unfinished set-up, with the choices that are the umpire's own and so belong in no set-up file."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field
from pydantic_core import to_jsonable_python

from battle.library import Stored
from battle.prepare.printed import Printed
from battle.setup import Setup, check_setup
from battle.setup.faults import checked
from battle.setup.model import FORMAT, TERRAIN, SeenBy, StandEntry, TagSize, TapeCheck, UnitEntry
from battle.setup.rule_set_part import charts_of, rules_of, starting_state
from calibration.camera import Camera
from calibration.mounts import Style
from rules.charts import Strict
from rules.errors import Faults, Refused
from rules.ruleset import RuleSet, Vocabulary
from vision.roster import Fix
from vision.sources.limits import MOST_SOURCES
from vision.tapped_corners import TappedCorners


class Draft(Stored):
    """Each part of `setup` is sound in itself, but the parts need not agree until the game starts."""

    id: str = ""  # tells one set-up from the next
    revision: int = 0
    setup: Setup
    seen_by: SeenBy = "cameras"
    sources: list[str] = Field([], max_length=MOST_SOURCES)  # these may hold passwords
    photo: bool = False  # whether one is stored beside the draft
    photo_name: str = ""  # tells one photo from the next
    corners: TappedCorners | None = None  # these measure a picture that has no anchors
    tag_size: TagSize = 0.8  # for new stands
    unbound: list[str] = []  # stands that keep their tags' design, but whose ids are not known yet
    tape: TapeCheck = TapeCheck()
    printed: Printed = Printed()
    started: bool = False
    tagged: bool = True  # new units get a label
    slim_flags: bool = False  # in place of that label
    # Of a running game's draft: its set-up before any edit, and the game's entry that brought that in.
    in_play: Setup | None = None
    based_on: int = 0

    @property
    def rules(self) -> RuleSet[Any]:
        return rules_of(self.setup.rules)

    @property
    def holder(self) -> Style:
        return "slim-flag" if self.slim_flags else "label"

    def vocabulary(self) -> Vocabulary:
        words = self.rules.vocabulary(charts_of(self.rules, self.setup.charts))
        return words.model_copy(update={"terrain": TERRAIN | words.terrain})

    def sides(self) -> list[str]:
        return list(dict.fromkeys([*self.vocabulary().sides, *(unit.side for unit in self.setup.units)]))

    def live_sources(self) -> list[str]:
        return self.sources if self.seen_by == "cameras" else []

    def amend(self, **parts: Any) -> None:
        data = self.setup.model_dump(mode="json") | to_jsonable_python(parts)
        self.setup = checked(Setup, data, "That change")
        self.unbound = [stand.id for stand in self.setup.stands if stand.tags and stand.id in self.unbound]

    def amend_stands(self, stands: Sequence[StandEntry]) -> None:
        changed = {stand.id: stand for stand in stands}
        self.amend(**dict(_each_stand(self.setup, lambda stand: changed.get(stand.id, stand))))

    def amend_unit(self, changed: UnitEntry) -> None:
        self.amend(units=[changed if unit.id == changed.id else unit for unit in self.setup.units])

    def stands_of(self, unit: str | None) -> list[StandEntry]:
        """None names the spares."""
        return self.setup.spares if unit is None else self.unit(unit).stands

    def unit(self, key: str) -> UnitEntry:
        if found := next((unit for unit in self.setup.units if unit.id == key), None):
            return found
        raise Refused(f'There is no unit "{key}" in this set-up. It may have just been removed.')

    def stand(self, key: str) -> StandEntry:
        if found := next((stand for stand in self.setup.stands if stand.id == key), None):
            return found
        raise Refused(f'There is no stand "{key}" in this set-up. It may have just been removed.')

    def bound(self) -> Setup:
        """The set-up with only the holders of those tags whose ids are not known."""

        def emptied(stand: StandEntry) -> StandEntry:
            return stand.model_copy(update={"tags": [], "holders": [tag.holder() for tag in stand.tags]})

        return _each_stand(self.setup, lambda stand: emptied(stand) if stand.id in self.unbound else stand)

    def exported(self) -> Setup:
        """All that a set-up file can hold, which is all but the cameras' addresses and the photo."""
        # In a file, a stand with a place of its own would not follow its label.
        return (self.bound() if self.seen_by == "map" else self.watched()).model_copy(
            update={"format": FORMAT, "seen_by": self.seen_by, "tape_check": self.tape}
        )

    def checked(self) -> Setup:
        return check_setup(self.exported().model_dump(mode="json", exclude_defaults=True))

    def faults(self) -> list[str]:
        try:
            self.checked()
        except Faults as found:
            return found.faults
        return []

    def playable(self) -> Setup:
        """With a camera, a tagged stand's drawn place is only a guide, and must not pass for a measurement."""
        setup = self.checked()
        if self.seen_by == "map":
            return setup
        lifted = {key for key, stand in starting_state(setup).table.stands.items() if not stand.in_play}
        unplaced = {"at": None, "facing": 0.0}
        followers = self.followers()
        return _each_stand(
            setup,
            lambda s: (
                s.model_copy(update=unplaced) if (s.tags and s.id not in lifted) or s.id in followers else s
            ),
        )

    def deployed(self, fixes: Mapping[str, Fix]) -> Setup:
        """With each stand where a camera sees it, or else where it was drawn."""
        seen = {
            key: {"at": (fix.x, fix.y), "facing": fix.facing}
            for key, fix in fixes.items()
            if fix.state != "gone"
        }
        return _each_stand(
            self.checked(), lambda s: s if s.id not in seen else s.model_copy(update=seen[s.id])
        )

    def followers(self) -> set[str]:
        """The stands that a camera will place from their unit's label, wherever they were drawn."""
        labelled = [u for u in self.bound().units if u.formation and any(stand.tags for stand in u.stands)]
        return {stand.id for unit in labelled for stand in unit.stands if not (stand.tags or stand.holders)}

    def watched(self) -> Setup:
        """The set-up that the cameras are given while it is made."""
        followers, unplaced = self.followers(), {"at": None, "facing": 0.0}
        return _each_stand(self.bound(), lambda s: s.model_copy(update=unplaced) if s.id in followers else s)


def _each_stand(setup: Setup, change: Callable[[StandEntry], StandEntry]) -> Setup:
    units = [unit.model_copy(update={"stands": [change(s) for s in unit.stands]}) for unit in setup.units]
    return setup.model_copy(update={"units": units, "spares": [change(spare) for spare in setup.spares]})


@dataclass(frozen=True)
class SeenTag:
    tag: int
    x: float
    y: float
    facing: float
    size: float  # as if it lay on the ground; 0 for a tag that a stand already has


@dataclass(frozen=True)
class InView:
    """What the cameras know at the moment of an edit."""

    cameras: Sequence[Camera] = ()
    tags: Mapping[int, SeenTag] = field(default_factory=dict)


class DraftEdit(Strict):
    @abstractmethod
    def apply(self, draft: Draft, seen: InView) -> str | None:
        """Changes a working copy of the draft. Gives a note, if the umpire should know more than meets the eye."""
