"""Concealment, and that no seat learns what it should not."""

import random
import tomllib

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from battle.live.game import Battle
from battle.live.wire import Focus
from battle.setup import check_setup
from rules.boxer.game import RULES
from rules.errors import Refused
from rules.prompts import Aim, Answer, Choose, PutDown
from rules.table.moves import shifted
from tests.rules.boxer.field import (
    act,
    band,
    battle,
    between,
    during,
    free_to_move,
    ground,
    platoon,
    told,
    unit,
)

WOODS = [ground("woods", 20, 29, 40, 40)]


@pytest.fixture
def ambush():
    return battle(platoon(), band(hidden=True), terrain=WOODS)


def test_a_mover_halts_where_it_finds_a_hidden_unit(ambush):
    state = free_to_move(ambush, "platoon")
    assert (
        act(state, "platoon", "move", places=[shifted(state.table.of("platoon"), 0, 5.9)])
        .state.troops["band"]
        .hidden
    )
    run = act(state, "platoon", "move", places=[shifted(state.table.of("platoon"), 0, 8)])
    assert between(run.state, "platoon", "band") == 4 and any(line.reveals for line in run.lines)


def test_scouts_find_it_from_twice_as_far(ambush):
    state = act(free_to_move(ambush, "platoon"), "platoon", "change:scouts").state
    run = act(state, "platoon-scouts", "move", places=[shifted(state.table.of("platoon-scouts"), 0, 6)])
    assert between(run.state, "platoon-scouts", "band") == 8


def test_firing_or_moving_reveals_it_and_a_stall_does_not(ambush):
    assert (
        len(
            act(during(ambush, "defensive_fire", "chinese"), "band", "fire:platoon", 1).state.table.of("band")
        )
        == 4
    )
    state = during(ambush, "manoeuvre", "chinese")
    assert list(act(state, "band", "roll", 5, choices=["move"]).state.orders) == ["band"]
    assert act(state, "band", "roll", 5, choices=["stay"]).state.troops["band"].hidden
    stalled = act(state, "band", "roll", 1)
    assert stalled.state.troops["band"].hidden and not any(line.open_to("western") for line in stalled.lines)


def test_it_may_hide_anywhere_in_its_cover(ambush):
    with pytest.raises(Refused, match="must be in the shaded cover"):
        act(ambush, "band", "hide", places=[(50, 35)])
    hiding = act(ambush, "band", "hide", places=[(25, 35), (0, 35)]).state.troops["band"].hiding
    assert {(round(place.x), place.facing) for place in hiding.values()} == {(25, 270)}


def test_area_fire_reads_the_same_whether_it_misses_or_finds_nobody(ambush):
    elsewhere = battle(platoon(), band(16, hidden=True), terrain=WOODS)
    runs = [
        act(during(state, "offensive_fire"), "platoon", "area", 2, places=[(30, 29)])
        for state in (ambush, elsewhere)
    ]
    assert runs[0].lines == runs[1].lines and "Desultory" in told(runs[0])


def scenario_with(x, y, facing, strength, kind):
    data = tomllib.loads(RULES.scenario.read_text(encoding="utf-8"))
    secret = next(entry for entry in data["units"] if entry.get("hidden"))
    for stand, laid in zip(secret["stands"], unit("", kind, (x, y), facing)["stands"], strict=True):
        stand |= {"at": laid["at"], "facing": laid["facing"]}
    secret |= {"strength": strength, "type": kind, "name": f"{kind} {strength}"}
    return check_setup(data)


def refusal(call, *arguments):
    with pytest.raises(Refused) as caught:
        call(*arguments)
    return str(caught.value)


def given_away(game):
    return any(line.reveals for line in game.view("public").log)


def everything_sent(game, seat, focus):
    view = game.view(seat, Focus(unit=focus)).model_dump(exclude={"log": {"__all__": {"time"}}})
    errors = [refusal(game.measure, seat, "sikhs", key) for key in ("tigermen", "tigermen-a")]
    errors.append(refusal(game.declare, seat, game.revision, "tigermen", "roll"))
    return view, errors, game.measure(seat, (20, 16), (40, 16))


SECRETS = st.tuples(
    st.floats(29, 31),
    st.floats(15.5, 18),
    st.sampled_from([0, 20, 180, 200]),
    st.integers(1, 12),
    st.sampled_from(["tigermen", "band", "imperial-platoon"]),
)


@settings(max_examples=3, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(SECRETS, st.integers(0, 1000))
def test_changing_a_secret_changes_nothing_sent_to_other_seats(tmp_path_factory, secret, seed):
    folder, chance, compared = tmp_path_factory.mktemp("games"), random.Random(seed), 0
    setups = scenario_with(30, 19, 0, 12, "tigermen"), scenario_with(*secret)
    with (
        Battle.create(folder / "a", setups[0], seed=seed) as one,
        Battle.create(folder / "b", setups[1], seed=seed) as two,
    ):
        assert one.view("chinese").overlay != two.view("chinese").overlay
        for game in (one, two):
            game.declare("chinese", game.revision, "tigermen", "hide")
        while compared < 25 and not (given_away(one) or given_away(two)):
            seat, focus = (
                chance.choice(["western", "public"]),
                chance.choice([None, "tigermen", chance.choice(list(one.state.table.units))]),
            )
            assert everything_sent(one, seat, focus) == everything_sent(two, seat, focus)
            compared += 1
            if prompt := one.view("umpire").prompt:
                answer = None
                if isinstance(prompt, Choose):
                    answer = Answer(choice=chance.choice(prompt.options).key)
                elif isinstance(prompt, PutDown):
                    answer = Answer(places=prompt.proposals[0].places)
                for game in (one, two):
                    if isinstance(prompt, Aim):
                        answer = Answer(point=game.view("umpire").prompt.proposal)
                    game.answer("umpire", game.revision, answer)
                continue
            offers = [
                each for key in one.state.up or [None] for each in RULES.actions(one.state, "umpire", key)
            ]
            action = chance.choice([each for each in offers if not each.reasons and each.kind != "change"])
            for game in (one, two):
                game.declare("umpire", game.revision, action.unit, action.key, app_dice=True)
    assert compared > 5
