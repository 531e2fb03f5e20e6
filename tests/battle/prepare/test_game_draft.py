"""Changing a game's units, terrain and rules while it is played."""

import random

import pytest
from pydantic import TypeAdapter

from battle.computer.random_player import answer_at_random, legal_action
from battle.film.game_film import film_game
from battle.live import replay
from battle.live.game import Battle
from battle.prepare.game_draft import GameDraft
from battle.prepare.preparation import AnyEdit
from battle.report import report
from battle.report.contents import gather
from battle.saved.journal import Journal, NotSaved
from battle.saved.saved_game import SavedGame
from battle.setup import check_setup, load_setup
from rules import catalogue
from rules.errors import Refused
from rules.kit.tools import Use
from rules.table.pieces import Place
from support.invariants import club as invariants
from tests.rules.club.measuring import armies, unit

STARTERS = catalogue.rule_set("club").folder / "starters"
WALL = {"kind": "building", "points": [(10, 18), (30, 18), (30, 20), (10, 20)]}


class Night:
    def __init__(self, path, setup=None):
        self.battle = Battle.create(path, setup, seed=1) if setup else Battle(path)
        self.draft = GameDraft(self.battle, "night")

    def do(self, do, **fields):
        return self.draft.edit(TypeAdapter(AnyEdit).validate_python({"do": do, **fields}))

    def change(self, do, **fields):
        self.do(do, **fields)
        self.draft.make_changes()

    def use(self, tool, **fields):
        self.battle.use_tool("umpire", TypeAdapter(Use).validate_python({"tool": tool, **fields}))

    def undo(self):
        self.battle.undo("umpire", self.battle.revision)

    def reopen(self):
        self.battle.close()
        self.__init__(self.battle.path)

    @property
    def view(self):
        return self.battle.view("umpire")

    @property
    def units(self):
        return {card.name: card.strength for card in self.view.summary.units}


def play_some(battle, chance):
    for _ in range(6):
        if battle.state.result:
            return
        action = legal_action(battle.rules, battle.state, chance)
        general = action in battle.rules.actions(battle.state, "umpire", None)
        battle.declare("umpire", battle.revision, None if general else action.unit, action.key)
        while asked := battle._play.waiting:
            battle.answer("umpire", battle.revision, answer_at_random(asked, chance))


@pytest.fixture
def begin(tmp_path):
    nights = []

    def begin(setup=None, units=()):
        setup = setup or check_setup({"format": 2, "table": {"size": [72, 48]}, "units": list(units)})
        nights.append(Night(tmp_path / f"{len(nights)}.vedette", setup))
        return nights[-1]

    yield begin
    for night in nights:
        night.battle.close()


def test_a_bare_table_gains_units_with_seats_and_loses_them_on_undo(begin):
    night = begin()
    night.do("add-unit", side="Blue")
    night.change("add-unit", side="Red")
    assert night.battle.seats().keys() == {"umpire", "side-1", "side-2", "public"}
    assert [stand.state for stand in night.view.stands] == ["hand", "hand"]
    assert night.view.log[-1].text == "The umpire adds Unit and Unit 2."
    night.undo()
    assert (night.units, night.view.sides, len(night.battle.seats())) == ({}, {}, 2)
    assert night.draft.view().setup.units == []
    night.battle.redo(night.battle.revision)
    assert night.battle.measure("side-2", *night.battle.state.units).distance > 20


def test_losses_and_moves_outlast_a_change_even_those_made_while_it_was_drafted(begin):
    night = begin(units=armies())
    night.do("trace", **WALL)
    night.do("change-unit", unit="foot", values={"name": "Rifles"})
    night.battle.edit(night.battle.revision, "foot", {"figures": 7})
    night.battle.correct(night.battle.revision, {"guns-0": Place(24, 28, 180)})
    assert night.battle.measure("umpire", "foot", "guns").clear
    night.draft.make_changes()
    assert night.units == {"Rifles": 7, "Guns": 4}
    assert night.battle.places()["guns-0"].point == (24, 28)
    assert not night.battle.measure("umpire", "foot", "guns").clear
    night.do("add-stand", unit="foot")
    with pytest.raises(Refused, match="Rifles has lost figures"):
        night.draft.make_changes()
    assert night.draft.view().changed


def test_a_move_by_hand_that_is_not_yet_booked_outlasts_a_change(begin):
    night = begin(units=armies())
    night.do("trace", **WALL)
    night.battle.place("umpire", {"guns-0": Place(24, 28, 180)})
    night.draft.make_changes()
    assert night.battle.places()["guns-0"].point == (24, 28)
    night.reopen()
    assert night.battle.places()["guns-0"].point == (24, 28)
    assert night.battle.state.table.stands["guns-0"].at.point == (21, 30)


def test_just_measure_becomes_a_game_a_chart_at_a_time(begin):
    night = begin(units=[each | {"type": "foot"} for each in armies()])
    night.change("chart", chart="weapons", values={"rifle": {"bands": [{"to": 24, "hit": 4}]}})
    night.change("chart", chart="troops", values={"foot": {"move": 6, "weapons": ["rifle"]}})
    shot = night.battle.rules.shots(night.battle.state, "foot")[0]
    assert (shot.legal, shot.expected_hits) == (True, 4)
    assert not night.view.summary.to_act
    night.change("chart", chart="game", values={"sides": {"Afrika Korps": "", "8th Army": ""}, "turns": 3})
    assert night.view.summary.to_act == ["side-2"]
    assert "starts again" in night.view.log[-1].text
    assert night.do("chart", chart="game", values={"sides": {"north": "", "south": ""}}).faults
    assert len(night.draft.draft.setup.units) == 2


