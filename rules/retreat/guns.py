"""Loading a gun, leaving it, and taking it over (R-LOAD, R-MOR-3)."""

from collections.abc import Sequence
from dataclasses import replace

from rules.ask import Ask
from rules.kit import orders
from rules.retreat import forces
from rules.retreat.distances import measured
from rules.retreat.movement import ELBOW, good_place
from rules.retreat.options import Round
from rules.retreat.state import Gun, Man, Retreat, Troops
from rules.table.moves import kept_on_table
from rules.table.pieces import Place, Stand
from rules.table.ranges import within
from rules.words import count


def load_name(load: Round | None, double: bool) -> str:
    return f"double {load}" if double else load or "empty"


def load_turns(state: Retreat, load: Round, double: bool) -> int:
    chart = state.charts.artillery
    if double:
        return chart.double_load_turns
    return max(chart.load_turns, state.options.canister_load_turns if load == "canister" else 0)


def start_loading(state: Retreat, gun: Gun, load: Round, double: bool) -> None:
    gun.stock[load] -= 1 + double
    gun.load, gun.double, gun.loading = load, double, load_turns(state, load, double)


def work(state: Retreat, ask: Ask, unit: Troops, gun: Gun) -> None:
    """One activation of loading."""
    gun.loading -= 1
    what = load_name(gun.load, gun.double)
    done = (
        f"worked at loading {what}, with {count(gun.loading, 'turn')} to go"
        if gun.loading
        else f"loaded {what}"
    )
    ask.say(
        f"{unit.name} {done}.",
        "order",
        rule="R-LOAD-1",
        rulings=[14],
        charts=[state.charts.artillery],
        units=[unit.id],
    )


def empty(gun: Gun) -> None:
    gun.load, gun.double, gun.loading = None, False, 0


def desert(state: Retreat, unit: Troops, gun: Gun) -> list[Man]:
    """Part a gun from its crew. Gives the men who were on its stand, and so now need another."""
    key = forces.new_id(state, f"{unit.id}-gun")
    state.units[key] = Troops(id=key, name=gun.name, side=unit.side, type="infantry", gun=gun)
    stand = replace(state.table.stands[gun.stand], unit=key, figures=0, ranks=1, wounded=0)
    state.table = state.table.with_stands([stand])
    unit.gun, unit.name = None, f"{gun.name} crew" if unit.name == gun.name else unit.name
    for halt in state.halts:
        if halt.repair and unit.id in halt.units:
            halt.units.remove(unit.id)
    return [man for man in unit.living if man.stand == gun.stand]


def set_down(
    state: Retreat, ask: Ask, unit: Troops, men: Sequence[Man], choices: Sequence[Place], text: str, rule: str
) -> None:
    """Put men on a stand of their own, at the first of these places that has room."""
    stands = forces.new_stands(
        state, unit.id, "cavalry" if men[0].mounted else "infantry", len(men), column=True
    )
    tried = [
        stands[0].put(kept_on_table(state.table, stands, {stands[0].id: at})[stands[0].id]) for at in choices
    ]
    own = state.stands(unit)
    chosen = next(
        (
            stand
            for stand in tried
            if good_place(state, [stand], unit.side)
            and not any(stand.footprint.intersects(s.footprint) for s in own)
        ),
        tried[0],
    )
    zone, proposal = within([chosen], orders.NEAR_ENOUGH), {chosen.id: chosen.at}
    placed = orders.put_in_zone(ask, text, unit.side, stands, zone, proposal, rule=rule, arrival=True)
    forces.seat(men, placed.stands)


def beside(stand: Stand, size: tuple[float, float]) -> list[Place]:
    """Places for something of this size that touch a stand, and then some further off."""
    across, along = ((own + other) / 2 + 2 * ELBOW for own, other in zip(stand.size, size, strict=True))
    steps = [(-across, 0.0), (across, 0.0), (0.0, -along), (0.0, along)]
    return [Place(*stand.at.offset(x * far, y * far), stand.at.facing) for far in (1, 2, 3) for x, y in steps]


def leave(state: Retreat, ask: Ask, unit: Troops) -> None:
    if (gun := unit.gun) is None:
        return
    stand = state.table.stands[gun.stand]
    ask.say(f"{unit.name} left the gun.", "order", rule="R-MOR-3", units=[unit.id], weight=1)
    if men := desert(state, unit, gun):
        size = forces.new_stands(state, unit.id, "infantry", len(men), column=True)[0].size
        text = f"Put the {count(len(men), 'gunner')} on a spare stand beside the gun."
        set_down(state, ask, unit, men, beside(stand, size), text, "R-MOR-3")


def within_reach(state: Retreat, unit: Troops) -> list[Troops]:
    """The deserted guns that a unit on foot is touching."""
    if unit.gun or unit.officer or any(man.mounted for man in unit.men):
        return []
    kindly, contact = state.table.leaning(1), state.charts.distances.contact
    return [
        each
        for each in state.units.values()
        if each.gun and each.fate is None and not each.active
        if any(measured(kindly, a, b) <= contact for a in state.stands(unit) for b in state.stands(each))
    ]


def take_over(state: Retreat, ask: Ask, unit: Troops, deserted: Troops) -> None:
    gun = deserted.gun
    assert gun is not None
    ask.say(
        f"{unit.name} took over {gun.name}.",
        "order",
        rule="R-MOR-3",
        rulings=[21],
        units=[unit.id],
        weight=1,
    )
    stand = replace(state.table.stands[gun.stand], unit=unit.id, figures=0, ranks=1, wounded=0)
    state.table = state.table.with_stands([stand]).releasing(deserted.id)
    unit.gun, deserted.gun, deserted.fate = gun, None, "merged"
    if unit.name == f"{gun.name} crew":
        unit.name = gun.name
