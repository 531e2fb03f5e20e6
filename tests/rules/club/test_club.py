"""A club's own game: its file, its faults, and what each key does."""

import copy
import re
import textwrap
import tomllib
from dataclasses import replace
from pathlib import Path

import icepool
import pytest

from battle.setup import check_setup, load_setup
from battle.setup.rule_set_part import house_charts, starting_state
from rules.charts import amended
from rules.club.game import RULES
from rules.errors import Refused
from rules.lengths import shown
from rules.story import PUBLIC, UMPIRE
from rules.table.pieces import Place
from support.invariants.club import check
from support.random_player import play_out
from tests.rules import playing

GAME = {
    "game": {"sides": {"blue": "Blue", "green": "Green"}, "turns": 2},
    "troops": {"foot": {"move": 6, "weapons": ["rifle"]}, "cart": {"move": 8}},
    "weapons": {"rifle": {"bands": [{"name": "short", "to": 10, "hit": 4}, {"to": 20, "hit": 5}]}},
}


def changed(**tables):
    """The game with keys set, each given as table__entry__key."""
    charts = copy.deepcopy(GAME)
    for path, value in tables.items():
        *parents, last = path.split("__")
        inner = charts
        for parent in parents:
            inner = inner.setdefault(parent, {})
        inner[last] = value
    return charts


def unit(key, side, y, kind="foot", facing=None):
    facing = {"blue": 0}.get(side, 180) if facing is None else facing
    stand = {"id": f"{key}-a", "size": [2, 2], "figures": 5, "at": [20, y], "facing": facing}
    return {"id": key, "side": side, "type": kind, "stands": [stand]}


def band(kind, near, far, left=0, right=72):
    return {"kind": kind, "outline": [[left, near], [right, near], [right, far], [left, far]]}


def started(gap=10, terrain=(), more=(), blue=None, **tables):
    units = [blue or unit("b", "blue", 10), unit("g", "green", 12 + gap), *more]
    return act(playing.muster("club", units, charts=changed(**tables), terrain=list(terrain)), None, "start")


def act(state, unit_id, key, **script):
    return playing.act(RULES, state, unit_id, key, **script).state


def move(state, y, x=20):
    return act(state, "b", "move", places=[{"b-a": Place(x, y)}])


def verdict(state):
    shot = RULES.shots(state, "b")[0]
    return shown(shot.odds if shot.legal else " ".join(shot.reasons)).replace("\u00a0", " ")


def examples():
    page = (Path(__file__).parents[3] / "docs/rules/club.md").read_text(encoding="utf-8")
    return [textwrap.dedent(block) for block in re.findall(r"```toml\n(.*?)```", page, re.S)]


def test_each_example_adds_to_the_last_and_the_whole_plays():
    game, tonight, *more = map(tomllib.loads, examples())
    charts = {key: chart for key, chart in game.items() if isinstance(chart, dict)}
    del tonight["house_rules"]
    for added in more:
        charts = amended(charts, added)
        state = starting_state(check_setup(tonight | {"charts": charts}))
    assert len(more) == 6
    assert [shot.odds for shot in RULES.shots(state, "scouts")] == [
        "5 dice at 6+ (long range, cover −1); wound 4+; save 5+",
        "3 dice at 5+ (cover −1); wound 3+; save 6+",
    ]
    for finished in play_out(RULES, state, 1, thorough=True):
        check(finished.state)


