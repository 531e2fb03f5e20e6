"""Whole games with nobody at the table, and no journal, view or overlay."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from battle.computer.player import Decision, Player
from battle.live.chance import by_chance
from battle.live.recent import Recent
from rules import caching, engine
from rules.errors import Refused
from rules.kit.actions import Action, ToProceed
from rules.offers import Summary, UnitCard
from rules.prompts import Answer, Asked
from rules.ruleset import RuleSet
from rules.state import State
from rules.story import UMPIRE
from rules.table.table import Table

MOST_ACTIONS = 5000  # after which a game that has no last turn counts as drawn


@dataclass(frozen=True)
class Outcome:
    winner: str | None
    turns: int
    losses: dict[str, int]  # by side


class _ExactTable(Table):
    """Nothing is measured in a simulated game, so there are no close calls to look for, which is slow."""

    @property
    def in_doubt(self) -> bool:
        return False

    def leaning(self, lean: int) -> Table:
        return self


class Played(NamedTuple):
    decision: Decision
    run: engine.Run[Any]
    summary: Summary  # afterwards, for the seat that acted


class Plays(Protocol):
    def decide(self, state: State) -> Decision | None: ...

    def answer(self, state: State, asked: Asked, action: Action | None) -> Answer | None: ...


def outcome(
    rules: RuleSet[Any], state: State, by_side: Mapping[str, Callable[[str], Plays]], seed: int
) -> Outcome:
    losses, before, cards = Counter[str](), Counter[str](), dict[str, UnitCard]()
    # Caches of its own, as a live game has. Those of a hundred games stall the garbage collector for a second.
    with caching.using({}):
        for _, run, summary in play_game(rules, state, by_side, seed):
            cards |= {card.id: card for card in summary.units}
            state, now = run.state, Counter[str]()
            for card in cards.values():
                now[card.side] += card.strength
            # Action by action, so that newcomers hide no losses.
            losses, before = losses + (before - now), now
    return Outcome(state.result.winner if state.result else None, state.turn, dict(losses))


def play_game(
    rules: RuleSet[Any], state: State, by_side: Mapping[str, Callable[[str], Plays]], seed: int
) -> Iterator[Played]:
    """Each action, played out. `by_side` makes the player of a seat, for the sides that the computer doesn't play."""
    dice, players = random.Random(seed), dict[tuple[str, str], Plays]()

    def player(seat: str) -> Plays:
        side = next(
            (each.side for each in rules.seats(state) if each.key == seat), ""
        )  # a seat can change sides
        if (seat, side) not in players:
            players[seat, side] = (
                by_side[side](seat) if side in by_side else Player(rules, seat, "steady", seed)
            )
        return players[seat, side]

    # A seat mostly acts again, and then needs the summary that told so.
    rules = replace(rules, summary=Recent(rules.summary, 1))
    state = state.on(_ExactTable(state.table.size, state.table.terrain, state.table.stands))
    summary = rules.summary(state, UMPIRE)
    for _ in range(MOST_ACTIONS):
        if state.result:
            return
        decision = _next(state, summary, player) if state.turn else _opening(rules, state, seed)

        def supply(asked: Asked, state: State = state, action: Action = decision.action) -> Answer | None:
            return by_chance(asked.prompt, dice) or player(asked.prompt.by).answer(state, asked, action)

        run = engine.run(state, engine.declared(rules, decision.action, {}), [], supply)
        state, summary = run.state, rules.summary(run.state, decision.action.by)
        yield Played(decision, run, summary)


def _next(state: State, summary: Summary, player: Callable[[str], Plays]) -> Decision:
    for seat in summary.to_act:
        if decision := player(seat).decide(state):
            return decision
    raise AssertionError(f"Dead end: {summary.banner}")


def _opening(rules: RuleSet[Any], state: State, seed: int) -> Decision:
    """Whatever must be done before the game can start, and then its start."""
    for seat in rules.seats(state):
        if decision := Player(rules, seat.key, "steady", seed).decide(state):
            return decision
    start = next(each for each in rules.actions(state, UMPIRE, None) if isinstance(each.intent, ToProceed))
    if start.reasons:
        raise Refused(f"The game can't start. {' '.join(start.reasons)}")
    return Decision(start)
