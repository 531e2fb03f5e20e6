"""The base game beyond the worked cases: phases, moves, melee, leading, victory, seats and edits."""

import re
from dataclasses import replace

import icepool
import pytest

from battle.setup import load_setup
from battle.setup.rule_set_part import starting_state
from rules import engine
from rules.civil_war import melee, morale
from rules.civil_war.game import RULES
from rules.civil_war.state import Phase
from rules.errors import Faults, Refused
from rules.story import PUBLIC, UMPIRE
from rules.table.pieces import Place
from rules.words import inches
from support.invariants.civil_war import check
from support.random_player import play_out
from tests.rules.civil_war.tables import (
    RIVER,
    act,
    at,
    box,
    deployed,
    edited,
    game,
    offers,
    play_to,
    red,
    refused,
    run,
    said,
    to,
    where,
    white,
)
from tests.rules.playing import resolve


def moment(state):
    return state.turn, state.half, state.phase


def test_a_turn_is_both_halves_and_skips_phases_with_nothing_to_do():
    state, stops = act(deployed(red("infantry", 10), white("infantry", 30), card_chance=7), None, "start"), []
    while state.turn == 1:
        stops.append((state.half, int(state.phase)))
        state = act(state, None, "end")
    assert stops == [(half, phase) for half in ("red", "white") for phase in (2, 3, 4, 5)]
    far = act(deployed(red("infantry", 10), white("infantry", 60), card_chance=7), None, "start")
    assert moment(far) == (1, "red", Phase.MOVEMENT)
    assert moment(act(far, "r", "move", places=to("r", 12, 24))) == (1, "white", Phase.MOVEMENT)


def test_enemy_fire_uses_the_turns_one_shot_but_not_the_move():
    state = game(red("infantry", 10), white("infantry", 30), phase=Phase.ENEMY_FIRE)
    assert refused(state, "r", "fire:rifles:w")
    state = act(state, "w", "fire:rifles:r", dice=[1] * 8)
    assert "has fired" in refused(at(state, 1, "white", Phase.OPENING_FIRE), "w", "fire:rifles:r")
    assert not refused(at(state, 1, "white", Phase.MOVEMENT), "w", "move")


@pytest.mark.parametrize(
    ("kind", "figures", "moved", "odds"),
    [
        ("infantry", 13, False, "7 dice at 5+"),
        ("infantry", 13, True, "4 dice at 5+ (after moving)"),
        ("machine-gun", 3, False, "6 dice at 5+"),
        ("machine-gun", 1, True, "1 die at 5+ (after moving)"),
        ("gunboat", 1, True, "2 shells at 4+"),
    ],
)
def test_late_fire(kind, figures, moved, odds):
    state = game(red(kind, 10), white("infantry", 30), phase=Phase.LATE_FIRE)
    state.units["r"].figures, state.units["r"].moved = figures, moved
    assert odds in [
        action.shot.odds for action in offers(state, "r").values() if action.shot and not action.reasons
    ]


def test_field_guns_have_no_late_fire():
    assert "no late fire" in refused(
        game(red("field-section", 10), white("infantry", 30), phase=Phase.LATE_FIRE), "r", "fire:field-guns:w"
    )


@pytest.mark.parametrize(
    ("firer", "between", "reason"),
    [
        (red("infantry", 10, facing=50), [], ""),
        (red("infantry", 10, facing=35), [], "arc"),
        (red("train", 10, facing=270), [], ""),
        (red("cavalry", 10), [], "dismount"),
        (red("infantry", 10), [box("building", 18, 20, 20, 28)], "sight"),
        (red("infantry", 10), [box("woods", 15, 10, 21, 40)], ""),
        (red("infantry", 10), [box("woods", 15, 10, 21.1, 40)], "sight"),
    ],
)
def test_arc_and_sight(firer, between, reason):
    shot = RULES.shots(deployed(firer, white("infantry", 28), terrain=between), "r")[0]
    assert shot.legal == (not reason) and reason in " ".join(shot.reasons)


