"""Changing a secret changes nothing that is sent to a seat that should not know it."""

import random
from contextlib import contextmanager
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battle.computer.random_player import answer_at_random, legal_action
from battle.live.game import Battle
from battle.live.wire import Focus
from battle.saved.entries import Settings
from battle.setup import check_setup
from rules import engine
from rules.civil_war.deck import NAMES
from rules.civil_war.game import RULES
from rules.civil_war.state import Card, Phase
from rules.errors import Refused
from rules.prompts import Answer
from rules.story import PUBLIC, UMPIRE
from rules.table.pieces import Place
from support.random_player import play_out
from tests.rules.civil_war.tables import RIVER, act, box, deployed, game, offers, red, run, said, white

UNITS = [
    red("infantry", 26, 34, key="r1", player="R1"),
    red("officer", 23, 34, key="r1-officer", player="R1"),
    red("field-section", 12, 20, key="r2", player="R2"),
    red("cavalry", 12, 40, key="r2-horse", player="R2"),
    white("infantry", 44, 34, key="w1", player="W1"),
    white("field-section", 60, 20, key="w2", player="W2"),
    white("officer", 63, 20, key="w2-officer", player="W2"),
]
TERRAIN = [*RIVER, box("village", 50, 38, 60, 46)]
PLAYERS = ["red-1", "red-2", "white-1", "white-2"]


@cache
def moments():
    """Every state of two games without cards."""
    start = deployed(*UNITS, terrain=TERRAIN, card_chance=7, charts={"game": {"turns": 3}})
    return [run.state for seed in (1, 2) for run in play_out(RULES, start, seed) if not run.state.result]


@st.composite
def secrets_from(draw, state, seat):
    """Any cards that this seat may not know of: those still to come, and those that other players hold."""
    cards = []
    for key in draw(st.lists(st.sampled_from(list(NAMES)), min_size=1, unique=True)):
        player = draw(st.sampled_from(PLAYERS[2:] if key == "defection" else PLAYERS))
        card = Card(key=key, player=player, turn=draw(st.integers(state.turn + 1, 6)))
        troops = [unit.id for unit in state.command(player) if unit.troops]
        if player != seat and key != "partisans" and troops and draw(st.booleans()):
            card.turn, card.delivered = state.turn, True
            card.mutineers = draw(st.sampled_from(troops)) if key == "mutiny" else None
            card.volleys = {unit: draw(st.integers(0, 3)) for unit in troops if key == "ammunition"}
        cards.append(card)
    return cards


def sent_to(state, seat):
    units = [
        (
            RULES.actions(state, seat, u),
            RULES.reach(state, seat, u),
            RULES.shots(state, u),
        )
        for u in state.units
    ]
    placed = [*state.table.units]
    terms = [RULES.terms(state, a, b).reaches for a, b in pairwise([*placed, *placed[::2]])]
    return RULES.summary(state, seat), RULES.seats(state), RULES.actions(state, seat, None), units, terms


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.data())
def test_no_secret_changes_what_a_seat_is_offered(data):
    state, seat = data.draw(st.sampled_from(moments())), data.draw(st.sampled_from([*PLAYERS, PUBLIC]))
    dealt = state.model_copy(update={"cards": data.draw(secrets_from(state, seat))})
    assert sent_to(dealt, seat) == sent_to(state, seat)
    assert RULES.summary(dealt, UMPIRE) != RULES.summary(state, UMPIRE)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.data())
def test_no_secret_changes_the_questions_or_log_until_its_effect_is_seen(data):
    state, seat = data.draw(st.sampled_from(moments())), data.draw(st.sampled_from([*PLAYERS, PUBLIC]))
    dealt, seed = (
        state.model_copy(update={"cards": data.draw(secrets_from(state, seat))}),
        data.draw(st.integers(0, 99)),
    )
    action = legal_action(RULES, dealt, random.Random(seed))
    if action.kind in ("rally", "ice", "defect"):  # only a card's holder can declare these, and they show it
        return

    def heard(start):
        dice, asked = random.Random(seed), []

        def supply(question):
            if not question.prompt.secret:
                asked.append(question.prompt)
            return answer_at_random(question, random.Random(0) if question.prompt.secret else dice)

        finished = engine.run(start, engine.declared(RULES, action, {}), [], supply)
        return finished.state, (asked, [line for line in finished.lines if line.open_to(seat)])

    (after, with_secrets), (plain, without) = heard(dealt), heard(state)
    if not (
        after.result or any(card.shown or (card.delivered and card.player == seat) for card in after.cards)
    ):
        assert with_secrets == without
        assert RULES.summary(after, seat) == RULES.summary(plain, seat)


