"""One labelled unit through a game: its layout, kept in step with the rules, the picture and what people say."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from battle.formations import layouts
from battle.formations.recognising import alternatives, is_confirmed, is_contradicted, recognised
from battle.positions import StandPosition, position_of
from battle.setup.model import slot_of
from rules.kit.formations import LOOSE, rear_middle
from rules.prompts import PutDown
from rules.table.footprints import overlap
from rules.table.moves import hung_on, places_of, put
from rules.table.pieces import Place, Stand
from rules.table.ranges import edge_gap
from rules.table.table import Table
from vision.formations.inferring import Fitted, stands_of
from vision.placing import gap, turn_between
from vision.roster import Fix, Layout

# Inches within which a label is where it was; is where it was asked to go; is back where an undo wants it.
UNMOVED, ARRIVED, PUT_BACK = 0.4, 1.0, 0.6


class Awaited(BaseModel, frozen=True):
    """A layout that takes over when its label is seen where these places would have it."""

    layout: Layout
    places: dict[str, Place]
    needed: bool  # the label's stand has left the unit, so until then nothing else can place it


class Formation(BaseModel, frozen=True):
    """Part of the saved game's format. The layout keeps a slot for every stand that the unit began with."""

    layout: Layout
    detached: tuple[str, ...] = ()
    awaited: Awaited | None = None
    label_due: bool = False  # it was formed by hand, and the real label has yet to follow


@dataclass(frozen=True)
class Book:
    """The table as the rules have it, and any stands that they are waiting to have put down."""

    table: Table
    prompt: PutDown | None = None
    changing: bool = False  # the open action is a change of formation or the like, and not a move


