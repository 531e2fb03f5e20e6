"""The count of losses behind the scoreboard and the report's table of forces."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rules.offers import UnitCard


@dataclass(frozen=True)
class UnitRow:
    name: str
    type: str
    began: int
    ended: int
    fate: str


class Tally:
    """Counts losses action by action, so that arrivals hide none and men who change units are not among them."""

    def __init__(self) -> None:
        # Each unit's strength when it first appeared, less any that it set down.
        self.began: dict[str, int] = {}
        self.lost: Counter[str] = Counter()  # by side
        self._first: dict[str, UnitCard] = {}
        self._last: dict[str, UnitCard] = {}

    def copy(self) -> "Tally":
        twin = Tally()
        twin.began, twin.lost = self.began.copy(), self.lost.copy()
        twin._first, twin._last = self._first.copy(), self._last.copy()
        return twin

    def count(self, cards: Sequence[UnitCard]) -> Counter[str]:
        """Gives each side's losses since the last count."""
        fewer = {
            card.id: self._last[card.id].strength - card.strength for card in cards if card.id in self._last
        }
        for card in cards:
            if card.id not in self._last:
                self._first[card.id], self.began[card.id] = card, card.strength
                # Men who leave one unit to form another, as a train's passengers do, are counted in the new one.
                sources = [
                    c.id for c in cards if c.side == card.side and fewer.get(c.id) == card.strength > 0
                ]
                if sources:
                    self.began[sources[0]] -= fewer.pop(sources[0])
        lost: Counter[str] = Counter()
        for card in cards:
            lost[card.side] += fewer.get(card.id, 0)
            self._last[card.id] = card
        self.lost += +lost
        return +lost

    def muster(self, cards: Sequence[UnitCard]) -> None:
        """The set-up has changed. Whoever that brought or took away neither came nor was lost."""
        now = {card.id: card for card in cards}
        for unit, last in list(self._last.items()):
            if card := now.get(unit):
                self.began[unit] += card.strength - last.strength
                self._first[unit] = self._first[unit].model_copy(
                    update={"side": card.side, "type": card.type}
                )
                self._last[unit] = card
            elif last.strength == self.began[unit]:
                del self._first[unit], self._last[unit], self.began[unit]

    def rows(self, side: str, names: Mapping[str, str]) -> list[UnitRow]:
        """The units that began on a side. `names` are those of the sides."""
        rows = []
        for unit, first in self._first.items():
            if first.side != side:
                continue
            last = self._last[unit]
            fates = last.badges if last.lost else []
            if last.side != side:
                fates = [f"went over to {names[last.side]}", *fates]
            # A leader adds nothing to his side's strength, but he is one man.
            alone = not (first.strength or first.lost or last.strength)
            began, ended = (1, 0 if last.lost else 1) if alone else (self.began[unit], last.strength)
            rows.append(UnitRow(last.name, first.type, began, ended, ", ".join(fates)))
        return rows
