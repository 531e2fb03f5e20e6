"""Once a game is over, an edit of the books leaves no verdict that contradicts them."""

from rules import catalogue
from rules.civil_war.state import Phase
from rules.lengths import shown
from tests.rules import playing
from tests.rules.boxer import field as boxer
from tests.rules.civil_war import tables as civil_war
from tests.rules.club import test_club as club
from tests.rules.retreat import field as retreat


def edit(game, state, unit, **values):
    values = {key.replace("_", "-"): value for key, value in values.items()}
    return playing.resolve(state, lambda state, ask: catalogue.rule_set(game).edit(state, unit, values, ask))


def test_the_retreats_result_follows_the_chips():
    state = retreat.next_turn(retreat.game(retreat.french("a", 20), retreat.officer(), turn_limit=1))
    assert state.result.title == "French victory"
    run = edit("retreat", state, "a", chips=0)
    assert (run.state.result.title, run.state.result.winner) == ("French marginal loss", "russian")
    assert run.lines[-1].text.startswith("The result is corrected: French marginal loss.")
    assert len(edit("retreat", run.state, "a", charged=1).lines) == 1


def test_the_retreat_goes_on_if_its_last_officer_lives_after_all():
    state = retreat.game(retreat.french("a", 20, chips=0), retreat.officer())
    over = edit("retreat", state, "officer", man_1=2).state
    assert over.result
    again = edit("retreat", over, "officer", man_1=1).state
    assert (again.result, again.turn, again.to_act) == (None, 1, "french")


def test_a_stopped_game_stays_stopped():
    state = retreat.game(retreat.french("a", 20), retreat.officer())
    stopped = retreat.act(state, None, "stop", allow=True)
    assert edit("retreat", stopped, "a", chips=0).state.result == stopped.result
    stopped = boxer.act(
        boxer.during(boxer.battle(boxer.platoon(), boxer.band()), "manoeuvre"), None, "stop", allow=True
    )
    assert edit("boxer", stopped.state, "band", stands=0).state.result == stopped.state.result


def test_a_boxer_game_goes_on_if_the_last_band_is_given_back():
    state = boxer.during(boxer.battle(boxer.platoon(), boxer.band(30)), "manoeuvre")
    state.half = 2
    state.troops["platoon"].rolled = True
    over = edit("boxer", state, "band", stands=0).state
    assert over.result.winner == "western"
    again = edit("boxer", over, "band", stands=3).state
    assert (again.result, again.turn, again.phase) == (None, 2, "initiative")


def test_the_bridge_goes_to_the_side_that_still_has_troops_there():
    units = civil_war.red("infantry", 30, 10), civil_war.white("infantry", 42, 10)
    state = civil_war.at(civil_war.game(*units, terrain=civil_war.RIVER), 3, "red", Phase.MOVEMENT)
    over = civil_war.act(state, None, "stop", allow=True)
    assert over.result.title == "A draw"
    corrected = edit("civil-war", over, "w", figures=0).state
    assert corrected.result.winner == "red"
    (standing,) = shown(catalogue.rule_set("civil-war").summary(corrected, "umpire").standing)
    assert standing.label.endswith("after turn 3")


def test_a_clubs_game_is_counted_again_or_goes_on():
    over = club.act(club.started(), None, "stop", allow=True)
    assert (over.result.winner, edit("club", over, "b", figures=4).state.result.winner) == (None, "green")
    swept = edit("club", club.started(), "g", figures=0).state
    assert (swept.result.winner, edit("club", swept, "g", figures=2).state.result) == ("blue", None)


def test_a_russian_unit_does_not_break_half_way_through_one_save():
    state = retreat.game(retreat.french("a", 20), retreat.officer(), retreat.russian("x", 60, men=4))
    state = edit("retreat", state, "x", man_3=2, man_4=2).state
    after = edit("retreat", state, "x", man_1=2, man_4=0).state
    assert (after.units["x"].fate, retreat.hits(after, "x")) == (None, [2, 0, 2, 0])
