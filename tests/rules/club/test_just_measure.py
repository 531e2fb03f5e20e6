"""Just measure: moves, turns, the tools, and rules added a little at a time."""

import math
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
import shapely

from rules import engine
from rules.club.just_measure import JUST_MEASURE as RULES
from rules.errors import NotYours, Refused
from rules.prompts import Answer
from rules.story import PUBLIC, UMPIRE
from rules.table.moves import carried
from rules.table.pieces import Place
from tests.rules import playing
from tests.rules.club.measuring import act, armies, plain, said, summary, table, unit, use


def move(state, key, x, y, facing=0):
    return act(state, key, "move", places=[carried(state.table.of(key), Place(x, y, facing))])


def ghosts(state):
    return [
        shapely.Polygon(mark.points[0]).bounds for mark in summary(state).marks if mark.purpose == "ghost"
    ]


def test_a_move_leaves_a_length_and_a_ghost_until_the_next_turn():
    run = move(table(), "foot", 21, 18)
    assert said(run) == ["Foot moved 8.0 in."]
    assert (run.lines[0].topic, run.lines[0].units, run.lines[0].minor) == ("move", ["foot"], False)
    assert ghosts(run.state) == [(19, 9.5, 23, 10.5)]
    again = move(run.state, "foot", 21, 20)
    assert said(again) == ["Foot moved 2.0 in. That makes 10.0 in this turn."]
    later = act(again.state, None, "next").state
    assert ghosts(later) == []
    assert said(move(later, "foot", 21, 21)) == ["Foot moved 1.0 in."]


@pytest.mark.parametrize(("degrees", "way"), [(30, "right"), (-90, "left")])
def test_a_wheel_is_measured_by_the_corner_that_went_furthest(degrees, way):
    pivot = Place(23 if degrees > 0 else 19, 10.5, degrees)
    run = move(table(), "foot", *pivot.offset(-math.copysign(2, degrees), -0.5), degrees)
    chord = 2 * math.hypot(4, 1) * math.sin(math.radians(abs(degrees)) / 2)
    assert said(run) == [f"Foot moved {chord:.1f} in, turning {abs(degrees)}° {way}."]


def test_turning_takes_a_round_base_nowhere():
    state = table([unit("scout", "a", (10, 10), diameter=2)])
    assert said(move(state, "scout", 13, 14, 180)) == ["Scout moved 5.0 in, turning 180°."]


def test_a_detour_is_told_beside_the_straight_line():
    answer = Answer(places={"guns-0": Place(24, 34, 180)}, paths={"guns-0": [(21, 30), (24, 30), (24, 34)]})
    assert said(act(table(), "guns", "move", places=[answer])) == [
        "Guns moved 5.0 in (7.0 in by the way it went)."
    ]


def test_a_move_that_nobody_declared_is_logged_by_the_next_action_and_is_never_out_of_turn():
    state = table()
    action = engine.offered(RULES, state, "side-2", None, "next")
    run = playing.resolve(state, engine.declared(RULES, action, {"guns-0": Place(21, 24, 180)}))
    assert said(run) == ["Guns moved 6.0 in.", "Turn 2."]
    assert not run.state.out_of_turn


def test_turns_go_by_the_clubs_phases_and_the_score_decides_the_last():
    state, banners = table(game={"turns": 2}, phases={"move": {}, "shoot": {"name": "Shooting"}}), []
    state = use(state, "score", side="Afrika Korps", add=3).state
    while not state.result:
        banners.append(summary(state).banner)
        state = act(state, None, "next").state
    assert banners == [f"Turn {turn} of 2 · {phase}" for turn in (1, 2) for phase in ("Move", "Shooting")]
    assert (state.result.winner, summary(state).score) == ("Afrika Korps", {"8th Army": 0, "Afrika Korps": 3})
    assert use(state, "score", side="8th Army", add=4).state.result.winner == "8th Army"


def test_a_side_may_be_called_anything_and_its_seat_is_numbered():
    state = table([unit("a", "umpire", (5, 5)), unit("b", "side-1", (9, 9)), unit("c", "public", (15, 9))])
    assert [(seat.key, seat.name) for seat in RULES.seats(state)] == [
        ("side-1", "umpire"),
        ("side-2", "side-1"),
        ("side-3", "public"),
    ]
    assert [RULES.actions(state, UMPIRE, key)[0].by for key in "abc"] == [UMPIRE, "side-2", UMPIRE]
    assert RULES.actions(state, PUBLIC, None) == RULES.actions(state, "side-1", None) == []
    with pytest.raises(NotYours):
        use(state, "casualties", "side-1", unit="b", add=1)


