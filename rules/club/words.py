"""The words and numbers that a club's charts may use: those that every game has, and the club's own."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rules.club.charts import Charts

MOVED, CHARGED, FIRED, ENGAGED, FLANKED = "moved", "charged", "fired", "engaged", "flanked"
SHOOTING, MELEE, ATTACKING = "shooting", "melee", "attacking"
IN_COMMAND, COHERENT, LEADER = "in-command", "coherent", "leader"
ASPECTS = ("front", "flank", "rear")
WORDS = (
    MOVED,
    CHARGED,
    FIRED,
    ENGAGED,
    FLANKED,
    *ASPECTS,
    IN_COMMAND,
    COHERENT,
    LEADER,
    SHOOTING,
    MELEE,
    ATTACKING,
)

SUCCESSES, MARGIN, INFLICTED, SUFFERED = "successes", "margin", "inflicted", "suffered"
OF_THE_MOMENT = (SUCCESSES, MARGIN, INFLICTED, SUFFERED)
OF_THE_UNIT = ("figures", "stands", "casualties", "lost", "wounds-taken", "outnumbered", "worth")
NUMBERS = (*OF_THE_UNIT, "hit", "turn", *OF_THE_MOMENT)
MOVE = "move"  # a number in distances alone
TARGET = "target"
OWNERS = (TARGET, LEADER)  # whose number it is, as in target.save


def negated(word: str) -> tuple[bool, str]:
    """Whether it starts with "not", and the word itself."""
    return (True, word[4:].strip()) if word[:4].casefold() == "not " else (False, word)


def known_words(charts: "Charts") -> list[str]:
    """All that `when` and `against` may hold."""
    described = (charts.troops, charts.weapons, charts.terrain)
    found = [
        *(key for chart in (charts.troops, charts.weapons) for key in chart.entries),
        *(trait for chart in described for entry in chart.entries.values() for trait in entry.traits),
        *charts.ground_words,
        *(key for chart in (charts.formations, charts.states, charts.counters) for key in chart.entries),
        *(band.name for weapon in charts.weapons.entries.values() for band in weapon.bands if band.name),
        *charts.all_actions,
        *charts.game.sides,
        *WORDS,
    ]
    return list(dict.fromkeys(found))


def known_numbers(charts: "Charts") -> list[str]:
    """All that an amount may name."""
    valued = (charts.troops, charts.weapons)
    values = [key for chart in valued for entry in chart.entries.values() for key in entry.values]
    return list(dict.fromkeys([*values, *charts.counters.entries, *charts.states.entries, *NUMBERS]))
