"""Named modifiers, and close calls about them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from rules.ask import Ask
from rules.boxer.state import Game
from rules.charts import Chart
from rules.marks import Mark


def signed(value: int) -> str:
    return f"{value:+d}".replace("-", "−")


def number(value: float) -> str:
    return f"{round(value, 3):g}".replace("-", "−")


@dataclass
class Modifiers:
    """What is added to a die, with the charts and rulings behind it."""

    named: dict[str, int] = field(default_factory=dict)
    charts: list[Chart] = field(default_factory=list)
    rulings: list[int] = field(default_factory=list)

    def add(self, name: str, value: int, *charts: Chart, when: object = True, ruling: int = 0) -> None:
        if when and value:
            self.named[name] = self.named.get(name, 0) + value
            self.charts += charts
            self.rulings += [ruling] if ruling else []

    @property
    def total(self) -> int:
        return sum(self.named.values())

    @property
    def roll(self) -> str:
        """Such as "d10+1 (Energetic +2, Disordered −1)"."""
        return f"d10{signed(self.total) if self.total else ''}{self._listed}"

    def scored(self, die: int) -> str:
        """Such as "5+1 = 6 (Energetic +2, Disordered −1)"."""
        return (
            f"{die}{signed(self.total)} = {number(die + self.total)}{self._listed}"
            if self.named
            else str(die)
        )

    @property
    def _listed(self) -> str:
        listed = ", ".join(f"{name} {signed(value)}" for name, value in self.named.items())
        return f" ({listed})" if listed else ""


@dataclass(frozen=True)
class Verdict:
    """Two verdicts differ only if their outcomes do, however they are worded."""

    outcome: Hashable
    text: str = field(compare=False)


def settled(
    state: Game,
    ask: Ask,
    text: str,
    verdict: Callable[[Game], Verdict],
    *,
    rule: str,
    distance: float | None = None,
    error: float = 0.0,
    marks: Sequence[Mark] = (),
    between: tuple[str, str] | None = None,
) -> Game:
    """The game to measure on, after a close call if the measuring error could change the verdict."""
    table = ask.settle(
        text,
        lambda table: verdict(state.on(table)),
        lambda found: found.text,
        rule=rule,
        distance=distance,
        error=error,
        marks=marks,
        between=between,
    )
    return state.model_copy(update={"table": table})
