"""A rough camera to start the fit from, and the mistakes so gross that the fit could not start at all."""

from itertools import combinations

import cv2
import numpy as np

from calibration.camera import Camera, Floats, Lens, matrix
from calibration.errors import PictureError
from calibration.squares import corners_of, squares_from
from calibration.views import View

CROOKED = 0.15  # anchors further than this from equal squares make it worth trying other arrangements
HOPELESS = 0.6
USUAL_FOCAL = 0.7  # of the picture's diagonal


def first_guess(view: View) -> tuple[Camera, list[int]]:
    """The camera, and any anchor that is nowhere near its place."""
    anchors = [anchor for anchor, _ in view.anchors]
    pixels = np.array([seen.corners for _, seen in view.anchors])
    if view.mirrored:
        pixels[..., 0] = view.size[0] - 1 - pixels[..., 0]
    places, sizes = np.array([a.at for a in anchors], float), np.array([a.size for a in anchors])
    everyone = np.arange(len(anchors))
    if _in_line(places):
        raise PictureError(
            f"The anchors that {view.name} sees ({', '.join(str(a.tag) for a in anchors)}) lie in one line. "
            "It needs some on both sides of the table."
        )
    crooked, corners = _lay_out(pixels, places, sizes, everyone)
    kept = everyone
    if crooked > CROOKED:
        swaps = []
        for one, other in combinations(everyone, 2):
            order = everyone.copy()
            order[[one, other]] = other, one
            swaps.append((_lay_out(pixels, places[order], sizes, everyone)[0], one, other))
        swapped, one, other = min(swaps)
        fewer = [np.delete(everyone, one) for one in everyone] if len(anchors) > 4 else []
        without = [(*_lay_out(pixels, places, sizes, rest), rest) for rest in fewer]
        best = min(without, key=lambda trial: trial[0], default=(np.inf, corners, kept))
        if swapped < min(crooked / 2.5, 1.5 * best[0], 2 * CROOKED):
            raise PictureError(
                f"Anchors {anchors[one].tag} and {anchors[other].tag} seem to be in each other's places, as "
                f"{view.name} sees them. Swap the two cards, or their places in the set-up."
            )
        if best[0] < crooked / 2.5:
            crooked, corners, kept = best
    if crooked > HOPELESS:
        raise disagreement(view.name)
    astray = [anchor.tag for index, anchor in enumerate(anchors) if index not in kept]
    return _posed(view, pixels[kept].reshape(-1, 2), corners[kept].reshape(-1, 2)), astray


def disagreement(seen_by: str) -> PictureError:
    return PictureError(
        f"The anchors, as seen by {seen_by}, are not laid out as the set-up says. "
        "Check the table's size, and that each anchor lies flat in the place given for its number."
    )


def _in_line(places: Floats) -> bool:
    length, breadth = np.linalg.svd(places - places.mean(axis=0), compute_uv=False)
    return bool(breadth <= 0.03 * length)


def _lay_out(
    pixels: Floats, places: Floats, sizes: Floats, used: np.ndarray[tuple[int], np.dtype[np.intp]]
) -> tuple[float, Floats]:
    """Casts the anchors to the table by a homography. Gives how crooked they come out, and ideal corners."""
    centres = pixels[used].mean(axis=1)
    affine = np.linalg.lstsq(np.column_stack([centres, np.ones(len(used))]), places[used])[0]
    cast = pixels @ affine[:2] + affine[2]
    # Centres alone fix a homography only if no three of four are in line, so the corners join in.
    for _ in range(4):
        squares = squares_from(cast)
        ideal = corners_of(places, sizes * np.median(squares.side / sizes), squares.facing)
        warp = cv2.findHomography(pixels[used].reshape(-1, 2), ideal[used].reshape(-1, 2))[0]
        if warp is None or _in_line(places[used]):
            return np.inf, ideal
        cast = cv2.perspectiveTransform(pixels, warp)
    squares = squares_from(cast)
    growth = np.log(squares.side / sizes)
    astray = (squares.centre - places)[used] / np.ptp(places, axis=0).max()
    crooked = (squares.shear**2).sum(axis=1).mean() + growth.var() + 25 * (astray**2).sum(axis=1).mean()
    return float(np.nan_to_num(np.sqrt(crooked), nan=np.inf)), ideal


def _posed(view: View, pixels: Floats, points: Floats) -> Camera:
    width, height = view.size
    focal = view.prior.focal or USUAL_FOCAL * float(np.hypot(width, height))
    lens = Lens(view.size, focal, ((width - 1) / 2, (height - 1) / 2))
    if view.prior.lens:
        lens = view.prior.lens.scaled_to(view.size)
    inner = np.array([[lens.focal, 0, lens.centre[0]], [0, lens.focal, lens.centre[1]], [0, 0, 1]])
    flat = np.column_stack([points, np.zeros(len(points))])
    solved, rotation, shift = cv2.solvePnP(flat, pixels, inner, np.zeros(4), flags=cv2.SOLVEPNP_SQPNP)
    if not solved:
        raise disagreement(view.name)
    x, y, z = (-matrix(rotation).T @ shift.ravel()).tolist()
    if z <= 0:
        raise disagreement(view.name)
    a, b, c = rotation.ravel().tolist()
    return Camera(view.size, (x, y, z), (a, b, c), lens.focal, lens.centre, lens.distortion, view.mirrored)
