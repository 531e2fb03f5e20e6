"""What a chart's words and numbers mean for a unit, and perhaps another that it faces, at one moment."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from rules.club import contact, tools, words
from rules.club.force_charts import Band, Weapon
from rules.club.roll_charts import HIT, Conditional, Modifier, UnitState
from rules.club.state import Body, Club
from rules.kit import units
from rules.kit.amounts import Sum, summed
from rules.table.cover import mostly_in
from rules.table.table import Table
from rules.words import listed


@dataclass(frozen=True)
class Party:
    """A unit, with what it is doing just now."""

    unit: Body
    doing: frozenset[str] = frozenset()  # words, such as its action
    weapon: str = ""
    band: Band | None = None
    numbers: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Situation:
    state: Club
    own: Party
    other: Party | None = None
    measured: Table | None = None  # where it is not the state's own, as when it leans for `own`

    @property
    def unit(self) -> Body:
        return self.own.unit

    @property
    def enemy(self) -> Body | None:
        return self.other.unit if self.other else None

    @property
    def table(self) -> Table:
        return self.measured or self.state.table

    def turned(self) -> "Situation":
        """As the other unit sees it."""
        assert self.other
        return Situation(self.state, self.other, self.own, self.table.leaning(-self.table.lean))

    def counting(self, **numbers: int) -> "Situation":
        return replace(self, own=replace(self.own, numbers={**self.own.numbers, **numbers}))

    def armed(self, weapon: str) -> "Situation":
        return replace(self, own=replace(self.own, weapon=weapon))

    def holds(self, entry: Conditional | Weapon, *, helps: bool = True) -> bool:
        """On a leaning table, doubt goes towards a condition that `helps` the unit, and against any other."""
        return self._holds(entry, self.table.lean if helps else -self.table.lean)

    def _holds(self, entry: Conditional | Weapon, lean: int) -> bool:
        return self.is_all(entry.when, lean) and not any(self._amiss(entry.against, lean))

    def is_all(self, wanted: Iterable[str], lean: int = 0) -> bool:
        return all(self._is(word, lean) for word in wanted)

    def _amiss(self, against: Iterable[str], lean: int) -> Iterator[str]:
        for word in against:
            if not (self.turned()._is(word, lean) if self.other else words.negated(word)[0]):
                yield word

    def reasons(self, entry: Conditional | Weapon) -> list[str]:
        """Why its conditions do not hold."""
        word = self.state.charts.word
        own = [
            f"the enemy is {'not ' * contrary}to its {key}" if key in words.ASPECTS else word(each)
            for each in entry.when
            for contrary, key in [words.negated(each)]
            if not self._is(each, 0)
        ]
        theirs = [word(each) for each in self._amiss(entry.against, 0)]
        return [
            f"{lead} {listed(amiss)}."
            for lead, amiss in (("Only when:", own), ("Only against a unit that is:", theirs))
            if amiss
        ]

    def modifiers(self, to: str, *, more_helps: bool = True) -> list[tuple[str, Modifier]]:
        """Those that apply to a roll, a move or the cost in pips, each with its name."""
        chart, found = self.state.charts.modifiers, []
        for key, each in chart.entries.items():
            if to in (each.to or [HIT]):
                more = self.number(each.value) + self.number(each.dice) or each.times - 1 or 1
                lean = self.table.lean if (more > 0) == more_helps else -self.table.lean
                if self._names(each, lean) and self._holds(each, lean):
                    found.append((chart.name_of(key), each))
        return found

    def _names(self, modifier: Modifier, lean: int) -> bool:
        """The conditions that a modifier has keys of its own for."""
        if modifier.weapons and self.own.weapon not in modifier.weapons:
            return False
        for party, types, kinds, moved in (
            (self.own, modifier.firer_is, modifier.firer_in, modifier.firer_moved),
            (self.other, modifier.target_is, modifier.target_in, modifier.target_moved),
        ):
            if (types or kinds or moved is not None) and (
                party is None
                or (types and party.unit.type not in types)
                or moved not in (None, party.unit.moved)
                or (kinds and not self._in(party.unit, kinds, lean))
            ):
                return False
        return True

    def _in(self, unit: Body, kinds: Iterable[str], lean: int) -> bool:
        return mostly_in(self.table.leaning(-lean), self.table.of(unit.id), *kinds)

    def _is(self, word: str, lean: int) -> bool:
        """A `lean` of 1 gives the word the benefit of the measuring error, and -1 denies it."""
        contrary, word = words.negated(word)
        if contrary:
            return not self._is(word, -lean)
        own, unit, charts = self.own, self.unit, self.state.charts
        weapon = charts.weapons.entries.get(own.weapon)
        return bool(
            word in (unit.type, unit.side, unit.formation, own.weapon, own.band and own.band.name)
            or word in own.doing
            or word in unit.history
            or word in self.state.troop(unit).traits
            or (weapon and word in weapon.traits)
            or unit.counters.get(word)
            or (word in charts.ground_words and self._in(unit, charts.ground_words[word], lean))
            or (word in charts.states.entries and self._in_state(charts.states.entries[word], lean))
            or (word in words.WORDS and self._is_usual(word, lean))
        )

    def _is_usual(self, word: str, lean: int) -> bool:
        state, unit, table = self.state, self.unit, self.table
        match word:
            case words.MOVED:
                return unit.moved
            case words.LEADER:
                return tools.leads(state, unit)
            case words.IN_COMMAND:
                return tools.in_command(state.on(table.leaning(lean)), unit)
            case words.COHERENT:
                return tools.coherent(state.on(table.leaning(lean)), unit)
            case words.ENGAGED:
                return bool(contact.foes(state, unit))
            case words.FLANKED:
                foes = contact.set_upon_by(state, unit)
                return any(
                    contact.aspect(state, table.leaning(lean), foe.id, unit.id) != "front" for foe in foes
                )
            case _ if word in words.ASPECTS and self.other:
                return self._has_aspect(word, self.other.unit, lean)
        return False

    def _has_aspect(self, word: str, other: Body, lean: int) -> bool:
        """The flank has a boundary at each end, so its doubt runs both ways."""
        leans = (-1, 1) if lean else (0,)
        found = [
            contact.aspect(self.state, self.table.leaning(each), other.id, self.unit.id) == word
            for each in leans
        ]
        return any(found) if lean > 0 else all(found)

    def _in_state(self, entry: UnitState, lean: int) -> int:
        """1 if it is in that state, or for a state of being near other units, how many of them there are."""
        alone = Situation(self.state, Party(self.unit), None, self.measured)
        if entry.count is not None and alone.number(entry.count) < alone.number(entry.reaches):
            return 0
        if not alone.is_all(entry.when, lean):
            return 0
        if entry.near == "nobody":
            return 1
        table, unit, within = self.table.leaning(lean), self.unit, self.state.charts.inches(entry.within)
        return sum(
            other is not unit
            and (other.side == unit.side) == (entry.near == "friend")
            and units.near(table, table.of(unit.id), table.of(other.id), within)
            and Situation(self.state, Party(other), alone.own, self.measured).is_all(entry.that_is, lean)
            for other in self.state.living
        )

    def sum(self, amount: int | str) -> Sum:
        return summed(amount, self._value)

    def number(self, amount: int | str) -> int:
        """Of an amount that has no dice."""
        return amount if isinstance(amount, int) else self.sum(amount).whole()

    def distance(self, written: float | str) -> Sum:
        """In inches."""

        def value(name: str) -> int | Sum:
            return (
                self.distance(self.state.troop(self.unit).move or 0)
                if name == words.MOVE
                else self._value(name)
            )

        return summed(written, value, base_width=self.state.charts.game.base_width or 0)

    def _value(self, name: str) -> int:
        state, own, unit = self.state, self.own, self.unit
        owner, _, name = name.rpartition(".")
        if owner == words.TARGET:
            return self.turned()._value(name) if self.other else 0
        if owner:
            leaders = (each for each in state.living if each.side == unit.side and tools.leads(state, each))
            leader = units.closest(self.table, self.table.of(unit.id), leaders)
            return Situation(state, Party(leader))._value(name) if leader else 0
        weapon, troop = state.charts.weapons.entries.get(own.weapon), state.troop(unit)
        if name == HIT and (hit := (own.band and own.band.hit) or (weapon and weapon.hit)):
            return hit
        for values in (weapon.values if weapon else {}, troop.values):
            if name in values:
                return values[name]
        if name in state.charts.counters.entries:
            return unit.counters.get(name, 0)
        if name in state.charts.states.entries:
            return self._in_state(state.charts.states.entries[name], 0)
        return self._usual_value(name)

    def _usual_value(self, name: str) -> int:
        unit = self.unit
        match name:
            case "stands":
                return sum(stand.in_play for stand in self.table.all_of(unit.id))
            case "outnumbered":
                return max(len(contact.set_upon_by(self.state, unit)) - 1, 0)
        known = {
            "figures": unit.figures,
            "casualties": unit.strength - unit.figures,
            "lost": unit.fallen,
            "wounds-taken": unit.wounds,
            "worth": self.state.troop(unit).worth,
            "turn": self.state.turn,
        }
        return known.get(name, self.own.numbers.get(name, 0))


def of(state: Club, unit: Body, other: Body | None = None, *doing: str) -> Situation:
    return Situation(state, Party(unit, frozenset(doing)), Party(other) if other else None)
