"""Open questions that the table answers: an order about stands has been carried out, or a chance let go by."""

import math

from battle.live.following.survey import shifts
from battle.live.following.trials import tried
from battle.live.following.watch import SHOVE, TURNED, Rest, TableWatch
from battle.live.placing import places_now, spares_down
from battle.live.play import Play
from rules.engine import NUDGE
from rules.prompts import Answer, Choose, PutDown
from rules.story import PUBLIC
from rules.table.footprints import moved
from rules.table.pieces import Place, Stand
from rules.table.ranges import turn_between
from rules.table.table import Table

NEAR, SQUARE = 1.5, 30.0  # inches and degrees from the place that is shown; the rule's own check may ask more


def is_carried_out(table: Table, prompt: PutDown, watch: TableWatch, untouched: object) -> bool:
    """The rule has still to check it. `untouched` is how the stands lay when it was asked, if they must differ."""
    sightings = watch.sightings
    places = places_now(table, prompt, sightings)
    spares = [stand.id for stand in spares_down(table, prompt, sightings)]
    keys = spares or [stand.id for stand in prompt.stands]
    states = {key: sightings[key].state for key in keys if key in sightings}
    if not states or lie(table, prompt, watch) == untouched:
        return False
    goal = prompt.proposals[0].places if prompt.forced and prompt.proposals else None
    # On a screen, stands are turned only after they are dropped.
    slow = "held" in states.values() or (goal is None and "hand" in states.values())
    if watch.rest(keys) < (Rest.LONG if slow else Rest.SHORT):
        return False
    if goal is not None and any(stand.id not in goal for stand in prompt.stands):
        return True  # some are to come off, and the rule counts them
    if spares:
        free = sum(stand.spare and not stand.unit for stand in table.stands.values())
        return len(spares) >= min(len(prompt.stands), free)
    if any(key not in places for key in keys):
        return False
    if goal is not None:
        watched = any(state != "hand" for state in states.values())
        awaited = [s for s in prompt.stands if s.id not in states and (watched or not _stays(s, goal[s.id]))]
        return not awaited and all(_has_arrived(s, places[s.id], goal[s.id]) for s in prompt.stands)
    if not is_move(prompt):
        return True
    units = {stand.unit: [s for s in prompt.stands if s.unit == stand.unit] for stand in prompt.stands}
    return all((shift := watch.shift(unit, stands)) and shift.finished for unit, stands in units.items())


def waiver(play: Play, watch: TableWatch, asked_at: float) -> Answer | None:
    """The answer to a question that its side has let go by, as it has since moved a unit whose turn comes next."""
    prompt, progress = play.waiting.prompt if play.waiting else None, play.record.progress
    if not (progress and isinstance(prompt, Choose) and prompt.waived) or play.settings.by_computer(
        prompt.by
    ):
        return None
    since = {
        unit
        for unit, shift in shifts(play.state, watch).items()
        if shift.finished and shift.since > asked_at and shift.distance > SHOVE
    }
    answer = Answer(choice=prompt.waived)
    if not since or not (run := tried(play, play.settled, progress, [answer])) or run.waiting:
        return None
    sides = {seat.side for seat in play.rules.seats(run.state) if seat.key == prompt.by}
    cards = play.rules.summary(run.state, PUBLIC).units
    return answer if any(card.ready and card.id in since and card.side in sides for card in cards) else None


def is_move(prompt: PutDown) -> bool:
    """Whether it is for stands that are on the table already, and may have been moved before it was asked."""
    return all(stand.in_play and stand.place for stand in prompt.stands)


def lie(table: Table, prompt: PutDown, watch: TableWatch) -> object:
    """How the stands of a prompt lie. It changes when one is moved, lifted or put down, and not by a new reading."""
    places = places_now(table, prompt, watch.sightings)
    return {key: watch.last_moved_to(key) for key in places}


def _stays(stand: Stand, goal: Place) -> bool:
    return bool(stand.in_play and stand.place) and not moved([stand], [stand.put(goal)])


def _has_arrived(stand: Stand, place: Place, goal: Place) -> bool:
    if math.dist(place.point, goal.point) > NEAR + place.error:
        return False
    if not (stand.in_play and stand.place):
        return True
    turn = 0.0 if stand.round else abs(turn_between(stand.at.facing, goal.facing))
    if turn > TURNED and abs(turn_between(place.facing, goal.facing)) > SQUARE:
        return False
    # After a short order, one that nobody has touched yet is near enough too.
    due = turn > TURNED or math.dist(stand.at.point, goal.point) > NUDGE / 2
    return not due or moved([stand], [stand.put(place)])