def test_a_stand_with_no_figures_moves_like_any_other():
    state = table([unit("wagon", "a", (5, 5), size=[1, 2], figures=0)])
    assert not summary(state).units[0].lost
    assert said(move(state, "wagon", 5, 9)) == ["Wagon moved 4.0 in."]
    assert act(state, None, "stop").state.result.winner is None


def test_rules_are_added_a_little_at_a_time():
    charts = {"troops": {"rifle-section": {"move": 6}}}
    assert said(move(table(**charts), "foot", 21, 18)) == [
        "Foot moved 8.0 in. It is 2.0 in over its move of 6 in."
    ]
    assert said(move(table(**charts), "guns", 21, 45, 180)) == ["Guns moved 15.0 in."]

    charts["weapons"] = {"rifle": {"bands": [{"to": 24, "hit": 4}]}}
    charts["troops"]["rifle-section"]["weapons"] = ["rifle"]
    fired = act(table(**charts), "foot", "fire:rifle:guns", dice=[6, *[1] * 7]).state
    assert [card.strength for card in summary(fired).units] == [8, 3]

    state = table(**charts, game={"sides": {"Afrika Korps": "", "8th Army": ""}})
    state = act(state, None, "start").state
    assert summary(state).to_act == ["side-2"]
    assert RULES.actions(state, "side-1", "foot")[0].reasons
    declared = engine.declared(RULES, engine.offered(RULES, state, "side-2", "guns", "move"), {})
    assert engine.run(state, declared, [], lambda _: None).waiting.prompt.by == "side-2"


def test_a_tapped_unit_shows_the_clubs_rings_and_its_zones():
    def rings(state, key):
        return {
            plain(m.text): shapely.Polygon(m.points[0])
            for m in RULES.reach(state, UMPIRE, key)
            if m.purpose == "range"
        }

    assert list(rings(table(), "foot")) == ["6 in", "12 in", "24 in"]
    own = {"charge": {"to": 8}, "canister": {"to": 10, "arc": 90, "troops": ["rifle-section"]}}
    state = table(rings=own, troops={"rifle-section": {}})
    assert list(rings(state, "guns")) == ["charge 8 in"]
    assert rings(state, "foot")["charge 8 in"].bounds == pytest.approx((11, 1.5, 31, 18.5), abs=0.03)
    assert rings(state, "foot")["canister 10 in"].bounds[1::2] == pytest.approx((10.5, 20.5), abs=0.03)
    edges = [mark.points[0] for mark in RULES.reach(state, UMPIRE, "foot") if mark.purpose == "boundary"]
    assert {start for start, _ in edges} == {(19, 10.5), (23, 10.5), (19, 9.5), (23, 9.5)}


def test_casualties_empty_stands_and_can_be_given_back():
    run = use(table(), "casualties", "side-1", unit="foot", add=5)
    assert (said(run)[0], run.lines[0].topic, run.lines[0].weight) == (
        "Foot lost 5 figures, leaving 3.",
        "loss",
        5,
    )
    assert len(run.state.table.of("foot")) == 1
    assert len(use(run.state, "casualties", unit="foot", add=-2).state.table.of("foot")) == 2
    for lost in (4, -6, 0):
        with pytest.raises(Refused, match="3 of 8 figures left"):
            use(run.state, "casualties", unit="foot", add=lost)


def test_counters_and_markers_are_named_in_the_chart_or_on_the_spot():
    state = table(counters={"shaken": {"most": 1}})
    for name, add in (("Pins", 2), ("pins", 1), ("Shaken", 5)):
        state = use(state, "counter", unit="guns", name=name, add=add).state
    card = summary(state).units[1]
    assert (card.badges, card.brief) == (["Pins 3", "shaken"], "4 · Pins 3 · shaken")
    assert RULES.tools.box(state, "foot").tally.counters == {"shaken": 0, "Pins": 0}
    with pytest.raises(Refused, match="runs from 0 to 1"):
        use(state, "counter", unit="guns", name="shaken", add=1)
    marked = use(state, "counter", unit="foot", name="Down", add=2, marker=True)
    assert (said(marked), summary(marked.state).units[0].badges) == (["Foot: now Down."], ["Down"])
    smoke = {"name": "Smoke", "at": [30, 20]}
    state = use(state, "marker", marker=smoke).state
    assert [mark.text for mark in summary(state).marks] == ["Smoke"]
    assert summary(use(state, "marker", marker=smoke, remove=True).state).marks == []


