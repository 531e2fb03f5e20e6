"""The changes that a unit may make before it moves: formation, facing, posture, mounts, limbers and scouts."""

import math
from collections.abc import Sequence
from dataclasses import replace

from rules import marks
from rules.ask import Ask
from rules.boxer import losses
from rules.boxer.forced_moves import about_faced, escorts, halted, send
from rules.boxer.forces import FORMATIONS, Formation
from rules.boxer.formations import allowed, front_rank, lifting_order, matches, recognise, reform, stands_on
from rules.boxer.layouts import layouts
from rules.boxer.movement import too_near_or_far
from rules.boxer.state import Game, Troops
from rules.kit.formations import escorted, front_first, front_of
from rules.kit.movement import misplaced
from rules.kit.units import near
from rules.placement import Placement
from rules.prompts import Check, Proposal
from rules.table.footprints import has_room, moved
from rules.table.moves import Places, places_of, put
from rules.table.pieces import Place, Stand, middle
from rules.table.ranges import within


def changes(state: Game, unit: Troops) -> dict[str, str]:
    """The key and label of each change that is open to a unit as it stands."""
    if unit.gun:
        if not unit.limber:
            return {}
        return {"unlimber": "Unlimber"} if unit.limbered else {"limber": "Limber up"}
    trays, found = state.trays(unit), dict[str, str]()
    least = {"open": 2, "column": 2, "supported": 3, "square": 4}
    for formation in [] if unit.scouting_for else allowed(unit):
        if formation == unit.formation or len(trays) < least.get(formation, 1):
            continue
        if formation == "dismounted":
            found[formation] = "Dismount"
        elif unit.formation != "dismounted":
            found[formation] = f"Form {FORMATIONS[formation]}"
        elif not unit.prone:
            found[formation] = f"Mount in {FORMATIONS[formation]}"
    if unit.formation != "square":
        found["about-face"] = "About-face"
    if unit.on_foot:
        found |= {"stand": "Stand up"} if unit.prone else {"lie": "Lie down"}
    if scouts := _scouts(state, unit):
        if near(state.table.leaning(1), trays, state.trays(scouts), state.charts.formations.open):
            found["recall"] = "Take the scouts back in"
    elif (
        unit.kind.arm == "foot"
        and len(trays) > 1
        and (unit.nco or unit.officer)
        and unit.formation != "square"
    ):
        found["scouts"] = "Send out scouts"
    return found


def change(state: Game, ask: Ask, unit: Troops, key: str) -> bool:
    """Make a change. False if the player thought better of it."""
    drawn, rule = [], "B-MAN-2"
    match key:
        case "limber" | "unlimber":
            unit.limbered, did = key == "limber", "limbered up" if key == "limber" else "unlimbered"
        case "lie":
            losses.disorder(state, unit)
            unit.prone, did, rule = True, "lay down. Add a Prone and a Disordered marker", "B-MARK-3"
        case "stand":
            unit.prone, did, rule = False, "stood up. Take off the Prone marker", "B-MARK-3"
        case "about-face":
            send(state, ask, unit, _turned_about(state, unit), f"Turn {unit.name} about.", rule)
            did = "faced about"
        case "scouts":
            tray = _send_scouts(state, unit)
            did, rule = "sent out a tray as scouts", "B-FORM-6"
            drawn = [marks.spot("note", tray.at.point, "Scouts")]
        case "recall":
            if not _recall(state, ask, unit):
                return False
            did, rule = "took the scouts back in", "B-FORM-6"
        case _:
            formation = next(each for each in allowed(unit) if each == key)
            mounting = "mounted and " if unit.formation == "dismounted" else ""
            if not _form(state, ask, unit, formation, state.trays(unit)):
                return False
            did = "dismounted" if formation == "dismounted" else f"{mounting}formed {FORMATIONS[formation]}"
    unit.moved = True
    ask.say(f"{unit.name} {did}.", "order", rule=rule, units=[unit.id], marks=drawn)
    return True


def _turned_about(state: Game, unit: Troops) -> Places:
    """Ranks change places only where there is room. Otherwise each tray turns where it stands."""
    trays = state.trays(unit)
    places = about_faced(unit, trays)
    if has_room(state.table, put(trays, places), [unit.id, *state.leaders]):
        return places
    return {tray.id: Place(*tray.at.point, places[tray.id].facing) for tray in trays}


