"""What happens when a player picks up a tool."""

from itertools import count as numbers

import shapely

from rules import marks
from rules.ask import Ask
from rules.club import books, free_moves, tools, victory
from rules.club.state import Body, Club
from rules.errors import NotYours, Refused
from rules.kit.losses import lose_figures, match_stands
from rules.kit.templates import Caught, Laid, Template, lay, under
from rules.kit.tools import (
    AddToCounter,
    AddToScore,
    Covered,
    HeldObjective,
    LayTemplate,
    MakeLeader,
    PutMarker,
    PutObjective,
    RollDice,
    ScoreObjectives,
    TakeCasualties,
    Tally,
    Toolbox,
    Tools,
    Use,
)
from rules.kit.units import losing_first
from rules.offers import UNSEEN
from rules.story import UMPIRE
from rules.table.pieces import Point, middle, spot
from rules.table.ranges import nearest, tape
from rules.words import capital, count, inches

MOST_OF_EACH = 40  # objectives, markers or counters that players may add


def box(state: Club, unit_id: str | None) -> Toolbox:
    templates, names, objectives = state.charts.templates, tools.counter_names(state), state.objectives
    tally = None
    if unit := state.units.get(unit_id or ""):
        command = state.charts.command
        tally = Tally(
            unit=unit.id,
            figures=unit.figures,
            strength=unit.strength,
            counters={name: unit.counters.get(key, 0) for key, name in names.items()},
            leader=unit.leader if command.radius and unit.type not in command.leaders else None,
        )
    return Toolbox(
        die=state.charts.game.die,
        templates={
            templates.name_of(key): Template(shape=each.shape, length=each.length, width=each.width)
            for key, each in templates.entries.items()
        },
        objectives=[
            HeldObjective(
                key=key,
                objective=objectives[key],
                side=held.side,
                text=capital(tools.held_words(state, held)),
            )
            for key, held in tools.holders(state).items()
        ],
        markers=state.markers,
        markers_on_units=[name for key, name in names.items() if tools.most_of(state, key) == 1],
        score={side: state.score.get(side, 0) for side in state.sides},
        tally=tally,
    )


def use(state: Club, asked: Use, side: str | None, ask: Ask) -> None:
    decided = victory.decided(state)
    match asked:
        case RollDice():
            _roll(state, ask, asked, side)
        case TakeCasualties():
            state.table = losing_first(state.table, asked.unit, asked.stands)
            _take_casualties(state, ask, _own_unit(state, asked.unit, side), asked.add)
        case AddToCounter():
            _add_to_counter(state, ask, _own_unit(state, asked.unit, side), asked)
        case MakeLeader():
            unit = _own_unit(state, asked.unit, side)
            unit.leader = asked.leads
            ask.say(
                f"{unit.name}: {'now' if asked.leads else 'no longer'} a leader.", "order", units=[unit.id]
            )
        case AddToScore():
            if not asked.add:
                raise Refused("That would leave the score as it is. Give some points.")
            tools.add_score(state, ask, _own_side(state, asked.side, side), asked.add, asked.note)
        case ScoreObjectives():
            if not tools.score_objectives(state, ask):
                raise Refused("No objective is held, so there is nothing to score.")
        case PutObjective():
            _put_objective(state, ask, asked)
        case PutMarker():
            _put_marker(state, ask, asked)
        case LayTemplate():
            found = covered(state, asked)
            text = f"{capital(_template_name(asked))} was laid. {' '.join(found.lines)}"
            ask.say(text, "note", units=found.units, marks=found.marks, weight=found.figures / 2)
    books.after_change(state, ask, decided)


def _unit(state: Club, key: str) -> Body:
    if key not in state.units:
        raise Refused("There is no such unit. The view's summary lists their ids.")
    return state.units[key]


def _own_unit(state: Club, key: str, side: str | None) -> Body:
    _own_side(state, _unit(state, key).side, side)
    return state.units[key]


def _own_side(state: Club, named: str, side: str | None) -> str:
    if named not in state.sides:
        raise Refused(f"There is no such side. The sides are: {', '.join(state.sides) or 'none yet'}.")
    if side not in (None, named):
        raise NotYours(f"That is for {state.side_name(named)} or the umpire to change.")
    return named


def _roll(state: Club, ask: Ask, roll: RollDice, side: str | None) -> None:
    if roll.need and roll.need > roll.sides:
        raise Refused(f"A d{roll.sides} can't score {roll.need}. Ask for {roll.sides} or less.")
    side = _own_side(state, roll.side, side) if roll.side else side
    dice = f"{roll.count}d{roll.sides}{f' for {roll.note}' if roll.note else ''}"
    if roll.need:
        hits, _ = ask.hits(dice, side or UMPIRE, [roll.need] * roll.count, roll.sides, side=side)
        outcome = f"{hits} at {roll.need}+"
    else:
        total = sum(ask.roll(dice, side or UMPIRE, roll.count, roll.sides))
        outcome = f"{total} in all" if roll.count > 1 else str(total)
    ask.say(f"{state.side_name(side) if side else 'The umpire'} rolled {dice}: {outcome}.", "dice")


