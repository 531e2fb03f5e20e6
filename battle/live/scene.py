"""What one seat's overlay shows of a game in play."""

from dataclasses import replace

from battle.live.seat_context import SeatContext
from battle.overlay.scene import Ghost, Scene
from battle.positions import StandPosition
from rules import engine
from rules.kit.actions import Action
from rules.marks import Mark
from rules.offers import UnitCard

BRIEFLY = 2.0  # seconds that a hand may cover a stand before its age is shown


def scene_for(
    at: SeatContext,
    card: UnitCard | None,
    chosen: Action | None,
    actions: list[Action],
    more: list[Mark],
) -> Scene:
    """`card` is the unit that is tapped, with its `actions` and the one `chosen`."""
    table, drawn, dead_ground = at.state.table, [*at.summary.marks], None
    if card and table.of(card.id) and not at.play.settings.hide_ranges and not at.putting:
        drawn += at.rules.reach(at.state, at.seat, card.id)
        dead_ground = at.parts.caches.dead_ground(card.id, table, at.rules.sight(at.state))
    drawn += [*(chosen.marks if chosen else ()), *more, *(mark for move in at.moves for mark in move.marks)]
    legal = [action.shot for action in reversed(actions) if action.shot and action.shot.legal]
    captions = {
        shot.target: f"{shot.expected_hits:.1f} hits{' (close)' if shot.close_call else ''}" for shot in legal
    }
    action = at.open_action
    units = [card and card.id, chosen and chosen.target, action and action.unit, action and action.target]
    in_view = {s.unit for s in table.placed if s.id in at.sightings and at.sightings[s.id].state == "seen"}
    return Scene(
        replace(table, stands={stand.id: stand for stand in at.stands}),
        at.summary.units,
        at.play.saved_game.colours,
        at.play.saved_game.worded(drawn),
        drawn=not at.has_picture,
        ghosts=_ghosts(at),
        doubts={
            key: _doubt(seen, key in table.stands and table.stands[key].unit in in_view)
            for key, seen in at.sightings.items()
            if seen.state == "gone" or (seen.state == "held" and seen.age >= BRIEFLY)
        },
        chosen=frozenset(unit for unit in units if isinstance(unit, str)),
        captions=captions,
        dead_ground=dead_ground,
    )


def _ghosts(at: SeatContext) -> list[Ghost]:
    table = at.book.table
    if at.laying_out:
        there = ("hand",) if at.parts.positions.recalled else ("seen", "hand")
        seen = {key for key, sighting in at.sightings.items() if sighting.state in there}
        wrong = engine.strays(at.book, at.places)
        return [
            Ghost(engine.rightful(at.book, s), s.id in seen and s.id not in wrong)
            for s in table.placed
            if not s.at.by_hand or s.id in wrong
        ]
    ghosts = [Ghost(engine.rightful(at.book, table.stands[key])) for key in at.astray]
    if not at.book.turn:
        unseen = {key for key, stand in at.state.table.stands.items() if stand.in_play and not stand.place}
        ghosts += [Ghost(stand) for stand in at.play.saved_game.planned.placed if stand.id in unseen]
    if at.putting:
        goal = at.putting.proposals[0].places if at.putting.proposals else {}
        for key, stand in at.asked_for.items():
            stays = stand.in_play and stand.place == goal.get(key)
            if (at.putting.forced or not stand.place) and key in goal and not stays:
                ghosts.append(Ghost(stand.put(goal[key])))
            elif stand.place and at.places.get(key, stand.place) != stand.place:
                ghosts.append(Ghost(stand))
    return ghosts


def _doubt(seen: StandPosition, unit_in_view: bool) -> str:
    if seen.state == "held":
        return f"held {_age(seen.age)}"
    return "not as drawn" if seen.place.inferred and unit_in_view else "gone"


def _age(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
