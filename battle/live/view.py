"""Builds one seat's view. Every secret is filtered here or by the rule set, never on the page."""

from collections.abc import Sequence
from dataclasses import replace

from battle.disputes import findings
from battle.formations.orders import formation_views, label_marks
from battle.live import announcements
from battle.live.log import log_of
from battle.live.placing import as_they_stand, check_points, traced
from battle.live.recent import Recent
from battle.live.scene import scene_for
from battle.live.seat_context import GameParts, SeatContext
from battle.live.side_fire import legal_shots
from battle.live.tools_view import with_tools
from battle.live.wire import CameraView, Focus, Rewind, Side, StandView, Stray, View
from battle.overlay.scene import Scene
from battle.positions import Whereabouts
from battle.saved.entries import Progress, Told
from rules import marks
from rules.errors import Refused
from rules.kit.actions import Action, ToFire
from rules.kit.turns import banner
from rules.marks import Mark
from rules.offers import Summary, UnitCard
from rules.prompts import Aim, Answer, Check, PutDown, Roll, SecretCheck
from rules.story import PUBLIC, UMPIRE
from rules.table.pieces import Stand
from rules.words import count

LOG_LINES = 80
_ASKED_TO = {
    "roll": "roll",
    "draw": "draw",
    "choose": "choose",
    "call": "rule",
    "place": "place stands",
    "point": "choose",
}


def look(parts: GameParts, seat: str, focus: Focus) -> tuple[View, Scene]:
    """The view, and the scene that its overlay is still to be drawn from."""
    builder = _ViewBuilder(parts, seat, focus)
    view, scene = builder.view()
    if focus.speech != "off":
        builder = builder if seat == PUBLIC else _ViewBuilder(parts, PUBLIC, Focus())
        public = view if seat == PUBLIC else builder.view()[0]
        said = announcements.aloud(public, builder.summary.doing, parts.play.declared_at)
        said += announcements.in_private(view) if focus.speech == "earphones" else []
        view = view.model_copy(update={"announcements": said})
    view = parts.play.saved_game.worded(view)
    return view, replace(scene, cards=view.summary.units)


