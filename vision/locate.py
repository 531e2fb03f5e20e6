"""Where every stand is, from one picture by each camera."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from calibration.anchors import Anchor
from calibration.camera import Camera, Prior
from vision.formations.fitting import fitted
from vision.formations.inferring import evidence_of, with_formations
from vision.frame import Frame
from vision.placing import Sighting, agree, fuse
from vision.roster import Fix, TagRoster, UnknownTag
from vision.surveying import Picture, listed, placers_for, read_thoroughly, repeated

OFF_TABLE = 1.0  # inches beyond the edge


@dataclass(frozen=True)
class Survey:
    fixes: dict[str, Fix] = field(default_factory=dict)  # by stand
    missing: tuple[str, ...] = ()
    unknown: tuple[UnknownTag, ...] = ()
    duplicates: tuple[int, ...] = ()
    warnings: tuple[str, ...] = ()
    cameras: tuple[Camera, ...] = ()  # one for each frame
    anchors: tuple[Anchor, ...] = ()  # the roster's, with each edge card where it was found
    anchors_seen: tuple[int, ...] = ()
    anchors_left_out: tuple[int, ...] = ()


def locate(
    roster: TagRoster, frames: Sequence[Frame], priors: Sequence[Prior] = (), names: Sequence[str] = ()
) -> Survey:
    """`priors` and `names`, which messages use, go with the frames in order and may run short."""
    pictures = [
        read_thoroughly(
            roster,
            frame,
            priors[index] if index < len(priors) else Prior(),
            names[index] if index < len(names) else f"camera {index + 1}",
        )
        for index, frame in enumerate(frames)
    ]
    return survey_of(roster, pictures, frames)


def survey_of(roster: TagRoster, pictures: Sequence[Picture], frames: Sequence[Frame] = ()) -> Survey:
    """With the pictures' frames, labelled units are fitted to the edges of their bases."""
    formed = [slot.stand for layout in roster.layouts for slot in layout.slots]
    stands = list(dict.fromkeys([*(mount.stand for mount in roster.mounts), *formed]))
    if not pictures:
        return Survey(missing=tuple(stands), anchors=roster.anchors)
    placers = placers_for(roster, pictures)
    calibration = placers[0].calibration
    anchors = {anchor.tag for anchor in roster.anchors}
    duplicates = set().union(*(repeated(picture.readings) for picture in pictures))
    sightings: list[Sighting] = []
    strays: dict[int, UnknownTag] = {}
    misshapen = set()
    for picture, placer in zip(pictures, placers, strict=True):
        mounted = [reading for reading in picture.readings if reading.tag in placer.mounts]
        for reading, sighting in zip(mounted, placer.sightings(mounted), strict=True):
            if sighting:
                sightings.append(sighting)
            else:
                misshapen.add(reading.tag)
        for reading in picture.readings:
            if reading.tag not in placer.mounts and reading.tag not in anchors:
                strays.setdefault(reading.tag, placer.stray(reading))
    duplicates |= in_two_places(sightings)
    by_stand = defaultdict(list)
    for sighting in sightings:
        if sighting.mount.tag not in duplicates:
            by_stand[sighting.mount.stand].append(sighting.fix)
    fixes = {stand: fuse(by_stand[stand]) for stand in stands if by_stand[stand] and agree(by_stand[stand])}
    torn = [stand for stand in stands if by_stand[stand] and stand not in fixes]
    evidence = [each for layout in roster.layouts if any((each := evidence_of(layout, fixes))[1])]
    views = [(f.colour(), p.camera) for f, p in zip(frames, placers, strict=False) if evidence]
    fixes = with_formations(roster.layouts, fixes, {each: fitted(each, views) for each in evidence if views})
    read = {reading.tag for picture in pictures for reading in picture.readings}
    return Survey(
        fixes=fixes,
        missing=tuple(stand for stand in stands if stand not in fixes),
        unknown=tuple(strays[tag] for tag in sorted(strays)),
        duplicates=tuple(sorted(duplicates)),
        warnings=(
            *placers[0].warnings,
            *tag_warnings(duplicates, misshapen - {sighting.mount.tag for sighting in sightings}, torn),
            *_off_table(roster, fixes),
            *_not_there(fixes),
        ),
        cameras=tuple(placer.camera for placer in placers),
        anchors=tuple(replace(a, at=calibration.place_of(a)) if a.slides else a for a in roster.anchors),
        anchors_seen=tuple(sorted(anchors & read)),
        anchors_left_out=tuple(sorted({*calibration.findings.left_out, *(anchors & duplicates)})),
    )


def in_two_places(sightings: Iterable[Sighting]) -> set[int]:
    """Tags that different cameras see in different places."""
    by_tag = defaultdict(list)
    for sighting in sightings:
        by_tag[sighting.mount.tag].append(sighting.fix)
    return {tag for tag, fixes in by_tag.items() if not agree(fixes)}


def tag_warnings(duplicates: Iterable[int], misshapen: Iterable[int], torn: Iterable[str]) -> list[str]:
    return [
        *(
            f"Tag {tag} is on the table more than once, so it is not used. Take the copy away."
            for tag in sorted(duplicates)
        ),
        *(
            f"Tag {tag} is the wrong size or is not lying level, so it is not used. Check its size and mount."
            for tag in sorted(misshapen)
        ),
        *(
            f"The tags of stand {stand} put it in different places, so they are not used. Check where each is mounted."
            for stand in torn
        ),
    ]


def _not_there(fixes: Mapping[str, Fix]) -> list[str]:
    if not (bare := [stand for stand, fix in fixes.items() if fix.state == "gone"]):
        return []
    return [
        f"There is bare ground where the formation puts {listed(bare)}. Check the formation and the label."
    ]


def _off_table(roster: TagRoster, fixes: Mapping[str, Fix]) -> list[str]:
    width, depth = roster.size
    off = [
        stand
        for stand, fix in fixes.items()
        if max(-fix.x, -fix.y, fix.x - width, fix.y - depth) > OFF_TABLE + fix.error
    ]
    if not off:
        return []
    return [
        f"Beyond the edge of a {width:g} × {depth:g} in table: {listed(off)}. If they are in play, correct its size."
    ]
