"""Which tag is on which stand, and how it is held."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import Literal

from pydantic import Field

from battle import library
from battle.prepare.draft import Draft, DraftEdit, InView, SeenTag
from battle.setup.model import Height, Id, Point, StandEntry, TagEntry, TagId, TagSize
from calibration.mounts import FLAG_HEIGHT, FLAGS, RAISED, Style, standard_mounting
from calibration.tags import family_named
from rules.errors import Refused
from rules.words import count, inches

FIRST_STAND_TAG = 40  # above the anchors of the longest table
_OTHER_SIZE = 0.08  # a tag that looks this much larger or smaller was printed at another size


def free_tags(draft: Draft, also_used: Sequence[int] = ()) -> Iterator[int]:
    """Unused ids, lowest first. Those on the club's kept armies come last."""
    setup, kept = draft.setup, library.tags_on_armies()
    used = {anchor.tag for anchor in setup.anchors} | {tag.id for s in setup.stands for tag in s.tags}
    family = family_named(setup.table.tag_family)
    yield from sorted(
        set(range(FIRST_STAND_TAG, family.count)) - used - set(also_used), key=lambda t: (t in kept, t)
    )
    raise Refused(
        f"Every {setup.table.tag_family} tag is in use. Remove some stands, or choose the other tag family."
    )


def style_of(tag: TagEntry) -> Style:
    return tag.mount or ("flag" if tag.height >= RAISED else "tab")


def standard_tag(
    draft: Draft, stand: StandEntry, tag: int, style: Style, size: float, height: float
) -> TagEntry:
    """`height` counts only for a flag."""
    held = standard_mounting(style, stand.stand().size[1], size, draft.setup.table.tag_family, height)
    return TagEntry(id=tag, size=size, at=held.at, height=held.height, mount=style)


def refitted(draft: Draft, old: StandEntry, new: StandEntry, tag: TagEntry, size: float) -> TagEntry:
    """A tag on a stand of another depth, or printed at another size. Only a standard holder moves with them."""
    was = standard_tag(draft, old, tag.id, style_of(tag), tag.size, tag.height)
    at = standard_tag(draft, new, tag.id, style_of(tag), size, tag.height).at if tag.at == was.at else tag.at
    return tag.model_copy(update={"size": size, "at": at})


def fill_holders(draft: Draft) -> None:
    """A draft keeps a holder as a tag with a passing id, on a stand that is listed as unbound."""
    fresh, stands = free_tags(draft), [stand for stand in draft.setup.stands if stand.holders]
    tags = {s.id: [TagEntry(id=next(fresh), **holder.model_dump()) for holder in s.holders] for s in stands}
    draft.unbound = [*draft.unbound, *tags]
    draft.amend_stands([stand.model_copy(update={"tags": tags[stand.id], "holders": []}) for stand in stands])


def renumber_clashes(draft: Draft) -> str | None:
    """Anchors keep their ids, and so does the first stand to have each one."""
    used, fresh = {anchor.tag for anchor in draft.setup.anchors}, free_tags(draft)
    most, changed = family_named(draft.setup.table.tag_family).count, []
    for stand in sorted(draft.setup.stands, key=lambda each: each.id in draft.unbound):
        tags = [
            t.model_copy(update={"id": next(fresh)}) if t.id in used or t.id >= most else t
            for t in stand.tags
        ]
        used |= {tag.id for tag in tags}
        if tags != stand.tags:
            changed.append(stand.model_copy(update={"tags": tags}))
    draft.amend_stands(changed)
    names = [stand.id for stand in changed if stand.id not in draft.unbound]
    return (
        f"Tag numbers clashed, so these stands have new tags to print: {', '.join(names)}." if names else None
    )


