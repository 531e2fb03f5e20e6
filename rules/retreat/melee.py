"""Melee: who fights whom, and each man's roll (R-MEL)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_uppercase

from rules import marks
from rules.ask import Ask
from rules.kit.rolls import Modifiers, luck, noted, opposed_odds
from rules.retreat import firing
from rules.retreat.aiming import Victim
from rules.retreat.casualties import Casualties
from rules.retreat.distances import touching
from rules.retreat.state import FRENCH, SIDES, Retreat
from rules.story import Luck
from rules.table.pieces import Point, Stand
from rules.words import capital, count, listed

Contact = tuple[Stand, Stand]  # French, then Russian


@dataclass(frozen=True)
class Group:
    """One man and the foes that he meets in turn."""

    lone: Victim
    foes: list[Victim]


@dataclass(frozen=True)
class Fighter:
    victim: Victim
    modifiers: Modifiers

    @property
    def side(self) -> str:
        return self.victim.unit.side

    def __str__(self) -> str:
        return noted(_name(self.victim), self.modifiers.notes)


Duel = tuple[Fighter, Fighter]  # a group's lone man, then one of his foes
Scores = dict[str, int]  # of one round of a duel, by side


def _name(victim: Victim) -> str:
    return victim.unit.name_of(victim.man)


def engagements(state: Retreat) -> list[list[Contact]]:
    """The stands in contact, gathered into separate fights."""
    fights: list[list[Contact]] = []
    for contact in [pair for unit in state.active(FRENCH) for pair in touching(state, unit)]:
        linked = [fight for fight in fights if any(a == contact[0] or b == contact[1] for a, b in fight)]
        fights = [fight for fight in fights if fight not in linked]
        fights.append([*(pair for fight in linked for pair in fight), contact])
    return fights


def _men_on(state: Retreat, stands: Sequence[Stand]) -> list[Victim]:
    return [
        Victim(unit, man)
        for stand in dict.fromkeys(stands)
        for unit in [state.units[stand.unit]]
        for man in unit.living
        if man.stand == stand.id and not (unit.charging and man.wounded)
    ]


def pair_off(state: Retreat, contacts: Sequence[Contact]) -> tuple[list[Group], list[Victim]]:
    """Deal the larger side out evenly against the smaller. Gives the groups, and all of the larger side."""
    few, many = sorted((_men_on(state, stands) for stands in zip(*contacts, strict=True)), key=len)
    most = state.charts.melee.most_extra_foes + 1
    return [Group(lone, many[number :: len(few)][:most]) for number, lone in enumerate(few)], many


def fight_all(state: Retreat, ask: Ask) -> None:
    """Every pair is fixed before any die is rolled, and the losses are counted once all have fought."""
    paired = [pair_off(state, contacts) for contacts in engagements(state)]
    groups = [group for found, _ in paired for group in found]
    if not groups:
        ask.say("Nobody who is in contact can fight this turn.", "melee", rule="R-MOV-3", rulings=[8])
        return
    if any(len(found) > 1 or len(many) > len(found[0].foes) for found, many in paired if found):
        text = f"The men pair off by number. {_plan(groups)}"
        options = {"proposed": "Fight as paired", "own": "Pair them ourselves"}
        if ask.choose(text, FRENCH, options, rule="R-MEL-1", marks=_lines(state, groups)) == "own":
            groups = [
                group for found, many in paired if found for group in _own_pairs(state, ask, found, many)
            ]
    for group in groups:
        for foe in group.foes:
            firing.note_combat(state, ask, foe.unit, group.lone.unit)
            firing.note_combat(state, ask, group.lone.unit, foe.unit)
    duels = [
        (_fighter(state, group.lone, foe, len(group.foes)), _fighter(state, foe, group.lone, 1))
        for group in groups
        for foe in group.foes
    ]
    units = list({each.unit.id: each.unit for group in groups for each in (group.lone, *group.foes)}.values())
    hurt, wins = Casualties(state), Counter[str]()
    rolled = _roll_all(state, ask, duels) if ask.habits.melee_at_once else {}
    for number, duel in enumerate(duels):
        if duel[0].victim.man.alive:
            first, second = _charger_first(*duel)
            scores = rolled[number] if rolled else _roll_in_turn(state, ask, first, second)
            winner, loser = _duel(state, ask, first, second, scores)
            hurt.hit(loser, kill=state.options.melee_loser_dies)
            wins[winner.unit.id] += 1
    won = listed(f"{wins[unit.id] or 'none'} by {unit.name}" for unit in units)
    ask.say(
        f"In the melee {count(wins.total(), 'fight was', 'fights were')} won: {won}.",
        "melee",
        rule="R-MEL-1",
        rulings=[18],
        units=[unit.id for unit in units],
        marks=_lines(state, groups),
        weight=len(groups) / 2,
    )
    hurt.report(ask, "R-MEL-1")


def _plan(groups: Sequence[Group]) -> str:
    """Such as "Line against Cossacks: 1 v 1 and 3, 2 v 2." """
    pairs: dict[str, list[str]] = {}
    for lone, foes in ((group.lone, group.foes) for group in groups):
        for name, same in groupby(foes, lambda foe: foe.unit.name):
            numbers = f"{lone.man.number} v {listed(foe.man.number for foe in same)}"
            pairs.setdefault(f"{lone.unit.name} against {name}", []).append(numbers)
    return " ".join(f"{units}: {', '.join(numbers)}." for units, numbers in pairs.items())


def _lines(state: Retreat, groups: Sequence[Group]) -> list[marks.Mark]:
    ends = [(state.point(group.lone.man), state.point(foe.man)) for group in groups for foe in group.foes]
    return [marks.line("melee", [start, end]) for start, end in ends if start and end]


def _own_pairs(state: Retreat, ask: Ask, proposed: Sequence[Group], many: Sequence[Victim]) -> list[Group]:
    groups, most = [Group(group.lone, []) for group in proposed], state.charts.melee.most_extra_foes + 1
    for number, foe in enumerate(many):
        # Everyone in contact fights, so the last few must take whoever has no opponent yet.
        idle = [group for group in groups if not group.foes]
        room = most if len(many) - number > len(idle) else 1
        options = {str(key): capital(_name(g.lone)) for key, g in enumerate(groups) if len(g.foes) < room}
        if options and len(many) - number > sum(most - len(group.foes) for group in groups):
            options["none"] = "Nobody"
        if options:
            key = ask.choose(f"Whom will {_name(foe)} fight?", foe.unit.side, options, rule="R-MEL-1")
            if key != "none":
                groups[int(key)].foes.append(foe)
    return groups


def _fighter(state: Retreat, own: Victim, foe: Victim, foes: int) -> Fighter:
    chart, unit, found = state.charts.melee, own.unit, Modifiers(6)
    found.add("wounded", chart.wounded, when=own.man.wounded)
    found.add("no chips", chart.no_chips, when=unit.holds_chips and not unit.chips)
    found.add("outnumbered", chart.extra_foe * min(foes - 1, chart.most_extra_foes))
    found.add(
        "on foot against horse", chart.foot_against_mounted, when=foe.man.mounted and not own.man.mounted
    )
    found.add("officer", chart.officer, when=unit.officer)
    found.add("charging", chart.charging, when=unit.charging)
    return Fighter(own, found)


def _charger_first(one: Fighter, another: Fighter) -> tuple[Fighter, Fighter]:
    """Where neither charged the other, the Frenchman's die comes first."""

    def claim(own: Fighter, foe: Fighter) -> tuple[bool, bool, bool]:
        unit = own.victim.unit
        return unit.charging, foe.victim.unit.id in unit.attacking, unit.side == FRENCH

    return (one, another) if claim(one, another) > claim(another, one) else (another, one)


