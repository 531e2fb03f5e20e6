"""Where every stand of a labelled unit is, given what its tags say."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from vision.formations.looseness import Chain, chain_from
from vision.placing import agree, fuse, gap
from vision.roster import Fix, Label, Layout, Slot

Point = tuple[float, float]
Evidence = tuple[Layout, tuple[Fix | None, ...]]  # with a fix for each label, whatever its state
Fitted = Mapping[Evidence, Mapping[str, Fix]]  # the stands as their edges in the picture place them

_AS_NEAR = 1.5  # a label that is this many times further from a stand than another has no say in its place
_STATES = ("seen", "held", "gone")


def with_formations(
    layouts: Iterable[Layout], tagged: Mapping[str, Fix], fitted: Fitted | None = None
) -> dict[str, Fix]:
    """The tags' fixes, with each labelled unit's stands in place of its labels."""
    fixes = dict(tagged)
    for layout in layouts:
        for label in layout.labels:
            fixes.pop(label.stand, None)
        fixes |= stands_of(layout, tagged, fitted)
    return fixes


def stands_of(layout: Layout, tagged: Mapping[str, Fix], fitted: Fitted | None = None) -> dict[str, Fix]:
    """None until a label has been seen. A stand is seen, held or gone with its label, or gone by itself."""
    labels = {label.carrier: tagged[label.stand] for label in layout.labels if label.stand in tagged}
    if not labels:
        return {}
    evidence = evidence_of(layout, tagged)
    best = min(labels.values(), key=lambda fix: _STATES.index(fix.state))
    found = {}
    for stand, fix in ((fitted or {}).get(evidence) or _inferred(evidence)).items():
        label = labels.get(stand, best)
        found[stand] = (
            fix if label.state == "seen" else replace(fix, state=label.state, seen_at=label.seen_at)
        )
    return found


def path_beside(path: Sequence[Point], start: Point, end: Point) -> tuple[Point, ...]:
    """The path of a stand that went with a label, taking the unit to have wheeled evenly."""
    if len(path) < 3:
        return start, end
    points = np.array([complex(*point) for point in path])
    gone = np.cumsum(np.abs(np.diff(points, prepend=points[0])))
    share, first, last = gone / (gone[-1] or 1), complex(*start) - points[0], complex(*end) - points[-1]
    wheel = np.angle(last * first.conjugate())
    arms = (abs(first) + share * (abs(last) - abs(first))) * np.exp(1j * (np.angle(first) + share * wheel))
    return start, *((point.real, point.imag) for point in (points + arms)[1:-1].tolist()), end


def evidence_of(layout: Layout, tagged: Mapping[str, Fix]) -> Evidence:
    """A label that is out of sight may have been left behind by one that is in view."""
    fixes = [tagged.get(label.stand) for label in layout.labels]
    in_view = any(fix and fix.state == "seen" for fix in fixes)
    return layout, tuple(
        replace(fix, state="seen", seen_at=0.0) if fix and (fix.state == "seen" or not in_view) else None
        for fix in fixes
    )


def chains_of(evidence: Evidence) -> list[Chain]:
    """Each label, with the stands that are nearest to it."""
    layout, fixes = evidence
    slots = {slot.stand: slot for slot in layout.slots}
    known = {label: fix for label, fix in zip(layout.labels, fixes, strict=True) if fix}
    carriers = {label.carrier for label in known}

    def leads(label: Label, stand: str) -> bool:
        if stand in carriers:
            return stand == label.carrier
        away = {each: abs(slots[each].centre - slots[stand].centre) for each in carriers}
        return away[label.carrier] <= _AS_NEAR * min(away.values())

    return [
        chain_from(label, fix, [slot for slot in layout.slots if leads(label, slot.stand)])
        for label, fix in known.items()
    ]


def joined(slots: Iterable[Slot], parts: Iterable[Mapping[str, Fix]]) -> dict[str, Fix]:
    """The stands in their order, from what each label says of them."""
    parts = list(parts)
    return {slot.stand: _between([p[slot.stand] for p in parts if slot.stand in p]) for slot in slots}


def _between(fixes: list[Fix]) -> Fix:
    if agree(fixes):
        return (
            fixes[0] if len(fixes) == 1 else replace(fuse(fixes), inferred=True, by_edges=fixes[0].by_edges)
        )
    # The unit is not in its formation, and the stand could be with either label.
    best = min(fixes, key=lambda fix: fix.error)
    return replace(best, error=max(gap(best, fix) + fix.error for fix in fixes), doubt=None)


@lru_cache(maxsize=1024)
def _inferred(evidence: Evidence) -> dict[str, Fix]:
    return joined(evidence[0].slots, (chain.fixes() for chain in chains_of(evidence)))
