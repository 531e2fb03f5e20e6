"""What an action came to, in a sentence or three.

Captions are made from who fought whom and from the books before and after, never from the log's wording. So they
serve every game, and hold no working and no instruction. They are in the past tense, as `rules.words` explains.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rules.offers import UnitCard
from rules.story import Line
from rules.table.pieces import Point
from rules.words import count, inches, listed

FAILED_TEST, FORCED_MOVE = 2.0, 1.0  # the least weights of such lines
HEAVY_LOSS = 0.25  # of a unit's strength
SHORTEST_MOVE, LONG_MOVE = 0.5, 3.0  # inches; a long one is told to the nearest
CLOSE_ENEMY = 12.0  # inches between centres, beyond which a unit does not move to draw back from it
MOST_NAMES, MOST_SENTENCES = 3, 4
QUOTED = ("order", "note", "score", "dice")  # topics that are told in the log's own words


@dataclass(frozen=True)
class Units:
    """The units that the public knows of, at one time."""

    cards: Mapping[str, UnitCard]
    centres: Mapping[str, Point]  # of those on the table


@dataclass(frozen=True)
class _Fight:
    topic: str
    attackers: list[str]
    target: str
    lines: list[Line]


def caption(lines: Sequence[Line], before: Units, after: Units) -> str:
    """Empty for an action that was only book-keeping."""
    action = _Action(lines, before, after)
    told = sorted(action.sentences(), key=lambda sentence: -sentence[0])[:MOST_SENTENCES]
    sentences = [text for _, text in told]
    if all(line.topic in ("move", "score") or not line.weight for line in lines) and not action.fights:
        sentences.insert(0, action.moves())  # before what it won, such as an objective
    return " ".join(filter(None, sentences)) or action.moves()


def catches_troops(line: Line) -> bool:
    """It tells of a template that a player laid by hand, and that has somebody under it."""
    return line.topic == "note" and line.weight > 0 and any(mark.purpose == "template" for mark in line.marks)


class _Action:
    def __init__(self, lines: Sequence[Line], before: Units, after: Units) -> None:
        self._lines, self._before, self._after = lines, before, after
        self._cards = {**before.cards, **after.cards}
        both = [(card, after.cards[unit]) for unit, card in before.cards.items() if unit in after.cards]
        harmed = self._named("loss", "fire", "melee", "morale")
        self._lost = {
            old.id: old.strength - new.strength
            for old, new in both
            if old.id in harmed and old.strength > new.strength
        }
        gone = {old.id for old, new in both if new.lost and not old.lost}
        self._destroyed, self._left = gone & harmed, gone & self._named("move") - harmed
        self._shaken = self._subjects(lines, "morale", FAILED_TEST)
        # Each unit that charged or pursued, and its enemy.
        self._went_for = {
            line.units[0]: line.units[1]
            for line in lines
            if line.topic == "move" and line.weight and self._are_enemies(line.units[:2])
        }
        fell_back = [line for line in lines if not self._are_enemies(line.units[:2])]
        self._gave_way = self._subjects(fell_back, "move", FORCED_MOVE)
        self.fights = self._fights()

    def _are_enemies(self, units: Sequence[str]) -> bool:
        return len({self._cards[unit].side for unit in units if unit in self._cards}) > 1

    def _named(self, *topics: str) -> set[str]:
        return {unit for line in self._lines if line.topic in topics for unit in line.units}

    def _subjects(self, lines: Sequence[Line], topic: str, weight: float) -> set[str]:
        lines = [line for line in lines if line.topic == topic and line.weight >= weight]
        return {unit for line in lines for unit in line.units[:1] if unit in self._cards}

    def _names(self, units: Sequence[str]) -> str:
        names = [self._cards[unit].name for unit in units]
        if len(names) > MOST_NAMES:
            names = [*names[: MOST_NAMES - 1], f"{len(names) - MOST_NAMES + 1} more"]
        return listed(names)

    def _cost(self, unit: str) -> float:
        return self._lost.get(unit, 0) + 10 * (unit in self._destroyed) + 3 * (unit in self._shaken)

    def _fights(self) -> list[_Fight]:
        """Those with one target are one fight. A melee's rounds may name its two sides either way round."""
        fights: dict[tuple[str, str], _Fight] = {}
        for line in self._lines:
            units = [unit for unit in line.units if unit in self._cards]
            if line.topic not in ("fire", "melee") or len(units) < 2:
                continue
            attacker = units[0]
            enemies = (unit for unit in units if self._cards[unit].side != self._cards[attacker].side)
            target = next(enemies, units[1])
            other = fights.get((line.topic, attacker))
            if line.topic == "melee" and other and target in other.attackers:
                attacker, target = target, attacker
            fight = fights.setdefault((line.topic, target), _Fight(line.topic, [], target, []))
            fight.lines.append(line)
            if attacker not in fight.attackers:
                fight.attackers.append(attacker)
        return list(fights.values())

    def sentences(self) -> Iterator[tuple[float, str]]:
        """Each with how much it mattered."""
        untold = dict.fromkeys(unit for unit in self._cards if self._cost(unit))
        shot_at = {fight.target for fight in self.fights if fight.topic == "fire"}
        for fight in self.fights:
            if fight.topic == "fire":
                yield self._cost(fight.target) + 0.1, self._fire(fight)
                untold.pop(fight.target, None)
            else:
                units = [unit for unit in (*fight.attackers, fight.target) if unit not in shot_at]
                fought = any(line.dice for line in fight.lines)
                # A charge comes before the fire that it draws.
                yield (
                    sum(map(self._cost, units)) + (0.2 if fought else 100),
                    self._melee(fight, units, fought),
                )
                untold = {unit: None for unit in untold if unit not in units}
        if ended := [unit for unit in untold if unit in self._destroyed]:
            yield sum(map(self._cost, ended)), f"That was the end of {self._names(ended)}."
        yield from ((self._cost(unit), self._fate(unit)) for unit in untold if unit not in ended)
        if self._left:
            yield 1, f"{self._names([unit for unit in self._cards if unit in self._left])} left the field."
        for line in self._lines:
            if catches_troops(line):
                caught = [unit for unit in line.units if unit in self._cards]
                yield line.weight, f"A template caught {self._names(caught)}."
            elif line.topic in QUOTED and not line.minor and (line.weight or line.topic in ("score", "dice")):
                yield line.weight, (line.topic == "score" and line.brief) or line.text

    def _fire(self, fight: _Fight) -> str:
        firers, target, lost = self._names(fight.attackers), fight.target, self._lost.get(fight.target)
        name = self._cards[target].name
        if target in self._destroyed:
            return f"{firers} finished off {name}."
        if target in self._shaken | self._gave_way:
            did = "drove back" if target in self._gave_way else "shook"
            return f"{firers} {did} {name}{f', who lost {lost}' if lost else ''}."
        if lost:
            heavy = lost > 1 and lost >= HEAVY_LOSS * self._before.cards[target].strength
            return f"{firers} {'tore into' if heavy else 'hit'} {name}, who lost {lost}."
        if any(line.weight for line in fight.lines):
            counted = [line.hits for line in fight.lines if line.hits is not None]
            dice = [die.hit for line in fight.lines if line.weight for die in line.dice]
            if hits := sum(counted) if counted else dice.count(True):
                return f"{firers} scored {count(hits, 'hit')} on {name}."
            return f"{name} weathered the fire of {firers}." if counted else f"{firers} hit {name}."
        rolled = any(line.dice for line in fight.lines)
        return f"{firers} fired on {name}{' in vain' if rolled else ''}."

    def _melee(self, fight: _Fight, units: Sequence[str], fought: bool) -> str:
        attackers, target = self._names(fight.attackers), self._cards[fight.target].name
        beaten = [unit for unit in units if unit in self._destroyed | self._shaken | self._gave_way]
        losses = [f"{self._cards[u].name} lost {self._lost[u]}" for u in units if u in self._lost]
        toll = f" {listed(losses)}." if losses and not self._destroyed & set(units) else ""
        if not beaten:
            did = f"fought {target}, and neither gave way" if fought else f"charged {target}"
            return f"{attackers} {did}.{toll}"
        loser = max(beaten, key=self._cost)
        won = loser == fight.target
        did = "drove back" if won else "threw back"
        did = "destroyed" if loser in self._destroyed else "broke" if loser in self._shaken else did
        return f"{attackers if won else target} {did} {self._cards[loser].name}.{toll}"

    def _fate(self, unit: str) -> str:
        lost = [f"lost {self._lost[unit]}"] if unit in self._lost else []
        shaken = ["fell back"] if unit in self._gave_way else ["wavered"] * (unit in self._shaken)
        return f"{self._cards[unit].name} {listed(lost + shaken)}."

    def _trail(self, unit: str) -> float:
        """The length that the log gives, which may be that of one corner or of a way round."""
        own = [mark for line in self._lines if line.units == [unit] for mark in line.marks]
        trails = [mark.points[0] for mark in own if mark.purpose == "trail" and mark.shape == "line"]
        return max((sum(map(math.dist, points, points[1:])) for points in trails), default=0)

    def moves(self) -> str:
        if charges := [
            f"{self._names([unit])} charged {self._names([enemy])}." for unit, enemy in self._went_for.items()
        ]:
            return " ".join(charges)
        moving, starts, ends = self._named("move"), self._before.centres, self._after.centres
        lengths = {unit: math.dist(starts[unit], end) for unit, end in ends.items() if unit in starts}
        lengths |= {unit: trail for unit in lengths if (trail := self._trail(unit))}
        moved = [unit for unit, length in lengths.items() if unit in moving and length >= SHORTEST_MOVE]
        if len(moved) != 1:
            return f"{self._names(moved)} moved." if moved else ""
        [unit], length = moved, lengths[moved[0]]
        card, far = self._cards[unit], inches(length, 0 if length >= LONG_MOVE else 1)
        enemies = [other for other in ends if self._cards[other].side != card.side]
        if nearest := min(enemies, key=lambda other: math.dist(ends[other], ends[unit]), default=None):
            apart = math.dist(ends[nearest], starts[unit])
            gained = apart - math.dist(ends[nearest], ends[unit])
            if abs(gained) > 0.7 * length and (gained > 0 or apart < CLOSE_ENEMY):
                did = f"advanced {far} on" if gained > 0 else f"drew back {far} from"
                return f"{card.name} {did} {self._cards[nearest].name}."
        return f"{card.name} moved {far}."
