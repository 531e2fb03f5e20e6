"""A game action by action, as one seat may see it."""

from collections import defaultdict
from dataclasses import replace

from pydantic import BaseModel

from battle.disputes.verdict import Verdict
from battle.overlay.drawing import draw
from battle.overlay.shapes import Shape
from battle.saved.entries import JournalEntry, Told
from battle.saved.journal import NotFound
from battle.saved.saved_game import SavedGame
from battle.saved.turns import Played, actions_played
from battle.story.moments import Story
from battle.story.remarks import RemarkView, read_remarks
from rules.offers import Summary
from rules.story import UMPIRE


class ReplayStep(BaseModel, frozen=True):
    entry: int
    turn: int
    time: float
    title: str
    disputes: list[int]  # the verdicts given between this action and the next
    remarks: list[RemarkView] = []  # the players' photos and notes of the same time


class ReplayFrame(BaseModel, frozen=True):
    entry: int
    lines: list[Told]
    summary: Summary
    overlay: list[Shape]
    has_picture: bool  # `SavedGame.picture(entry)` gives it
    verdicts: list[Verdict]


def steps(saved_game: SavedGame, seat: str, story: Story | None = None) -> list[ReplayStep]:
    """The actions that the seat saw anything of. Once the game is over, that is all of them."""
    reader = saved_game.reader(seat)
    actions = actions_played(saved_game, reader)
    turns = {action.entry.id: _turn(action, reader) for action in actions}
    seen = [action.entry for action in actions if action.entry.title(reader)]
    heard = _verdicts_after(saved_game, seen)
    remarks = defaultdict(list)
    for moment in (story or Story()).moments(saved_game) if read_remarks(saved_game.journal) else []:
        if moment.remark and (view := moment.remark_view):
            remarks[max(number for number in heard if number <= moment.remark.entry)].append(view)
    return [
        ReplayStep(
            entry=entry.id,
            turn=turns[entry.id],
            time=entry.ended,
            title=saved_game.worded(entry.title(reader)),
            disputes=[verdict.id for verdict in heard[entry.id]],
            remarks=remarks[entry.id],
        )
        for entry in seen
    ]


def _turn(action: Played, reader: str) -> int:
    """Other seats know an action by its first line, which may be the one that begins the next turn."""
    return action.turn if reader in (UMPIRE, action.entry.by) else min(action.told, default=action.turn)


def _verdicts_after(saved_game: SavedGame, seen: list[JournalEntry]) -> dict[int, list[Verdict]]:
    """One that followed a secret or undone action goes with the last before it that is shown."""
    heard: dict[int, list[Verdict]] = {entry.id: [] for entry in seen}
    for verdict, _ in saved_game.verdicts():
        heard[max(number for number in heard if number <= verdict.entry)].append(verdict)
    return heard


def frame(saved_game: SavedGame, seat: str, entry: int, scale: float = 16.0) -> ReplayFrame:
    reader = saved_game.reader(seat)
    seen = [each for each in saved_game.entries() if each.title(reader)]
    found = next((each for each in seen if each.id == entry), None)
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
        entry=entry,
        lines=lines,
        summary=summary,
        overlay=draw(scene, scale),
        has_picture=has_picture,
        verdicts=saved_game.worded(_verdicts_after(saved_game, seen)[entry]),
    )
