"""Which turn each action and line belongs to.

An entry stores the turn that it left the game in. The action that ends a turn was played in the one before, and
tells of both, with a line of the topic `turn` between them.
"""

from dataclasses import dataclass
from itertools import pairwise

from battle.saved.entries import JournalEntry, Told
from battle.saved.saved_game import SavedGame


@dataclass(frozen=True)
class Played:
    entry: JournalEntry
    turn: int  # in which it was declared
    told: dict[int, list[Told]]  # by turn, the lines that the seat may read, in the club's units

    @property
    def lines(self) -> list[Told]:
        return [line for lines in self.told.values() for line in lines]

    @property
    def costliest_turn(self) -> int:
        """An action that ends a turn may go on to fighting at the start of the next."""
        fighting = {
            turn: sum(line.weight for line in lines if line.topic in ("fire", "melee", "morale", "loss"))
            for turn, lines in self.told.items()
        }
        return max(fighting, key=lambda turn: fighting[turn], default=self.turn)


def actions_played(saved_game: SavedGame, seat: str) -> list[Played]:
    """Every action that stands, oldest first, starting with the set-up."""
    entries, played = saved_game.entries(), []
    for before, entry in pairwise([entries[0], *entries]):
        # A rule set with no deployment is in its first turn from the set-up on.
        undeployed = before.parent is None and all(line.topic != "turn" for line in entry.lines)
        began = entry.turn if undeployed else before.turn
        turn, told = began, dict[int, list[Told]]()
        for line in entry.lines:
            if line.topic == "turn":
                turn = min(turn + 1, entry.turn)
            if line.open_to(seat):
                told.setdefault(turn, []).append(saved_game.worded(line))
        played.append(Played(entry, began, told))
    return played