def test_the_how_to_works_as_written(tmp_path):
    for name, block in zip(("skirmish", "tonight"), examples(), strict=False):
        (tmp_path / f"{name}.toml").write_text(block, encoding="utf-8")
    state = starting_state(load_setup(tmp_path / "tonight.toml"))
    assert RULES.shots(state, "scouts")[0].odds == "6 dice at 6+ (long range, cover −1)"
    assert RULES.shots(state, "picket")[0].odds == "3 dice at 5+ (long range)"
    assert list(state.charts.troops.entries) == ["riflemen"]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, "5 dice at 4+ (short range)"),
        ({"gap": 10.01}, "5 dice at 5+"),
        ({"gap": 20}, "5 dice at 5+"),
        ({"gap": 20.01}, "Out of range: 20.01 in, and it reaches 20 in."),
        ({"gap": 3, "weapons__rifle__minimum_range": 4}, "Too close: it needs 4 in or more."),
        ({"gap": 15, "weapons__rifle__per": 2, "weapons__rifle__dice": 3}, "8 dice at 5+"),
        ({"gap": 15, "weapons__rifle__per": "unit", "game__die": 10}, "1d10 at 5+"),
        ({"blue": unit("b", "blue", 10, facing=90)}, "Outside the arc of fire."),
        ({"gap": 15, "blue": unit("b", "blue", 10, facing=180), "weapons__rifle__arc": 360}, "5 dice at 5+"),
        ({"terrain": [band("building", 14, 15)]}, "Out of sight."),
        (
            {"gap": 15, "terrain": [band("building", 14, 15)], "terrain__building__sight": "clear"},
            "5 dice at 5+",
        ),
        (
            {"terrain": [band("corn", 14, 17)], "terrain__corn__sight": "limited", "sight__depth": 2},
            "Out of sight.",
        ),
        (
            {
                "gap": 15,
                "terrain": [band("corn", 14, 16)],
                "terrain__corn__sight": "limited",
                "sight__depth": 2,
            },
            "5 dice at 5+",
        ),
        ({"more": [unit("c", "blue", 15)]}, "Out of sight."),
        ({"gap": 15, "more": [unit("c", "blue", 15)], "sight__units_block": False}, "5 dice at 5+"),
        ({"gap": 15, "modifiers__fog__value": -2}, "It would need 7 on a d6 (fog −2)."),
        (
            {"gap": 15, "modifiers__fog__value": -2, "game__top_score_always_hits": True},
            "5 dice at 6+ (fog −2)",
        ),
        ({"gap": 15, "modifiers__aim__value": 9, "game__one_always_misses": True}, "5 dice at 2+ (aim +9)"),
    ],
)
def test_fire(given, expected):
    assert verdict(started(**given)) == expected


@pytest.mark.parametrize(
    ("conditions", "applies"),
    [
        ({"firer_is": ["foot"], "weapons": ["rifle"]}, True),
        ({"firer_is": ["foot"], "target_is": ["cart"]}, False),
        ({"target_in": ["woods"]}, True),
        ({"firer_in": ["woods"]}, False),
        ({"firer_moved": False, "target_moved": False}, True),
        ({"firer_moved": True}, False),
    ],
)
def test_a_modifier_needs_all_its_conditions(conditions, applies):
    state = started(terrain=[band("woods", 20, 25)], modifiers__edge={"value": 1} | conditions)
    assert ("edge +1" in verdict(state)) == applies


def test_a_target_counts_as_having_moved_until_its_next_turn():
    state = act(move(started(modifiers__running={"value": -1, "target_moved": True}), 11), None, "end")
    assert "running" in RULES.shots(state, "g")[0].odds
    assert "running" not in RULES.shots(act(state, None, "end"), "g")[0].odds


def test_odds_and_results_come_from_the_same_numbers():
    state = started(game__die=10, weapons__rifle__removes=2)
    assert RULES.shots(state, "b")[0].expected_hits == pytest.approx(float((5 @ (icepool.d10 >= 4)).mean()))
    assert act(state, "b", "fire:rifle:g", dice=[3, 4, 10, 1, 2]).units["g"].figures == 1


def test_a_band_edge_is_a_close_call():
    state = started(10.05)
    state = state.on(state.table.with_places({s.id: replace(s.at, error=0.1) for s in state.table.placed}))
    assert RULES.shots(state, "b")[0].close_call
    assert act(state, "b", "fire:rifle:g", choices=["for"], dice=[4, 1, 1, 1, 1]).units["g"].figures == 4


@pytest.mark.parametrize(
    ("terrain", "tables", "furthest"),
    [
        ([], {}, 16),
        ([band("woods", 12, 30)], {"terrain__woods__cost": 2}, 14),
        (
            [band("road", 0, 40), band("woods", 0, 40)],
            {"terrain__road__cost": 0.5, "terrain__woods__cost": 2},
            22,
        ),
        ([band("river", 12, 13)], {"terrain__river__impassable": True}, 11.995),
        ([band("bog", 12, 13)], {"terrain__bog__closed_to": ["cart"]}, 16),
        (
            [band("river", 12, 13), band("ford", 11, 14, 19, 21)],
            {"terrain__river__impassable": True, "terrain__ford__spans": True},
            16,
        ),
    ],
)
def test_moves(terrain, tables, furthest):
    state = started(30, terrain, **tables)
    assert move(state, furthest).table.of("b")[0].at.y == furthest
    with pytest.raises(Refused, match=r"Too far|cannot enter: river"):
        move(state, furthest + 0.01)


