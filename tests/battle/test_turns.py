"""The action that ends a turn belongs to that turn, in every form of the record."""

import json
import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from battle.film import cuts
from battle.live import replay
from battle.report import contents, report
from battle.saved.saved_game import SavedGame
from battle.story.moments import Story
from rules import catalogue
from rules.prompts import Answer
from tests.battle import duel

OLD_GAMES = sorted((Path(__file__).parent / "games-format-1").glob("*.vedette"))


def play(game, unit, key, *answers):
    game.declare("umpire", game.revision, unit, key, app_dice=not answers)
    waiting = list(answers)
    while prompt := game.view("umpire").prompt:
        proposed = Answer(places=prompt.proposals[0].places) if prompt.kind == "place" else None
        game.answer("umpire", game.revision, waiting.pop(0) if waiting else proposed)


@pytest.fixture
def volley_ends_the_turn(new_duel, monkeypatch):
    """Turn 1 is one volley that kills two, and turn 2 has a card."""

    def then_the_next_turn(state, action, ask):
        duel.play(state, action, ask)
        if action.key == "fire":
            state.turn += 1
            ask.say(f"Turn {state.turn}.", "turn")

    monkeypatch.setattr("battle.live.play.time", type("Clock", (), {"time": count(2e9, 30).__next__}))
    monkeypatch.setattr(catalogue, "rule_set", lambda key: replace(duel.RULES, play=then_the_next_turn))
    game = new_duel()
    play(game, None, "draw", Answer(choice="ace"))
    play(game, "blue", "fire", Answer(dice=[6, 6]), Answer(dice=[3]))
    play(game, None, "draw", Answer(choice="king"))
    with SavedGame(game.path) as saved:
        yield saved


def test_the_log(volley_ends_the_turn):
    log = json.loads(report(volley_ends_the_turn.journal.path, "json").content)["log"]
    assert [(line["topic"], line["turn"]) for line in log] == [
        *(("card", 1), ("fire", 1), ("morale", 1)),
        *(("turn", 2), ("card", 2)),
    ]


def test_the_replay(volley_ends_the_turn):
    for seat in ("public", "umpire"):
        assert [step.turn for step in replay.steps(volley_ends_the_turn, seat)] == [0, 1, 1, 2]


def test_the_losses_chart_the_maps_and_the_photos(volley_ends_the_turn, monkeypatch):
    charted, chart = {}, contents.losses_chart
    monkeypatch.setattr(
        contents, "losses_chart", lambda lost, *more: chart(charted.update(lost) or lost, *more)
    )
    monkeypatch.setattr(contents, "_map", lambda saved, seat, turn, last, story: last.label)
    monkeypatch.setattr(contents, "_photo", lambda saved, seat, moment: moment.entry.label)
    turns = contents.gather(volley_ends_the_turn).turns
    assert {turn: lost["red"] for turn, lost in charted.items()} == {0: 0, 1: 2, 2: 2}
    assert [(turn.map, turn.photos) for turn in turns] == [
        ("Set-up", []),
        ("Blue: Fire", ["Blue: Fire"]),
        ("Draw", []),
    ]


def test_the_films_chapters(volley_ends_the_turn):
    moments = Story().moments(volley_ends_the_turn)
    for cut in (cuts.full_game(moments, []), cuts.highlights(moments, [], [], 60)):
        turns = {(line.topic, each.moment.turn) for each in cut for line in each.moment.lines}
        assert {turn for topic, turn in turns if topic in ("fire", "morale")} == {1}


@pytest.mark.parametrize("old", OLD_GAMES, ids=lambda path: path.stem)
def test_a_format_1_games_turns_begin_where_its_log_says(old, tmp_path):
    log = json.loads(report(shutil.copy(old, tmp_path), "json").content)["log"]
    told = [line for line in log if line["topic"] != "verdict"]
    begun = [sum(line["topic"] == "turn" for line in told[: at + 1]) for at in range(len(told))]
    assert [line["turn"] for line in told] == begun