class MountTags(DraftEdit):
    """Choose how a unit's stands, or the spares, hold their tags. With no style they are placed by hand."""

    do: Literal["mount"]
    unit: Id | None
    style: Style | None
    size: TagSize
    height: Height = FLAG_HEIGHT
    at: Point | None = None  # for a holder of the club's own making

    def apply(self, draft: Draft, seen: InView) -> None:
        if self.style in FLAGS and self.height < RAISED:
            raise Refused(f"A flag stands at least {inches(RAISED)} high. For a flat tag, choose a label.")
        fresh, stands, carriers = free_tags(draft), [], draft.stands_of(self.unit)
        if self.unit and (unit := draft.unit(self.unit)).formation:
            carriers = [stand for stand in carriers if stand.tags] or [unit.label_stand]
        for stand in carriers:
            tags = [self._held(draft, stand, self.style, fresh), *stand.tags[1:]] if self.style else []
            stands.append(stand.model_copy(update={"tags": tags}))
        draft.amend_stands(stands)

    def _held(self, draft: Draft, stand: StandEntry, style: Style, fresh: Iterator[int]) -> TagEntry:
        old = stand.tags[0] if stand.tags else None
        if old and style_of(old) == style:  # a holder of the club's own making keeps its shape
            tag = refitted(draft, stand, stand, old, self.size)
        else:
            tag = standard_tag(draft, stand, old.id if old else next(fresh), style, self.size, self.height)
        height = self.height if style in FLAGS else tag.height
        return tag.model_copy(update={"at": self.at or tag.at, "height": height})


class UnbindTags(DraftEdit):
    """Forget every stand's tag ids, for figures that already carry others. False trusts them again."""

    do: Literal["unbind"]
    unbound: bool = True

    def apply(self, draft: Draft, seen: InView) -> None:
        draft.unbound = [stand.id for stand in draft.setup.stands if stand.tags and self.unbound]


class BindTags(DraftEdit):
    """Give tags that are in view to a unit's stands, from its left to its right, or to the spares."""

    do: Literal["bind"]
    unit: Id | None
    tags: list[TagId] = Field(min_length=1, max_length=100)

    def apply(self, draft: Draft, seen: InView) -> str:
        name = "The spares" if self.unit is None else draft.unit(self.unit).name or self.unit
        if hidden := [str(tag) for tag in self.tags if tag not in seen.tags]:
            raise Refused(f"Tag {', '.join(hidden)} is not in view any more. Uncover it and try again.")
        tags = _left_to_right({tag: seen.tags[tag] for tag in self.tags})
        stands = self._takers(draft, seen, name, len(tags))
        sizes = [size for tag in tags if (size := seen.tags[tag].size)]
        bound, resized = [], None
        for stand, number in zip(stands, tags, strict=True):
            tag = stand.tags[0].model_copy(update={"id": number})
            if sizes and seen.cameras:
                size = median(sizes) * (1 - tag.height / seen.cameras[0].position[2])
                if abs(size / tag.size - 1) > _OTHER_SIZE:
                    resized = min(max(round(size * 20) / 20, 0.1), 24.0)
                    tag = refitted(draft, stand, stand, tag, resized)
            bound.append(stand.model_copy(update={"tags": [tag]}))
        takers = {stand.id for stand in bound}
        losers = [s.id for s in draft.setup.stands if any(tag.id in tags for tag in s.tags)]
        draft.unbound = [key for key in [*draft.unbound, *losers] if key not in takers]
        draft.amend_stands(bound)
        renumber_clashes(draft)
        note = f"{name}: {'tag' if len(tags) == 1 else 'tags'} {', '.join(map(str, tags))}."
        return f"{note} They measure {inches(resized)}, so that size is used." if resized else note

    def _takers(self, draft: Draft, seen: InView, name: str, wanted: int) -> list[StandEntry]:
        stands = [stand for stand in draft.stands_of(self.unit) if stand.tags]
        if not stands:
            raise Refused(f"{name} has no tag holders. Choose a label or a flag for it under Forces.")
        if wanted > len(stands):
            raise Refused(
                f"{name} has holders on {count(len(stands), 'stand')}, but there are {wanted} tags. "
                "Tap just this unit's tags on the picture, then its name."
            )
        if wanted < len(stands):  # the rest of a unit that is partly found
            found = {s.id for s in stands if s.id not in draft.unbound and s.tags[0].id in seen.tags}
            stands.sort(key=lambda stand: (stand.tags[0].id not in self.tags, stand.id in found))
        return stands[:wanted]


def _left_to_right(tags: dict[int, SeenTag]) -> list[int]:
    """As the troops themselves face: the front rank first."""
    east = fmean(math.sin(math.radians(tag.facing)) for tag in tags.values())
    north = fmean(math.cos(math.radians(tag.facing)) for tag in tags.values())
    ahead = {number: tag.x * east + tag.y * north for number, tag in tags.items()}
    front = max(ahead.values())
    return sorted(tags, key=lambda n: (round(front - ahead[n]), tags[n].x * north - tags[n].y * east))
