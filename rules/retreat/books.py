"""The numbers in a unit's books, and the umpire's changes to them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from operator import setitem

from rules.ask import Ask
from rules.errors import Refused
from rules.kit import counters
from rules.kit.counters import Editable, choice, field, quantity, switch
from rules.retreat import guns, sequence, victory
from rules.retreat.casualties import clear_away
from rules.retreat.options import Round
from rules.retreat.state import FRENCH, Gun, Halt, Retreat, Troops
from rules.shares import evenly

LOADS: list[tuple[Round | None, bool]] = [
    (None, False),
    ("ball", False),
    ("canister", False),
    ("ball", True),
    ("canister", True),
]
HEALTH = ["unhurt", "wounded", "dead"]


def books(state: Retreat, unit: Troops) -> list[Editable]:
    if unit.fate not in (None, "escaped"):
        return []
    found, chart = [], state.charts.morale
    if unit.holds_chips and unit.living:
        found.append(field(unit, "chips", "Chips", chart.most_chips))
        found.append(
            field(unit, "tally", "Dead towards a chip", chart.kills_per_chip - 1, shown=unit.tally > 0)
        )
    if unit.side == FRENCH and any(man.arm for man in unit.living):
        found.append(quantity("rounds", "Rounds", unit.rounds, partial(_share_rounds, unit), 99_999))
    if gun := unit.gun:
        found += [
            quantity(kind, kind.title(), left, partial(setitem, gun.stock, kind))
            for kind, left in gun.stock.items()
        ]
        load, words = LOADS.index((gun.load, gun.double)), [guns.load_name(*each) for each in LOADS]
        found += [
            choice("load", "In the barrel", load, partial(_load, gun), words),
            field(gun, "wrecked", "Wrecked"),
        ]
    if not (unit.active and state.turn):
        return found
    found.append(field(unit, "acted", "Has acted"))
    if order := unit.order:
        found.append(
            switch(
                "order",
                "Under a card's order",
                True,
                lambda on: setattr(unit, "order", order if on else None),
            )
        )
    if unit.side == FRENCH:
        turns = [(halt.last or state.turn) - state.turn + 1 for halt in state.halts if unit.id in halt.units]
        halt = partial(_set_halt, state, unit)
        found.append(quantity("halt", "Turns halted", max(turns, default=0), halt, shown=False))
        found.append(field(unit, "has_charged", "Has charged", key="charged"))
    return found


def edit(state: Retreat, key: str, values: Mapping[str, int], ask: Ask) -> None:
    unit = state.units[key]
    figures = [
        choice(
            f"{kind}-{man.number}", f"{kind.title()} {man.number}", hits, partial(setattr, man, name), HEALTH
        )
        for man in unit.men
        for kind, name, hits in (("man", "hits", man.hits), ("horse", "horse", man.horse))
        if hits is not None
    ]
    dead, living = [man for man in unit.men if not man.alive], unit.living
    counters.edit(ask, unit, figures + books(state, unit), values)
    hits = any(each.counter.key in values for each in figures)
    if (unit.fate == "destroyed" and hits and unit.living) or (
        not unit.fate and any(man.alive for man in dead)
    ):
        _bring_back(state, unit)
    if hits and not unit.fate and (living or unit.living):
        clear_away(state, ask, unit)
    if state.result:
        victory.judge_again(state, ask)
    if state.turn:  # an edit may end the game, or leave a side with nobody to act
        sequence.carry_on(state, ask, None)


def _bring_back(state: Retreat, unit: Troops) -> None:
    """Its lifted stands return to play, to be seen by the camera or placed by hand."""
    stands = [state.table.stands[key] for key in dict.fromkeys(man.stand for man in unit.living)]
    if any(stand.unit not in ("", unit.id) for stand in stands):
        raise Refused("His stand now belongs to another unit. Undo the loss instead.")
    state.table = state.table.with_stands(replace(stand, unit=unit.id, in_play=True) for stand in stands)
    unit.fate = None


def _share_rounds(unit: Troops, rounds: int) -> None:
    armed = [man for man in unit.living if man.arm]
    for man, share in zip(armed, evenly(rounds, len(armed)), strict=True):
        man.rounds = share


def _load(gun: Gun, load: int) -> None:
    (gun.load, gun.double), gun.loading = LOADS[load], 0


def _set_halt(state: Retreat, unit: Troops, turns: int) -> None:
    """A halt that is the unit's alone keeps its reward."""
    own = [halt for halt in state.halts if halt.units == [unit.id]]
    for halt in state.halts:
        halt.units = [key for key in halt.units if key != unit.id]
    if turns:
        why, reward = own[0].why if own else "by the umpire's ruling", sum(halt.reward for halt in own)
        state.halts.append(
            Halt(
                why=why,
                rule="R-EVT-2",
                units=[unit.id],
                first=state.turn,
                last=state.turn + turns - 1,
                reward=reward,
            )
        )
