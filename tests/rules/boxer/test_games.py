"""The scenario, victory, the umpire's edits and whole games."""

import pytest

from battle.setup import load_setup
from battle.setup.rule_set_part import starting_state
from rules.boxer.changes import _turned_about
from rules.boxer.game import RULES
from rules.boxer.victory import result
from rules.table.pieces import Place, middle
from support.invariants.boxer import check
from support.random_player import play_out
from tests.rules import playing
from tests.rules.boxer.field import act, band, battle, behind_platoon, during, ground, platoon, unit


@pytest.fixture(scope="module")
def scenario():
    return starting_state(load_setup(RULES.scenario))


def test_the_scenario_is_ready_to_play(scenario):
    state = act(scenario, None, "start").state
    found = {key: (*middle(trays).point, middle(trays).facing) for key, trays in state.table.units.items()}
    assert (found["marines"], found["sikhs"], found["cannon"]) == (
        (48.75, 23.25, 0),
        (4, 8, 90),
        (21, 33, 180),
    )
    assert [state.troops[key].formation for key in ("marines", "sikhs", "lancers")] == [
        "line",
        "column",
        "column",
    ]
    assert [each.attached for each in state.leaders.values()] == ["sikhs", "band-2"]
    assert state.troops["tigermen"].hidden and "tigermen" not in found


@pytest.mark.parametrize(
    ("inside", "turn", "title"),
    [
        ([band()], 1, "Chinese victory"),
        ([band(kind="boxer-cavalry")], 1, None),
        ([band(), unit("gun", "field-gun")], 1, None),
        ([platoon(relief=True)], 7, None),
        ([platoon(relief=True)], 8, "Western victory"),
        ([platoon(relief=True), band()], 8, "A draw"),
        ([platoon(), unit("b", "platoon", (60, 5), relief=True)], 8, "A draw"),
    ],
)
def test_victory(inside, turn, title):
    state = battle(*inside, terrain=[ground("yard", 20, 15, 40, 35)])
    state.turn = turn
    assert (found.title if (found := result(state)) else None) == title


def edit(state, key, counter, value):
    return playing.resolve(state, lambda state, ask: RULES.edit(state, key, {counter: value}, ask)).state


def test_the_umpire_can_set_every_counter_to_either_end(scenario):
    state = during(scenario, "manoeuvre")
    for card in RULES.summary(state, "umpire").units:
        for counter in card.counters if card.id in ("marines", "machine-gun", "lancers", "chief") else []:
            for value in (0, counter.most):
                after = edit(state, card.id, counter.key, value)
                check(after)
                (shown,) = [c for c in RULES.summary(after, "umpire").units if c.id == card.id]
                assert {c.key: c.value for c in shown.counters}[counter.key] == value


@pytest.mark.parametrize(
    ("key", "text", "only"),
    [
        ("marines", "The umpire changes US Marines. Boxes: 2, was 9.", None),
        ("tigermen", "The umpire changes Tigermen. Boxes: 2, was 6.", ["chinese"]),
    ],
)
def test_an_edit_is_logged_and_keeps_a_hidden_unit_secret(scenario, key, text, only):
    run = playing.resolve(scenario, lambda state, ask: RULES.edit(state, key, {"boxes": 2}, ask))
    assert [(line.text, line.only) for line in run.lines] == [(text, only)]


def test_stands_given_back_bring_their_trays(scenario):
    state = edit(edit(during(scenario, "manoeuvre"), "band-1", "stands", 0), "band-1", "stands", 7)
    assert (len(state.table.of("band-1")), state.troops["band-1"].fate) == (3, "")


@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_game_ends_and_replays(seed):
    units = [
        platoon(),
        behind_platoon(),
        unit("gun", "machine-gun", (35.5, 20)),
        unit("troop", "cavalry", (45, 18)),
    ]
    units += [band(7), unit("b", "tigermen", (42, 29), 180, hidden=True)]
    state = battle(*units, terrain=[ground("crops", 36, 28, 48, 34)], turns=3)
    for run in play_out(RULES, state, seed, thorough=True):
        check(run.state)
    assert run.state.result


def test_ranks_swap_on_an_about_face_only_where_there_is_room():
    state = battle(platoon(), band(7))
    troops = next(each for each in state.troops.values() if each.side == "western")
    troops.formation, trays = "supported", state.trays(troops)
    # Three trays lie along the table's edge, with the fourth well behind, so a swap would put it over the edge.
    edge = state.table.size[1]
    spots = [(30, edge - 1), (32.25, edge - 1), (34.5, edge - 1), (32.25, edge - 7)]
    state.table = state.table.with_places(
        {tray.id: Place(*at) for tray, at in zip(trays, spots, strict=True)}
    )
    assert list(_turned_about(state, troops).values()) == [Place(*at, 180) for at in spots]


@pytest.mark.parametrize(
    ("kind", "side", "rating"),
    [
        ("field-gun", "chinese", "green"),
        ("machine-gun", "chinese", "green"),
        ("field-gun", "western", "regular"),
        ("boxer-cannon", "chinese", "irregular"),
    ],
)
def test_a_gun_has_its_armys_usual_rating(kind, side, rating):
    assert battle(unit("gun", kind, side=side)).troops["gun"].rating == rating