def test_a_unit_moves_and_then_attacks_once():
    state = started(more=[unit("c", "blue", 2)], weapons__rifle__fires_after_moving=False)
    with pytest.raises(Refused, match="after moving"):
        act(move(state, 11), "b", "fire:rifle:g")
    fired = act(move(state, 10), "b", "fire:rifle:g", dice=[1] * 5)
    assert all(action.reasons for action in RULES.actions(fired, UMPIRE, "b"))
    together = act(state, None, "moves", places=[{"b-a": Place(20, 12)}])
    assert (together.units["b"].moved, together.units["c"].ordered) == (True, False)


def test_three_sides_take_turns_and_the_least_hurt_wins():
    state = started(more=[unit("r", "red", 40)], game__sides={"blue": "Blue", "green": "Green", "red": "Red"})
    state, order = act(state, "b", "fire:rifle:g", dice=[6, 1, 1, 1, 1]), []
    state = playing.resolve(state, lambda state, ask: RULES.edit(state, "b", {"figures": 3}, ask)).state
    while not state.result:
        order += RULES.summary(state, PUBLIC).to_act
        state = act(state, None, "end")
    assert (order, state.result.winner) == (["green", "red", "blue", "green", "red"], "red")


def test_the_last_side_standing_wins_at_once():
    assert act(started(), "b", "fire:rifle:g", dice=[6] * 5).result.winner == "blue"


def test_an_edit_that_leaves_one_side_ends_the_game():
    run = playing.resolve(started(), lambda state, ask: RULES.edit(state, "g", {"figures": 0}, ask))
    assert run.state.result.winner == "blue"


def test_a_weapon_keeps_the_case_of_its_name():
    state = started(weapons__rifle__name="light MG42")
    assert "Light MG42 at g" in [action.label for action in RULES.actions(state, UMPIRE, "b")]
    assert "with light MG42" in playing.act(RULES, state, "b", "fire:rifle:g", dice=[1] * 5).lines[0].text


@pytest.mark.parametrize(
    ("tables", "fault"),
    [
        (
            {"troops__foot__weapons": ["rifles"]},
            'troops > foot > weapons: "rifles" is not defined. Write "rifle"',
        ),
        (
            {"modifiers__m": {"value": 1, "target_in": ["swamp"]}},
            '"swamp" is not defined. Add it under terrain',
        ),
        (
            {"terrain__bog__closed_to": ["tank"], "modifiers__m": {"value": 1, "weapons": ["gun"]}},
            "it under troops.\n  charts > modifiers > m",
        ),
        (
            {"weapons__rifle__bands": [{"to": 9, "hit": 4}, {"to": 9, "hit": 5}]},
            "rifle: each band must reach further",
        ),
        ({"weapons__rifle__minimum_range": 10}, "minimum_range must be less"),
        ({"weapons__rifle__rnage": 3}, "rifle > rnage: is not a known key"),
        ({"troops__foot__move": -1}, "foot > move"),
        ({"troops__foot__move": float("nan")}, "foot > move"),
        ({"troops": {}}, "troops: there are none"),
        ({"troops__a:b": {"move": 1}}, "cannot be a key"),
        ({"game__sides": {"blue": "Blue", "umpire": "Green"}}, '"umpire" is the name of a seat'),
        ({"weapons__rifle__dice": 20, "troops__foot__figures": 0}, "foot > figures"),
    ],
)
def test_faults_name_their_place_and_cure(tables, fault):
    with pytest.raises(Refused, match=re.escape(fault)):
        started(**tables)


def test_a_game_file_stands_alone():
    with pytest.raises(Refused, match=r"(?s)mine\.toml.*troops: is missing"):
        house_charts('format = 1\nrules = "club"\n[game]\nsides = { a = "A", b = "B" }', "mine.toml", "club")


@pytest.mark.parametrize("seed", [1, 2])
def test_the_example_plays_to_its_end_and_replays(seed):
    for finished in play_out(RULES, starting_state(load_setup(RULES.scenario)), seed, thorough=True):
        check(finished.state)
        for line in finished.lines:
            assert not re.match(r"(Elliots|Armstrongs|Outlaws|Troopers) \w+s\b", line.text), "a singular verb"
    assert finished.state.result
