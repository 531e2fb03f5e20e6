"""Is the error honest where a table has no cards and its corners are tapped? Rendered tables, and careless taps."""

import argparse
import sys

import numpy as np

from support.tapping import KINDS, tapped_ranges

WAYS = {"corners": {}, "corners and edges": {"edges": True}, "corners, by a finger": {"finger": True}}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=60, help="of each kind")
    tables, least = parser.parse_args().tables, 1.0
    print("| Picture | Tapped | Refused | True error, 95th percentile | Median stated error | Covered |")
    print("|---|---|---|---|---|---|")
    for kind in KINDS:
        for tapped, how in WAYS.items():
            found = [tapped_ranges(kind, seed, **how) for seed in range(tables)]
            misses, errors = np.vstack([each for each in found if each is not None]).T
            covered = float(np.mean(misses <= errors))
            least = min(least, covered)
            print(
                f"| {kind.capitalize()} | {tapped} "
                f"| {sum(each is None for each in found)} of {tables} | {np.percentile(misses, 95):.2f} in "
                f"| {np.median(errors):.2f} in | {covered:.1%} |"
            )
    return int(least < 0.95)


if __name__ == "__main__":
    sys.exit(main())
