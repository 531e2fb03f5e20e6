"""Ranges between loosely formed labelled units on rendered pictures: by formation alone, and with base edges."""

import sys
import time
from dataclasses import replace

import numpy as np

from rules.table.pieces import Place
from support.labelled import Troops, labelled_setup, picture, range_misses
from support.pictures import FELT, WOOD, expose
from vision.formations.fitting import fitted
from vision.formations.inferring import evidence_of, with_formations
from vision.locate import locate

SETUP = labelled_setup(
    {"long": ("red", 7, "line"), "deep": ("blue", 4, "column"), "box": ("blue", 4, "square")}
)
FRONTS = {"long": (13, 6, 4), "deep": (7, 13, 50), "box": (17, 14.5, -8)}
PICTURES = 20


def main() -> int:
    roster = SETUP.roster()
    tags_only, least = replace(roster, layouts=()), 1.0
    for bases, colour in (("Brown", WOOD), ("Like the cloth", FELT)):
        found, seconds = {"Formation": [], "With edges": []}, 0.0
        for seed in range(PICTURES):
            chance = np.random.default_rng(seed)
            troops = [Troops.of(SETUP, unit, Place(*at), chance, base=colour) for unit, at in FRONTS.items()]
            frame = expose(picture(troops))
            survey = locate(tags_only, [frame])
            views, began = [(frame.colour(), survey.cameras[0])], time.process_time()
            fits = {
                each: fitted(each, views) for each in (evidence_of(x, survey.fixes) for x in roster.layouts)
            }
            seconds += time.process_time() - began
            found["Formation"] += range_misses(troops, with_formations(roster.layouts, survey.fixes))
            found["With edges"] += range_misses(troops, with_formations(roster.layouts, survey.fixes, fits))
        for way, ranges in found.items():
            misses, errors = np.array(ranges).T
            least = min(least, float(np.mean(misses <= errors)))
            print(
                f"| {bases} | {way} | {np.quantile(misses, 0.95):.3f} in | {np.median(errors):.3f} in "
                f"| {np.mean(misses <= errors):.1%} |"
            )
        print(f"{len(misses)} ranges; {1000 * seconds / PICTURES / len(SETUP.stands):.0f} ms of CPU a stand")
    return int(least < 0.95)


if __name__ == "__main__":
    sys.exit(main())
