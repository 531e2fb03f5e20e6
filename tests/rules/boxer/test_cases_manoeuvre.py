"""The worked cases on rosters, sequence, formations and movement."""

import pytest

from rules.boxer import manoeuvre
from rules.boxer.formations import recognise
from rules.boxer.state import Orders
from rules.errors import Refused
from rules.table.moves import shifted
from tests.rules.boxer.field import (
    act,
    band,
    battle,
    behind_platoon,
    books,
    fire,
    first,
    free_to_move,
    ground,
    leader,
    moved,
    offer,
    platoon,
    roll,
    shot,
    told,
    unit,
)


@pytest.mark.parametrize(
    ("kind", "stands", "trays", "condition"),
    [
        *[("platoon", 12, 4, "Energetic"), ("platoon", 10, 4, "Energetic")],
        *[("platoon", 9, 3, "Embattled"), ("platoon", 7, 3, "Embattled")],
        *[("platoon", 6, 2, "Exhausted"), ("platoon", 3, 1, "Exhausted"), ("platoon", 1, 1, "Exhausted")],
        *[("cavalry", 7, 4, "Energetic"), ("cavalry", 6, 3, "Embattled")],
        *[("cavalry", 5, 3, "Embattled"), ("cavalry", 4, 2, "Exhausted")],
        *[("band", 11, 4, "Energetic"), ("band", 10, 4, "Embattled")],
        *[("band", 9, 3, "Embattled"), ("band", 8, 3, "Exhausted")],
    ],
)
def test_bc_01_trays_and_effectiveness(kind, stands, trays, condition):
    state = battle(unit("a", kind, strength=stands))
    assert (len(state.table.of("a")), state.condition(state.troops["a"])) == (trays, condition)


def test_bc_02_ammunition():
    state = first(battle(platoon(boxes=3), band()), "platoon", "offensive_fire")
    run = act(state, "platoon", "independent", 4, choices=["at:band"])
    assert "= 9" in told(run) and "Telling" in told(run)
    assert (books(run.state, "band"), run.state.troops["platoon"].boxes) == ((11, 1), 1)
    with pytest.raises(Refused, match="needs 2 boxes"):
        act(first(run.state, "platoon", "offensive_fire"), "platoon", "independent")
    run = fire(run.state, "platoon", "band", 2)
    assert "= 6" in told(run) and "Desultory" in told(run)
    assert shot(run.state).reasons == ["Out of ammunition."]
    assert manoeuvre.modifiers(run.state, run.state.troops["platoon"]).named == {
        "Energetic": 2,
        "out of ammo": -2,
    }


def test_bc_03_initiative_and_order():
    centres = {"A": (10, 40), "B": (30, 44), "C": (30, 38), "E": (60, 42)}
    bands = [unit(key, "band", (x, y - 0.625), 180) for key, (x, y) in centres.items()]
    state = act(battle(platoon(front=(30, 2)), *bands, size=(72, 48)), None, "start").state
    assert act(state, None, "initiative", 4, 4, 2, 5, finish=False).waiting.prompt.by == "chinese"
    assert act(state, None, "initiative", 4, 4, 2, 5, choices=["first"]).state.queue == ["E", "C", "B", "A"]


def rank(gap):
    return [(n * (2.25 + gap), 0, 0) for n in range(4)]


@pytest.mark.parametrize(
    ("layout", "formation"),
    [
        *[
            (rank(0), "line"),
            (rank(0.5), "line"),
            (rank(0.6), "open"),
            (rank(1.5), "open"),
            (rank(1.6), None),
        ],
        ([*rank(0)[:3], (2.25, -6.75, 0)], "supported"),
        ([*rank(0)[:3], (2.25, -7, 0)], None),
        ([(0, 0, 0), (2.25, 0, 0), (0, -0.75, 0), (2.25, -0.75, 0)], "supported"),
        ([(0, -0.75 * n, 0) for n in range(4)], "column"),
        ([(0, 1.5, 0), (1.5, 0, 90), (0, -1.5, 180), (-1.5, 0, 270)], "square"),
    ],
)
@pytest.mark.parametrize("facing", [0, 217])
def test_bc_04_formations(layout, formation, facing):
    state = battle(platoon(layout=layout, facing=facing))
    assert recognise(state.charts, state.troops["platoon"], state.table.of("platoon")) == formation