class LabelledUnit:
    def __init__(self, formation: Formation, raised: bool, files: int) -> None:
        self.formation, self._raised, self.files = formation, raised, files
        self.unit = formation.layout.unit  # another, once it has merged with that
        self.members: dict[str, Stand] = {}  # the stands that its label places
        self.wanted: list[Layout] = []  # for the tracker to look for
        self._book, self._tagged = Book(Table((0, 0))), dict[str, Fix]()
        self.leaving: set[str] = set()  # those that the open question takes off the table
        self._proposed: list[
            tuple[Layout, dict[str, Place]]
        ] = []  # first as it stood, and then each proposal
        self._moved_off = ""  # the stand that last gave up the label
        self._picked_for: Fix | None = None
        self._told_at: Fix | None = None  # the label, when someone last said what the formation is

    @property
    def layout(self) -> Layout:
        return layouts.only(self.formation.layout, self.members)

    @property
    def label(self) -> Fix | None:
        return next(
            (self._tagged[each.stand] for each in self.layout.labels if each.stand in self._tagged), None
        )

    def _change(self, **parts: object) -> None:
        self.formation = self.formation.model_copy(update=parts)

    def review(self, book: Book, tagged: Mapping[str, Fix]) -> None:
        """Takes in losses, arrivals and a new question."""
        before, self._book, self._tagged = self._book, book, dict(tagged)
        asked = {stand.id for stand in book.prompt.stands} if book.prompt else set()
        stands = (book.table.stands.get(slot.stand) for slot in self.formation.layout.slots)
        present = [stand for stand in stands if stand and (stand.in_play or stand.id in asked)]
        first = self.formation.layout.unit
        self.unit = first if not present or any(stand.unit == first for stand in present) else present[0].unit
        self.members = {
            s.id: s for s in present if s.unit == self.unit and s.id not in self.formation.detached
        }
        goal = (
            book.prompt.proposals[0].places
            if book.prompt and book.prompt.forced and book.prompt.proposals
            else None
        )
        self.leaving = (asked & self.members.keys()) - goal.keys() if goal is not None else set()
        self._find_carrier(places_of(stand for stand in self.members.values() if stand.place))
        if book.prompt != before.prompt:
            self._proposed, self._picked_for = self._proposals(book.prompt), None

    def _find_carrier(self, places: Mapping[str, Place]) -> None:
        """If no stand that stays has a label, one is to be given it."""
        layout, awaited = self.formation.layout, self.formation.awaited
        staying = [stand for key, stand in self.members.items() if key not in self.leaving]
        ids = {stand.id for stand in staying}
        if not staying or ids & layouts.carriers(layout):
            self._change(awaited=None if awaited and awaited.needed else awaited)
        elif not (awaited and awaited.needed and ids & layouts.carriers(awaited.layout)):
            moved = layouts.labelled_on(layout, rear_middle(put(staying, layouts.places_in(layout))).id)
            if self.label or any(not place.by_hand for place in places.values()):
                self._change(awaited=Awaited(layout=moved, places=dict(places), needed=True))
            else:  # no camera has ever seen it
                self._change(layout=moved, awaited=None)

    def _proposals(self, prompt: PutDown | None) -> list[tuple[Layout, dict[str, Place]]]:
        """None unless one has another shape, or if the unit has been formed anew since the rules placed it."""
        layout, own = self.formation.layout, layouts.places_in(self.formation.layout)
        start = {s.id: s.at for s in prompt.stands if s.place and s.id in self.members} if prompt else {}
        if not (prompt and self.members and layouts.alike(own, start)):
            return []
        found = [(layout, start)]
        for proposal in prompt.proposals:
            if self.members.keys() <= proposal.places.keys():
                places = {key: proposal.places[key] for key in self.members}
                stands = put(self.members.values(), places)
                same = layouts.alike(own, places)
                if places != start:
                    found.append((layout if same else layouts.reshaped(layout, stands, self._raised), places))
        return found if any(each != layout for each, _ in found) else []

    def sightings(self, tagged: Mapping[str, Fix], fitted: Fitted, now: float) -> dict[str, StandPosition]:
        self._tagged = {
            each.stand: tagged[each.stand] for each in self.formation.layout.labels if each.stand in tagged
        }
        self.wanted = []
        if not (self.members and (label := self.label)):
            return {}
        if label.state == "seen":
            self._take_up_awaited(fitted)
            self._take_up_proposal(label)
            self._take_up_picture(label, fitted)
        awaited = self.formation.awaited
        if awaited and awaited.needed and (label.state == "gone" or self._misfit(awaited.places) > UNMOVED):
            found = {
                key: StandPosition(at, "held") for key, at in awaited.places.items() if key in self.members
            }
        else:
            layout = layouts.only(self.formation.layout, self.members.keys() - self._taken_off())
            self.wanted.append(layout)
            fixes = stands_of(layout, self._tagged, fitted)
            found = {key: position_of(fix, now) for key, fix in fixes.items() if key in self.members}
            if not self._taken_off():
                return found
        return found | {key: StandPosition(self.members[key].at, "gone") for key in self.leaving}

    def _taken_off(self) -> Collection[str]:
        """A label that has been moved off a stand which is due to go shows that it has gone."""
        return self.leaving if self._moved_off in self.leaving else ()

    def _misfit(self, places: Mapping[str, Place], layout: Layout | None = None) -> float:
        return layouts.misfit(
            layouts.only(layout or self.formation.layout, self.members), self._tagged, places
        )

    def _take_up_awaited(self, fitted: Fitted) -> None:
        if not (awaited := self.formation.awaited):
            return
        new, old = self._misfit(awaited.places, awaited.layout), self._misfit(awaited.places)
        arrived = new < min(old, ARRIVED if awaited.needed else PUT_BACK)
        if awaited.needed and not arrived and old > UNMOVED:
            # It went with its unit, and not to the casualties, if the unit is to move or the picture says so.
            layout, prompt = (
                layouts.only(awaited.layout, self.members.keys() - self.leaving),
                self._book.prompt,
            )
            moving = prompt and not self.leaving and any(stand.id in self.members for stand in prompt.stands)
            self.wanted.append(layout)
            arrived = bool(moving) or (
                len(layout.slots) > 1 and is_confirmed(layout, self._tagged, fitted, self._book.table)
            )
        if arrived:
            self._moved_off = self.formation.layout.labels[0].carrier
            self._change(layout=awaited.layout, awaited=None)
            self._proposed = self._proposals(self._book.prompt)

    def _take_up_proposal(self, label: Fix) -> None:
        """A change goes to the proposal that the label is nearest to. A move keeps its shape unless it is on one."""
        if not self._proposed or (self._picked_for and not _has_moved(self._picked_for, label)):
            return
        self._picked_for, (start, *others) = label, self._proposed
        misses = [self._misfit(places, layout) for layout, places in others]
        keeps_shape = any(layout == start[0] for layout, _ in others)
        only_changes = self._book.changing or not keeps_shape
        if self._misfit(start[1], start[0]) > UNMOVED and (only_changes or min(misses) < PUT_BACK):
            self._change(layout=others[misses.index(min(misses))][0])
        else:
            self._change(layout=start[0])

    def _take_up_picture(self, label: Fix, fitted: Fitted) -> None:
        """People often say what the formation is before they make it, so it waits for the label to move."""
        layout, awaited = self.layout, self.formation.awaited
        if self._told_at and _has_moved(self._told_at, label):
            self._told_at = None
        if self._told_at or (awaited and awaited.needed) or not is_contradicted(layout, self._tagged, fitted):
            return
        known = [each for each, _ in self._proposed] + ([awaited.layout] if awaited else [])
        tried = [layouts.only(each, self.members) for each in known]
        tried += alternatives(layout, list(self.members.values()), self._raised, self.files)
        self.wanted += [layout, *tried]
        if new := recognised(tried, self._tagged, fitted, self._book.table):
            slots = {slot.stand: slot for slot in new.slots}
            whole = tuple(slots.get(slot.stand, slot) for slot in self.formation.layout.slots)
            self._change(layout=replace(new, slots=whole))

    def drawn_up(self) -> list[Stand]:
        """Its members as they stand to each other."""
        return put(self.members.values(), layouts.places_in(self.formation.layout))

    def reach(self, stand: str) -> float:
        """How far a stand is from the one that carries the first label."""
        places = layouts.places_in(self.formation.layout)
        return math.dist(places[stand].point, places[self.layout.labels[0].carrier].point)

    def reshape(self, stands: Sequence[Stand]) -> None:
        self._tell(layouts.reshaped(self.formation.layout, stands, self._raised))

    def move_label(self, stand: str) -> None:
        self._tell(layouts.labelled_on(self.formation.layout, stand))

    def _tell(self, layout: Layout) -> None:
        self._change(layout=layout, awaited=None, label_due=False)
        self._told_at, self._proposed = self.label, []

    def placed(self, places: Mapping[str, Place], by_rule: bool) -> None:
        """All of it placed by hand takes that shape. Part of it is detached, unless a rule keeps it in its ranks."""
        own, awaited = {key: places[key] for key in self.members if key in places}, self.formation.awaited
        if len(own) < len(self.members):
            for key in own.keys() - layouts.carriers(self.layout) if self.label else ():
                self.detach(key, {})
                if by_rule and self._touches(self._book.table.stands[key].put(own[key]), self._placed()):
                    self.rejoin(key, places_of(self._placed()) | own)
        elif not layouts.alike(layouts.places_in(self.formation.layout), own):
            before = self.layout.labels
            self.reshape(put(self.members.values(), own))
            self._change(label_due=self.label is not None and self.layout.labels != before)
        elif awaited and awaited.needed:
            self._change(awaited=awaited.model_copy(update={"places": own}))

    def _placed(self) -> list[Stand]:
        return [stand for stand in self.members.values() if stand.place]

    def detach(self, stand: str, now: Mapping[str, Place]) -> None:
        self._change(detached=(*self.formation.detached, stand))
        del self.members[stand]
        self._find_carrier({key: now[key] for key in self.members if key in now})

    def rejoin(self, key: str, now: Mapping[str, Place]) -> None:
        """It stays where it is if that is against the unit. Otherwise it takes its old slot, or the line's end."""
        layout, stand = self.formation.layout, self._book.table.stands[key]
        others = [each.put(now[each.id]) for each in self.members.values() if each.id in now]
        formed, back = self.drawn_up(), stand.put(layouts.places_in(layout)[key])
        if key in now and self._touches(stand.put(now[key]), others):
            nearest = min(others, key=lambda other: edge_gap(stand.put(now[key]), other))
            back = stand.put(hung_on(now, nearest.id, layouts.places_in(layout)[nearest.id])[key])
        elif formed and any(overlap(back, each) for each in formed):
            last = layouts.in_order(formed)[-1]
            back = stand.put(Place(*last.at.offset((last.size[0] + stand.size[0]) / 2, 0), last.at.facing))
        slots = tuple(slot_of(back) if slot.stand == key else slot for slot in layout.slots)
        detached = tuple(each for each in self.formation.detached if each != key)
        self._change(layout=replace(layout, slots=slots), detached=detached)
        self.review(self._book, self._tagged)

    @staticmethod
    def _touches(stand: Stand, others: Sequence[Stand]) -> bool:
        near = [other for other in others if edge_gap(stand, other) <= LOOSE]
        return bool(near) and not any(overlap(stand, other) for other in near)

    def rewind(self, book: Book, tagged: Mapping[str, Fix]) -> None:
        """After an undo or a redo. The books say how it stood, and it goes back to that when its label does."""
        stands = [book.table.stands.get(slot.stand) for slot in self.formation.layout.slots]
        placed = [stand for stand in stands if stand and stand.in_play and stand.place]
        if any(not stand.at.by_hand for stand in placed):
            apart = (
                stand.id
                for stand in placed
                if stand.at.by_hand
                and (
                    stand.id in self.formation.detached
                    or not self._touches(stand, [s for s in placed if s != stand])
                )
            )
            self._change(detached=tuple(apart))
        self._change(awaited=None, label_due=False)
        self._told_at, self._moved_off = None, ""
        self.review(book, tagged)
        layout, own = self.formation.layout, self._placed()
        if not own or len(own) < len(self.members):
            return
        was = layout
        if not layouts.alike(layouts.places_in(layout), places_of(own)):
            was = layouts.reshaped(layout, layouts.tidied(own), self._raised)
        if tagged_then := [s.id for s in own if not (s.at.inferred or s.at.by_hand)]:
            was = layouts.labelled_on(was, tagged_then[0])
        needed = bool(self.formation.awaited)
        if all(stand.at.by_hand for stand in own) and not needed:
            self._change(layout=was)
        elif was != layout:
            self._change(awaited=Awaited(layout=was, places=places_of(own), needed=needed))

    def handed_back(self) -> None:
        """Its label has moved, so the camera has it again."""
        self._change(label_due=False)

    def accept(self) -> None:
        """The rules have taken the unit as it is, so it is not going back."""
        if (awaited := self.formation.awaited) and not awaited.needed:
            self._change(awaited=None)


def _has_moved(was: Fix, now: Fix) -> bool:
    return gap(was, now) > 0.2 or turn_between(was, now) > 10