def test_dice_are_logged_and_count_towards_a_sides_luck():
    run = use(table(), "dice", "side-2", dice=[4, 3, 6], count=3, need=4, note="the 88")
    assert said(run) == ["Afrika Korps rolled 3d6 for the 88: 2 at 4+."]
    assert [(luck.side, luck.expected, luck.got) for luck in run.lines[0].luck] == [("Afrika Korps", 1.5, 2)]
    assert said(use(table(), "dice", dice=[4, 9], count=2, sides=10)) == [
        "The umpire rolled 2d10: 13 in all."
    ]
    assert use(table(), "dice", dice=[4], count=1, need=2).lines[0].luck == []


def test_an_objective_is_told_of_when_it_changes_hands_and_scores_for_its_holder():
    state = table(objectives={"ridge": {"at": [21, 20], "points": 2}})
    with pytest.raises(Refused, match="No objective is held"):
        use(state, "score-objectives")
    run = move(state, "guns", 21, 23.5, 180)
    assert (said(run)[1], run.lines[1].topic) == ("Ridge is now held by Afrika Korps.", "score")
    run = move(run.state, "foot", 21, 17)
    assert said(run)[1] == "Ridge is now held by 8th Army, 8 to 4."
    assert said(use(run.state, "score-objectives")) == [
        "8th Army scored 2 points for Ridge. Score: 8th Army 2, Afrika Korps 0."
    ]
    alone = {"at": [21, 20], "held_by": "alone"}
    assert said(use(run.state, "objective", key="ridge", objective=alone))[-1].startswith(
        "Ridge is now contested"
    )
    assert use(run.state, "objective", key="ridge", objective=None).state.objectives == {}


@pytest.mark.parametrize("stays", [True, False])
def test_an_objective_may_stay_held_when_its_holders_leave(stays):
    state = use(table(), "objective", objective={"at": [21, 12], "stays_held": stays}).state
    left = move(state, "foot", 50, 10).state
    assert [each.side for each in RULES.tools.box(left, None).objectives] == ["8th Army" if stays else None]


def test_command_and_coherency_warn_only_beyond_the_measuring_error():
    units = [*armies(), unit("major", "8th Army", (21, 3), diameter=1)]
    state = table(units, command={"radius": 6, "coherency": 2})
    state = use(state, "leader", unit="major", leads=True).state
    assert summary(state).notices == []
    assert said(move(state, "foot", 21, 10.2)) == ["Foot moved 0.2 in. It is out of command."]
    spread = state.table.with_places({"foot-0": Place(21, 10.1), "foot-1": Place(25.1, 10.1)})
    assert [plain(notice) for notice in summary(state.on(spread)).notices] == [
        "Out of command, with no leader within 6 in: Foot.",
        "Out of coherency, with a gap of over 2 in: Foot.",
    ]
    unsure = spread.with_places({stand.id: replace(stand.at, error=0.15) for stand in spread.of("foot")})
    assert summary(state.on(unsure)).notices == []
    leaderless = use(state, "casualties", unit="major", add=1).state
    assert [card.id for card in summary(leaderless).units if "out of command" in card.badges] == ["foot"]


def test_a_cone_starts_at_the_edge_of_its_unit_and_leaves_it_out():
    cone = {"shape": "cone", "length": 19.6, "width": 4}
    run = use(table(), "template", template=cone, name="flamer", start="foot", towards="guns")
    assert said(run) == ["Flamer was laid. Guns: 4 figures; 1 stand touched, none wholly under."]
    short = use(table(), "template", template=cone | {"length": 18.9}, start="foot", towards="guns")
    assert said(short)[0].endswith("Nobody is under it.")


@pytest.mark.parametrize(
    ("charts", "fault"),
    [
        ({"templates": {"t": {"shape": "cone", "length": 8}}}, "templates > t.*needs a width"),
        ({"templates": {"t": {"length": 3, "width": 5}}}, "templates > t.*has no width"),
        ({"rings": {"r": {"to": 6, "troops": ["tank"]}}}, 'rings > r > troops: "tank" is not defined'),
        ({"command": {"leaders": ["major"]}, "troops": {"major": {}}}, "command.*no radius"),
        ({"objectives": {"ridge": {"at": [90, 10]}}}, "objectives > ridge > at.*off the"),
    ],
)
def test_a_mistake_in_a_tools_chart_is_named(charts, fault):
    with pytest.raises(Refused, match=fault):
        table(**charts)


def test_the_manuals_charts_work_as_written():
    page = (Path(__file__).parents[3] / "docs/just-measure.md").read_text(encoding="utf-8")
    state = table(**tomllib.loads(page.partition("```toml")[2].partition("```")[0])["charts"])
    box = RULES.tools.box(state, "foot")
    assert (list(box.templates), box.markers_on_units) == (["mortar", "flamer"], ["down"])
    assert summary(state).banner == "Turn 1 of 6 · Move"
