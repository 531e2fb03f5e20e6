"""What the cameras make of a draft, in the words and shapes that the set-up screens show."""

from collections.abc import Sequence

from pydantic import BaseModel

from battle.prepare.draft import Draft, SeenTag
from rules.words import inches
from vision.aiming import AimAdvice
from vision.frame import Frame
from vision.live_tracker import LiveTracker
from vision.roster import Fix, TagRoster
from vision.sources.feed import Status

LEAST_ANCHORS = 4


class CameraReport(BaseModel):
    revision: int  # of the draft
    busy: bool = False  # a picture is being read
    picture: str | None = None  # changes with the picture from above; None until there is one
    by_corners: bool = False  # it is measured by the table's tapped corners
    cameras: list[Status] = []
    fixes: dict[str, Fix] = {}
    unknown: list[SeenTag] = []
    warnings: list[str] = []
    misplaced: list[str] = []
    outlines: list[list[tuple[float, float]]] = []  # each piece of terrain as it lies on the flat picture


class FoundAnchor(BaseModel):
    tag: int
    corners: list[tuple[float, float]]  # pixels


class CameraAim(BaseModel):
    camera: int | None  # None is the photo
    size: tuple[int, int]
    anchors: list[FoundAnchor]
    smallest_tag: float | None
    advice: list[str]


def seen_tags(draft: Draft, live_tracker: LiveTracker) -> dict[int, SeenTag]:
    tags = {tag.tag: SeenTag(tag.tag, tag.x, tag.y, tag.facing, tag.size) for tag in live_tracker.unknown}
    for stand in draft.bound().stands:
        if stand.tags and (fix := live_tracker.fixes.get(stand.id)) and fix.state != "gone":
            tags.setdefault(stand.tags[0].id, SeenTag(stand.tags[0].id, fix.x, fix.y, fix.facing, 0.0))
    return tags


def camera_aim(camera: int | None, frame: Frame, aim: AimAdvice, roster: TagRoster) -> CameraAim:
    return CameraAim(
        camera=camera,
        size=(frame.grey.shape[1], frame.grey.shape[0]),
        anchors=[
            FoundAnchor(tag=found.tag, corners=found.corners.round(1).tolist()) for found in aim.anchors
        ],
        smallest_tag=aim.smallest_tag,
        advice=advice(aim, [mount.size for mount in roster.mounts]),
    )


def advice(aim: AimAdvice, tag_sizes: Sequence[float]) -> list[str]:
    said = []
    if not aim.anchors:
        said.append(
            "No anchor card is in view. Lay the cards face up, get the whole table in, and check the focus."
        )
    elif len(aim.anchors) < LEAST_ANCHORS:
        said.append(
            f"It needs {LEAST_ANCHORS} anchor cards and sees {len(aim.anchors)}. "
            "Uncover the others, tilt any lamp that shines on them, or take in more of the table."
        )
    if aim.soft:
        said.append("The picture is soft. Wipe the lens, and focus on the table top.")
    if aim.dim:
        said.append("The picture is dark. Put on more light.")
    if aim.glaring:
        cards = ", ".join(map(str, aim.glaring))
        said.append(f"Glare is washing out card {cards}. Move the lamp aside, or print on matt card.")
    if aim.smallest_tag and tag_sizes and min(tag_sizes) < aim.smallest_tag:
        said.append(
            f"Your smallest tags are {inches(min(tag_sizes))}, and from here {inches(aim.smallest_tag)} is the "
            "least that is reliable. Bring the camera closer, or print larger tags."
        )
    return said
