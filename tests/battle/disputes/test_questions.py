"""Each question in the real games, on the drawn map."""

import math

import pytest

from battle.disputes.judging import ruling_of
from battle.live.game import Battle
from battle.live.wire import Focus
from battle.saved.entries import Settings
from battle.setup import check_setup, load_setup
from rules import catalogue
from rules.boxer.positions import aspect
from rules.errors import NotYours, Refused
from rules.prompts import Answer
from rules.table.pieces import Place
from tests.rules.boxer import field as boxer
from tests.rules.retreat.field import box, french, officer, plain, russian


@pytest.fixture
def start(tmp_path):
    games = []

    def start(*units, rules="retreat", terrain=(), **settings):
        setup = {
            "format": 1,
            "rules": rules,
            "table": {"size": [72, 48]},
            "terrain": [*terrain],
            "units": [*units],
        }
        path = tmp_path / f"{len(games)}.vedette"
        games.append(Battle.create(path, check_setup(setup), settings=Settings(**settings)))
        return games[-1]

    yield start
    for game in games:
        game.close()


def labels(game, a, b, question="range"):
    return [plain(each.label) for each in game.dispute_choices("umpire", a, b) if each.question == question]


def said(game, *ends, **asked):
    return plain(game.worded(game.dispute("umpire", *ends, **asked).sentence))


def test_only_the_limits_between_those_two_are_offered(start):
    game = start(french("line", 10), russian("foe", 21), officer("ney", 10, 20))
    assert labels(game, "line", "foe") == [
        *("Musket, close range: 6 in", "Musket, long range: under 12 in", "Charge: 9 in", "Just the range")
    ]
    assert [label.partition(":")[0] for label in labels(game, "ney", "line")] == [
        *("Not straggling", "Officer present", "Officer's aid to morale", "Just the range")
    ]
    assert labels(game, (5, 5), "foe") == ["Just the range"]


def test_a_legal_shot_is_not_judged_by_the_charge_nor_a_charge_by_a_road_that_is_not_there(start):
    assert said(start(french("line", 10), russian("foe", 21)), "line", "foe") == (
        "line to foe: 10.0 in. In range by 2.0 in. The limit is under 12 in (musket, long range, R-FIRE-1)."
    )
    far = start(french("line", 10), russian("foe", 28))
    assert "Out of range by 5.0 in" in said(far, "line", "foe")
    assert "by 8.0 in. The limit is 9 in over that ground" in said(far, "line", "foe", choice="charge")


@pytest.mark.parametrize("x", [22, 23.4, 23.6, 27])
def test_a_charge_partly_by_road_gets_the_answer_that_the_game_gives(start, x):
    game = start(
        french("line", 10), russian("foe", x), officer("ney", 10, 22), terrain=[box("road", 0, 23, 17, 25)]
    )
    verdict = game.dispute("umpire", "line", "foe", choice="charge")
    assert verdict.limit.inches == pytest.approx(12.5, abs=0.011)  # 7 of 18 by road, then the rest of 9
    charge = next(a for a in game.rules.actions(game.state, "umpire", "line") if a.key == "charge:foe")
    assert (verdict.outcome == "beyond") == any("Out of reach" in reason for reason in charge.reasons)


def test_a_typed_limit_in_centimetres_reads_as_typed(start):
    game = start(french("line", 10), russian("foe", 11 + 40 / 2.54), units="cm")
    assert said(game, "line", "foe", limit=40 / 2.54) == (
        "line to foe: 40.00 cm. In range, right on the limit. The limit is 40 cm."
    )


def test_arc_sight_and_contact(start):
    house = box("building", 14, 20, 16, 28)
    game = start(
        french("gun", 10, type="light-gun"),
        russian("foe", 20, 28),
        russian("near", 10, 25.03),
        terrain=[house],
    )
    arc = game.dispute("umpire", "gun", "foe", question="arc", limit=20)
    assert (arc.value, arc.outcome, arc.line[1]) == ("19.3°", "within", (20.5, 27.5))
    assert arc.finding.startswith("In the arc by 0.7°.")
    assert said(game, "gun", "foe", question="sight").startswith("gun to foe: Blocked. Out of sight.")
    assert game.dispute("umpire", "gun", "near", question="contact").outcome == "within"
    assert game.dispute("umpire", "gun", "foe", question="contact").outcome == "beyond"


@pytest.mark.parametrize(
    ("terrain", "why"),
    [
        (
            box("building", 14, 18, 16, 30),
            "Every line is blocked, and the shortest by the building and screen.",
        ),
        (box("woods", 12, 10, 18.1, 40), "The best line crosses 6.10 in of woods. The limit is 6 in."),
        (box("woods", 12, 10, 24, 40), "The best line crosses 12.00 in of woods. The limit is 6 in."),
    ],
)
def test_a_verdict_of_no_sight_says_what_blocks_it(start, terrain, why):
    screen = [russian("screen", 20, size=(4, 1))] if terrain["kind"] == "building" else []
    game = start(french("gun", 10, type="light-gun"), russian("foe", 30), *screen, terrain=[terrain])
    verdict = game.worded(game.dispute("umpire", "gun", "foe", question="sight"))
    assert (verdict.value, [plain(each) for each in verdict.details]) == ("Blocked", [why])


