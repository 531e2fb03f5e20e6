"""Moves, changes, scouts, retreats and the tray that comes off."""

import pytest

from rules.boxer import manoeuvre
from rules.boxer.game import RULES
from rules.errors import Refused
from rules.table.moves import carried, formed, shifted
from rules.table.pieces import Place
from rules.words import inches
from tests.rules.boxer.field import (
    SQUARE,
    SUPPORTED,
    act,
    band,
    battle,
    behind_platoon,
    between,
    books,
    during,
    fire,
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


def moving(state, places, key="platoon"):
    return act(free_to_move(state, key), key, "move", places=[places])


def test_units_roll_from_the_left_after_their_leaders():
    state = during(
        battle(platoon(), unit("b", "platoon", (50, 20)), behind_platoon(5), band(30)), "manoeuvre"
    )
    with pytest.raises(Refused, match="platoon must go first"):
        act(state, "b", "roll")
    assert act(state, "commander", "move").state.leaders["commander"].attached == "platoon"
    with pytest.raises(Refused, match="before their side's first unit"):
        act(act(state, "platoon", "roll", 1).state, "commander", "move")


def test_an_attached_leader_travels_with_his_unit():
    state = free_to_move(battle(platoon(), behind_platoon(), band(30)), "platoon")
    after = act(state, "platoon", "move").state
    assert moved(state, after, "commander") == (8, 0) and after.leaders["commander"].attached == "platoon"


@pytest.mark.parametrize(
    ("places", "fault"),
    [
        (lambda trays: shifted(trays, 0, 6.5), "Only a charge may come within 1"),
        (lambda trays: shifted(trays, 180, 3), "on top of b"),
        (lambda trays: formed(trays, Place(30, 22), 1), "That is Column"),
        (lambda trays: {t.id: Place(*t.at.point, 180) for t in trays}, "about-face"),
        (lambda trays: carried(trays, Place(37, 22, 50)), "Too far"),
    ],
)
def test_moves_that_are_refused(places, fault):
    state = battle(platoon(), band(7), unit("b", "platoon", (30, 17)))
    with pytest.raises(Refused, match=fault):
        moving(state, places(state.table.of("platoon")))


def test_a_square_cannot_enter_very_rough_ground():
    state = battle(platoon(layout=SQUARE), terrain=[ground("gully", 0, 21, 72, 30)])
    with pytest.raises(Refused, match="cannot enter"):
        moving(state, shifted(state.table.of("platoon"), 0, 2))


def test_an_emplaced_gun_only_pivots_and_then_skips_its_fire():
    state = battle(platoon(), unit("gun", "boxer-cannon", (30, 30), 180))
    with pytest.raises(Refused, match="only pivot"):
        moving(state, shifted(state.table.of("gun"), 180, 1), "gun")
    after = moving(state, {"gun-1": Place(30, 31, 170)}, "gun").state
    assert shot(after, "gun", "platoon").reasons == ["The gun has moved in this half-turn."]


@pytest.mark.parametrize("kind", ["platoon", "band"])
@pytest.mark.parametrize("start", ["line", "open", "supported", "column", "square"])
def test_foot_change_from_any_formation_to_any_other(kind, start):
    def changed(state, formation):
        return act(free_to_move(state, "a"), "a", f"change:{formation}").state

    state = battle(unit("a", kind, facing=30))
    state = state if start == "line" else changed(state, start)
    for formation in sorted({"line", "open", "supported", "column", "square"} - {start}):
        after = roll(during(changed(state, formation), "manoeuvre"), "a", 1).state.troops["a"]
        assert (after.formation, after.untidy) == (formation, False)


@pytest.mark.parametrize(
    ("die", "label"), [(2, None), (5, f"Move up to {inches(5)}"), (8, f"Move up to {inches(10)}")]
)
def test_a_change_costs_what_the_roll_says(die, label):
    state = act(roll(battle(platoon(), band(30)), "platoon", die).state, "platoon", "change:column").state
    moves = [
        each.label for each in RULES.actions(state, "western", "platoon") if each.kind in ("move", "change")
    ]
    assert moves == ([label] if label else [])


def test_cavalry_dismount_to_fire_and_boxer_cavalry_cannot():
    state = free_to_move(battle(unit("a", "cavalry"), band(8, "boxer-cavalry")), "a")
    assert shot(state, "a").reasons == ["Mounted troops cannot fire."]
    assert "factor 6" in shot(act(state, "a", "change:dismounted").state, "a").odds
    with pytest.raises(Refused, match="not on offer"):
        act(free_to_move(state, "band"), "band", "change:dismounted")


def test_one_marker_stays_while_troops_lie_prone():
    state = act(free_to_move(battle(platoon()), "platoon"), "platoon", "change:lie").state
    rallied = roll(during(state, "manoeuvre"), "platoon", 10).state
    assert (books(rallied, "platoon"), offer(rallied, "platoon", "move").label) == (
        (12, 1),
        "Move up to 2\u00a0in",
    )
    stood = act(rallied, "platoon", "change:stand").state
    assert books(roll(during(stood, "manoeuvre"), "platoon", 5).state, "platoon") == (12, 0)


def test_scouts_share_a_roll_but_fire_and_suffer_apart():
    state = act(free_to_move(battle(platoon(), band(10)), "platoon"), "platoon", "change:scouts").state
    scouts = state.troops["platoon-scouts"]
    assert (scouts.stands, scouts.nco, state.troops["platoon"].nco) == (3, "competent", None)
    assert state.condition(scouts) == "Energetic"
    assert ("factor 3 " in shot(state, scouts.id).odds, "factor 9 " in shot(state).odds) == (True, True)
    state = fire(state, "band", scouts.id, 10).state
    assert (books(state, scouts.id), books(state, "platoon")) == ((2, 1), (9, 1))
    state = roll(state, "platoon", 10).state
    assert list(state.orders) == ["platoon", scouts.id]
    state = act(state, "platoon", "change:recall").state
    assert (books(state, "platoon"), len(state.table.of("platoon"))) == ((11, 0), 4)
    assert state.troops["platoon"].nco and scouts.id not in state.troops


def test_scouts_stay_within_small_arms_range():
    state = act(free_to_move(battle(platoon()), "platoon"), "platoon", "change:scouts").state
    state = state.on(state.table.with_places(shifted(state.table.of("platoon-scouts"), 0, 20)))
    with pytest.raises(Refused, match="Scouts must stay within 24"):
        act(state, "platoon-scouts", "move", places=[shifted(state.table.of("platoon-scouts"), 0, 5)])


def test_a_unit_is_leaderless_only_with_nobody_attached():
    def named(*units):
        state = battle(*units)
        return manoeuvre.modifiers(state, state.troops[units[0]["id"]]).named

    bare = platoon(officer="none", nco="none")
    assert named(bare, behind_platoon(5)) == {"Energetic": 2, "commander in radius": 1, "leaderless": -2}
    assert "leaderless" not in named(bare, behind_platoon()) | named(unit("gun", "boxer-cannon"))
    assert named(platoon(), behind_platoon(5, commands=["b"]), unit("b", "platoon", (50, 20))) == {
        "Energetic": 2
    }
    senior = leader((32, 18.875), key="general", rank="force", quality="poltroon")
    assert named(platoon(), behind_platoon(quality="exceptional"), senior)["general attached"] == -2


def test_guns_stall_and_one_without_a_limber_rallies_on_seven():
    marked = {"gun": {"suppressed": True, "boxes": 0}}
    state = battle(platoon(), unit("gun", "boxer-cannon", (30, 30), 180), marked=marked)
    assert "Stall" in told(roll(state, "gun", 1))
    assert [roll(state, "gun", die).state.troops["gun"].suppressed for die in (8, 9)] == [True, False]


def fleeing(*others, front=(30, 20), terrain=(), **keys):
    units = (
        platoon(front=front, strength=6, **keys),
        unit("band", "band", (front[0] - 2.25, front[1] + 2), 180),
        *others,
    )
    state = battle(*units, terrain=terrain, marked={"platoon": {"disorder": 4}})
    return state, roll(state, "platoon", 1).state


def test_a_retreat_extends_to_clear_friends():
    before, after = fleeing(unit("b", "platoon", (30, 12)))
    assert -9 <= moved(before, after, "platoon")[0] <= -8.7 and books(after, "platoon") == (5, 4)


def test_a_blocked_retreat_stops_and_costs_a_stand():
    _, after = fleeing(unit("b", "band", (30, 14)))
    assert between(after, "platoon", "b") == pytest.approx(1, abs=0.02) and books(after, "platoon") == (4, 4)


def test_a_unit_with_no_room_behind_is_not_said_to_have_moved():
    state, _ = fleeing(unit("b", "band", (30, 18.5)), unit("c", "band", (27.75, 21), 180))
    said = " ".join(line.text for line in roll(state, "platoon", 1).lines)
    assert "had no room to fall back" in said and "0.0" not in said


def test_a_unit_that_retreats_off_the_table_is_lost():
    assert fleeing(front=(30, 6))[1].troops["platoon"].fate == "driven off the table"


def test_removing_a_tray_is_asked_for_and_checked():
    state = battle(platoon(), band())
    places = {tray.id: tray.at for tray in state.table.of("band")}
    with pytest.raises(Refused, match="1 tray still to come off"):
        fire(state, "platoon", "band", 10, 7, places=[places])
    with pytest.raises(Refused, match="put 1 tray back"):
        fire(state, "platoon", "band", 10, 7, places=[dict(list(places.items())[:2])])
    assert not fire(state, "platoon", "band", 10, 7).state.table.stands["band-4"].in_play
    other = fire(state, "platoon", "band", 10, 7, places=[dict(list(places.items())[1:])]).state
    assert [tray.id for tray in other.table.of("band")] == ["band-2", "band-3", "band-4"]


def test_losses_take_the_rear_rank_first():
    state = battle(
        platoon(layout=SUPPORTED),
        unit("band", "machine-gun", (30, 30), 180, side="chinese", rating="regular"),
    )
    after = fire(state, "band", "platoon", 10, 10, 10).state
    assert (after.table.stands["platoon-4"].in_play, after.troops["platoon"].formation) == (False, "line")
