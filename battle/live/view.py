"""Builds one seat's view. Every secret is filtered here or by the rule set, never on the page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from shapely.geometry.base import BaseGeometry

from battle.disputes import findings
from battle.disputes.bench import Bench
from battle.live.placing import as_they_stand, check_points, places_now, spares_down, traced
from battle.live.play import Play
from battle.live.recent import Recent
from battle.live.wire import CameraView, Focus, Rewind, Side, StandView, Stray, View
from battle.overlay.drawing import draw
from battle.overlay.scene import Ghost, Scene
from battle.positions import Positions
from battle.saved.entries import Progress, Told
from rules import engine, marks
from rules.errors import Refused
from rules.marks import Mark
from rules.offers import Action, UnitCard
from rules.prompts import Aim, Answer, Check, PutDown
from rules.story import PUBLIC, UMPIRE
from rules.table.dead_ground import seen_area
from rules.table.obstacles import SightRules
from rules.table.pieces import Stand
from rules.table.table import Table
from rules.words import count

LOG_LINES = 80
BRIEFLY = 2.0  # seconds that a hand may cover a stand before its age is shown


class Shared:
    """Most views show the same table as the one before, and many the same overlay."""

    def __init__(self) -> None:
        self.following = Recent(Table.following, 1)
        self.dead_ground = Recent(_dead_ground, 4)
        self.draw = Recent(lambda scale, scene: draw(scene, scale), 8)  # the cheap comparison first


@dataclass(frozen=True)
class Moment:
    play: Play
    positions: Positions
    bench: Bench
    laying_out: bool
    trouble: str
    shared: Shared


def look(moment: Moment, seat: str, focus: Focus) -> View:
    view = _Looking(moment, seat, focus).view()
    return moment.play.chronicle.worded_model(view, leaving="overlay")


class _Looking:
    def __init__(self, moment: Moment, seat: str, focus: Focus) -> None:
        self.moment, self.play, self.rules, self.seat, self.focus = (
            moment,
            moment.play,
            moment.play.rules,
            seat,
            focus,
        )
        self.sightings = moment.positions.sightings()
        self.places = {key: sighting.place for key, sighting in self.sightings.items()}
        self.book = self.play.state
        self.state = self.book.on(moment.shared.following(self.book.table, self.places))
        self.summary = self.rules.summary(self.state, seat)
        self.cards = {card.id: card for card in self.summary.units}
        self.seats = self.rules.seats(self.state)
        self.has_picture = bool(moment.positions.lookout.views())
        asked = self.play.waiting
        self.prompt = (
            asked.prompt if asked and (not asked.prompt.secret or seat in (UMPIRE, asked.prompt.by)) else None
        )
        self.yours = self.prompt is not None and seat in (UMPIRE, self.prompt.by)
        self.putting = self.prompt if isinstance(self.prompt, PutDown) else None
        self.asked_for = {stand.id: stand for stand in self.putting.stands} if self.putting else {}
        self.astray = {
            key: distance
            for key, distance in engine.strays(self.book, self.places).items()
            if self.book.turn
            and self.play.settings.flag_moves
            and key not in self.asked_for
            and self.book.table.stands[key].unit in self.cards
        }

    def view(self) -> View:
        play, lookout = self.play, self.moment.positions.lookout
        card = self.cards.get(self.focus.unit or "")
        idle = not play.record.progress and self.seat != PUBLIC
        unit_actions = self._unit_actions(card) if card and idle else []
        check, log, stands = self._check(), self._log(), self._stands()
        tape_marks, tape = self._tape()
        chosen = next((action for action in unit_actions if action.key == self.focus.action), None)
        told = [] if card or tape else self._latest_marks()
        asked = [*(self.prompt.marks if self.prompt else ()), *(check.marks if check else ())]
        scene = self._scene(stands, card, chosen, unit_actions, [*told, *asked, *tape_marks])
        names = play.chronicle.sides
        return View(
            revision=play.record.revision,
            seat=self.seat,
            title=play.chronicle.title,
            rules=self.rules.title,
            credit=self.rules.credit,
            size=self.state.table.size,
            sides={
                key: Side(name=names.get(key, key), colour=hue) for key, hue in play.chronicle.colours.items()
            },
            seats=self.seats,
            settings=play.settings,
            turn=self.state.turn,
            result=self.state.result,
            summary=self.summary,
            stands=[self._stand_view(stand) for stand in stands],
            actions=[
                a for a in self.rules.actions(self.state, self.seat, None) if self.seat in (UMPIRE, a.by)
            ]
            if idle
            else [],
            unit_actions=unit_actions,
            prompt=self.prompt,
            yours=self.yours,
            waiting=self._waiting(),
            check=check,
            tape=tape,
            log=log,
            undo=self._undo() if play.may_undo(self.seat) else None,
            redo=self._redo() if self.seat == UMPIRE else None,
            strays=self._strays(),
            laying_out=self._laying_out(),
            verdict=self.moment.bench.verdicts[-1] if self.moment.bench.verdicts else None,
            cameras=[
                CameraView(name=s.name, state=s.state, size=s.size, rate=s.rate, problem=s.problem or "")
                for s in (lookout.statuses if self.seat == UMPIRE else ())
            ],
            has_picture=self.has_picture,
            warnings=self._warnings() if self.seat == UMPIRE else [],
            overlay=self.moment.shared.draw(self.focus.scale, scene),
            spotlight=self._spotlight([*told, *asked]),
        )

    def _unit_actions(self, card: UnitCard) -> list[Action]:
        actions = self.rules.actions(self.state, self.seat, card.id)
        if not self.play.settings.hide_ranges:
            return actions
        # Even their order would tell which target is nearest.
        blind = {
            "reasons": [] if card.ready else ["It can't act now."],
            "impossible": False,
            "detail": "",
            "marks": [],
        }
        aimed = [a.model_copy(update=blind | {"shot": None}) for a in actions if a.target]
        return [action for action in actions if not action.target] + sorted(
            aimed, key=lambda action: action.key
        )

    def _check(self) -> Check | None:
        prompt, path = self.prompt, self.focus.path
        if not (self.play.waiting and (judge := self.play.waiting.check)):
            return None
        try:
            check_points(self.book.table, path)
            if not isinstance(prompt, PutDown):
                aiming = self.yours and isinstance(prompt, Aim)
                return judge(Answer(point=path[-1] if path else None)) if aiming else None
            answer = Answer(paths=traced(prompt, path))
            check = judge(as_they_stand(self.book.table, prompt, self.moment.positions, answer))
        except Refused as problem:
            return Check(ok=False, text=str(problem))
        hidden = sum(
            key in self.sightings and self.sightings[key].state in ("held", "gone") for key in self.asked_for
        )
        return (
            check.model_copy(update={"text": f"{check.text} The camera can't see {count(hidden, 'stand')}."})
            if hidden
            else check
        )

    def _stands(self) -> list[Stand]:
        """Those in play, and those being put down."""
        stands = {key: stand for key, stand in self.state.table.stands.items() if stand.in_play}
        if self.putting:
            now = places_now(self.book.table, self.putting, self.sightings)
            spares = spares_down(self.book.table, self.putting, self.sightings)
            down = [stand.put(now[key]) if key in now else stand for key, stand in self.asked_for.items()]
            stands |= {stand.id: replace(stand, in_play=True) for stand in spares or down}
        return list(stands.values())

    def _stand_view(self, stand: Stand) -> StandView:
        sighting, card = self.sightings.get(stand.id), self.cards.get(stand.unit)
        own = card is not None and any(
            seat.key == self.seat and seat.side == card.side for seat in self.seats
        )
        # A stand that a camera once measured is held until it is seen again, as after a game is reopened.
        kept: Any = "held" if stand.place and stand.place.error else "hand"
        return StandView(
            id=stand.id,
            unit=stand.unit,
            size=stand.size,
            round=stand.round,
            place=stand.place,
            state="unseen" if stand.place is None else sighting.state if sighting else kept,
            age=round(sighting.age) if sighting else 0,
            movable=self.seat == UMPIRE or own or (self.yours and stand.id in self.asked_for),
        )

    def _scene(
        self,
        stands: list[Stand],
        card: UnitCard | None,
        chosen: Action | None,
        actions: list[Action],
        more: list[Mark],
    ) -> Scene:
        table, drawn, dead_ground = self.state.table, [*self.summary.marks], None
        if card and table.of(card.id) and not self.play.settings.hide_ranges and not self.putting:
            drawn += self.rules.reach(self.state, self.seat, card.id)
            dead_ground = self.moment.shared.dead_ground(card.id, table, self.rules.sight(self.state))
        drawn += [*(chosen.marks if chosen else ()), *more]
        legal = [action.shot for action in reversed(actions) if action.shot and action.shot.legal]
        captions = {
            shot.target: f"{shot.expected_hits:.1f} hits{' (close)' * shot.close_call}" for shot in legal
        }
        action = self._open_action()
        units = [card and card.id, chosen and chosen.target, action and action.unit, action and action.target]
        return Scene(
            replace(table, stands={stand.id: stand for stand in stands}),
            self.summary.units,
            self.play.chronicle.colours,
            self.play.chronicle.worded_marks(drawn),
            drawn=not self.has_picture,
            ghosts=self._ghosts(),
            doubts={
                key: "gone" if seen.state == "gone" else f"held {_age(seen.age)}"
                for key, seen in self.sightings.items()
                if seen.state == "gone" or (seen.state == "held" and seen.age >= BRIEFLY)
            },
            chosen=frozenset(unit for unit in units if isinstance(unit, str)),
            captions=captions,
            dead_ground=dead_ground,
        )

    def _open_action(self) -> Action | None:
        progress = self.play.record.progress
        return progress.declaration.action if progress and self.prompt else None

    def _laying_out(self) -> bool:
        return self.moment.laying_out and any(stand.at.error for stand in self.book.table.placed)

    def _ghosts(self) -> list[Ghost]:
        table = self.book.table
        if self._laying_out():
            there = ("hand",) if self.moment.positions.recalled else ("seen", "hand")
            seen = {key for key, sighting in self.sightings.items() if sighting.state in there}
            wrong = engine.strays(self.book, self.places)
            return [
                Ghost(s, s.id in seen and s.id not in wrong)
                for s in table.placed
                if s.at.error or s.id in wrong
            ]
        ghosts = [Ghost(table.stands[key]) for key in self.astray]
        if not self.book.turn:
            unseen = {
                key for key, stand in self.state.table.stands.items() if stand.in_play and not stand.place
            }
            ghosts += [Ghost(stand) for stand in self.play.chronicle.planned.placed if stand.id in unseen]
        if self.putting:
            goal = self.putting.proposals[0].places if self.putting.proposals else {}
            for key, stand in self.asked_for.items():
                if (self.putting.forced or not stand.place) and key in goal:
                    ghosts.append(Ghost(stand.put(goal[key])))
                elif stand.place and self.places.get(key, stand.place) != stand.place:
                    ghosts.append(Ghost(stand))
        return ghosts

    def _strays(self) -> list[Stray]:
        stands, action = self.book.table.stands, self._open_action()
        return [
            Stray(unit=card.id, name=card.name, stands=keys, distance=max(self.astray[key] for key in keys))
            for card in self.summary.units
            # A rule may hold the acting unit part of the way along its path, as for fire while it passes.
            if not (action and action.unit == card.id)
            and (keys := [key for key in self.astray if stands[key].unit == card.id])
        ]

    def _log(self) -> list[Told]:
        lines = [line for entry in self.play.recent for line in entry.lines] + self.play.open_lines()
        since = self.play.recent[0].began
        lines += [
            Told(text=verdict.sentence, topic="verdict", time=verdict.time)
            for verdict in self.moment.bench.verdicts[-LOG_LINES:]
            if verdict.time >= since
        ]
        return sorted((line for line in lines if line.open_to(self.seat)), key=lambda line: line.time)[
            -LOG_LINES:
        ]

    def _latest_marks(self) -> list[Mark]:
        """What the open action has shown so far, or else what the last one did."""
        lines = self.play.open_lines() if self.play.record.progress else self.play.recent[-1].lines
        return [mark for line in lines if line.open_to(self.seat) for mark in line.marks]

    def _tape(self) -> tuple[list[Mark], list[str]]:
        if self.focus.tape is None:
            return [], []
        try:
            found = self.moment.bench.measure(self.moment.positions, self.seat, *self.focus.tape)
        except Refused as problem:
            return [], [str(problem)]
        value = findings.reading(
            found.distance, found.error, self.moment.bench.limit_for(self.focus.tape[0], found)
        )
        return [marks.line("tape", found.line, value)], [value, *findings.details(found)]

    def _waiting(self) -> str:
        if not self.play.waiting:
            return ""
        # Whose secret it is would itself be a secret.
        names = {seat.key: seat.name for seat in self.seats}
        return f"Waiting for {names.get(self.prompt.by, 'the umpire') if self.prompt else 'the umpire'}"

    def _undo(self) -> Rewind:
        progress, last = self.play.record.progress, self.play.recent[-1]
        if progress:
            lines = self.play.open_lines()[progress.steps[-2].lines if len(progress.steps) > 1 else 0 :]
            label, drew = _open_label(progress), any(":draw" in answer.key for answer in progress.answers)
        else:
            lines, label, drew = last.lines, last.label, last.drew_card
        secret = any(line.reveals or line.only for line in lines if line.open_to(self.seat))
        warning = "This showed a secret, and undo can't make anyone forget it." if secret else ""
        return Rewind(
            label=label, warning=warning or ("The card that was drawn goes back in the deck." if drew else "")
        )

    def _redo(self) -> Rewind | None:
        if self.play.record.redo is None:
            return None
        undone = self.play.journal.record(self.play.record.redo)
        return Rewind(
            label=_open_label(undone.progress)
            if undone.progress
            else self.play.journal.history(undone.head, 1)[0].label
        )

    def _warnings(self) -> list[str]:
        restarted = (
            self.play.restarted
            and f'An upgrade changed the rules of "{self.play.restarted}", so it starts again.'
        )
        return list(filter(None, [self.moment.trouble, restarted, *self.moment.positions.lookout.warnings]))

    def _spotlight(self, shown: Sequence[Mark]) -> list[tuple[float, float]]:
        action = self._open_action()
        units = [action.unit, action.target] if action else []
        points = [
            stand.at.point for unit in units if unit in self.cards for stand in self.state.table.of(unit)
        ]
        return points + [
            point for mark in shown if mark.shape != "area" for run in mark.points for point in run
        ]


def _dead_ground(unit: str, table: Table, sight: SightRules) -> BaseGeometry:
    return table.shape.difference(seen_area(table, table.of(unit), sight, math.hypot(*table.size)))


def _open_label(progress: Progress) -> str:
    label = progress.declaration.label
    return f"The last answer in: {label}" if len(progress.steps) > 1 else label


def _age(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