def _duel(
    state: Retreat, ask: Ask, first: Fighter, second: Fighter, rounds: Iterable[Scores]
) -> tuple[Victim, Victim]:
    """Gives the winner and the loser."""
    for by_side in rounds:
        one, another = by_side[first.side], by_side[second.side]
        winner, loser = (first, second) if one > another else (second, first)
        scores = f"{max(one, another)} to {min(one, another)}"
        ask.say(
            capital(
                f"{first} tied with {second}, {scores}."
                if one == another
                else f"{winner} beat {loser}, {scores}."
            ),
            "melee",
            rule="R-MEL-2",
            charts=[state.charts.melee],
            units=[first.victim.unit.id, second.victim.unit.id],
            luck=[] if one == another else [_luck(winner, loser, won=True), _luck(loser, winner, won=False)],
            minor=True,
        )
        if one != another:
            break
    return winner.victim, loser.victim


def _roll_in_turn(state: Retreat, ask: Ask, first: Fighter, second: Fighter) -> Iterator[Scores]:
    while True:
        yield {first.side: _score(state, ask, first, second), second.side: _score(state, ask, second, first)}


def _roll_all(state: Retreat, ask: Ask, duels: Sequence[Duel]) -> dict[int, list[Scores]]:
    """Each side rolls for all its fights at once, and again for the ties. A dead man's later dice go unused."""
    rounds: dict[int, list[Scores]] = {number: [] for number in range(len(duels))}
    undecided, brief = list(rounds), "Melee"
    while undecided:
        totals = {side: _scores(state, ask, side, [duels[n] for n in undecided], brief) for side in SIDES}
        for place, number in enumerate(undecided):
            rounds[number].append({side: totals[side][place] for side in SIDES})
        undecided = [number for number in undecided if len(set(rounds[number][-1].values())) == 1]
        brief = "Ties roll again"
    return rounds


