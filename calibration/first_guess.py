"""A rough camera to start the fit from, and the mistakes so gross that the fit could not start at all."""

from dataclasses import dataclass, replace
from itertools import combinations

import cv2
import numpy as np

from calibration.anchors import Anchor
from calibration.camera import Camera, Floats, Lens, matrix
from calibration.errors import PictureError
from calibration.squares import corners_of, squares_from
from calibration.views import TagsInView

CROOKED = 0.15  # anchors further than this from equal squares make it worth trying other arrangements
HOPELESS = 0.6
MOST_SWAPPED = 24  # anchors in one picture, beyond which trying every pair takes too long
USUAL_FOCAL = 0.7  # of the picture's diagonal


@dataclass(frozen=True)
class _Layout:
    """The anchors cast onto the table by a homography through some of them."""

    crooked: float  # how far they come out from equal squares in their places
    corners: Floats  # where their corners would ideally be
    used: list[int]


def first_guess(view: TagsInView, stretched: bool = False) -> tuple[Camera, list[int]]:
    """The camera, and any anchor that is nowhere near its place.

    A picture taken to be `stretched` is guessed to be from straight above.
    """
    anchors = [anchor for anchor, _ in view.anchors]
    pixels = np.array([seen.corners for _, seen in view.anchors])
    if view.mirrored:
        pixels[..., 0] = view.size[0] - 1 - pixels[..., 0]
    if _in_line(np.array([anchor.at for anchor in anchors], float)):
        raise PictureError(
            f"The anchors in {view.name} ({', '.join(str(anchor.tag) for anchor in anchors)}) lie in one line. "
            "It needs some on both sides of the table."
        )
    layout = _lay_out(pixels, anchors, list(range(len(anchors))))
    if layout.crooked > CROOKED:
        layout = _untangled(view.name, pixels, anchors, layout)
    if layout.crooked > HOPELESS:
        raise disagreement(view.name)
    astray = [anchor.tag for index, anchor in enumerate(anchors) if index not in layout.used]
    pixels, points = pixels[layout.used].reshape(-1, 2), layout.corners[layout.used].reshape(-1, 2)
    return _posed(view, pixels, points, _aspect(pixels, points) if stretched else 1.0), astray


def _aspect(pixels: Floats, points: Floats) -> float:
    """The pixels to an inch down the picture, over those across it."""
    rates = np.linalg.lstsq(points - points.mean(axis=0), pixels - pixels.mean(axis=0))[0]
    across, down = np.linalg.norm(rates, axis=0)
    return float(down / across)


def _untangled(name: str, pixels: Floats, anchors: list[Anchor], layout: _Layout) -> _Layout:
    """Refuses two swapped anchors, or leaves out one that is far astray, if either explains the picture."""
    fewer = [[index for index in layout.used if index != out] for out in layout.used if len(anchors) > 4]
    best = min((_lay_out(pixels, anchors, rest) for rest in fewer), key=lambda it: it.crooked, default=layout)
    swaps = []
    for one, other in combinations(layout.used, 2) if len(anchors) <= MOST_SWAPPED else ():
        traded = list(anchors)
        for this, that in ((one, other), (other, one)):
            traded[this] = replace(anchors[that], size=anchors[this].size)
        swaps.append((_lay_out(pixels, traded, layout.used).crooked, anchors[one].tag, anchors[other].tag))
    swapped = min(swaps, default=(np.inf,))[0]
    if swapped < min(layout.crooked / 2.5, 1.5 * best.crooked, 2 * CROOKED):
        # Of four corners, swapping either diagonal gives a true table, one of them turned half round.
        pairs = ", or ".join(f"{one} and {other}" for crooked, one, other in swaps if crooked < 1.2 * swapped)
        raise PictureError(
            f"Two anchors seem to be in each other's places in {name}: {pairs}. "
            "Check each card's number against its place in the set-up."
        )
    return best if best.crooked < layout.crooked / 2.5 else layout


def disagreement(seen_by: str) -> PictureError:
    return PictureError(
        f"The anchors, as seen by {seen_by}, are not laid out as the set-up says. "
        "Check the table's size, and that each anchor lies flat in the place given for its number."
    )


def _in_line(places: Floats) -> bool:
    length, breadth = np.linalg.svd(places - places.mean(axis=0), compute_uv=False)
    return bool(breadth <= 0.03 * length)


def _lay_out(pixels: Floats, anchors: list[Anchor], used: list[int]) -> _Layout:
    places, sizes = np.array([a.at for a in anchors], float), np.array([a.size for a in anchors])
    sliding = np.array([(a.slides == "x", a.slides == "y") for a in anchors])
    trusted = [index for index in used if not anchors[index].slides]
    if len(trusted) < 4 or _in_line(places[trusted]):
        trusted = used
        # Too few have known places, so the edge cards are placed as if the camera looked straight down.
        upright = pixels.mean(axis=1) @ np.array([1, -1j])
        turned = np.column_stack([upright, np.ones(len(anchors))])
        for _ in range(20 if sliding.any() else 0):
            slid = turned @ np.linalg.lstsq(turned[used], places[used] @ np.array([1, 1j]))[0]
            places = np.where(sliding, np.column_stack([slid.real, slid.imag]), places)
    centres = np.column_stack([pixels.mean(axis=1), np.ones(len(anchors))])
    affine = np.linalg.lstsq(centres[trusted], places[trusted])[0]
    cast = pixels @ affine[:2] + affine[2]
    # Centres alone fix a homography only if no three of four are in line, so the corners join in.
    for _ in range(4):
        squares = squares_from(cast)
        ideal = corners_of(places, sizes * np.median(squares.side / sizes), squares.facing)
        warp = cv2.findHomography(pixels[trusted].reshape(-1, 2), ideal[trusted].reshape(-1, 2))[0]
        if warp is None or _in_line(places[trusted]):
            return _Layout(np.inf, ideal, used)
        cast = cv2.perspectiveTransform(pixels, warp)
    squares = squares_from(cast)
    slid = np.where(sliding, squares.centre - places, 0)
    astray = (squares.centre - places - slid)[used] / np.ptp(places, axis=0).max()
    crooked = (np.abs(squares.shear) ** 2).mean() + np.log(squares.side / sizes).var()
    crooked += 25 * (astray**2).sum(axis=1).mean()
    return _Layout(float(np.nan_to_num(np.sqrt(crooked), nan=np.inf)), ideal + slid[:, None], used)


def _posed(view: TagsInView, pixels: Floats, points: Floats, aspect: float) -> Camera:
    width, height = view.size
    focal = view.prior.focal or USUAL_FOCAL * float(np.hypot(width, height))
    lens = Lens(view.size, focal, ((width - 1) / 2, (height - 1) / 2))
    if view.prior.lens:
        lens = view.prior.lens.scaled_to(view.size)
    inner = np.array([[lens.focal, 0, lens.centre[0]], [0, lens.focal * aspect, lens.centre[1]], [0, 0, 1]])
    flat = np.column_stack([points, np.zeros(len(points))])
    solved, rotation, shift = cv2.solvePnP(flat, pixels, inner, np.zeros(4), flags=cv2.SOLVEPNP_SQPNP)
    if not solved:
        raise disagreement(view.name)
    x, y, z = (-matrix(rotation).T @ shift.ravel()).tolist()
    if z <= 0:
        raise disagreement(view.name)
    a, b, c = rotation.ravel().tolist()
    return Camera(
        view.size, (x, y, z), (a, b, c), lens.focal, lens.centre, lens.distortion, view.mirrored, aspect
    )