def test_officers_neither_fire_nor_are_shot_at():
    state = deployed(red("infantry", 10), white("officer", 20))
    assert RULES.shots(state, "w") == []
    assert RULES.shots(state, "r")[0].reasons == ["An officer cannot be shot at."]


def test_a_natural_6_always_hits():
    state = game(red("infantry", 10), white("infantry", 30), terrain=[box("village", 25, 20, 35, 30)])
    state.units["r"].grudging = True
    assert act(state, "r", "fire:rifles:w", dice=[6, 5, 5, 5, 5, 5, 5, 5]).units["w"].figures == 15


def test_odds_agree_with_icepool():
    state = game(
        red("field-section", 10),
        white("cavalry", 30),
        red("cavalry", 60, key="c"),
        cards=[("shortage", "red-1")],
    )
    shells = icepool.d6.map({5: 4, 6: 0})
    assert offers(state, "r")["fire:field-guns:w"].shot.expected_hits == pytest.approx(
        float((shells @ (icepool.d6 >= 4)).mean())
    )
    assert melee.chance_to_win(state, state.units["w"], state.units["r"]) == (
        icepool.d6 + 1 > icepool.d6
    ).probability(True)


def blurred(state, error=0.1):
    return state.on(state.table.with_places({s.id: replace(s.at, error=error) for s in state.table.placed}))


def test_a_close_call_can_be_declared_and_a_refusal_costs_nothing():
    state = blurred(game(red("infantry", 10), white("infantry", 30.1)))
    action = offers(state, "r")["fire:rifles:w"]
    assert (action.shot.legal, action.shot.close_call, action.reasons) == (False, True, [])
    assert not act(state, "r", action.key, choices=["against"]).units["r"].fired
    assert act(state, "r", action.key, choices=["for"], dice=[6] * 8).units["w"].figures == 8


def test_an_unseen_unit_is_never_out_of_range():
    unseen = white("infantry", 30)
    unseen["stands"] = [{"id": "w-a", "size": [2, 2], "figures": 16}]
    state = act(deployed(red("infantry", 10), unseen, card_chance=7), None, "start")
    assert (state.phase, RULES.shots(state, "r")[0].legal) == (Phase.OPENING_FIRE, None)
    assert act(state, "r", "fire:rifles:w", allow=True, dice=[6] + [1] * 7).units["w"].figures == 15
    assert offers(at(state, 1, "white", Phase.MOVEMENT), "w")["move"].impossible


def test_rivers_are_crossed_only_at_bridges_by_the_long_way_round():
    state = game(red("cavalry", 32, 17), white("infantry", 70), terrain=RIVER, phase=Phase.MOVEMENT)
    assert "moved 14.3 in" in said(run(state, "r", "move", places=to("r", 40, 17)))
    for y in (22, 40):
        with pytest.raises(Refused, match=r"Too far"):
            act(state, "r", "move", places=to("r", 40, y))
    with pytest.raises(Refused, match="only at bridges"):
        act(state, "r", "move", places=to("r", 36, 17))


def test_dismounting_takes_the_move_and_halves_the_rate():
    state = act(game(red("cavalry", 10), white("infantry", 30), phase=Phase.MOVEMENT), "r", "dismount")
    assert refused(at(state, 1, "red", Phase.MOVEMENT), "r", "move")
    assert offers(at(state, 1, "red", Phase.LATE_FIRE), "r")["fire:rifles:w"].shot.odds.startswith("3 dice")
    assert offers(at(state, 2, "red", Phase.MOVEMENT), "r")["move"].detail == f"Up to {inches(9)}"


def two_reds(**more):
    units = (
        red("infantry", 10, player="Anna"),
        red("infantry", 10, 30, key="s", player="Boris"),
        white("infantry", 60),
    )
    return game(*units, **{"phase": Phase.MOVEMENT} | more)