def _scores(state: Retreat, ask: Ask, side: str, duels: Sequence[Duel], brief: str) -> list[int]:
    """The fights are lettered, on the table and on the dice."""
    fighters = [next(fighter for fighter in duel if fighter.side == side) for duel in duels]
    letters = [ascii_uppercase[place % 26] + "′" * (place // 26) for place in range(len(duels))]
    at: dict[Point, list[str]] = {}
    for letter, fighter in zip(letters, fighters, strict=True):
        if point := state.point(fighter.victim.man):
            at.setdefault(point, []).append(letter)
    drawn = _lines(state, [Group(lone.victim, [foe.victim]) for lone, foe in duels])
    drawn += [marks.spot("melee", point, " ".join(own)) for point, own in at.items()]
    units = listed(dict.fromkeys(fighter.victim.unit.name for fighter in fighters))
    text = f"{brief}: a die for each fight of {units}, as marked."
    labels = [f"{letter}: man {f.victim.man.number}" for letter, f in zip(letters, fighters, strict=True)]
    dice = ask.roll(
        text, side, len(duels), rule="R-MEL-1", marks=drawn, brief=f"{brief}, {units}", labels=labels
    )
    ask.say(
        f"The {SIDES[side]} rolled for {count(len(duels), 'fight')}.", "melee", rule="R-MEL-1", minor=True
    )
    return [die + fighter.modifiers.total for die, fighter in zip(dice, fighters, strict=True)]


def _score(state: Retreat, ask: Ask, own: Fighter, foe: Fighter) -> int:
    """Each die is asked for by itself, since a single real die is entered with one tap."""
    drawn = _lines(state, [Group(own.victim, [foe.victim])])
    for fighter, text in ((own, "rolls"), (foe, "")):
        if point := state.point(fighter.victim.man):
            drawn.append(marks.spot("melee", point, text))
    text = f"A die for {own}, against {foe}."
    added = own.modifiers.total
    return (
        ask.die(text, own.side, rule="R-MEL-1", marks=drawn, brief=capital(_name(own.victim)), plus=added)
        + added
    )


def _luck(own: Fighter, foe: Fighter, *, won: bool) -> Luck:
    edge = own.modifiers.total - foe.modifiers.total
    return luck(own.victim.unit.side, opposed_odds(edge, ties_again=True), won)