def _take_casualties(state: Club, ask: Ask, unit: Body, lost: int) -> None:
    if not lost or not 0 <= unit.figures - lost <= unit.strength:
        raise Refused(
            f"{unit.name}: {unit.figures} of {count(unit.strength, 'figure')} left. Give a number that fits."
        )
    unit.figures -= lost
    unit.fallen = max(unit.fallen + lost, 0)
    if lost > 0:
        lose_figures(state, ask, unit, lost, unit.figures)
    else:
        ask.say(f"{unit.name} got {count(-lost, 'figure')} back, making {unit.figures}.", units=[unit.id])
        match_stands(state, ask, unit, unit.figures)


def _add_to_counter(state: Club, ask: Ask, unit: Body, asked: AddToCounter) -> None:
    names, wanted = tools.counter_names(state), asked.name.casefold()
    key = next(
        (key for key, name in names.items() if wanted in (key.casefold(), name.casefold())), asked.name
    )
    if key not in names:
        _check_room(len(names), "counters")
        state.unit_markers += [key] if asked.marker else []
    before = unit.counters.get(key, 0)
    tools.set_counter(state, ask, unit, key, before + asked.add)
    if unit.counters.get(key, 0) == before:
        raise Refused(
            f"{unit.name}: {asked.name} is {before}, and runs from 0 to {tools.most_of(state, key)}."
        )


def _put_objective(state: Club, ask: Ask, asked: PutObjective) -> None:
    known, new = state.objectives, asked.objective
    if asked.key not in known and (asked.key is not None or new is None):
        raise Refused("There is no such objective.")
    if asked.key and new is None:
        state.placed_objectives[asked.key] = None
        ask.say(f"{known[asked.key].name} was taken away.", "order")
    elif new:
        _check_on_table(state, new.at)
        _check_room(len(known) - bool(asked.key), "objectives")
        taken = {*known, *(each.name for each in known.values())}
        key = asked.key or next(name for n in numbers(1) if (name := f"Objective {n}") not in taken)
        name = new.name.strip() or (known[key].name if key in known else key)
        state.placed_objectives[key] = new.model_copy(update={"name": name})
        text = f"{name} is worth {count(new.points, 'point')}, and is held from within {inches(new.radius)}."
        ask.say(text, "order")


def _put_marker(state: Club, ask: Ask, asked: PutMarker) -> None:
    marker = asked.marker
    if not asked.remove:
        _check_on_table(state, marker.at)
        _check_room(len(state.markers), "markers")
        state.markers.append(marker)
    elif there := [each for each in state.markers if each.at == marker.at]:
        state.markers.remove(marker if marker in there else there[0])
    else:
        raise Refused("There is no such marker.")
    ask.say(f"Marker {'taken away' if asked.remove else 'put down'}: {marker.name}.", "order")


def _check_on_table(state: Club, point: Point) -> None:
    if not state.table.holds(point):
        raise Refused("That is off the table. Tap a point on it.")


def _check_room(already: int, what: str) -> None:
    if already >= MOST_OF_EACH:
        raise Refused(f"A game can have {MOST_OF_EACH} {what}, and this one has them all.")


def covered(state: Club, asked: LayTemplate) -> Covered:
    laid, figures = _laid(state, asked), {key: unit.figures for key, unit in state.units.items()}
    firer = asked.start if asked.template.shape != "round" else None
    least, now, most = (
        {each.unit: each for each in under(state.table.leaning(lean), laid, figures) if each.unit != firer}
        for lean in (-1, 0, 1)
    )
    lines = [_caught_words(state, key, least.get(key), now.get(key), each) for key, each in most.items()]
    touched = [state.table.stands[key].footprint for each in now.values() for key in each.stands]
    return Covered(
        lines=lines or ["Nobody is under it."],
        units=list(now),
        figures=sum(each.figures for each in now.values()),
        marks=[laid.mark(), *([marks.area("hit", shapely.union_all(touched))] if touched else [])],
    )


def _caught_words(state: Club, key: str, least: Caught | None, now: Caught | None, most: Caught) -> str:
    name = state.units[key].name
    if now is None:
        return f"{name}: just clear (close call)."
    text = f"{count(len(now.stands), 'stand')} touched, {now.wholly or 'none'} wholly under"
    if any(state.table.stands[stand].figures != 1 for stand in now.stands):
        text = f"{count(now.figures, 'figure')}; {text}"
    else:
        text = f"{count(now.figures, 'figure')}, {now.wholly or 'none'} wholly under"
    fewest = least.figures if least else 0
    if fewest != most.figures:
        return f"{name}: {text} (close call: {fewest} to {count(most.figures, 'figure')})."
    return f"{name}: {text}{'' if least == most else ' (close call)'}."


def _laid(state: Club, asked: LayTemplate) -> Laid:
    def point(thing: str | Point) -> Point:
        if isinstance(thing, str) and not state.table.of(_unit(state, thing).id):
            raise Refused(UNSEEN.format(state.units[thing].name))
        return middle(state.table.of(thing)).point if isinstance(thing, str) else thing

    start = point(asked.start)
    if asked.template.shape == "round":
        return lay(asked.template, start, start)
    if asked.towards is None or (end := point(asked.towards)) == start:
        raise Refused(f"A {asked.template.shape} needs somewhere to point. Give another unit or point.")
    if isinstance(asked.start, str):
        _, stand, aim = nearest(state.table, state.table.of(asked.start), [spot(end)])
        start = tape(stand, aim)[0]
    return lay(asked.template, start, end)


def _template_name(asked: LayTemplate) -> str:
    return asked.name or f"a {asked.template.shape} template of {inches(asked.template.length)}"


TOOLS = Tools(box, covered, use, lambda state: state.free, free_moves.log_move)
