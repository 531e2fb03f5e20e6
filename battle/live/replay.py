"""A game action by action, as one seat may see it."""

from dataclasses import replace

from pydantic import BaseModel

from battle.overlay.drawing import draw
from battle.overlay.shapes import Shape
from battle.saved.entries import Told
from battle.saved.journal import NotFound
from battle.saved.saved_game import SavedGame
from rules.offers import Summary


class ReplayStep(BaseModel, frozen=True):
    entry: int
    turn: int
    time: float
    title: str


class ReplayFrame(BaseModel, frozen=True):
    entry: int
    lines: list[Told]
    summary: Summary
    overlay: list[Shape]
    has_picture: bool  # `Chronicle.picture(entry)` gives it


def steps(saved_game: SavedGame, seat: str) -> list[ReplayStep]:
    """The actions that the seat saw anything of. Once the game is over, that is all of them."""
    reader = saved_game.reader(seat)
    return [
        ReplayStep(entry=entry.id, turn=entry.turn, time=entry.ended, title=saved_game.worded(title))
        for entry in saved_game.entries()
        if (title := entry.title(reader))
    ]


def frame(saved_game: SavedGame, seat: str, entry: int, scale: float = 16.0) -> ReplayFrame:
    reader = saved_game.reader(seat)
    found = next((each for each in saved_game.entries() if each.id == entry and each.title(reader)), None)
    if found is None:
        raise NotFound("That action is not part of this game.")
    state, lines = saved_game.state_shown(entry), saved_game.lines(found, reader)
    has_picture = saved_game.picture(entry) is not None
    scene = saved_game.scene(state, reader, drawn=not has_picture)
    scene = replace(
        scene,
        marks=[*scene.marks, *(mark for line in lines for mark in line.marks)],
        chosen=frozenset(unit for line in lines for unit in line.units),
    )
    summary = saved_game.summary(state, reader)
    return ReplayFrame(
        entry=entry, lines=lines, summary=summary, overlay=draw(scene, scale), has_picture=has_picture
    )
