"""Are rulings right as often as they say? Simulated halls, each with its own faults, and limits near the truth.

Tags' corners are projected with noise, not rendered, so that hundreds of tables can be measured.
"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from rules.table.accuracy import sure
from support import halls

ARGUED = 0.125  # inches: players dispute a range only this near to its limit
BANDS = ((0.5, 0.7), (0.7, 0.85), (0.85, 0.95), (0.95, 0.98), (0.98, 0.995), (0.995, 1.0))
KINDS = {  # the most sag, the anchors' scatter, the flags' droop, whether there is a hill, and the view
    "Flat and careful": (0.0, 0.02, 1.0, False, halls.overhead),
    "Sagging, hand-laid, drooping": (0.6, 0.08, 6.0, False, halls.overhead),
    "Rounded hill": (0.0, 0.04, 1.0, True, halls.overhead),
    "All of these": (0.6, 0.08, 6.0, True, halls.overhead),
    "All, from the side": (0.6, 0.08, 6.0, True, halls.from_the_side),
}


def measured_halls(kind: str, count: int) -> Iterator[tuple[Any, Any]]:
    """Each true world with its survey. The set-up never knows of the faults."""
    sag, laid, droop, hilly, view = KINDS[kind]
    for seed in range(count):
        chance = np.random.default_rng([seed, list(KINDS).index(kind)])
        typed = halls.hall(chance.integers(10**9), stands=int(chance.integers(40, 80)), view=view)
        if hilly:
            at, radius = chance.uniform((12, 12), (60, 36)), chance.uniform(6, 10)
            typed = halls.with_rounded_hill(typed, chance, at, radius, round(chance.uniform(1, 2), 1))
        world = halls.hand_laid(halls.sagging(typed, sag * chance.uniform(0.3, 1)), chance, laid)
        world = halls.askew(halls.drooping(world, chance, droop, 0.5), chance)
        out = {height: chance.normal(0, spread) for height, spread in ((0.08, 0.02), (1.6, 0.04))}
        mounts = [
            replace(m, height=m.height + chance.normal(out[m.height], 0.015)) for m in world.roster.mounts
        ]
        world = replace(world, roster=replace(world.roster, mounts=tuple(mounts)))
        yield world, halls.measure(world, typed, noise=chance.uniform(0.03, 0.12))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--halls", type=int, default=40, help="of each kind")
    count, found = parser.parse_args().halls, []
    print(
        "| Table | True error, 95th percentile | Median error shown | Ranges inside it |\n|---|--:|--:|--:|"
    )
    for kind in KINDS:
        found.append(np.hstack([halls.ranges(*each) for each in measured_halls(kind, count)]))
        out, errors = np.abs(found[-1])
        figures = (
            f"{np.quantile(out, 0.95):.3f} in | ±{np.median(errors):.3f} in | {np.mean(out <= errors):.1%}"
        )
        print(f"| {kind} | {figures} |", flush=True)
    out, errors = np.hstack(found)
    margins = np.random.default_rng(0).uniform(-ARGUED, ARGUED, len(out))  # the true range less the limit
    right = (margins + out > 0) == (margins > 0)
    claims = np.array([sure(margin, error) for margin, error in zip(margins + out, errors, strict=True)])
    print("\n| Called sure | Rulings | Mean claim | Right |\n|---|--:|--:|--:|")
    holds = True
    for least, most in BANDS:
        band = (claims > least) & (claims <= most)
        claimed, truly = claims[band].mean(), right[band].mean()
        print(f"| {least:.1%} to {most:.1%} | {band.sum():,} | {claimed:.1%} | {truly:.1%} |")
        # Neither overconfidence nor needless doubt.
        holds &= bool(1 - truly <= 1.5 * (1 - claimed) + 0.001 and abs(truly - claimed) < 0.04)
    return int(not holds)


if __name__ == "__main__":
    sys.exit(main())
