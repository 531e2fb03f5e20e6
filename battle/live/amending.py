"""A change of the set-up in the middle of a game. It is one action, so it is undone like any other."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from battle.saved.entries import Amendment, Declaration
from battle.setup import Setup
from battle.setup.model import UnitEntry
from battle.setup.rule_set_part import charts_of, rules_of, side_names, starting_state
from rules import engine
from rules.ask import Ask, Suspended
from rules.charts import Chart
from rules.errors import Refused
from rules.ruleset import RuleSet
from rules.state import State
from rules.story import UMPIRE
from rules.table.pieces import Place, Stand
from rules.table.table import Table
from rules.words import count, listed


def check_amendable(old: Setup, new: Setup) -> None:
    if (old.rules, old.table, old.anchors, old.cameras) != (new.rules, new.table, new.anchors, new.cameras):
        raise Refused(
            "A game keeps its table, its anchor cards and its rule set. Start a new one to change those."
        )
    if not rules_of(old.rules).amend and any(
        getattr(old, part) != getattr(new, part) for part in ("units", "spares", "charts", "options")
    ):
        raise Refused(
            f"{rules_of(old.rules).title} keeps the forces and charts that it began with. Change only the terrain."
        )


def amendment_of(old: Setup, new: Setup, places: Mapping[str, Place]) -> Declaration:
    """`places` are those given by hand to stands that are new, or were moved."""
    check_amendable(old, new)
    return Declaration(
        label="Change the set-up",
        by=UMPIRE,
        amendment=Amendment(earlier=old, setup=new, sides=side_names(new)),
        places=dict(places),
        note=f"The umpire {listed(list(_changes(old, new, places)) or ['changes the set-up'])}.",
    )


def amend(rules: RuleSet[Any], declaration: Declaration, state: State, ask: Ask) -> None:
    amendment = declaration.amendment
    assert amendment
    began, fresh = starting_state(amendment.earlier), starting_state(amendment.setup)
    state.table = _table(state.table, began.table, fresh.table).following(declaration.places)
    engine.accept(state, [*declaration.places, *(state.out_of_turn.keys() - state.table.stands.keys())])
    ask.say(declaration.note, "umpire")
    if rules.amend:
        try:
            rules.amend(state, began, fresh, ask)
        except Suspended:  # it must not stay open, with the state under one set-up and the game under another
            raise Refused(
                "Those rules would move a unit at once. Put another phase first, for now."
            ) from None
    elif fresh.on(began.table) != began:
        raise Refused(f"{rules.title} has been played by that terrain so far, so it can't change now.")


def _table(now: Table, began: Table, fresh: Table) -> Table:
    """What play has done to a piece stands, unless the set-up has changed that piece."""

    def carried(stand: Stand) -> Stand:
        if stand.id not in began.stands or stand.id not in now.stands:
            return replace(stand, place=None)
        old, played = began.stands[stand.id], now.stands[stand.id]
        if replace(old, place=None) == replace(stand, place=None):
            return played
        return replace(stand, place=played.place, in_play=played.in_play)

    brought_on = {key: stand for key, stand in now.stands.items() if key not in began.stands}
    terrain = [piece for piece in fresh.terrain if piece in now.terrain or piece not in began.terrain]
    terrain += [piece for piece in now.terrain if piece not in began.terrain]
    stands = {key: carried(stand) for key, stand in fresh.stands.items()} | brought_on
    return replace(now, stands=stands, terrain=tuple(terrain)).with_rulings(now.rulings)


def _changes(old: Setup, new: Setup, places: Mapping[str, Place]) -> Iterator[str]:
    before, after = ({unit.id: unit for unit in setup.units} for setup in (old, new))
    kept = [unit for key, unit in after.items() if key in before]
    units = {
        "adds": [unit for key, unit in after.items() if key not in before],
        "takes off": [unit for key, unit in before.items() if key not in after],
        "changes": [unit for unit in kept if _design(unit) != _design(before[unit.id])],
        "places": [unit for unit in kept if any(stand.id in places for stand in unit.stands)],
    }
    for verb, some in units.items():
        if some:
            yield f"{verb} {count(len(some), 'unit') if len(some) > 4 else listed(u.name or u.id for u in some)}"
    added = [piece for piece in new.terrain if piece not in old.terrain]
    if removed := any(piece not in new.terrain for piece in old.terrain):
        yield "changes the terrain"
    if added and not removed:
        yield f"traces {count(len(added), 'piece')} of terrain"
    earlier, later = (charts_of(rules_of(setup.rules), setup.charts) for setup in (old, new))
    if titles := [
        c.title for key, c in later if isinstance(c, Chart) and _numbers(c) != _numbers(getattr(earlier, key))
    ]:
        yield f"changes the rules ({', '.join(titles)})"


def _numbers(chart: Chart) -> object:
    return chart.model_dump(exclude={"source"})


def _design(unit: UnitEntry) -> object:
    return unit.model_dump(exclude={"stands": {"__all__": {"at", "facing"}}})
