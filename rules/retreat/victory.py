"""The end of the game and its result (R-VIC)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rules.ask import Ask
from rules.kit import turns
from rules.offers import Standing
from rules.retreat.charts import Victory
from rules.retreat.state import FRENCH, RUSSIAN, Retreat, Troops
from rules.state import Result
from rules.words import count

Grade = Literal["victory", "marginal victory", "marginal loss", "loss"]


@dataclass(frozen=True)
class Survivors:
    men: int  # officers included
    armed: int
    officers: int
    chips: int
    rounds: int  # for small arms
    gun_rounds: int = 0


def survivors(units: Sequence[Troops]) -> Survivors:
    men = [man for unit in units for man in unit.living]
    return Survivors(
        men=len(men),
        armed=sum(man.arm is not None for man in men),
        officers=sum(len(unit.living) for unit in units if unit.officer),
        chips=sum(unit.chips for unit in units),
        rounds=sum(man.rounds or 0 for man in men),
        gun_rounds=sum(unit.gun.rounds for unit in units if unit.gun),
    )


def verdict(left: Survivors, chart: Victory) -> Grade:
    if not left.men or [left.officers, left.chips, left.rounds + left.gun_rounds].count(0) >= 2:
        return "loss"
    supplied = left.rounds >= left.armed * chart.rounds_per_man
    if left.officers and left.chips * chart.men_per_chip >= left.men and supplied:
        return "victory"
    if left.officers and left.chips * chart.marginal_men_per_chip >= left.men:
        return "marginal victory"
    return "marginal loss"


def standing(state: Retreat) -> list[Standing]:
    """How the French would fare if all who are left got away."""
    chart, escaped = state.charts.victory, [unit for unit in state.units.values() if unit.fate == "escaped"]
    left = survivors(escaped if state.result and not state.active(FRENCH) else state.remaining())
    chips, fewer = (-(-left.men // each) for each in (chart.men_per_chip, chart.marginal_men_per_chip))
    rounds = left.armed * chart.rounds_per_man
    found = [
        Standing(label="Men safely away", value=f"{survivors(escaped).men} of {left.men}"),
        Standing(label="Officers", value=f"{left.officers} (1 needed)", met=left.officers > 0),
        Standing(
            label="Chips",
            value=f"{left.chips} ({chips} needed, {fewer} for a marginal)",
            met=left.chips >= chips,
        ),
        Standing(label="Rounds", value=f"{left.rounds} ({rounds} needed)", met=left.rounds >= rounds),
    ]
    outlook = Standing(label="If they all get away", value=f"French {verdict(left, chart)}")
    return found if state.result else [*found, outlook]


def _ending(state: Retreat, *, turn_ends: bool) -> tuple[str, list[Troops]] | None:
    """Why the game is over, if it is, and who has survived it."""
    escaped = [unit for unit in state.units.values() if unit.fate == "escaped"]
    if not state.active(FRENCH):
        return "No French are left on the table.", escaped
    if not state.officer_lives and not any(unit.chips for unit in state.remaining()):
        return "The last officer and the last chip are gone.", escaped
    last = turn_ends and state.options.turn_limit and state.turn >= state.options.turn_limit
    return (f"Turn {state.turn} was the last.", state.remaining()) if last else None


def check_end(state: Retreat, ask: Ask, *, turn_ends: bool = False) -> None:
    if state.turn and not state.result and (ending := _ending(state, turn_ends=turn_ends)):
        _finish(state, ask, *ending)


def judge_again(state: Retreat, ask: Ask) -> None:
    """After an edit of a finished game. One that was stopped has no winner, and stays so."""
    if not (state.result and state.result.winner):
        return
    if ending := _ending(state, turn_ends=state.to_act is None):
        _finish(state, ask, *ending)
    else:
        turns.play_on(state, ask)


def _finish(state: Retreat, ask: Ask, why: str, saved: Sequence[Troops]) -> None:
    left = survivors(saved)
    result = verdict(left, state.charts.victory)
    tale = (
        f"{count(left.men, 'man survives', 'men survive')}, with {count(left.officers, 'officer')}, "
        f"{count(left.chips, 'chip')} and {count(left.rounds, 'round')} for {count(left.armed, 'firearm')}."
    )
    winner = FRENCH if result in ("victory", "marginal victory") else RUSSIAN
    ended = Result(
        title=f"French {result}", text=f"{why} {tale if left.men else 'Nobody got away.'}", winner=winner
    )
    turns.finish(state, ask, ended, rule="R-VIC-2", rulings=[25, 26], charts=[state.charts.victory])
