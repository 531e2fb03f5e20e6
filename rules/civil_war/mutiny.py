"""A unit that refuses its orders, and the three ways to rally it."""

from fractions import Fraction

from rules import odds
from rules.ask import Ask
from rules.civil_war import ground, losses, movement
from rules.civil_war.charts import Rallied
from rules.civil_war.deck import readers, reveal, wording
from rules.civil_war.state import Card, Force, Phase, War
from rules.kit.rolls import pick, roll_on
from rules.settling import is_close
from rules.story import UMPIRE
from rules.table.table import Table
from rules.words import inches

RULE, RALLY = "C-CARD-5", "C-RALLY"
METHODS = {"appeal": "Appeal to them", "time": "Give them time", "shoot": "Shoot the ringleaders"}


def break_out(state: War, ask: Ask, card: Card) -> None:
    units = [unit for unit in state.command(card.player) if unit.troops]
    if not units:
        state.cards.remove(card)
        return
    only, limit = readers(state, card), state.charts.cards.mutiny_falls_back_within
    secret = only is not None
    unit = pick(ask, "Which unit mutinies?", UMPIRE, units, lambda unit: unit.name, RULE, secret=secret)
    card.mutineers, card.rally_from = unit.id, state.turn + 1
    ask.say(wording(state, card), "card", rule=RULE, units=[unit.id], only=only, reveals=secret)

    def threatened(table: Table) -> bool:
        found = ground.nearest_enemy(state, unit, table)
        return found is not None and found[0] <= limit

    if is_close(state.table, threatened):  # stopping to ask would give the mutiny away
        text = f"Close call, taken as measured: whether an enemy is within {inches(limit)} of {unit.name}."
        ask.say(text, "verdict", rule=RULE, only=only)
    if threatened(state.table):
        reveal(state, ask, card)
        movement.fall_back(state, ask, unit, RULE)


def officer(state: War, unit: Force) -> Force | None:
    return next((each for each in state.command(unit.player) if each.type == "officer"), None)


def rally_reasons(state: War, card: Card, unit: Force) -> list[str]:
    if not officer(state, unit):
        return ["There is no officer to rally them."]
    if state.turn < card.rally_from:
        return [f"The next try is on turn {card.rally_from}."]
    # Stopping in phase 1 would give a secret mutiny away, so that try may wait until the player first acts.
    early = not card.shown and state.phase <= Phase.MOVEMENT and unit.player not in state.begun
    if state.half != unit.side or not (state.phase == Phase.CARDS or early):
        return ["A rally comes at the start of its own side's half."]
    return []


def chances(state: War, method: str) -> tuple[Fraction, Fraction, Fraction]:
    """The odds that they obey, that they disperse, and that the officer is killed."""
    results = _results(state, method)

    def of(*wanted: str) -> Fraction:
        return Fraction(sum(result in wanted for result in results), len(results))

    return (
        of("obeys", "grudging"),
        of("disperses"),
        of("sniper") * odds.chance(state.charts.rally.sniper_kills_on),
    )


def rally(state: War, ask: Ask, card: Card, unit: Force, method: str) -> None:
    reveal(state, ask, card)
    chart, results, commander = state.charts.rally, _results(state, method), officer(state, unit)
    (result,) = roll_on(ask, f"{METHODS[method]}: roll for {unit.name}.", unit.player, results, RALLY)
    card.rally_from = state.turn + 1
    texts = {
        "none": "The mutiny goes on.",
        "sniper": "A sniper fired at their commander, and the mutiny goes on.",
        "grudging": f"They obeyed, but will fire and fight at {chart.grudging:+} from now on.",
        "obeys": "They obeyed.",
        "disperses": "They scattered.",
    }
    text = f"{unit.name}: {METHODS[method].lower()}. {texts[result]}"
    ask.say(text, "morale", rule=RALLY, rulings=[6], charts=[chart], units=[unit.id], weight=3)
    if result in ("obeys", "grudging"):
        card.mutineers, unit.grudging = None, unit.grudging or result == "grudging"
    elif result == "disperses":
        losses.remove(state, ask, unit, f"{unit.name} dispersed.", RALLY)
    elif result == "sniper" and commander:
        losses.risk(state, ask, commander, chart.sniper_kills_on, chart, RALLY)


def _results(state: War, method: str) -> list[Rallied]:
    results: list[Rallied] = getattr(state.charts.rally, method)
    return results
