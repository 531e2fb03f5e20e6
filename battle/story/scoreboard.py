"""How each side stands, as a broadcast shows it."""

from collections.abc import Mapping
from typing import Self

from pydantic import BaseModel

from battle.saved.saved_game import SavedGame
from rules.offers import Summary
from rules.words import listed


class SideScore(BaseModel, frozen=True):
    side: str
    name: str
    colour: str
    players: str
    strength: int  # figures or stands left
    lost: int
    points: int | None  # None in a game that counts none


class Scoreboard(BaseModel, frozen=True):
    last_turn: int | None
    sides: list[SideScore]

    @property
    def counts_points(self) -> bool:
        return any(side.points is not None for side in self.sides)

    def in_points(self) -> Self:
        sides = [side.model_copy(update={"points": side.points or 0}) for side in self.sides]
        return self if self.counts_points else self.model_copy(update={"sides": sides})


def scoreboard(
    saved_game: SavedGame, summary: Summary, lost: Mapping[str, int], seats: Mapping[str, str]
) -> Scoreboard:
    """`seats` gives each seat's side."""
    players = saved_game.settings.players
    return Scoreboard(
        last_turn=summary.last_turn,
        sides=[
            SideScore(
                side=side,
                name=name,
                colour=saved_game.colours[side],
                players=listed(players[seat] for seat in seats if seats[seat] == side and players.get(seat)),
                strength=sum(card.strength for card in summary.units if card.side == side),
                lost=lost.get(side, 0),
                points=summary.score.get(side, 0) if summary.score else None,
            )
            for side, name in saved_game.sides.items()
        ],
    )
