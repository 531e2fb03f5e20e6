"""What a unit's weapons would do to a kind of enemy on open ground, for sizing units up."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rules.caching import game_cache
from rules.club import firing, melee, situation
from rules.club.state import Body, Club
from rules.table.pieces import Place, Stand
from rules.table.table import Table


class Kind(NamedTuple):
    """All that is taken into account of a unit."""

    type: str
    figures: int
    stands: int
    formation: str


class Prospects(NamedTuple):
    fire: list[tuple[float, float]]  # each band's range and mean losses, the shortest first
    blows: float  # the mean losses that a charge inflicts


@dataclass(frozen=True)
class _Game:
    """A state that stands, in a cache, for any with the same charts."""

    charts: int
    state: Club = field(compare=False)


def kind_of(state: Club, unit: Body) -> Kind:
    return Kind(unit.type, unit.figures, len(state.table.of(unit.id)) or 1, unit.formation)


def prospects(state: Club, own: Kind, enemy: Kind) -> Prospects:
    return _prospects(_Game(id(state.charts), state), own, enemy)


@game_cache(maxsize=1024)
def _prospects(game: _Game, own: Kind, enemy: Kind) -> Prospects:
    units, stands = {}, dict[str, Stand]()
    for key, kind, facing in (("own", own, 0), ("enemy", enemy, 180)):
        units[key] = Body(
            id=key,
            name=key,
            side=key,
            type=kind.type,
            strength=kind.figures,
            figures=kind.figures,
            formation=kind.formation,
        )
        row = (
            Stand(f"{key}{n}", key, (1, 1), place=Place(n, facing / 10, facing)) for n in range(kind.stands)
        )
        stands |= {stand.id: stand for stand in row}
    table = replace(Table(game.state.table.size), stands=stands)
    state = game.state.model_copy(update={"units": units, "table": table, "turn": 1})
    unit, target = units.values()
    special, bands = state.troop(unit).carried, []
    for key in firing.weapons_of(state, unit):
        for band in state.charts.weapons.entries[key].bands:
            bands.append(
                (key, state.charts.inches(band.to), firing.mean_losses(state, unit, key, band, target))
            )

    def at(far: float) -> float:
        """Special weapons all fire, and the best of the others."""
        each = {key: losses for key, reach, losses in reversed(bands) if reach >= far}
        usual = max((losses for key, losses in each.items() if key not in special), default=0.0)
        return usual + sum(losses for key, losses in each.items() if key in special)

    blows = melee.prospect(state, unit, target, charging=True).inflicts if state.charts.has_melee else 0.0
    return Prospects([(far, at(far)) for far in sorted({far for _, far, _ in bands})], blows)


def endurance(state: Club, unit: Body) -> tuple[float, float]:
    """The losses that a unit can take in all, and those that it has taken, as a shot counts them."""
    if not (counter := state.charts.shooting.counter):
        return unit.strength, unit.strength - unit.figures
    now = situation.of(state, unit)
    # A state that does not destroy it, such as shaken, is about half way to its end.
    limits = [
        now.number(each.reaches) * (1 if each.then and each.then.destroy else 2)
        for each in state.charts.states.entries.values()
        if each.count == counter
    ]
    whole = max(min(limits, default=unit.strength), 1)
    return whole, min(unit.counters.get(counter, 0), whole - 0.5)