@pytest.mark.parametrize(
    ("at", "value", "yes"),
    [
        ((20, 30), "Front", "front"),
        ((14, 25), "Left flank", "flank"),
        ((26, 21), "Right flank", "flank"),
        ((22, 15), "Rear", "rear"),
    ],
)
def test_exactly_one_of_front_flank_and_rear_is_yes(start, at, value, yes):
    game = start(french("line", *at), russian("foe", 20, size=(4, 1), facing=0))
    for question in ("front", "flank", "rear"):
        verdict = game.dispute("umpire", "line", "foe", question=question)
        assert (verdict.value, verdict.outcome == "within", verdict.margin > 0) == (
            value,
            *[question == yes] * 2,
        )
    assert math.dist(*game.dispute("umpire", "line", "foe", question=yes).line) > 0.5


def test_boxer_answers_by_its_own_measuring_points(start):
    game = start(
        boxer.platoon(front=(38, 23.4), facing=180), boxer.unit("band", "band", (30, 20)), rules="boxer"
    )
    fire = game.dispute("umpire", "platoon", "band")
    assert fire.measurement.distance == pytest.approx(game.rules.shots(game.state, "platoon")[0].distance)
    assert fire.line[0] in [pytest.approx(tray.front, abs=1e-5) for tray in game.state.table.of("platoon")]
    # The platoon's centre is to the band's front, but the middle of its own front is on the band's flank.
    assert game.measure("umpire", "platoon", "band").zone == "front"
    assert game.dispute("umpire", "platoon", "band", question="flank").outcome == "within"


def test_a_move_is_measured_while_it_is_made_and_afterwards(start):
    game = start(french("line", 10, hurt=1), russian("foe", 60), officer("ney", 10, 20))
    game.declare("umpire", game.revision, None, "start", app_dice=True)
    game.declare("umpire", game.revision, None, "card")
    game.answer("umpire", game.revision, Answer(choice="C9"))
    game.answer("umpire", game.revision, Answer(dice=[1]))
    assert game.dispute_choices("french", "line", None) == []
    with pytest.raises(Refused, match="not moved"):
        game.dispute("french", "line", None, question="move")
    game.declare("french", game.revision, "line", "move")
    game.place("french", {"line-a": Place(16.4, 24, 90)})
    too_far = (
        "The move of line: 6.4 in. Too far by 0.4 in. The limit is 6 in over that ground (move, R-MOV-1)."
    )
    assert said(game, "line", None, question="move", choice="move") == too_far
    game.answer("umpire", game.revision, Answer(allow=True))
    assert game.view("umpire").prompt is None
    assert said(game, "line", None, question="move", choice="move") == too_far


def test_the_ban_on_measuring_ahead_covers_every_question(start):
    game = start(french("line", 10), russian("foe", 21), hide_ranges=True)
    with pytest.raises(NotYours):
        game.dispute_choices("french", "line", "foe")
    for question in ("range", "sight", "arc", "flank", "contact", "move"):
        with pytest.raises(NotYours):
            game.dispute("french", "line", None if question == "move" else "foe", question=question)


@pytest.mark.parametrize("rules", catalogue.games())
def test_every_choice_in_a_scenario_gets_a_verdict(rules, tmp_path):
    with Battle.create(tmp_path / "game.vedette", load_setup(catalogue.rule_set(rules).scenario)) as game:
        cards = [card for card in game.view("public").summary.units if game.state.table.of(card.id)]
        kinds = list({(card.side, card.type): card.id for card in cards}.values())
        offered = [
            (a, b, c) for a in kinds for b in kinds if a != b for c in game.dispute_choices("umpire", a, b)
        ]
        for a, b, choice in {(each[2].question, each[2].key): each for each in offered}.values():
            verdict = game.dispute("umpire", a, b, question=choice.question, choice=choice.key)
            assert verdict.question == choice.question
            assert not verdict.margin or (verdict.margin > 0) == (verdict.outcome == "within")


def test_rulings_on_sight_arc_and_flank_are_what_the_rules_then_play_by(start):
    game = start(french("gun", 10, type="light-gun"), russian("foe", 20, 28.8), russian("ahead", 20, 22))

    def legal(target):
        actions = game.view("umpire", Focus(unit="gun")).unit_actions
        return next(action.shot.legal for action in actions if action.key == f"fire:ball:{target}")

    game.declare("umpire", game.revision, None, "start", app_dice=True)
    assert (legal("foe"), legal("ahead")) == (False, True)
    game.settle(game.dispute("french", "gun", "foe", question="arc").id, within=True)
    assert (
        game.settle(game.dispute("french", "gun", "ahead", question="sight").id, within=False).value
        == "Blocked"
    )
    assert (legal("foe"), legal("ahead")) == (True, False)
    game.place("umpire", {"gun-a": Place(10.1, 24, 90)})
    assert (legal("foe"), legal("ahead")) == (False, True)

    game = start(
        boxer.platoon(front=(38, 23.4), facing=180), boxer.unit("band", "band", (30, 20)), rules="boxer"
    )
    assert (
        game.settle(game.dispute("umpire", "platoon", "band", question="flank").id, within=False).value
        == "Front"
    )
    state = game.state.on(game.state.table.with_disputes([ruling_of(game.view("umpire").verdict)]))
    assert [aspect(each, each.troops["band"], each.table.of("platoon")) for each in (game.state, state)] == [
        "flank",
        "front",
    ]
