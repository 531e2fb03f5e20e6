"""The share of tags that is read against their size in the picture, beside the AprilTag library alone."""

import sys
from collections import Counter

import numpy as np

from calibration.camera import Prior
from calibration.planner import LIMIT_PIXELS_PER_CELL
from calibration.tags import FAMILIES
from support.pictures import expose, half_buried, render, small_world
from vision.locate import locate
from vision.tags.detector import detect
from vision.tags.search import search

PITCHES = sorted({1.0, 1.25, LIMIT_PIXELS_PER_CELL, 2.0, 2.5})  # pixels a cell
LENSES = {"sharp": (0.55, 2.0, 90), "soft": (0.85, 4.0, 70)}  # blur in pixels, noise, JPEG quality
SEEDS, BURIED_PICTURES = 2, 8
BAR, WRONG = 0.98, 0.25  # the share read at the planner's limit by a sharp lens; inches


def trial(family: str, pitch: float, blur: float, noise: float, quality: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for seed in range(SEEDS):
        camera = small_world(seed).camera
        size = pitch * FAMILIES[family].outlined * camera.position[2] / camera.focal
        world = small_world(seed, family, size, grid=(8, 4))
        frame = expose(render(camera, world.cards(), blur), noise=noise, quality=quality)
        fixes = locate(world.roster, [frame], [Prior(round(camera.position[2]))]).fixes
        misses = np.array([world.miss(stand, fix) for stand, fix in fixes.items()])
        tags = {mount.tag for mount in world.roster.mounts}
        counts.update(tags=len(tags), read=int((misses <= WRONG).sum()), wrong=int((misses > WRONG).sum()))
        for name, scale in (("library", 1), ("enlarged", 2)):
            counts[name] += len(tags & dict(detect(frame.grey, family, scale)).keys())
    return counts


def buried(family: str, pitch: float, blur: float, noise: float, quality: int) -> Counter[str]:
    """Partly covered tags, any of the family's ids being allowed as an answer."""
    counts: Counter[str] = Counter()
    camera, chance = small_world().camera, np.random.default_rng(100)
    size = pitch * FAMILIES[family].outlined * camera.position[2] / camera.focal
    spots = [(x, y) for x in np.arange(2, 29, 1.5) for y in np.arange(2, 19, 1.5)]
    for _ in range(BURIED_PICTURES):
        tags = dict(zip(chance.permutation(FAMILIES[family].count).tolist(), spots, strict=False))
        picture = render(camera, half_buried(family, tags, size, chance), blur)
        grey = expose(picture, noise=noise, quality=quality).grey
        counts["tags"] += len(tags)
        for reading in search(grey, camera, family, (0, 0, 30, 20), [size], range(FAMILIES[family].count)):
            miss = np.hypot(*(camera.table_from_image(reading.centre) - tags.get(reading.tag, (-9, -9))))
            counts["read" if miss <= WRONG else "wrong"] += 1
    return counts


def main() -> int:
    print("| Family | Lens | Pixels a cell | Vedette | Wrong | pupil-apriltags | The same, enlarged twice |")
    print("|---|---|---|---|---|---|---|")
    missed = False
    for family in FAMILIES:
        for lens, flaws in LENSES.items():
            for pitch in PITCHES:
                counts = trial(family, pitch, *flaws)
                read, library, enlarged = (
                    counts[n] / counts["tags"] for n in ("read", "library", "enlarged")
                )
                print(
                    f"| {family} | {lens} | {pitch} | {read:.0%} | {counts['wrong']} | {library:.0%} | {enlarged:.0%} |"
                )
                missed |= counts["wrong"] > 0 or (
                    lens == "sharp" and pitch >= LIMIT_PIXELS_PER_CELL and read < BAR
                )
    print(f"\nPartly covered, at {LIMIT_PIXELS_PER_CELL} pixels a cell:\n")
    print("| Family | Lens | Tags | Read | Wrong |\n|---|---|---|---|---|")
    for family in FAMILIES:
        for lens, flaws in LENSES.items():
            counts = buried(family, LIMIT_PIXELS_PER_CELL, *flaws)
            print(f"| {family} | {lens} | {counts['tags']} | {counts['read']} | {counts['wrong']} |")
            missed |= counts["wrong"] > 0
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
