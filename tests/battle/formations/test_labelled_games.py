import math
import random
from dataclasses import replace

import pytest

from battle.formations.orders import FormationChange
from battle.live.game import Battle
from battle.live.wire import Focus
from battle.saved.entries import Settings
from battle.saved.journal import NotSaved
from battle.setup import check_setup, load_setup
from rules import catalogue
from rules.errors import NotYours, Refused
from rules.kit.actions import ToActivate, ToChange
from rules.prompts import Answer, PutDown
from rules.story import UMPIRE
from rules.table.moves import shifted
from rules.table.pieces import Place
from support.labelled import labelled_setup
from support.random_player import answer_at_random, legal_action
from vision.live_tracker import LiveTracker
from vision.roster import Fix, SeenMove


class Labels(LiveTracker):
    """Sees the tags that it is told of, and no picture."""

    time = 0

    def __init__(self, game, **labels):
        super().__init__(None)
        self.close()
        game.live_tracker.close()
        game._positions.live_tracker = self
        for unit, at in labels.items():
            self.put(f"{unit}-1", Place(*at))

    def now(self):
        return self.time

    def put(self, stand, at, state="seen"):
        fix = Fix(at.x, at.y, at.facing, 0.04, 0.5, state)
        self._sight = replace(self._sight, fixes=self.fixes | {stand: fix})


@pytest.fixture
def start(tmp_path):
    games = []

    def start(rules="retreat", sides=("french", "russian"), kind="infantry"):
        units = {"foot": (sides[0], 3, "line"), "foe": (sides[1], 3, "line")}
        games.append(
            Battle.create(tmp_path / "game.vedette", labelled_setup(units, rules, (2, 1), type=kind), seed=1)
        )
        labels = Labels(games[0], foot=(8, 4, 0), foe=(18, 17, 180))
        games[0].correct(games[0].revision)
        return games[0], labels

    yield start
    games[0].close()


def foot(game):
    return {
        s.id[-1]: (round(s.place.x, 2), round(s.place.y, 2))
        for s in game.view(UMPIRE).stands
        if s.unit == "foot"
    }


def formed(game):
    return next(each for each in game.view(UMPIRE).formations if each.unit == "foot")


def form(game, seat=UMPIRE, **change):
    game.form(seat, FormationChange(unit="foot", **change))


def kill(game, *stands):
    card = next(card for card in game.view(UMPIRE).summary.units if card.id == "foot")
    game.edit(game.revision, "foot", {each.key: each.lives for each in card.figures if each.stand in stands})


LINE, COLUMN = {"0": (6, 4), "1": (8, 4), "2": (10, 4)}, {"0": (8, 4), "1": (8, 3), "2": (8, 2)}


def test_one_tap_changes_formation_and_undo_waits_for_the_miniatures(start):
    game, labels = start()
    labels.put("foot-1", Place(8, 2))
    form(game, shape="column")
    assert (foot(game), formed(game).labelled) == (COLUMN, ["foot-2"])
    game.correct(game.revision)
    game.undo(UMPIRE, game.revision)
    assert foot(game) == COLUMN
    labels.put("foot-1", Place(8, 4))
    assert (foot(game), formed(game).shape) == (LINE, "line")
    game.redo(game.revision)
    labels.put("foot-1", Place(8, 2))
    assert foot(game) == COLUMN


def test_a_lost_stands_label_is_not_followed_to_the_casualties(start):
    game, labels = start()
    kill(game, "foot-1", "foot-2")
    assert (formed(game).label_to, formed(game).label_at) == ("foot-0", "its only stand")
    labels.put("foot-1", Place(25, 1, 70))
    assert foot(game) == {"0": (6, 4)}
    labels.put("foot-1", Place(6.1, 4))
    assert (foot(game), formed(game).label_to) == ({"0": (6.1, 4)}, None)
    labels.put("foot-1", Place(6, 9))
    game.undo(UMPIRE, game.revision)
    assert foot(game) == {"0": (6, 9), "1": (8, 9), "2": (10, 9)}
    labels.put("foot-1", Place(8, 4))
    assert foot(game) == LINE