def test_naming_the_sides_before_the_enemy_is_added_does_not_end_the_game(begin):
    night = begin(units=[armies()[0] | {"type": "foot"}])
    night.change("chart", chart="troops", values={"foot": {"move": 6}})
    night.change("chart", chart="game", values={"sides": {"Afrika Korps": "", "8th Army": ""}})
    assert (night.view.result, len(night.view.summary.to_act)) == (None, 1)


def test_a_draft_and_a_change_each_outlast_the_program(begin):
    night = begin(units=armies())
    night.do("add-unit", side="Italians")
    night.reopen()
    assert len(night.units) == 2
    night.draft.make_changes()
    night.reopen()
    assert list(night.view.sides) == ["8th Army", "Afrika Korps", "Italians"]
    assert not night.draft.view().changed
    night.undo()
    night.reopen()
    assert len(night.battle.setup.units) == len(night.view.sides) == 2


def test_a_kill_between_the_journal_and_the_draft_makes_the_change_once(begin, monkeypatch):
    night = begin(units=armies())
    night.do("add-unit", side="Italians")
    monkeypatch.setattr(night.draft, "discard", lambda: None)
    night.draft.make_changes()
    night.reopen()
    night.draft.make_changes()
    assert (len(night.units), night.battle.revision) == (3, 2)


def test_a_full_disk_leaves_the_game_and_the_draft_as_they_were(begin, monkeypatch):
    def full(*_):
        raise NotSaved("The disk is full.")

    night = begin(units=armies())
    night.do("remove-unit", unit="guns")
    with monkeypatch.context() as patch, pytest.raises(NotSaved):
        patch.setattr(Journal, "add_record", full)
        night.draft.make_changes()
    assert len(night.units) == len(night.battle.setup.units) == 2
    night.draft.make_changes()
    assert list(night.units) == ["Foot"]


def test_the_reports_maps_have_the_units_that_were_added_and_the_objectives(begin, monkeypatch):
    night, drawn = begin(), []
    night.change("add-unit", side="Italians")
    night.use("objective", objective={"at": (20, 20)})
    monkeypatch.setattr(
        "battle.report.contents.illustrated", lambda pixels, _, scene, width: (drawn.append(scene), pixels)[1]
    )
    with SavedGame(night.battle.path) as saved:
        gather(saved)
    assert [len(scene.table.placed) for scene in drawn] == [1, 1]
    assert [mark.purpose for mark in drawn[1].marks] == ["objective"]


def test_the_replay_report_and_film_tell_the_game_as_it_was(begin, tmp_path):
    night = begin(units=armies())
    night.battle.edit(night.battle.revision, "guns", {"figures": 3})
    night.do("add-unit", side="Italians")
    night.do("remove-stand", stand="foot-1")
    night.change("trace", **WALL)
    night.change("remove-unit", unit="guns")
    with SavedGame(night.battle.path) as saved:
        frames = [replay.frame(saved, "public", step.entry) for step in replay.steps(saved, "public")]
        rows = {side.name: [(row.began, row.ended) for row in side.troops] for side in gather(saved).forces}
        assert [len(saved.state(frame.entry).table.terrain) for frame in frames] == [0, 0, 1, 1]
    assert [[card.strength for card in f.summary.units] for f in frames] == [
        [8, 4],
        [8, 3],
        [4, 3, 4],
        [4, 4],
    ]
    assert rows == {"8th Army": [(4, 4)], "Italians": [(4, 4)]}
    assert b"takes off Guns" in report(night.battle.path, "json").content
    assert film_game(night.battle.path, tmp_path / "film.mp4", height=180)


def test_a_published_game_changes_only_its_terrain(begin):
    night = begin(load_setup(catalogue.rule_set("civil-war").scenario))
    before = night.battle.state
    with pytest.raises(Refused, match="Change only the terrain"):
        night.do("remove-unit", unit=night.battle.setup.units[0].id)
    with pytest.raises(Refused, match="keeps its table"):
        night.do("lay-table", layout={"table": {"size": [96, 48]}})
    night.change("trace", **WALL)
    assert night.battle.state.table.terrain[:-1] == before.table.terrain
    assert night.battle.state.table.stands == before.table.stands


@pytest.mark.parametrize("starter", sorted(STARTERS.glob("*.toml")), ids=lambda path: path.stem)
def test_a_starter_plays_on_after_a_unit_is_swapped_and_its_phases_are_replaced(begin, starter):
    night, chance = begin(load_setup(starter)), random.Random(1)
    for change in ({}, {"go": {"who": "alternate", "actions": list(night.battle.state.charts.all_actions)}}):
        play_some(night.battle, chance)
        swapped = night.battle.setup.units[1].id
        night.do("copy-unit", unit=swapped)
        night.do("remove-unit", unit=swapped)
        if change:
            night.do("chart", chart="phases", values=change)
        night.draft.make_changes()
        assert swapped not in night.battle.state.units
    play_some(night.battle, chance)
    invariants.check(night.battle.state)


def test_play_passes_on_when_the_last_unit_that_could_act_is_taken_off(begin):
    units = [*armies(), unit("scouts", "8th Army", (40, 10))]
    night = begin(units=[each | {"type": "foot"} for each in units])
    game = {"sides": {"8th Army": "", "Afrika Korps": ""}, "turns": 3}
    night.change("charts", values={"game": game, "troops": {"foot": {"move": 6}}})
    night.battle.edit(night.battle.revision, "foot", {"ordered": 1})
    assert night.view.summary.to_act == ["side-1"]
    night.change("remove-unit", unit="scouts")
    assert night.view.summary.to_act == ["side-2"]