def _form(state: Game, ask: Ask, unit: Troops, formation: Formation, trays: Sequence[Stand]) -> bool:
    view, leaders, name = state.model_copy(), escorts(state, unit), FORMATIONS[formation]
    own, shift = state.trays(unit), state.charts.measures.change_shift
    along = [unit.id, *(stand.unit for stand in [*leaders, *trays])]
    aspirant = unit.model_copy(update={"formation": formation})

    def fault(after: Sequence[Stand]) -> str:
        if len(after) > 1 and not matches(state.charts, after, formation, 1):
            found = recognise(state.charts, unit, after)
            return f"That is {FORMATIONS[found]}, not {name}." if found else f"That is not yet {name}."
        formed = view.on(view.table.with_stands(replace(tray, unit=unit.id) for tray in after))
        anchors = [
            (middle(own).point, middle(after).point),
            (front_of(front_rank(view, unit)), front_of(front_rank(formed, aspirant))),
            (own[0].front, after[0].front),
            (
                front_first(own)[0].front,
                min((t.front for t in after), key=lambda p: math.dist(p, front_first(own)[0].front)),
            ),
        ]
        if min(math.dist(*pair) for pair in anchors) > shift + 2 * middle(after).error:
            return "Form up where the unit stands. Any move comes afterwards."
        return misplaced(view.table, after, view.names, along).text or too_near_or_far(view, unit, after)

    def check(placement: Placement) -> Check:
        after = placement.stands[: len(trays)]
        if not (wrong := fault(after)):
            return Check(ok=True, text=f"That is {name}.")
        if moved(trays, after):
            return Check(ok=False, text=wrong)
        return Check(ok=True, text="Nothing has changed yet.")

    offers: dict[str, Places] = {}
    for label, places in layouts(state, unit, trays, formation):
        if label not in offers and not fault(put(trays, places)):
            offers[label] = places
    drawn = [marks.area("zone", within(put(trays, places), 0.05)) for places in list(offers.values())[:1]]
    offers["Leave it as it is"] = places_of(trays)
    proposals = [
        Proposal(label=label, places=escorted(trays, leaders, places)) for label, places in offers.items()
    ]
    text = f"Arrange {unit.name} in {name}." if formation != "dismounted" else f"Dismount {unit.name}."
    hint = " Put the horse holder behind the others." if formation == "dismounted" and len(trays) > 1 else ""
    after = ask.place(
        text + hint, unit.side, [*trays, *leaders], proposals, check, rule="B-FORM-1", marks=drawn
    ).stands
    if not moved(trays, after[: len(trays)]) and fault(after[: len(trays)]):
        ask.say(f"{unit.name} stayed in {FORMATIONS[unit.formation]}.", units=[unit.id], minor=True)
        return False
    unit.formation, unit.untidy = formation, False
    if len(trays) == len(own):
        halted(state, ask, unit, state.trays(unit))
    return True


def _scouts(state: Game, unit: Troops) -> Troops | None:
    return next((part for part in state.parts(unit)[1:] if part is not unit and not part.fate), None)


def _send_scouts(state: Game, unit: Troops) -> Stand:
    """The last tray goes, with the NCO if there is one, and shares whatever the roll still allows."""
    tray = lifting_order(state, unit.model_copy(update={"worn": None}))[0]
    key = next((part.id for part in state.parts(unit)[1:]), f"{unit.id}-scouts")
    while (key in state.troops and not state.troops[key].scouting_for) or key in state.leaders:
        key += "+"
    scouts = unit.model_copy(
        update={"id": key, "name": f"{unit.name} scouts", "scouting_for": unit.id, "formation": "open"}
    )
    scouts.stands, scouts.worn, scouts.untidy = stands_on(state, unit)[tray.id], None, False
    unit.stands -= scouts.stands
    if unit.nco:
        unit.nco = scouts.officer = None
    else:
        unit.officer = None
    state.troops[key] = scouts
    state.table = state.table.with_stands([replace(tray, unit=key)])
    reform(state, unit)
    if (orders := state.orders.get(unit.id)) and orders.after_change:
        state.orders[key] = orders.model_copy(update={"move": orders.after_change, "after_change": None})
    return tray


def _recall(state: Game, ask: Ask, unit: Troops) -> bool:
    scouts = _scouts(state, unit)
    assert scouts is not None
    formation: Formation = "line" if unit.formation == "square" else unit.formation
    if not _form(state, ask, unit, formation, [*state.trays(unit), *state.trays(scouts)]):
        return False
    state.table = state.table.with_stands(
        replace(tray, unit=unit.id) for tray in state.table.all_of(scouts.id)
    )
    unit.stands += scouts.stands
    unit.recent_losses += scouts.recent_losses
    unit.officer, unit.nco = unit.officer or scouts.officer, unit.nco or scouts.nco
    del state.troops[scouts.id]
    state.orders.pop(scouts.id, None)
    losses.clear_away(state, ask, unit)
    return True