def test_moving_the_label_is_spoken(start):
    game, labels = start()

    def spoken():
        return [each.text for each in game.view("russian", Focus(speech="aloud")).announcements]

    kill(game, "foot-1")
    assert "Put the label of foot behind the left stand of its line." in spoken()
    labels.put("foot-1", Place(6, 4))
    assert not any("label" in text for text in spoken())


def test_players_may_leave_the_label_and_take_other_stands(start):
    game, _ = start()
    kill(game, "foot-1", "foot-2")
    form(game, label=formed(game).label_to)
    assert foot(game) == {"0": (8, 4)}


def test_a_detached_stand_stays_until_it_rejoins(start):
    game, labels = start()
    game.place(UMPIRE, {"foot-2": Place(14, 9)})
    labels.put("foot-1", Place(8, 6))
    assert (foot(game), formed(game).detached) == ({"0": (6, 6), "1": (8, 6), "2": (14, 9)}, ["foot-2"])
    game.correct(game.revision)
    form(game, rejoin="foot-2")
    form(game, rejoin="foot-2")
    assert foot(game) == {"0": (6, 6), "1": (8, 6), "2": (10, 6)}
    game.correct(game.revision)
    game.undo(UMPIRE, game.revision)
    assert (foot(game)["2"], formed(game).detached) == ((14, 9), ["foot-2"])
    game.place(UMPIRE, {"foot-2": Place(4, 6)})
    form(game, rejoin="foot-2")
    labels.put("foot-1", Place(8, 7))
    assert foot(game) == {"0": (6, 7), "1": (8, 7), "2": (4, 7)}


def test_detaching_the_labelled_stand_moves_the_label(start):
    game, labels = start()
    form(game, detach="foot-1")
    assert (foot(game), formed(game).label_at) == (LINE, "the left stand of its line")
    labels.put("foot-1", Place(6, 4))
    assert (foot(game), formed(game).labelled) == (LINE, ["foot-0"])


def test_a_unit_dragged_by_hand_goes_back_to_its_label(start):
    game, labels = start()
    game.place(UMPIRE, shifted(game.state.table.of("foot"), 0, 3))
    assert (foot(game)["0"], formed(game).detached) == ((6, 7), [])
    labels.put("foot-1", Place(8, 5))
    assert foot(game)["0"] == (6, 5)


def test_reopening_keeps_the_formation_the_label_and_the_detached(start):
    game, labels = start()
    labels.put("foot-1", Place(8, 2))
    form(game, shape="column")
    game.place(UMPIRE, {"foot-0": Place(14, 9)})
    game.correct(game.revision)
    kill(game, "foot-2")
    game.close()
    with Battle(game.path) as again:
        labels = Labels(again, foot=(8, 2, 0))
        assert (formed(again).label_to, formed(again).detached) == ("foot-1", ["foot-0"])
        labels.put("foot-1", Place(8, 3))
        assert foot(again) == {"0": (14, 9), "1": (8, 3)}
    with Battle(game.path) as again:
        Labels(again, foot=(9, 8, 0))
        assert foot(again) == {"0": (14, 9), "1": (9, 8)}


def test_refusals_change_nothing(start, monkeypatch):
    game, _ = start()
    with pytest.raises(NotYours):
        form(game, "russian", shape="column")
    with pytest.raises(Refused, match="not a stand that a label"):
        form(game, detach="foe-0")

    def full(*_):
        raise NotSaved("The disk is full.")

    monkeypatch.setattr(game._journal, "set_note", full)
    with pytest.raises(NotSaved):
        form(game, shape="column")
    assert foot(game) == LINE


def test_followers_take_the_path_that_the_label_was_seen_to(start):
    game, labels = start()
    labels._moves.append(SeenMove("foot-1", 6, ((8, 4), (5, 7), (8, 10))))
    labels.put("foot-1", Place(8, 10))
    game.view(UMPIRE)
    assert game._positions.path("foot-2", (10, 4), (10, 10)) == [(10, 4), pytest.approx((7, 7)), (10, 10)]


