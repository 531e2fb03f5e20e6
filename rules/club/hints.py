"""What is worth having, for the computer player. It all follows from the club's charts."""

from rules import odds
from rules.club import firing
from rules.club.state import Body, Club
from rules.hints import Hints, Profile


def hints(state: Club, seat: str) -> Hints:
    covers = [
        kind for each in state.charts.modifiers.entries.values() if each.value < 0 for kind in each.target_in
    ]
    return Hints({unit.id: _profile(state, unit) for unit in state.living}, cover=state.table.ground(*covers))


def _profile(state: Club, unit: Body) -> Profile:
    weapons = [state.charts.weapons.entries[key] for key in state.troop(unit).weapons]
    bands = [
        (
            band.to,
            firing.dice(weapon, unit.figures)
            * float(odds.chance(band.hit, state.charts.game.die))
            * weapon.removes,
        )
        for weapon in weapons
        for band in weapon.bands
    ]
    return Profile(
        left=unit.figures / unit.strength,
        fire=[
            (far, max(hits for reach, hits in bands if reach >= far))
            for far in sorted({far for far, _ in bands})
        ],
        arc=min((weapon.arc for weapon in weapons), default=360.0),
        on_the_move=0.8 if any(weapon.fires_after_moving for weapon in weapons) else 0.0,
    )
