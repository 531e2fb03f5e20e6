"""What each game's own rules make of stands that are moved first."""

import pytest

from rules import catalogue
from rules.civil_war.state import Card, Phase
from rules.kit.formations import column_on
from rules.prompts import Answer
from rules.table.pieces import Place, middle
from tests.battle.live.following.tables import scenario, slid, small
from tests.rules.civil_war.tables import red, white
from tests.rules.retreat.field import ROAD, french, officer, russian, with_stand


@pytest.fixture
def retreat(new_table):
    def start(*units, **settings):
        table = new_table(small("retreat", *units, terrain=[ROAD]), **settings)

        def begin(state):
            state.turn, state.to_act, state.march = 1, "french", 90.0

        return table.arrange(begin)

    return start


def line(key="line", x=10):
    return with_stand(french(key, x, 23, 6, size=(2, 1)), x, 25, 6)


def to_act(table):
    return table.game.view("public").summary.to_act


def test_sides_that_alternate_move_with_no_tap_even_with_both_hands_on_the_table(retreat):
    table = retreat(line(), line("rear", 4), officer(), russian("a", 60, 40), russian("b", 60, 8))
    table.camera.put(table.ahead("line", 7) | table.ahead("rear", 7) | table.ahead("a", 4))
    table.camera.wait(2)
    movers = [line.units[0] for line in table.game.log("public") if line.topic == "move"]
    assert (movers, table.told("umpire"), to_act(table)) == (["line", "a", "rear"], [], ["russian"])


def test_a_sides_last_move_waits_for_its_word_and_can_still_be_tidied(retreat):
    table = retreat(line(), officer())
    start = table.places("line")
    table.camera.move(table.ahead("officer", 3))
    table.camera.move(slid(start, 6))
    table.camera.wait(60)
    assert (table.shown(), table.game.state.turn) == ([("line", "waiting", "turn")], 1)
    assert table.game.view("russian").moves[0].offers == []
    table.book("french")
    table.camera.move(slid(start, 6.4))
    assert (table.game.state.turn, table.game.view("public").booked.length.distance) == (
        2,
        pytest.approx(6.4),
    )
    assert len(table.told()) == 2


def test_passing_is_the_word_for_a_last_move(retreat):
    table = retreat(officer())
    table.camera.move(table.ahead("officer", 3))
    table.do("pass-rest")
    assert (table.game.state.turn, len(table.told()), table.told("umpire")) == (2, 1, [])


def test_contact_offers_the_charge_whose_move_then_finishes_by_itself(retreat):
    table = retreat(
        line(), officer(x=8, y=20), russian("a", 16, 24, size=(4, 1)), app_dice=["french", "russian"]
    )
    table.arrange(lambda state: setattr(state.units["a"], "acted", True))
    revision = table.game.revision
    table.camera.move(table.ahead("line", 5))
    assert (table.shown(), table.game.revision) == ([("line", "waiting", "charge")], revision)
    assert [offer.key for offer in table.game.view("french").moves[0].offers] == ["charge:a"]
    table.game.change_settings(table.game.view("umpire").settings.model_copy(update={"app_dice": []}))
    table.book("french")
    while (prompt := table.game.view("umpire").prompt) and prompt.kind != "place":
        best = (
            Answer(choice=prompt.options[0].key)
            if prompt.kind == "choose"
            else Answer(dice=[1] * prompt.count)
        )
        table.game.answer("umpire", table.game.revision, best)
    table.camera.wait(0)
    assert table.game.view("umpire").prompt is None
    assert table.game.state.units["line"].attacking == ["a"]


def test_a_change_of_formation_is_recognised(retreat):
    table = retreat(line(), officer())
    stands = table.game.state.table.of("line")
    table.camera.move(column_on(stands, Place(*middle(stands).offset(0, 1), 90)))
    assert table.told() == ["line changed formation."]