def test_on_the_drawn_map_one_tap_draws_a_unit_up(tmp_path):
    with Battle.create(
        tmp_path / "map.vedette", labelled_setup({"foot": ("red", 3, "line")}, size=(2, 1))
    ) as game:
        game.place(UMPIRE, {f"foot-{key}": Place(*at) for key, at in LINE.items()})
        form(game, shape="column")
        assert foot(game) == COLUMN


def begin(game, wanted):
    """Plays on, with no unit moved, until the Foot is offered this action."""
    chance = random.Random(0)
    for _ in range(60):
        view = game.view(UMPIRE, Focus(unit="foot"))
        if action := next((a for a in view.unit_actions if wanted(a) and not a.reasons), None):
            return action
        if asked := game._play.waiting:
            stay = isinstance(asked.prompt, PutDown) and not asked.prompt.arrival
            game.answer(UMPIRE, game.revision, None if stay else answer_at_random(asked, chance))
            continue
        first = [a for a in view.unit_actions if isinstance(a.intent, ToActivate) and not a.reasons]
        action = (first or [a for a in view.actions if not a.reasons and not a.moves])[0]
        game.declare(UMPIRE, game.revision, "foot" if first else None, action.key)
    raise AssertionError("It was never offered.")


def to_column(action):
    return isinstance(action.intent, ToChange) and action.intent.to in ("column", "formation")


@pytest.mark.parametrize(
    "game_of", [(), ("boxer", ("western", "chinese"), "platoon")], ids=["retreat", "boxer"]
)
def test_the_rules_own_change_is_made_with_the_miniatures(start, game_of):
    game, labels = start(*game_of)
    action = begin(game, to_column)
    game.declare(UMPIRE, game.revision, "foot", action.key)
    assert foot(game) == LINE
    labels.put("foot-1", Place(8.2, 2.3))
    game.answer(UMPIRE, game.revision)
    assert [round(stand.at.y, 2) for stand in game.state.table.of("foot")] == [4.3, 3.3, 2.3]
    labels.put("foot-1", Place(8, 6))
    assert (formed(game).shape, formed(game).labelled) == ("column", ["foot-2"])


def test_a_change_made_on_the_screen_waits_for_the_label(start):
    game, labels = start()
    action = begin(game, to_column)
    game.declare(UMPIRE, game.revision, "foot", action.key)
    [column] = [each.places for each in game.view(UMPIRE).prompt.proposals if each.label == "Column"]
    game.answer(UMPIRE, game.revision, Answer(places=column))
    assert (foot(game)["0"], formed(game).label_to) == ((8, 5), "foot-2")
    labels.put("foot-1", Place(8, 2))
    assert (foot(game), formed(game).label_to) == (COLUMN, None)


