"""What hits do to the train and the boat."""

from collections import Counter
from collections.abc import Sequence

from rules import marks
from rules.ask import Ask
from rules.charts import Chart
from rules.civil_war import losses
from rules.civil_war.charts import Strike
from rules.civil_war.state import Force, Mount, Vehicle, War
from rules.kit.rolls import roll_on
from rules.words import count, listed

MEN = {
    "gunner": ("gunner", "gunners"),
    "mg-gunner": ("machine-gunner", "machine-gunners"),
    "infantryman": ("infantryman", "infantrymen"),
    "crewman": ("crewman", "crewmen"),
}


def train_damage(state: War, train: Vehicle) -> int:
    """The hits that slow the train and in the end stop it."""
    return train.body_hits if state.options.train_body_hits_only else train.hits


def move_dice(state: War, unit: Force, vehicle: Vehicle) -> int:
    if unit.type == "gunboat":
        return 0 if vehicle.wreck else state.options.boat_dice
    chart, hits = state.charts.train, train_damage(state, vehicle)
    return (
        0 if hits >= chart.immobile_at else max(state.options.train_dice - hits // chart.hits_per_move_die, 0)
    )


def strike(
    state: War, ask: Ask, firer: Force, mount: Mount, unit: Force, vehicle: Vehicle, hits: int
) -> None:
    if not hits:
        return
    if unit.type == "gunboat":
        if mount.artillery:
            _shell_boat(state, ask, firer, unit, vehicle, hits)
        else:
            _rake_boat(state, ask, firer, unit, vehicle, hits)
    else:
        _shell_train(state, ask, firer, unit, vehicle, hits)


def _shell_train(state: War, ask: Ask, firer: Force, unit: Force, train: Vehicle, hits: int) -> None:
    chart, rule = state.charts.train, "C-TRN-4"
    if not (hits := _unsaved(ask, firer, unit, hits, chart.saved_up_to, chart, rule, 12)):
        return
    struck = [_kill(train, where) or "body" for where in _where(ask, firer, hits, chart.shell_strikes, rule)]
    train.hits, train.body_hits, unit.test_due = (
        train.hits + hits,
        train.body_hits + struck.count("body"),
        True,
    )
    dice = move_dice(state, unit, train)
    after = f"It has taken {count(train.hits, 'hit')}, and {f'can move {dice}d6' if dice else 'cannot move'}."
    _report(state, ask, unit, struck, after, chart, rule, 12)


def _shell_boat(state: War, ask: Ask, firer: Force, unit: Force, boat: Vehicle, hits: int) -> None:
    chart, rule = state.charts.boat, "C-BOAT-2"
    struck = [_kill(boat, where) or "hull" for where in _where(ask, firer, hits, chart.shell_strikes, rule)]
    boat.hits += hits
    if boat.wreck:
        after = "Hull hits do no more to a wreck." if "hull" in struck else ""
        _report(state, ask, unit, struck, after, chart, rule, 16)
        return
    boat.body_hits = min(boat.body_hits + struck.count("hull"), chart.sinks_at)
    _report(state, ask, unit, struck, f"Hull hits: {boat.body_hits} of {chart.sinks_at}.", chart, rule, 15)
    if boat.body_hits >= chart.sinks_at:
        _sink(state, ask, unit, boat)


def _sink(state: War, ask: Ask, unit: Force, boat: Vehicle) -> None:
    chart, rule = state.charts.boat, "C-BOAT-3"
    text = f"{unit.name} sank. Its deck stays above water on {chart.deck_up_on}+."
    if ask.die(text, unit.player, rule=rule) < chart.deck_up_on:
        losses.remove(state, ask, unit, f"{unit.name} went down with all aboard.", rule, chart)
        return
    boat.wreck, boat.icebound = True, False
    can = "can still fire, but not move" if state.options.wreck_fires else "can neither move nor fire"
    text = f"{unit.name} settled with its deck above water. It {can}."
    ask.say(text, "loss", rule=rule, rulings=[16], charts=[chart], units=[unit.id], weight=8)


def _rake_boat(state: War, ask: Ask, firer: Force, unit: Force, boat: Vehicle, hits: int) -> None:
    chart, rule = state.charts.boat_crew, "C-BOAT-4"
    carried = firer.vehicle.odd_bullets if firer.vehicle else 0  # a train's machine guns are one firing unit
    telling, odd = divmod(hits + carried, state.charts.boat.bullets_per_hit)
    if firer.vehicle:
        firer.vehicle.odd_bullets = odd
    text = f"Against the boat's plating, that counted as {count(telling, 'hit')}."
    ask.say(text, "fire", rule=rule, rulings=[17], charts=[state.charts.boat], units=[unit.id], minor=True)
    if telling and (telling := _unsaved(ask, firer, unit, telling, chart.saved_up_to, chart, rule, 17)):
        struck = [_kill(boat, where) for where in _where(ask, firer, telling, chart.bullet_strikes, rule)]
        _report(state, ask, unit, [where for where in struck if where], "", chart, rule, 17)


def _unsaved(
    ask: Ask, firer: Force, unit: Force, hits: int, up_to: int, chart: Chart, rule: str, ruling: int
) -> int:
    text = f"Armour of {unit.name}: {up_to} or less saves, and {up_to + 1}+ gets through."
    through, _ = ask.hits(
        text, unit.player, [up_to + 1] * hits, side=firer.side, rule=rule, brief="To get through the armour"
    )
    text = f"The armour stopped {hits - through} of {count(hits, 'hit')}."
    ask.say(text, "fire", rule=rule, rulings=[ruling], charts=[chart], units=[unit.id], minor=through > 0)
    return through


def _where(ask: Ask, firer: Force, hits: int, strikes: Sequence[Strike], rule: str) -> list[Strike]:
    text = "Where does the hit strike?" if hits == 1 else f"Where do the {hits} hits strike?"
    return roll_on(ask, text, firer.player, strikes, rule, hits, allocates=True)


def _kill(vehicle: Vehicle, where: Strike) -> str | None:
    """Take off such a man and give his kind, or None if there is none aboard."""
    if where == "crewman" and vehicle.crew:
        vehicle.crew -= 1
    elif where == "infantryman" and vehicle.infantry:
        vehicle.infantry -= 1
    elif where in ("gunner", "mg-gunner"):
        manned = [
            mount for mount in vehicle.mounts if mount.gunners and mount.artillery == (where == "gunner")
        ]
        if not manned:
            return None
        max(manned, key=lambda mount: mount.gunners).gunners -= 1
    else:
        return None
    return where


def _report(
    state: War, ask: Ask, unit: Force, struck: list[str], after: str, chart: Chart, rule: str, ruling: int
) -> None:
    tally = Counter(struck)
    men = [count(number, *MEN[where]) for where, number in tally.items() if where in MEN]
    parts = [f"took {count(number, f'{where} hit')}" for where, number in tally.items() if where not in MEN]
    parts += [f"lost {', '.join(men)}"] if men else []
    ask.say(
        f"{unit.name} {listed(parts) or 'lost nobody'}. {after}".strip(),
        "loss",
        rule=rule,
        rulings=[ruling],
        charts=[chart],
        units=[unit.id],
        marks=[marks.spot("hit", stand.at.point) for stand in state.table.of(unit.id)[:1]],
        weight=2 * len(struck),
    )