@pytest.mark.parametrize(
    ("gap", "quality", "total"),
    [
        *[(15, "exceptional", 1), (15.25, "exceptional", 0), (0.25, "poltroon", -2), (0.25, "cautious", -1)],
        *[(0.25, "competent", 1), (0.25, "aggressive", 2), (0.25, "exceptional", 3)],
    ],
)
def test_bc_05_command(gap, quality, total):
    commander = leader((30, 20.375 + gap), quality=quality)
    state = battle(
        platoon(column=True, strength=9, nco="exceptional"), commander, marked={"platoon": {"disorder": 2}}
    )
    assert manoeuvre.modifiers(state, state.troops["platoon"]).total == total


@pytest.mark.parametrize(
    ("dice", "name", "after", "move", "orders"),
    [
        ([2], "Flee", (5, 3), (-8, 180), None),
        ([3, 4], "Give ground", (6, 3), (-4, 0), None),
        ([5, 7], "Stall", (6, 2), (0, 0), None),
        ([8, 10], "Slow", (6, 1), (0, 0), Orders(move=0.5, after_change=0)),
    ],
)
def test_bc_06_manoeuvre_bands_of_a_worn_platoon(dice, name, after, move, orders):
    state = battle(platoon(strength=6), band(30), marked={"platoon": {"disorder": 2}})
    for die in dice:
        run = roll(state, "platoon", die)
        assert name in told(run)
        assert (books(run.state, "platoon"), moved(state, run.state, "platoon")) == (after, move)
        assert run.state.orders.get("platoon") == orders


@pytest.mark.parametrize(("die", "disorder", "after_change"), [(7, 1, 0.5), (9, 1, 0.5), (10, 0, 1)])
def test_bc_06_manoeuvre_bands_of_a_commanded_platoon(die, disorder, after_change):
    state = roll(
        battle(platoon(), behind_platoon(5), marked={"platoon": {"disorder": 3}}), "platoon", die
    ).state
    assert books(state, "platoon") == (12, disorder)
    assert state.orders["platoon"] == Orders(move=1, after_change=after_change)
    assert offer(state, "platoon", "move").label == "Move up to 8\u00a0in"


@pytest.mark.parametrize(
    ("units", "terrain", "inches", "disorder"),
    [
        ([unit("a", "platoon")], [ground("woods", 0, 19.625 + 4, 72, 60)], 6, 0),
        ([unit("a", "band")], [ground("gully", 0, 19.375 + 3, 72, 60)], 7.5, 1),
        ([unit("a", "platoon", column=True)], [ground("road", 28, 0, 32, 60)], 15, 0),
        (
            [unit("a", "platoon"), unit("b", "platoon", (30, 22.5))],
            [ground("wall", 0, 20.5, 72, 20.75)],
            4,
            0,
        ),
        ([unit("a", "cavalry")], [ground("hill", 0, 19.375 + 2, 72, 60)], 9, 1),
    ],
)
def test_bc_07_terrain(units, terrain, inches, disorder):
    state = free_to_move(battle(*units, terrain=terrain), "a")
    run = act(state, "a", "move", places=[shifted(state.table.of("a"), 0, inches)])
    assert (moved(state, run.state, "a"), run.state.troops["a"].disorder) == ((inches, 0), disorder)
    with pytest.raises(Refused, match="Too far"):
        act(state, "a", "move", places=[shifted(state.table.of("a"), 0, inches + 0.02)])