def test_several_units_move_at_once_and_each_is_checked():
    places = {"r-a": Place(19, 24, 90), "s-a": Place(10, 30, 90)}
    state = act(two_reds(), None, "moves", places=[places])
    assert (where(state, "r"), state.units["r"].moved, state.units["s"].ordered) == ((19, 24), True, False)
    with pytest.raises(Refused, match=r"^s: Too far: 10\.0"):
        act(two_reds(), None, "moves", places=[places | {"s-a": Place(20, 30, 90)}])


def test_a_unit_that_is_moved_while_another_is_confirmed_keeps_its_start():
    state = two_reds()
    rule = engine.declared(RULES, offers(state, "r")["move"], {"s-a": Place(18, 30, 90)})
    finished = resolve(state, rule, places=to("r", 12, 24))
    assert where(finished.state, "s") == (10, 30) and "out of turn" not in said(finished)


def test_a_phase_ends_when_every_player_of_the_side_is_done():
    state = two_reds()
    assert [(seat.key, seat.name) for seat in RULES.seats(state)] == [
        ("red-1", "Anna"),
        ("red-2", "Boris"),
        ("white-1", "White"),
    ]
    assert "end" not in offers(state, None, "white-1") | offers(state, None, PUBLIC)
    for seat, awaited in (("red-2", ["red-1"]), ("red-1", ["white-1"])):
        state = resolve(state, engine.declared(RULES, offers(state, None, seat)["end"], {})).state
        assert RULES.summary(state, PUBLIC).to_act == awaited


@pytest.mark.parametrize(
    ("figures", "dice", "left", "places"),
    [
        (16, [3, 3], (16, 16), (19, 30)),  # a tie
        (16, [1, 4], (13, 16), (19, 30)),
        (8, [3, 3], (16, 7), (28, 39)),  # twice the figures
        (9, [3, 3], (16, 9), (19, 30)),
    ],
)
def test_melee(figures, dice, left, places):
    state = game(red("infantry", 28), white("infantry", 30), phase=Phase.MELEE)
    state.units["w"].figures = figures
    state = act(state, None, "melee:r:w", dice=dice)
    assert tuple(unit.figures for unit in state.units.values()) == left
    assert (where(state, "r")[0], where(state, "w")[0]) == places


def test_the_train_and_officers_do_not_melee():
    assert not melee.due(
        game(red("infantry", 28), white("train", 30), white("officer", 26, key="o"), phase=Phase.MELEE)
    )


@pytest.mark.parametrize(("die", "killed"), [(5, False), (6, True)])
def test_a_leader_helps_and_is_at_risk_each_time_the_unit_loses_figures(die, killed):
    state = act(
        game(red("infantry", 10), white("infantry", 30), white("officer", 33, key="o")), "o", "lead:o:w"
    )
    assert melee.modifiers(state, state.units["w"], state.units["r"]).named == {"led heroically": 1}
    state = act(state, "r", "fire:rifles:w", dice=[6, 6, 1, 1, 1, 1, 1, 1, die])
    assert (state.units["o"].lost, morale.point(state, state.units["w"])) == (killed, 4 if killed else 5)


def test_an_officer_leads_one_unit_for_one_turn():
    units = (
        red("infantry", 10),
        red("infantry", 4, key="s"),
        red("officer", 7, key="o"),
        white("infantry", 60),
    )
    state = act(game(*units, phase=Phase.MOVEMENT), "r", "lead:o:r")
    assert "already leading" in refused(state, "s", "lead:o:s")
    assert not refused(play_to(state, 2, "red", Phase.MOVEMENT), "s", "lead:o:s")