def test_a_labelled_tray_is_taken_off_when_the_rules_ask(start):
    game, labels = start("boxer", ("western", "chinese"), "platoon")
    [stands] = [each for each in game.view(UMPIRE).summary.units[0].counters if each.key == "stands"]
    game.edit(game.revision, "foot", {"stands": stands.value // 3})
    assert (game.view(UMPIRE).check.ok, formed(game).label_to) == (False, "foot-0")
    labels.put("foot-1", Place(6, 4))
    assert game.view(UMPIRE).check.ok
    game.answer(UMPIRE, game.revision)
    assert (foot(game), formed(game).label_to) == ({"0": (6, 4)}, None)


def test_just_measure_books_one_tap_and_undoes_it(start):
    game, _ = start(None, ("red", "blue"), "")
    game.change_settings(Settings(follow_moves=True))
    form(game, shape="column")
    assert [stand.at.y for stand in game.state.table.of("foot")] == pytest.approx([6, 5, 4])
    game.undo(UMPIRE, game.revision)
    assert foot(game) == LINE


@pytest.mark.parametrize("moved", [True, False])
def test_seeing_to_a_label_is_not_booked_as_a_move(start, moved):
    game, labels = start(None, ("red", "blue"), "")
    game.change_settings(Settings(follow_moves=True))
    form(game, detach="foot-1")
    revision = game.revision
    for at in [Place(15, 9, 40), Place(6, 4)] if moved else [None]:
        labels.put("foot-1", at) if at else form(game, label="foot-0")
        for _ in range(8):
            labels.time += 1
            game.follow()
    assert (game.revision, formed(game).label_to) == (revision, None)


@pytest.mark.parametrize("lost", [("foot-1", "foot-2"), ("foot-1", "foot-0")])
@pytest.mark.parametrize("way", ["straight", "by the casualties", "by the next unit", "left"])
def test_carrying_a_label_on_after_a_loss_books_no_move(start, lost, way):
    game, labels = start()
    game.change_settings(Settings(follow_moves=True))
    game.declare(UMPIRE, game.revision, None, "start")
    game.answer(UMPIRE, game.revision, Answer(dice=[2]))
    game.declare(UMPIRE, game.revision, None, "card")
    for answer in (Answer(choice="C9"), Answer(dice=[1])):
        game.answer(UMPIRE, game.revision, answer)
    kill(game, *lost)

    def rest():
        for _ in range(8):
            labels.time += 1
            game.follow()
            assert (game.revision, game.view(UMPIRE).moves) == (revision, [])

    revision, heir = game.revision, game.state.table.stands[formed(game).label_to]
    rest()
    stops = {"by the casualties": [Place(25, 1, 70)], "by the next unit": [Place(8, 8)]}.get(way, [])
    for at in [*stops, replace(heir.at, y=4.2)]:
        form(game, label=heir.id) if way == "left" else labels.put("foot-1", at)
        rest()
    assert formed(game).label_to is None

    labels.put("foot-1", replace(heir.at, y=7))
    for _ in range(3):
        labels.time += 1
        game.follow()
    assert [move.unit for move in game.view(UMPIRE).moves] == ["foot"], "it could not have moved anyway"


def with_labels(rules):
    """A game's own scenario, with one label a unit."""
    data = load_setup(catalogue.rule_set(rules).scenario).model_dump(mode="json", exclude_defaults=True)
    for number, unit in enumerate(data["units"], 100):
        stands = unit["stands"]
        if all(stand.get("at") for stand in stands) or unit.get("formation"):
            unit["formation"] = unit.get("formation") or "line"
            lead = next(stand for stand in stands if stand.get("at"))
            stands[0] |= {"at": lead["at"], "facing": lead.get("facing", 0)}
            stands[0]["tags"] = [{"id": number, "size": 0.5, "at": [0, -1.5]}]
            for stand in stands[1:]:
                for key in ("at", "facing", "tags"):
                    stand.pop(key, None)
    return check_setup(data)


@pytest.mark.parametrize("rules", catalogue.games())
def test_labels_keep_up_with_a_whole_game(rules, tmp_path):
    """Players make each move on the screen, and then do as they are told with the miniatures and the labels."""
    setup = with_labels(rules)
    chance, moved = random.Random(3), 0
    with Battle.create(tmp_path / "game.vedette", setup, seed=3) as game:
        labels, positions = Labels(game), game._positions
        for _ in range(100):
            if game.state.result:
                break
            if asked := game._play.waiting:
                answer = answer_at_random(asked, chance)
                game.answer(UMPIRE, game.revision, answer)
            elif chance.random() < 0.1 and game.revision > 2:
                game.undo(UMPIRE, game.revision)
            else:
                action = legal_action(game.rules, game.state, chance)
                offered = game.rules.actions(game.state, UMPIRE, None)
                game.declare(UMPIRE, game.revision, None if action in offered else action.unit, action.key)
            if game._play.waiting:
                continue
            book = {stand.id: stand.at for stand in game.state.table.placed}
            positions.sightings()
            for unit in positions.labelled:
                label = (unit.formation.awaited or unit.formation).layout.labels[0]
                if at := book.get(label.carrier):
                    labels.put(label.stand, Place(*at.offset(0, -label.ahead), at.facing))
            for key, place in positions.places().items():
                if key in book:
                    assert math.dist(place.point, book[key].point) < 0.5, key
                    moved += place.inferred
    assert moved > 20