def test_a_move_past_the_enemy_is_booked_as_far_as_his_question_and_can_be_adjusted_or_taken_back(retreat):
    table = retreat(line(), officer(), russian("a", 16, 30, facing=180), app_dice=["french", "russian"])
    start = table.places("line")
    table.camera.move(slid(start, 6))
    assert table.game.view("russian").prompt.kind == "choose"
    table.camera.move(slid(start, 7))
    assert table.game.view("russian").prompt.kind == "choose" and "7.0 in" in table.told()[0]
    table.game.answer("russian", table.game.revision, Answer(choice="none"))
    table.camera.move(slid(start, 7.3))
    assert table.game.view("russian").prompt is None and "7.3 in" in table.told()[0]
    table.undo("french")
    assert (table.told(), table.places("line")) == ([], start)


def test_a_move_that_takes_a_roll_waits_even_where_the_app_rolls(retreat):
    table = retreat(line(), line("rear", 4), app_dice=["french"])  # with no officer, they test to move
    revision = table.game.revision
    table.camera.move(table.ahead("line", 7))
    table.camera.wait(30)
    assert (table.shown(), table.game.revision) == ([("line", "waiting", "dice")], revision)


def test_a_move_that_waits_is_no_fault_while_another_unit_rolls(retreat):
    table = retreat(line(), line("rear", 4))
    table.camera.move(table.ahead("line", 7))
    table.camera.move(table.ahead("rear", 5))
    table.book("french")
    view = table.game.view("french")
    assert (view.prompt.kind, view.strays) == ("roll", [])


@pytest.fixture
def boxer(new_table):
    table = new_table(scenario("boxer"))
    table.do("start")
    return table


def first_up(table, side):
    dice = [{"dice": [6]}, {"dice": [1]}]
    table.do("initiative", None, *(dice if side == "western" else dice[::-1]), {"choice": "first"})
    return table.game.state.up[0]


def test_a_unit_moved_before_its_roll_waits_for_it_and_is_then_booked(boxer):
    unit = first_up(boxer, "chinese")
    boxer.camera.move(boxer.ahead(unit, 3))
    assert boxer.shown() == [(unit, "waiting", "dice")]
    boxer.book("chinese")
    boxer.game.answer("chinese", boxer.game.revision, Answer(dice=[9]))
    boxer.camera.wait(0)
    assert boxer.game.view("public").booked.length.distance == pytest.approx(3)


def test_an_attached_leader_goes_with_his_unit(boxer):
    unit = first_up(boxer, "chinese")
    boxer.do("roll", unit, {"dice": [9]})
    boxer.do("stay", unit)
    boxer.do("roll", "band-2", {"dice": [9]})
    assert boxer.game.state.leaders["chief"].attached == "band-2"
    boxer.camera.move(boxer.ahead("band-2", 3) | boxer.ahead("chief", 3))
    assert (boxer.game.view("umpire").strays, boxer.game.state.leaders["chief"].attached) == ([], "band-2")
    assert boxer.game.state.table.of("chief")[0].at.y == pytest.approx(42)


@pytest.mark.parametrize("hiding_near", [True, False])
def test_a_move_near_cover_waits_whether_or_not_anyone_hides_there(boxer, hiding_near):
    def arrange(state):
        state.table = state.table.with_places(slid(boxer.places("sikhs"), 12, -6))
        tigers = state.troops["tigermen"]
        tigers.hiding = tigers.hiding if hiding_near else slid(tigers.hiding, -11, -36)

    boxer.arrange(arrange).camera.put(boxer.places("sikhs"))
    boxer.camera.wait(2)
    first_up(boxer, "western")
    boxer.game.declare("umpire", boxer.game.revision, "sikhs", "roll", allow=True)
    boxer.game.answer("umpire", boxer.game.revision, Answer(dice=[9]))
    boxer.camera.move(boxer.ahead("sikhs", 5))
    assert boxer.shown("western") == boxer.shown("chinese") == [("sikhs", "waiting", "secret")]
    boxer.book("western")
    assert any(line.reveals for line in boxer.game.log("public")) == hiding_near


