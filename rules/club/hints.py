"""What is worth having, for the computer player. It all follows from the club's charts."""

from rules.club import firing
from rules.club.state import Body, Club
from rules.hints import Hints, Profile


def hints(state: Club, seat: str) -> Hints:
    covers = [
        kind
        for each in state.charts.modifiers.entries.values()
        if isinstance(each.value, int) and each.value < 0
        for kind in each.target_in
    ]
    return Hints({unit.id: _profile(state, unit) for unit in state.living}, cover=state.table.ground(*covers))


def _profile(state: Club, unit: Body) -> Profile:
    weapons = {key: state.charts.weapons.entries[key] for key in firing.weapons_of(state, unit)}
    enemy = next((each for each in state.living if each.side != unit.side), unit)
    bands = [
        (state.charts.inches(band.to), firing.mean_losses(state, unit, key, band, enemy))
        for key, weapon in weapons.items()
        for band in weapon.bands
    ]
    return Profile(
        left=unit.figures / unit.strength,
        fire=[
            (far, max(hits for reach, hits in bands if reach >= far))
            for far in sorted({far for far, _ in bands})
        ],
        arc=min((weapon.arc for weapon in weapons.values()), default=360.0),
        on_the_move=0.8 if any(weapon.fires_after_moving for weapon in weapons.values()) else 0.0,
    )
