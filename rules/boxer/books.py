"""The roster as counters, which the umpire may correct."""

from collections.abc import Mapping

from rules.ask import Ask
from rules.boxer import losses, sequence, victory
from rules.boxer.charts import QUALITIES
from rules.boxer.forces import FORMATIONS
from rules.boxer.formations import allowed, reform
from rules.boxer.hiding import reveal
from rules.boxer.state import Game, Leader, Troops
from rules.kit import counters, turns
from rules.kit.actions import holding
from rules.kit.counters import Editable, field, one_of, switch
from rules.kit.formations import front_first
from rules.placement import Placement
from rules.prompts import Check, Proposal
from rules.table.pieces import Place
from rules.words import count

_OWN_LEADER = ("None", *(quality.title() for quality in QUALITIES))


def books(state: Game, unit: Troops) -> list[Editable]:
    most = unit.full if unit.gun else len(state.table.all_of(unit.id)) * state.per_tray(unit)
    found = [
        field(unit, "stands", "Crew stands" if unit.gun else "Stands", most),
        field(unit, "boxes", "Boxes", 99),
    ]
    qualities = [None, *QUALITIES]
    for key, label in (("officer", "Leader" if unit.boxers else "Officer"), ("nco", "NCO")):
        shown = bool(getattr(unit, key)) or not (unit.gun or (unit.boxers and key == "nco"))
        found.append(one_of(unit, key, label, dict(zip(qualities, _OWN_LEADER, strict=True)), shown=shown))
    if not unit.gun:
        found.append(
            field(unit, "disorder", "Disordered", state.charts.organisation.most_disorder, shown=False)
        )
        found.append(
            one_of(unit, "formation", "Formation", {each: FORMATIONS[each] for each in allowed(unit)})
        )
    flags = {"suppressed": unit.gun, "damaged": unit.gun, "limbered": unit.limber}
    flags |= {"pinned": not unit.gun, "prone": unit.on_foot}
    found += [field(unit, key, key.title()) for key in holding(flags)]
    if not unit.hidden:
        return found
    # Whether it comes out of hiding is seen to last, once its trays are counted.
    return [each.secret([unit.side]) for each in [*found, switch("hidden", "Hidden", True, lambda _: None)]]


def leader_books(leader: Leader) -> list[Editable]:
    quality = one_of(leader, "quality", "Quality", {each: each.title() for each in QUALITIES})
    return [quality, switch("lost", "Lost", bool(leader.fate), lambda _: None)]


def edit(state: Game, owner: str, values: Mapping[str, int], ask: Ask) -> None:
    played_out = state.result and state.result == victory.result(state)  # and not stopped
    if leader := state.leaders.get(owner):
        _edit_leader(state, ask, leader, values)
    else:
        _edit_unit(state, ask, state.troops[owner], values)
    if played_out and (result := victory.result(state)):
        turns.finish(state, ask, result)
    elif played_out:
        turns.play_on(state, ask)
    sequence.carry_on(state, ask)


def _edit_leader(state: Game, ask: Ask, leader: Leader, values: Mapping[str, int]) -> None:
    counters.edit(ask, leader, leader_books(leader), values)
    lost = values.get("lost", bool(leader.fate))
    if lost and not leader.fate:
        losses.lose_leader(state, ask, leader, "lost")
    elif leader.fate and not lost:
        quality = leader.quality
        sequence.replace_leader(state, ask, leader)
        leader.quality = quality


def _edit_unit(state: Game, ask: Ask, unit: Troops, values: Mapping[str, int]) -> None:
    counters.edit(ask, unit, books(state, unit), values)
    unit.prone &= unit.on_foot
    losses.spend(state, unit, 0)  # these three bring its scouts into line
    losses.pin(state, unit, unit.pinned)
    losses.disorder(state, unit, 0)
    if "stands" in values:
        _match_trays(state, ask, unit)
    if unit.hidden and not values.get("hidden", True):
        reveal(state, ask, unit, f"The umpire revealed {unit.name}.")


def _match_trays(state: Game, ask: Ask, unit: Troops) -> None:
    unit.fate = "" if unit.stands else unit.fate
    wanted = len(state.table.all_of(unit.id)) if unit.gun else state.trays_due(unit)
    if unit.hiding is not None and unit.stands:
        unit.hiding = dict(list(unit.hiding.items())[:wanted])
        return
    lifted = [tray for tray in state.table.all_of(unit.id) if not tray.in_play]
    back = lifted[: max(wanted - len(state.table.all_of(unit.id)) + len(lifted), 0)]
    if back and not losses.finished(state, unit):
        trays = state.trays(unit)
        rear = front_first(trays)[-1].at if trays else Place(state.table.size[0] / 2, state.table.size[1] / 2)
        places = {t.id: Place(*rear.offset(0, -t.size[1] * (n + 1)), rear.facing) for n, t in enumerate(back)}
        text = f"Put {count(len(back), 'tray')} back with {unit.name}."

        def check(down: Placement) -> Check:
            return Check(
                ok=len(down.stands) == len(back), text=f"{len(down.stands)} of {len(back)} are down."
            )

        ask.place(text, unit.side, back, [Proposal(label="As shown", places=places)], check)
        reform(state, unit)
    losses.clear_away(state, ask, unit)