def timeless(view):
    return view.model_dump(exclude={"log": {"__all__": {"time"}}})


def test_whole_views_and_refusals_are_the_same_whatever_was_dealt(tmp_path):
    def seen(name, hand):
        setup = {
            "format": 1,
            "rules": "civil-war",
            "table": {"size": [72, 48]},
            "options": {"card_chance": 7},
        }
        found = []
        with Battle.create(
            tmp_path / name,
            check_setup(setup | {"units": UNITS, "terrain": TERRAIN}),
            settings=Settings(),
            seed=1,
        ) as battle:
            for key, turn in hand.items():
                battle.edit(battle.revision, "w2", {f"card:{key}": turn}, "For the plot")
            for step in ("start", "end", "end", "end", "end", "end", "end"):
                battle.declare(UMPIRE, battle.revision, None, step)
                for seat in ("red-1", "white-1", PUBLIC):
                    found += [timeless(battle.view(seat, Focus(unit=unit))) for unit in (None, "w2")]
                    for key in ("ice", "rally:appeal", "fire:field-guns:r1"):
                        with pytest.raises(Refused) as refusal:
                            battle.declare(seat, battle.revision, "w2", key)
                        found.append(str(refusal.value))
            return found, battle.view("white-2").summary.notices

    keys = ["defection", "ice", "mutiny", "ammunition", "cold", "shortage"]
    (loaded, held), (empty, none) = seen("a", dict.fromkeys(keys, 1)), seen("b", dict.fromkeys(keys, 0))
    assert (len(held), none) == (6, [])
    assert loaded == empty


def test_the_deal_takes_one_step_and_one_public_line_whatever_it_gives(tmp_path):
    setup = check_setup(
        {"format": 1, "rules": "civil-war", "table": {"size": [72, 48]}, "units": UNITS, "terrain": RIVER}
    )
    hands, views = [], []
    for seed in range(4):
        with Battle.create(tmp_path / str(seed), setup, seed=seed) as battle:
            battle.declare(UMPIRE, battle.revision, None, "start")
            hands.append([card.key for card in battle.state.cards])
            if not any(card.shown for card in battle.state.cards):
                views.append(timeless(battle.view(PUBLIC)))
    assert hands[0] != hands[1] and len(views) > 1
    assert all(view == views[0] for view in views)


@contextmanager
def red_to_move(path, *hand):
    """A game in Red's first movement phase, in which R1 holds these cards."""
    units = [red("infantry", 30, 34, key="r1", player="R1"), *UNITS[1:]]
    setup = {"format": 1, "rules": "civil-war", "table": {"size": [72, 48]}, "options": {"card_chance": 7}}
    with Battle.create(path, check_setup(setup | {"units": units, "terrain": TERRAIN}), seed=1) as battle:
        for key in ("cold", "ice"):
            battle.edit(battle.revision, "r1", {f"card:{key}": int(key in hand)})
        battle.declare(UMPIRE, battle.revision, None, "start")
        while battle.state.phase != Phase.MOVEMENT:
            battle.declare(UMPIRE, battle.revision, None, "end")
        yield battle


def others_see(battle):
    return [
        timeless(battle.view(seat, Focus(unit=unit)))
        for seat in ("red-2", "white-1", PUBLIC)
        for unit in (None, "r1")
    ]


@pytest.mark.parametrize(("card", "key"), [("cold", "move"), ("ice", "ice")])
def test_a_move_that_is_cancelled_or_not_made_shows_no_card(tmp_path, card, key):
    with red_to_move(tmp_path / "a", card) as dealt, red_to_move(tmp_path / "b") as plain:
        before = others_see(dealt)
        dealt.declare("red-1", dealt.revision, "r1", key)
        plain.declare("red-1", plain.revision, "r1", "move")
        assert "up to 6" in dealt.view("red-1").prompt.text
        for now, was in zip(others_see(dealt), before, strict=True):
            assert (now["prompt"], now["check"], now["spotlight"]) == (None, None, was["spotlight"])
            assert (now["log"], now["summary"]) == (was["log"], was["summary"])
        assert others_see(dealt)[-1]["overlay"] == before[-1]["overlay"]
        for battle in (dealt, plain):
            battle.undo("red-1", battle.revision)
        assert others_see(dealt) == others_see(plain)
        for battle, order in ((dealt, key), (plain, "move")):
            battle.declare("red-1", battle.revision, "r1", order)
            battle.answer("red-1", battle.revision)
        assert others_see(dealt) == others_see(plain)