@pytest.fixture
def civil_war(new_table):
    def start(*cards, white_at=60):
        units = (
            red("infantry", 10, player="red-1"),
            red("cavalry", 10, 30, key="c"),
            white("infantry", white_at),
        )
        table = new_table(small("civil-war", *units))

        def begin(state):
            state.turn, state.half, state.phase = 1, "red", Phase.MOVEMENT
            state.cards = [Card(turn=1, delivered=True, **card) for card in cards]

        return table.arrange(begin)

    return start


def others_see(table):
    return [table.game.view(seat).model_dump(exclude={"revision"}) for seat in ("white-1", "public")]


def test_a_move_under_a_secret_card_waits_and_looks_to_others_like_any_move(civil_war):
    plain, cold = civil_war(), civil_war({"key": "cold", "player": "red-1"})
    for table in (plain, cold):
        table.game.place("red-1", table.ahead("r", 8), dragging=True)
    assert others_see(cold) == others_see(plain)
    cold.game.place("red-1", cold.ahead("r", 8))
    assert (cold.shown("red-1")[0][1], cold.shown("white-1")[0][1]) == ("fault", "moving")
    cold.game.place("red-1", cold.ahead("r", 2))
    assert (cold.shown("red-1"), cold.told("card")) == ([("r", "waiting", "secret")], [])
    assert cold.shown("white-1")[0][1] == "moving"
    cold.book("red-1")
    assert cold.game.state.card("cold").shown


def test_closing_on_a_white_player_waits_whether_or_not_he_is_a_defector(civil_war):
    seen = []
    for cards in ([], [{"key": "defection", "player": "white-1"}]):
        table = civil_war(*cards, white_at=14 + table_reach())
        table.camera.move(table.ahead("r", 4))
        seen.append(table.game.view("red-1").moves)
    assert seen[0] == seen[1] and seen[0][0].wait == "secret"


def test_a_secret_action_changes_nothing_that_others_see_of_the_moves(civil_war):
    table = civil_war({"key": "cold", "player": "red-1"})
    table.arrange(lambda state: setattr(state.units["c"], "type", "officer"))
    table.camera.move(table.ahead("c", 3))
    table.camera.move(table.ahead("r", 11))
    before = others_see(table)
    assert before[0]["booked"] and before[0]["moves"]
    table.game.declare("red-1", table.game.revision, "r", "move")
    assert table.game.view("red-1").prompt.secret
    assert others_see(table) == before


def test_a_move_that_hands_play_on_looks_the_same_whether_or_not_a_card_is_then_dealt(civil_war):
    seen = []
    for cards in ([], [Card(key="cold", player="white-1", turn=1)]):
        table = civil_war().arrange(lambda state, cards=cards: setattr(state, "cards", cards))
        table.camera.move(table.ahead("c", 3))
        table.camera.move(table.ahead("r", 3))
        table.book("red-1")
        assert all(card.delivered for card in table.game.state.cards)
        view = table.game.view("red-1")
        seen.append((view.booked, view.undo))
    assert seen[0] == seen[1]


def table_reach():
    return catalogue.rule_set("civil-war").shipped_charts["cards"]["defection_within"]


def test_a_side_that_moves_on_has_held_its_fire_unless_it_had_moved_before_it_was_asked(retreat):
    table = retreat(
        line(), officer(), russian("a", 16, 30, facing=180), russian("b", 60, 8), russian("c", 60, 40)
    )
    table.camera.put(table.ahead("c", 3))
    table.camera.move(table.ahead("line", 6))
    table.camera.wait(10)
    assert table.game.view("russian").prompt.kind == "choose"
    table.camera.move(table.ahead("b", 3))
    assert (table.game.view("russian").prompt, len(table.told()), table.told("fire")) == (None, 2, [])
