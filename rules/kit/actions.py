"""What a seat may declare. An action's key and label are for people and scripts; code goes by its intent."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self, TypeVar

from pydantic import BaseModel, Field

from rules.marks import Mark
from rules.offers import UNSEEN, Shot
from rules.story import UMPIRE
from rules.table.table import Table

Held = TypeVar("Held")


class ToMove(BaseModel, frozen=True):
    does: Literal["move"] = "move"
    allowance: float | None = None  # inches on the best ground; None where dice decide, or it differs by unit
    free: bool = True  # False where the rules say which way
    units: list[str] = []  # where several move at once


class ToCharge(BaseModel, frozen=True):
    does: Literal["charge"] = "charge"
    target: str
    allowance: float  # inches on the best ground
    chance: float = 1.0  # of reaching, where dice decide how far it goes


class ToChange(BaseModel, frozen=True):
    """Formation, facing, mounts and the like."""

    does: Literal["change"] = "change"
    to: str


class ToActivate(BaseModel, frozen=True):
    """The roll that says what a unit may do."""

    does: Literal["activate"] = "activate"


class ToFire(BaseModel, frozen=True):
    does: Literal["fire"] = "fire"
    weapon: str
    target: str | None = None  # None where a question will ask for it


class ToLoad(BaseModel, frozen=True):
    does: Literal["load"] = "load"
    ammunition: str | None = None  # None to go on with what was begun
    rounds: int = 1


class ToFight(BaseModel, frozen=True):
    """One melee, or with no units named, all of them."""

    does: Literal["fight"] = "fight"
    attacker: str | None = None
    defender: str | None = None


class ToRally(BaseModel, frozen=True):
    does: Literal["rally"] = "rally"
    method: str = ""


class ToHelp(BaseModel, frozen=True):
    """Such as leading a unit, supplying it, or serving its gun."""

    does: Literal["help"] = "help"
    helper: str
    helped: str


class ToPass(BaseModel, frozen=True):
    """A unit does nothing, or with no unit, a seat does nothing more in this phase."""

    does: Literal["pass"] = "pass"


class ToProceed(BaseModel, frozen=True):
    """The next step in the sequence of play, such as starting the game or drawing a card."""

    does: Literal["proceed"] = "proceed"


class ToStop(BaseModel, frozen=True):
    does: Literal["stop"] = "stop"


class ToDoOther(BaseModel, frozen=True):
    """Something that only one game has. The action's kind says what."""

    does: Literal["other"] = "other"


_Moving = ToMove | ToCharge | ToChange | ToActivate
Intent = Annotated[
    _Moving | ToFire | ToLoad | ToFight | ToRally | ToHelp | ToPass | ToProceed | ToStop | ToDoOther,
    Field(discriminator="does"),
]


class Action(BaseModel, frozen=True):
    key: str  # the same action has the same key whenever it is offered
    kind: str  # the rule set's own word, such as "move"
    label: str
    by: str  # the seat that declares it
    unit: str | None = None
    target: str | None = None
    detail: str = ""
    reasons: list[str] = []  # why it is illegal; the umpire may still allow it
    impossible: bool = False  # not even the umpire can, as with firing an empty gun
    moves: bool = False  # the unit starts where the rules last left it, even if it was moved early
    along: list[str] = []  # other units that move with it, such as an attached leader
    shot: Shot | None = None
    marks: list[Mark] = []  # drawn while it is being considered
    intent: Intent | None = None  # None only as stored in format 1

    @property
    def allowed(self) -> bool:
        """Of an action that is being played: it has the umpire's leave to break the rules."""
        return bool(self.reasons)


@dataclass(frozen=True)
class Actor:
    """A seat or one of its units, with what holds for every action that it is offered."""

    by: str
    unit: str | None = None
    along: Sequence[str] = ()
    barred: Sequence[str] = ()  # follows each action's own reasons
    impossible: bool = False

    def once_seen(self, table: Table, name: str) -> Self:
        """The same unit, for actions that cannot be taken until one of its stands has a place."""
        if table.of(self.unit or ""):
            return self
        return replace(self, barred=[*self.barred, UNSEEN.format(name)], impossible=True)

    def offer(
        self,
        intent: Intent,
        kind: str,
        label: str,
        reasons: Sequence[str] = (),
        detail: str = "",
        *,
        terms: Sequence[str] = (),
        impossible: bool = False,
        shot: Shot | None = None,
        marks: Sequence[Mark] = (),
    ) -> Action:
        """`terms` tell this action's key from those of others of its kind."""
        moves = isinstance(intent, _Moving)
        return Action(
            key=":".join([kind, *terms]),
            kind=kind,
            label=label,
            by=self.by,
            unit=self.unit,
            target=intent.target if isinstance(intent, ToFire | ToCharge) else None,
            detail=detail,
            reasons=[*reasons, *self.barred],
            impossible=impossible or self.impossible,
            moves=moves,
            along=list(self.along) if moves else [],
            shot=shot,
            marks=list(marks),
            intent=intent,
        )

    def fire(
        self,
        shot: Shot,
        label: str,
        reasons: Sequence[str],
        detail: str = "",
        *,
        impossible: bool = False,
        marks: Sequence[Mark] = (),
        one_weapon: bool = False,
    ) -> Action:
        """The key leaves the weapon out where units have only `one_weapon`."""
        intent = ToFire(weapon=shot.weapon, target=shot.target)
        terms = [shot.target] if one_weapon else [shot.weapon, shot.target]
        return self.offer(
            intent, "fire", label, reasons, detail, terms=terms, impossible=impossible, shot=shot, marks=marks
        )

    def start(self, reasons: Sequence[str] = ()) -> Action:
        return self.offer(ToProceed(), "start", "Start the game", reasons)

    def move_together(self, units: Sequence[str]) -> list[Action]:
        """Offered only where it saves a tap."""
        label, detail = "Move several units", "Move them all, then confirm once"
        return [self.offer(ToMove(units=list(units)), "moves", label, (), detail)] if len(units) > 1 else []


def stop(reason: str) -> Action:
    """It has a reason against it, so that it is never one tap away."""
    return Actor(UMPIRE).offer(ToStop(), "stop", "Stop the game", [reason])


def best_first(actions: Iterable[Action]) -> list[Action]:
    """Shots that may be taken now, by their expected hits, and then the rest."""
    return sorted(actions, key=lambda action: (bool(action.reasons), action.shot.rank if action.shot else ()))


def for_seat(seat: str, actions: Iterable[Action]) -> list[Action]:
    return [action for action in actions if seat in (UMPIRE, action.by)]


def holding(conditions: Mapping[Held, object]) -> list[Held]:
    """Those reasons, badges or rulings whose conditions hold."""
    return [each for each, holds in conditions.items() if holds]
