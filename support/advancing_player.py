"""A second yardstick for the computer player: it takes its best shot, or else advances, and does no more."""

from typing import Any

from battle.computer.player import Decision
from rules.kit.actions import Action, ToActivate, ToFight, ToLoad, ToMove, ToPass, ToProceed, ToStop
from rules.prompts import Aim, Answer, Asked, Call, Choose, PutDown
from rules.ruleset import RuleSet
from rules.state import State

MOST_TRIES = 4  # of one action in one phase


class AdvancingPlayer:
    def __init__(self, rules: RuleSet[Any], seat: str) -> None:
        self._rules, self._seat = rules, seat
        self._taken: list[tuple[str, str | None, str]] = []

    def decide(self, state: State) -> Decision | None:
        summary = self._rules.summary(state, self._seat)
        ready = [card.id for card in summary.units if card.ready]
        for unit in ready:
            legal = self._legal(state, unit)
            shots = [each for each in legal if each.shot and each.shot.legal]
            shots.sort(key=lambda each: each.shot.rank if each.shot else ())
            steps = [each for each in legal if isinstance(each.intent, ToActivate | ToMove | ToLoad)]
            for action in [*shots, *steps]:
                if self._taken.count(taken := (summary.banner, unit, action.key)) < MOST_TRIES:
                    self._taken.append(taken)
                    return Decision(action)
        rest = [each for unit in [None, *ready] for each in self._legal(state, unit)]
        rest.sort(
            key=lambda a: (not isinstance(a.intent, ToProceed | ToFight), not isinstance(a.intent, ToPass))
        )
        return Decision(rest[0]) if rest else None

    def answer(self, state: State, asked: Asked, action: Action | None) -> Answer | None:
        """A game's first proposal for a move is the one towards the objective, or else the nearest enemy."""
        match prompt := asked.prompt:
            case Choose() | Call():
                return Answer(choice=prompt.options[0].key)
            case PutDown():
                return Answer(places=prompt.proposals[0].places)
            case Aim():
                return Answer(point=prompt.proposal)
        return None

    def _legal(self, state: State, unit: str | None) -> list[Action]:
        offered = self._rules.actions(state, self._seat, unit)
        return [a for a in offered if a.by == self._seat and not (a.reasons or isinstance(a.intent, ToStop))]