@pytest.mark.parametrize(("x", "terrain", "ends_at"), [(42, RIVER, 38.05), (5, [], 1), (60, [], 51)])
def test_a_fall_back_stops_at_the_river_and_the_edge(x, terrain, ends_at):
    state = game(red("infantry", x), white("infantry", 70), terrain=terrain, phase=Phase.MORALE)
    state.units["r"].test_due = True
    assert where(act(state, None, "morale", dice=[5]), "r") == (ends_at, 24)


@pytest.mark.parametrize(
    ("reds", "white_x", "winner"),
    [
        (red("infantry", 26.5, 10), 45.51, "red"),
        (red("infantry", 26.5, 10), 45.5, None),
        (red("infantry", 26.49, 10), 45.5, "white"),
        (red("train", 30, 10), 45.5, "white"),
        (red("officer", 30, 10), 60, None),
    ],
)
def test_victory(reds, white_x, winner):
    state = at(game(reds, white("infantry", white_x, 10), terrain=RIVER), 8, "white", Phase.LATE_FIRE)
    assert act(state, None, "end").result.winner == winner


def test_deploying_too_far_forward_is_pointed_out():
    state = deployed(red("infantry", 13.1), white("infantry", 59), terrain=RIVER)
    assert RULES.summary(state, PUBLIC).notices == ["Outside their deployment zone: r."]


def test_faults_that_only_the_rules_can_find():
    empty = white("infantry", 30)
    empty["stands"][0]["figures"] = 0
    with pytest.raises(Faults, match=r'(?s)"r" > dismounted: only cavalry.*"w": has no figures'):
        deployed(red("infantry", 10, dismounted=True), empty)


def test_a_clubs_numbers_decide_and_are_marked():
    state = game(
        red("infantry", 10), white("infantry", 36), charts={"weapons": {"rifles": {"range": 24, "hit": 3}}}
    )
    volley = run(state, "r", "fire:rifles:w", dice=[3] * 8)
    assert volley.state.units["w"].figures == 8 and "Weapons" in volley.lines[0].house


def scenario():
    return starting_state(load_setup(RULES.scenario))


def test_the_umpire_takes_figures_away_and_gives_them_back():
    state, key = scenario(), "red-infantry-1"
    thin = edited(state, key, "figures", 8)
    assert len(thin.state.table.of(key)) == 1 and "Take 1 empty stand of" in said(thin)
    assert len(edited(thin.state, key, "figures", 9).state.table.of(key)) == 2
    gone = edited(state, key, "figures", 0).state
    assert gone.units[key].lost and not edited(gone, key, "figures", 3).state.units[key].lost


def test_the_umpire_sinks_the_boat_and_raises_it():
    sunk = edited(scenario(), "gunboat", "lost", 1).state
    assert sunk.units["gunboat"].lost and not sunk.table.stands["gunboat-a"].in_play
    raised = edited(sunk, "gunboat", "lost", 0).state
    assert not raised.units["gunboat"].lost and raised.table.stands["gunboat-a"].in_play


def test_every_counter_can_be_edited():
    state = at(scenario(), 2, "red", Phase.MOVEMENT)
    for card in RULES.summary(state, UMPIRE).units:
        for counter in (
            card.counters if card.id.endswith(("-1", "train", "boat")) and "white" not in card.id else []
        ):
            value = 1 if counter.value == 0 else counter.value - 1
            after = edited(state, card.id, counter.key, value).state
            assert after != state, counter.key
            assert RULES.summary(after, PUBLIC).banner


def test_a_game_of_the_scenario_can_be_stored_and_replayed_at_every_step():
    setup = load_setup(RULES.scenario).model_copy(
        update={"options": {"card_chance": 1}, "charts": {"game": {"turns": 2}}}
    )
    for finished in play_out(RULES, starting_state(setup), 3, thorough=True):
        check(finished.state)
        for line in finished.lines:
            assert not re.match(r"[\w ]*(Workers|Cossacks|Plastuns) \w+s\b", line.text), "a singular verb"
    assert finished.state.result and len(finished.state.cards) >= 6