@pytest.mark.parametrize(("card", "key"), [("cold", "move"), ("ice", "ice")])
def test_a_move_that_is_made_shows_its_card(tmp_path, card, key):
    with red_to_move(tmp_path / "a", card) as battle:
        battle.declare("red-1", battle.revision, "r1", key)
        battle.answer("red-1", battle.revision, Answer(places={"r1-a": Place(33, 34, 90)}))
        shown, moved = battle.view(PUBLIC).log[-2:]
        assert shown.text.startswith(NAMES[card]) and "moved 3" in moved.text


def test_moving_several_units_shows_the_cold_only_once_it_is_confirmed(tmp_path):
    with red_to_move(tmp_path / "a", "cold") as dealt, red_to_move(tmp_path / "b") as plain:
        for battle in (dealt, plain):
            battle.declare("red-1", battle.revision, None, "moves")
            battle.place("red-1", {"r1-a": Place(30, 37, 90)})
        assert "3" in dealt.view(PUBLIC).check.text
        assert others_see(dealt) == others_see(plain)
        dealt.answer("red-1", dealt.revision)
        assert "Bitter cold" in dealt.view(PUBLIC).summary.notices[0]


def test_going_beyond_a_secret_allowance_is_shown_to_its_holder_alone(tmp_path):
    with red_to_move(tmp_path / "a", "cold") as dealt, red_to_move(tmp_path / "b") as plain:
        for battle in (dealt, plain):
            battle.declare("red-1", battle.revision, None, "moves")
            battle.place("red-1", {"r1-a": Place(30, 42, 90)})
        assert others_see(dealt) == others_see(plain)
        assert dealt.view(PUBLIC).check.ok
        assert "Too far: 8.0\u00a0in of 6\u00a0in" in dealt.view("red-1").check.text
        with pytest.raises(Refused, match="Too far"):
            dealt.answer("red-1", dealt.revision)


def test_an_action_that_shows_a_card_as_it_is_declared_says_so():
    cards = [("shortage", "red-1"), ("ice", "red-1"), ("mutiny", "red-1")]
    state = game(red("field-section", 30, 34), white("infantry", 44, 34), terrain=TERRAIN, cards=cards)

    def texts():
        shot = offers(state, "r", "red-1")["fire:field-guns:w"].shot
        state.cards[2].mutineers = "r"
        found = offers(state, "r", "red-1")
        state.cards[2].mutineers = None
        return [shot.odds, found["ice"].detail, found["rally:appeal"].detail]

    assert all(text.endswith("Shows the secret card") for text in texts())
    for card in state.cards:
        card.shown = True
    assert not any("secret" in text for text in texts())


def test_only_its_holder_is_offered_the_ice_bridge_until_it_is_used():
    state = game(*UNITS, terrain=TERRAIN, half="white", phase=Phase.MOVEMENT, cards=[("ice", "white-1")])
    assert [seat for seat in (*PLAYERS, PUBLIC) if "ice" in offers(state, "w1", seat)] == ["white-1"]
    assert [mark.purpose for mark in RULES.summary(state, "white-1").marks] == ["secret"]
    crossing = run(state, "w1", "ice")
    assert crossing.lines[0].reveals and "Ice bridge" in said(crossing, PUBLIC)
    assert "ice" in offers(crossing.state, "r1", "red-1")
    assert RULES.summary(crossing.state, PUBLIC).marks[0].text == "Ice bridge"


def test_open_cards_shows_everyone_the_deal_and_the_cards():
    dealt = run(deployed(*UNITS, open_cards=True), None, "start", dice=[1, 4, 2, 5, 1, 1, 1, 1, 1])
    assert "Defection to W2 on turn 5" in said(dealt, PUBLIC)
    assert "Defection to W2" in RULES.summary(dealt.state, "red-1").notices[0]


def test_every_card_is_shown_when_the_game_is_over():
    state = game(*UNITS, cards=[("ammunition", "red-1")])
    assert not RULES.summary(state, PUBLIC).notices
    assert "Low ammunition" in RULES.summary(act(state, None, "stop", allow=True), PUBLIC).notices[0]


def test_a_secret_move_under_way_is_not_called_out_of_turn(tmp_path):
    with red_to_move(tmp_path / "a", "cold") as battle:
        battle.declare("red-1", battle.revision, "r1", "move")
        stand = battle.state.table.of("r1")[0]
        battle.place("red-1", {stand.id: Place(stand.at.x + 3, stand.at.y, stand.at.facing)})
        assert battle.view("white-1").strays == []
        battle.undo("red-1", battle.revision)
        battle.place("red-1", {stand.id: Place(stand.at.x + 3, stand.at.y, stand.at.facing)})
        assert [stray.unit for stray in battle.view("white-1").strays] == ["r1"]
