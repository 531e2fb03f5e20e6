"""How bold the computer is."""

from dataclasses import dataclass
from typing import Literal

TemperamentName = Literal["cautious", "steady", "rash"]


@dataclass(frozen=True)
class Temperament:
    caution: float  # what a hit on its own troops counts, against one on the enemy
    least_odds: float  # the chance of winning at which it charges
    whim: float  # the standard deviation of the share by which it misjudges each choice


TEMPERAMENTS: dict[TemperamentName, Temperament] = {
    "cautious": Temperament(caution=0.9, least_odds=0.62, whim=0.06),
    "steady": Temperament(caution=0.5, least_odds=0.47, whim=0.06),
    "rash": Temperament(caution=0.2, least_odds=0.33, whim=0.15),
}
