"""Tries a unit's ways of moving on a fork of the game, with no dice, to see what booking each would do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from battle.live.play import Play, rule_of
from battle.live.recent import Recent
from battle.live.seat_requests import label_of
from battle.live.wire import Wait
from battle.saved.entries import Declaration, Progress
from rules import engine
from rules.errors import Refused
from rules.kit.actions import Action, ToMove
from rules.prompts import Answer, Asked, Call, Choose, PutDown
from rules.ruleset import RuleSet
from rules.state import State
from rules.story import PUBLIC, UMPIRE
from rules.table.moves import Places
from rules.table.rulings import Ruling


@dataclass(frozen=True)
class Moment:
    """The game just before a move, with the mover at its start."""

    head: int
    state: State
    places: Places
    unbooked: frozenset[str]  # other units that have left their places
    rulings: Sequence[Ruling]


class Way:
    """One action by which a unit moves, declared and run as far as its first question."""

    def __init__(self, play: Play, moment: Moment, declaration: Declaration, action: Action) -> None:
        self.moment, self.declaration, self.action = moment, declaration, action
        self._play = play

    @cached_property
    def asked(self) -> Asked | None:
        run = tried(self._play, self.moment.state, Progress(declaration=self.declaration))
        return run.waiting if run else None

    @property
    def putting(self) -> PutDown | None:
        """Its first question, if that is where the unit's stands go."""
        prompt = self.asked.prompt if self.asked else None
        own = isinstance(prompt, PutDown) and any(
            s.unit == self.action.unit and s.place for s in prompt.stands
        )
        return prompt if own and isinstance(prompt, PutDown) and not prompt.arrival else None


class Ways:
    """A unit's ways are the same all through a drag, and slow to find."""

    def __init__(self, play: Play) -> None:
        self._play = play
        self._found = Recent(self._find, 24)

    def of(self, unit: str, moment: Moment) -> list[Way]:
        """Legal or not, in the order that they are offered."""
        return self._found(unit, moment, self._play.settings)

    def _find(self, unit: str, moment: Moment, _settings: object) -> list[Way]:
        rules, settings = self._play.rules, self._play.settings
        state = moment.state.on(moment.state.table.following(moment.places).with_disputes(moment.rulings))
        cards, ways = rules.summary(state, UMPIRE).units, []
        for action in rules.actions(state, UMPIRE, unit):
            if action.moves and not action.impossible and unit in (action.unit, *action.along):
                declaration = Declaration(
                    label=label_of(action, cards),
                    by=action.by,
                    action=action,
                    places=moment.places,
                    flag_moves=settings.flag_moves,
                    unbooked=sorted(moment.unbooked - escorts(rules, state, action, moment.unbooked)),
                    habits=settings.habits,
                    rulings=[ruling for ruling in moment.rulings if state.table.still_at(ruling.places)],
                )
                ways.append(Way(self._play, moment, declaration, action))
        return ways


def escorts(rules: RuleSet[Any], state: State, action: Action, among: frozenset[str]) -> set[str]:
    """Those of these units that go with an action's own, having no move by themselves."""
    return {
        unit
        for unit in among.intersection(action.along)
        if not any(isinstance(a.intent, ToMove) and not a.reasons for a in rules.actions(state, UMPIRE, unit))
    }


def tried(
    play: Play, state: State, progress: Progress, given: Sequence[Answer] = ()
) -> engine.Run[Any] | None:
    """An action run on with these answers, each checked afresh, up to the first that it lacks. None if refused."""
    left = [answer for answer in given if not answer.unasked]

    def supply(asked: Asked) -> Answer | None:
        if isinstance(asked.prompt, Call):
            return (
                Answer(choice="measured", unasked=True) if play.settings.close_calls == "measured" else None
            )
        return left.pop(0) if left else None

    try:
        return engine.run(state, rule_of(play.rules, progress.declaration), progress.answers, supply)
    except Refused:
        return None


def wait_for(
    rules: RuleSet[Any], state: State, prompt: PutDown, answer: Answer, run: engine.Run[Any], told: int = 0
) -> Wait | None:
    """Why putting stands down so needs a player's word. `run` is what follows, and its lines are new from `told`."""
    ends, following = answer.places or {}, run.waiting.prompt if run.waiting else None
    stands = [stand for stand in prompt.stands if stand.place and stand.id in ends]
    paths = {s.id: [s.at.point, *answer.paths.get(s.id, ())[1:-1], ends[s.id].point] for s in stands}
    after = [replace(stand, place=ends[stand.id]) for stand in stands]
    # Waiting only where there really is a secret would give it away.
    if after and rules.may_reveal(rules.known_to(state, PUBLIC), after, paths):
        return "secret"
    if _ends_turn(rules, state, run.state, {stand.unit for stand in stands}):
        return "turn"
    if (following and following.secret) or any(
        line.reveals or line.only is not None for line in run.lines[told:]
    ):
        return "secret"
    return None if following is None or isinstance(following, Choose | PutDown) else "dice"


def _ends_turn(rules: RuleSet[Any], before: State, after: State, movers: set[str]) -> bool:
    if after.result or after.turn != before.turn:
        return True
    was, now = rules.summary(before, PUBLIC), rules.summary(after, PUBLIC)
    sides = {card.side for card in was.units if card.id in movers}
    seats = {seat.key for seat in rules.seats(before) if seat.side in sides}
    if seats.isdisjoint(was.to_act) or not seats.isdisjoint(now.to_act):
        return False
    others = any(card.ready and card.side in sides and card.id not in movers for card in was.units)
    return not (was.alternating and others)
