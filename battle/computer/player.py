"""One player for every game. It goes by typed intents, odds and the game's hints."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import shapely

from battle.computer.ground import Ground
from battle.computer.moves import Plan, best_move, best_of, charging
from battle.computer.outlook import Outlook
from battle.computer.temperaments import TEMPERAMENTS, TemperamentName
from rules.hints import Advice
from rules.kit.actions import (
    Action,
    ToActivate,
    ToChange,
    ToCharge,
    ToFight,
    ToFire,
    ToLoad,
    ToMove,
    ToPass,
    ToProceed,
    ToRally,
    ToStop,
    holding,
)
from rules.kit.formations import escorted
from rules.prompts import Aim, Answer, Asked, Call, Choose, PutDown
from rules.ruleset import RuleSet
from rules.state import State
from rules.table.moves import Places, part_way, put, straight_paths

SAVED_HIT = 0.05  # points for a hit that costs no loss, since it may still pin or shake
SAME_TARGET = 1.2  # how many times more a shot is worth at the unit that a friend has just shot at


@dataclass(frozen=True)
class Decision:
    action: Action
    reason: str = ""


class Player:
    """Plays one seat. Its choices follow from its seed and from what that seat may know."""

    def __init__(self, rules: RuleSet[Any], seat: str, temperament: TemperamentName, seed: int) -> None:
        self._rules, self._seat, self._seed = rules, seat, seed
        self._temperament = TEMPERAMENTS[temperament]
        self._done: set[tuple[str, str]] = set()  # each phase's banner, with a unit that has no more to do
        self._taken = Counter[tuple[str, str | None, str]]()  # by banner, unit and key
        self._plans: dict[str, Plan] = {}
        self._last_shot: Action | None = None
        self._targets: dict[str | None, str | None] = {}  # of each unit's last shot

    def decide(self, state: State) -> Decision | None:
        """Its next action, or None if it has none. It never starts or stops a game."""
        outlook = self._outlook(state)
        if not state.turn:
            self._taken.clear()  # it is asked whether it has anything to do before it is asked to do it
            return self._best(outlook, [each for card in outlook.own for each in outlook.actions(card.id)])
        phase, general = outlook.summary.banner, _legal(outlook.actions(None))
        if decision := self._best(outlook, [each for each in general if not each.unit]):
            return decision
        ready = [card.id for card in outlook.own if card.ready]
        for unit in (unit for unit in ready if (phase, unit) not in self._done):
            if decision := self._best(outlook, outlook.actions(unit)):
                return decision
            self._done.add((phase, unit))
        return next((Decision(action) for action in _last_resorts(outlook, general, ready)), None)

    def answer(self, state: State, asked: Asked, action: Action | None) -> Answer | None:
        """To a prompt of any open action. None for dice and cards."""
        match prompt := asked.prompt:
            case Choose():
                return Answer(choice=self._outlook(state).hints.choice(prompt) or prompt.options[0].key)
            case Call():
                return Answer(choice="measured")
            case Aim():
                return Answer(point=prompt.proposal)
            case PutDown():
                choices = self._places(state, asked, prompt, action)
                return Answer(places=next(choices, prompt.proposals[0].places))
        return None

    def _outlook(self, state: State) -> Outlook:
        return Outlook(self._rules, state, self._seat, self._temperament)

    def _whims(self, outlook: Outlook, about: str) -> random.Random:
        """The same each time, so that a game that is reopened in mid-move shows the same move."""
        return random.Random(f"{self._seed} {outlook.turn} {about}")

    def _best(self, outlook: Outlook, actions: Sequence[Action]) -> Decision | None:
        rated = [
            (
                advice.points * self._whims(outlook, action.key).gauss(1, self._temperament.whim),
                action,
                advice,
            )
            for action in _legal(actions)
            if self._taken[outlook.summary.banner, action.unit, action.key] < _most_tries(action)
            if (advice := outlook.hints.advice(action) or self._rate(outlook, action, actions)).points > 0
        ]
        if not rated:
            return None
        # A move's points are what it gains over staying to fire, so it comes before any shot.
        if any(isinstance(each.intent, ToMove) and each.intent.free for _, each, _ in rated):
            shot = max((points for points, each, _ in rated if each.shot), default=0.0)
            rated = [(points + shot * isinstance(each.intent, ToMove), each, a) for points, each, a in rated]
        _, action, advice = max(rated, key=lambda each: each[0])
        self._taken[outlook.summary.banner, action.unit, action.key] += 1
        if action.shot:
            self._last_shot, before = action, self._targets.get(action.unit)
            self._targets[action.unit] = action.target
            if before == action.target:
                return Decision(action)  # it has said why already
        who = outlook.cards[action.unit].name if action.unit in outlook.cards else outlook.seat_name
        return Decision(action, advice.purpose and f"{who} will {advice.purpose}.")

    def _rate(self, outlook: Outlook, action: Action, others: Sequence[Action]) -> Advice:
        match action.intent, action.unit:
            case ToFire(target=str(target)), _ if action.shot:
                last = self._last_shot
                massed = last is not None and last.target == target and last.unit != action.unit
                points = _shot_points(outlook, action) * (SAME_TARGET if massed else 1)
                return Advice(points, _firing(outlook, action, others, massed=massed))
            case ToCharge(target=target, chance=chance), str(unit):
                return Advice(chance * outlook.charge_points(unit, target), charging(outlook, unit, target))
            case ToMove(free=True, allowance=allowance), str(unit):
                return self._rate_move(outlook, unit, allowance, others)
            case ToActivate() | ToRally() | ToFight(), str():
                return Advice(1.0)
            case ToLoad(), _:
                return Advice(0.5)
        return Advice(0.0)

    def _rate_move(
        self, outlook: Outlook, unit: str, allowance: float | None, others: Sequence[Action]
    ) -> Advice:
        if (move := outlook.move(unit, allowance)) is None:  # it will choose once the dice are rolled
            goal = outlook.profile(unit).goal
            if (
                goal
                and outlook.table.of(unit)
                and not goal.ground.covers(shapely.Point(outlook.place(unit).point))
            ):
                return Advice(1.0, goal.purpose)
            return Advice(0.0)
        shot_here = max((_shot_points(outlook, each) for each in others if each.shot), default=None)
        if plan := best_move(outlook, move, shot_here, self._whims(outlook, unit)):
            self._plans = {unit: plan}
        return Advice(plan.points, plan.purpose) if plan else Advice(0.0)

    def _places(self, state: State, asked: Asked, prompt: PutDown, action: Action | None) -> Iterator[Places]:
        """Those that the rule accepts, the best first."""

        def accepted(places: Places) -> bool:
            return not asked.check or asked.check(Answer(places=places)).ok

        offered = filter(accepted, (proposal.places for proposal in prompt.proposals))
        unit, intent = (action.unit, action.intent) if action else (None, None)
        stands = [stand for stand in prompt.stands if stand.unit == unit and stand.place]
        if (
            unit
            and stands
            and isinstance(intent, ToMove)
            and intent.free
            and not (prompt.forced or prompt.arrival)
        ):
            if plan := self._plans.pop(unit, None):
                escorts = [stand for stand in prompt.stands if stand.unit != unit and stand.place]
                paths = straight_paths(stands, put(stands, plan.places))
                # Dice may have given it less of a move than it hoped for.
                shorter = (part_way(stands, plan.places, paths, share) for share in (1, 0.8, 0.6, 0.4))
                yield from filter(accepted, (escorted(stands, escorts, places) for places in shorter))
            if plan := best_of(Ground(self._outlook(state), unit, None), list(offered)):
                yield plan.places
        yield from offered


def _legal(actions: Sequence[Action]) -> list[Action]:
    return [each for each in actions if not each.reasons and not isinstance(each.intent, ToStop)]


def _most_tries(action: Action) -> int:
    """In one phase. An action can come to nothing and be offered again, as a change does for want of room."""
    return 1 if isinstance(action.intent, ToChange) or (action.moves and not action.unit) else 4


def _last_resorts(outlook: Outlook, general: list[Action], ready: list[str]) -> Iterator[Action]:
    """With nothing worth doing, it carries the game on, or passes, or does whatever it must."""
    steps = [each for each in general if isinstance(each.intent, ToProceed | ToFight | ToActivate)]
    yield from (step for step in steps if outlook.hints.advice(step) is None)
    yield from (each for each in general if isinstance(each.intent, ToPass))
    for unit in ready:
        yield from sorted(_legal(outlook.actions(unit)), key=lambda each: not isinstance(each.intent, ToPass))
    yield from general


def _shot_points(outlook: Outlook, action: Action) -> float:
    """Whether or not it is the moment to fire. Hits beyond those that would finish a unit count for little."""
    if not (action.shot and action.shot.legal and action.target in outlook.cards):
        return 0.0
    losses = action.shot.expected_losses
    shaken = SAVED_HIT * max(action.shot.expected_hits - losses, 0) * bool(losses)
    return min(losses, outlook.endures(action.target) + 0.2 * losses) * outlook.worth(action.target) + shaken


def _firing(outlook: Outlook, action: Action, others: Sequence[Action], *, massed: bool) -> str:
    """A reason is given only where there was a choice of targets."""
    shots = {each.target: each.shot.expected_losses for each in reversed(_legal(others)) if each.shot}
    if len(shots) < 2 or action.target not in outlook.cards or not action.unit:
        return ""
    whys = {
        "that ground must be cleared": outlook.table.of(action.target)
        and outlook.holds_goal(action.target, action.unit),
        "a little more will finish the job": outlook.profile(action.target).left < 0.5,
        "fire tells when it is massed": massed,
        "it is the best shot": shots[action.target] == max(shots.values()),
    }
    why = next(iter(holding(whys)), "that is the loss that would hurt most")
    return f"fire on {outlook.cards[action.target].name}: {why}"