class _ViewBuilder(SeatContext):
    def view(self) -> tuple[View, Scene]:
        play, live_tracker = self.play, self.parts.positions.live_tracker
        card = self.cards.get(self.focus.unit or "")
        idle = not self.progress and self.seat != PUBLIC
        unit_actions = self._unit_actions(card) if card and idle else []
        check = self._check()
        tape_marks, tape = self._tape()
        chosen = next((action for action in unit_actions if action.key == self.focus.action), None)
        told = [] if card or tape or self.focus.template else self._latest_marks()
        asked = [*(self.prompt.marks if self.prompt else ()), *(check.marks if check else ())]
        formations = formation_views(self.parts.positions, self.state.table, self.sightings, self.cards)
        labels = label_marks(formations, self.state.table, self.focus.unit)
        scene = scene_for(self, card, chosen, unit_actions, [*labels, *told, *asked, *tape_marks])
        tools, scene = with_tools(self, card, scene)
        names = play.saved_game.sides
        log = log_of(play.recent, play.open_lines(), self.parts.disputes.verdicts[-LOG_LINES:], self.seat)
        view = View(
            revision=play.record.revision,
            seat=self.seat,
            title=play.saved_game.title,
            rules=self.rules.title,
            credit=self.rules.credit,
            size=self.state.table.size,
            sides={
                key: Side(name=names.get(key, key), colour=hue)
                for key, hue in play.saved_game.colours.items()
                if key in names
            },
            seats=self.seats,
            settings=play.settings,
            turn=self.state.turn,
            result=self.state.result,
            summary=self._summary(),
            stands=[self._stand_view(stand) for stand in self.stands],
            formations=formations,
            actions=[
                a for a in self.rules.actions(self.state, self.seat, None) if self.seat in (UMPIRE, a.by)
            ]
            if idle
            else [],
            unit_actions=unit_actions,
            prompt=self.prompt,
            yours=self.yours,
            waiting=self._waiting(),
            computer=self.parts.computer,
            check=check,
            tape=tape,
            log=log[-LOG_LINES:],
            earlier_log=len(log) > LOG_LINES or play.recent[0].parent is not None,
            secrets=self._shows_secrets(log),
            undo=self._undo() if self.parts.follower.may_undo(self.seat, unaware=not self.progress) else None,
            redo=self._redo() if self.seat == UMPIRE else None,
            strays=self._strays(),
            moves=self.moves,
            booked=self.parts.follower.booked(self.seat, unaware=not self.progress),
            challenges=play.challengeable(self.progress),
            challenger=self.progress.challenger if self.progress else None,
            laying_out=self.laying_out,
            verdict=self.parts.disputes.verdicts[-1] if self.parts.disputes.verdicts else None,
            cameras=[
                CameraView(
                    name=s.name,
                    state=s.state,
                    size=s.size,
                    rate=s.rate,
                    problem=s.problem or "",
                    can_refocus=s.can_refocus,
                    second_angle=s.second_angle,
                )
                for s in (live_tracker.statuses if self.seat == UMPIRE else ())
            ],
            has_picture=self.has_picture,
            warnings=self._warnings() if self.seat == UMPIRE or play.is_solo(self.seat) else [],
            tools=tools,
            overlay=[],
            spotlight=self._spotlight([*told, *asked]),
            shots=self._shots() if idle and self.focus.shots else [],
            firing=[seat for seat in self.parts.firing if self.seat in (UMPIRE, seat)],
            firing_at=self._firing_at(),
        )
        return view, scene

    def _shots(self) -> list[Action]:
        if self.play.settings.hide_ranges or self.state.result:
            return []
        known = self.parts.caches.shots.setdefault(self.seat, Recent(legal_shots, 1))
        return known(self.rules, self.state, self.seat)

    def _firing_at(self) -> str:
        action, progress = self.open_action, self.progress
        if not (action and progress and isinstance(action.intent, ToFire) and isinstance(self.prompt, Roll)):
            return ""
        firer, target = self.cards.get(action.unit or ""), self.cards.get(action.target or "")
        rolled = any(a.hits is not None or a.total or (a.dice and not a.choice) for a in progress.answers)
        return f"{firer.name} at {target.name}" if firer and target and not rolled else ""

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
        if not (prompt and self.play.waiting and (judge := self.play.waiting.check)):
            return None
        try:
            check_points(self.book.table, path)
            if not isinstance(prompt, PutDown):
                aiming = self.yours and isinstance(prompt, Aim)
                return judge(Answer(point=path[-1] if path else None)) if aiming else None
            answer = Answer(paths=traced(prompt, path))
            check = judge(as_they_stand(self.book.table, prompt, self.parts.positions, answer))
        except Refused as problem:
            return Check(ok=False, text=str(problem))
        if isinstance(check, SecretCheck) and not self.yours:
            check = check.for_others
        hidden = sum(
            key in self.sightings and self.sightings[key].state in ("held", "gone") for key in self.asked_for
        )
        return (
            check.model_copy(update={"text": f"{check.text} The camera can't see {count(hidden, 'stand')}."})
            if hidden
            else check
        )

    def _stand_view(self, stand: Stand) -> StandView:
        sighting, card = self.sightings.get(stand.id), self.cards.get(stand.unit)
        own = card is not None and any(
            seat.key == self.seat and seat.side == card.side for seat in self.seats
        )
        # A stand that a camera once measured is held until it is seen again, as after a game is reopened.
        kept: Whereabouts = "held" if stand.place and not stand.place.by_hand else "hand"
        return StandView(
            id=stand.id,
            unit=stand.unit,
            size=stand.size,
            round=stand.round,
            oval=stand.oval,
            place=stand.place,
            state="unseen" if stand.place is None else sighting.state if sighting else kept,
            age=round(sighting.age) if sighting else 0,
            movable=self.seat == UMPIRE or own or (self.yours and stand.id in self.asked_for),
        )

    def _strays(self) -> list[Stray]:
        stands, action = self.book.table.stands, self.open_action
        # Their moves come up again when the open action is over.
        waiting = self.progress.declaration.unbooked if self.progress else ()
        return [
            Stray(unit=card.id, name=card.name, stands=keys, distance=max(self.astray[key] for key in keys))
            for card in self.summary.units
            # A rule may hold the acting unit part of the way along its path, as for fire while it passes.
            if not (action and action.unit == card.id)
            and not (self.is_moving(card.id) or card.id in waiting)
            and (keys := [key for key in self.astray if stands[key].unit == card.id])
        ]

    def _shows_secrets(self, log: list[Told]) -> bool:
        if self.seat != UMPIRE or self.state.result:
            return False
        # The umpire's own remarks are kept from the players in games that have no secrets too.
        told = any(line.only is not None and line.topic != "umpire" for line in log)
        asked = self.prompt is not None and self.prompt.secret
        return told or asked or _on_show(self.summary) != _on_show(self.rules.summary(self.state, PUBLIC))

    def _latest_marks(self) -> list[Mark]:
        """What the open action has shown so far, or else what the last one did."""
        lines = self.play.open_lines() if self.progress else self.play.recent[-1].lines
        return [mark for line in lines if line.open_to(self.seat) for mark in line.marks]

    def _tape(self) -> tuple[list[Mark], list[str]]:
        if self.focus.tape is None:
            return [], []
        try:
            found = self.parts.disputes.measure(self.seat, *self.focus.tape, self.focus.slop)
        except Refused as problem:
            return [], [str(problem)]
        value = findings.against(found.distance, found.error, None, self.play.settings.units).figure
        return [marks.line("tape", found.line, value)], [value, *findings.details(found)]

    def _summary(self) -> Summary:
        """While a question waits for another seat than the phase does, the banner names that one."""
        prompt, summary = self.prompt, self.summary
        asked = next((seat for seat in self.seats if prompt and seat.key == prompt.by), None)
        if not (prompt and asked) or prompt.secret or asked.key in summary.to_act or self.state.result:
            return summary
        doing = f"{asked.name} to {_ASKED_TO[prompt.kind]}"
        return summary.model_copy(
            update={"banner": banner(self.state.turn, summary.last_turn, doing), "doing": doing}
        )

    def _waiting(self) -> str:
        if not self.progress:
            return ""
        # Whose secret it is would itself be a secret, so the wait is put down to whoever is known to be acting.
        acting = self.progress.declaration.by
        awaited = self.prompt.by if self.prompt else UMPIRE if acting == self.seat else acting
        return f"Waiting for {next((seat.name for seat in self.seats if seat.key == awaited), 'the umpire')}"

    def _undo(self) -> Rewind:
        progress, last = self.progress, self.play.recent[-1]
        if progress:
            lines = self.play.open_lines()[progress.steps[-2].lines if len(progress.steps) > 1 else 0 :]
            label, drew = _open_label(progress), bool(self.play.run and self.play.run.drew_card)
        else:
            lines, label, drew = last.lines, last.label, last.drew_card
        if self._is_by_a_hidden_unit(progress):
            label = "The computer's last step"
        secret = any(line.reveals or line.only for line in lines if line.open_to(self.seat))
        warning = "This showed a secret, and undo can't make anyone forget it." if secret else ""
        if (
            not progress
            and self.state.result
            and not self.play.saved_game.state(last.parent or last.id).result
        ):
            warning = (
                "The game's end opened every secret to all, in the report and the replay. "
                "Undo can't make anyone forget them."
            )
        return Rewind(
            label=label, warning=warning or ("The card that was drawn goes back in the deck." if drew else "")
        )

    def _is_by_a_hidden_unit(self, progress: Progress | None) -> bool:
        """Whether the open action, or else the last, is. A lone player may undo it, but not read its label."""
        last = self.play.recent[-1]
        if self.seat == UMPIRE or (progress.declaration.by if progress else last.by) == self.seat:
            return False
        if not progress and last.parent is None:  # the set-up, which has no declaration
            return False
        action = (progress or self.play.journal.progress_of(last.id)).declaration.action
        return bool(action and action.unit and action.unit not in self.cards)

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
        return list(
            filter(None, [self.parts.trouble, restarted, *self.parts.positions.live_tracker.warnings])
        )

    def _spotlight(self, shown: Sequence[Mark]) -> list[tuple[float, float]]:
        action = self.open_action
        units = [action.unit, action.target] if action else []
        points = [
            stand.at.point for unit in units if unit in self.cards for stand in self.state.table.of(unit)
        ]
        return points + [
            point for mark in shown if mark.shape != "area" for run in mark.points for point in run
        ]


def _on_show(summary: Summary) -> object:
    cards = [(card.id, card.badges, [each for each in card.counters if each.shown]) for card in summary.units]
    return cards, summary.marks, summary.notices


def _open_label(progress: Progress) -> str:
    label = progress.declaration.label
    return f"The last answer in: {label}" if len(progress.steps) > 1 else label
