"""The only way in which dice, cards, choices and measurements reach a rule.

Each method returns the next recorded answer. Where there is none, it suspends the action, which is run
again from its start once the answer has come. So a rule is written straight through, with plain loops.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypedDict, TypeVar, Unpack

from rules import odds
from rules.charts import Chart, club_titles, house_titles
from rules.errors import Refused
from rules.marks import Mark
from rules.prompts import (
    Aim,
    Answer,
    Asked,
    Call,
    Check,
    Choose,
    Draw,
    Habits,
    Option,
    Prompt,
    Proposal,
    PutDown,
    Roll,
    vet,
)
from rules.shares import evenly
from rules.state import State
from rules.story import UMPIRE, Die, Line, Luck, Topic
from rules.table.pieces import Point, Stand
from rules.table.rulings import Ruling
from rules.table.table import Table
from rules.words import inches

Supply = Callable[[Asked], Answer | None]
Verdict = TypeVar("Verdict", bound=Hashable)

_CHOICES = {"measured": None, "for": True, "against": False}
_LEANS = {None: 0, True: 1, False: -1}


class AboutRoll(TypedDict, total=False):
    """What a rule may add to a `Roll`, for the voice, the TV and the keypad."""

    brief: str
    plus: int
    passing: list[int]
    again: list[int]
    labels: list[str]
    allocates: bool


class Suspended(Exception):
    """The action waits for an answer."""

    def __init__(self, asked: Asked) -> None:
        self.asked = asked


class Outdated(Exception):
    """A recorded answer is to a question that the rules no longer ask."""


@dataclass(frozen=True)
class Placement:
    """Stands as they were put down."""

    table: Table  # with them in their new places
    stands: tuple[Stand, ...]
    paths: dict[str, list[Point]]  # the centre's path from start to end, of each that had a start
    seen: frozenset[str]  # those whose paths were seen or traced, not just assumed straight
    absent: frozenset[str] = frozenset()  # those taken off, or whose places are in view and empty


def is_close(table: Table, verdict: Callable[[Table], Hashable]) -> bool:
    """Whether the measuring error could change a verdict."""
    return table.in_doubt and verdict(table.leaning(1)) != verdict(table.leaning(-1))


class Ask:
    def __init__(
        self, state: State, recorded: Sequence[Answer] = (), supply: Supply = lambda _: None
    ) -> None:
        self.answers = list(recorded)
        self.lines: list[Line] = []
        self.drew_card = False
        self.seats: Mapping[str, str] = {}  # the seat that answers for a side, where its key is another
        self.habits = Habits()
        self._state, self._supply, self._asked = state, supply, 0
        # Dice wait here for the next line, secret ones for the next secret line.
        self._dice: dict[bool, list[Die]] = {False: [], True: []}
        self._luck: list[Luck] = []

    def say(
        self,
        text: str,
        topic: Topic = "note",
        *,
        rule: str = "",
        rulings: Sequence[int] = (),
        charts: Sequence[Chart] = (),
        units: Sequence[str] = (),
        marks: Sequence[Mark] = (),
        weight: float = 0.0,
        luck: Sequence[Luck] = (),
        only: Sequence[str] | None = None,
        reveals: bool = False,
        minor: bool = False,
        brief: str = "",
    ) -> None:
        """Add a line to the log, with the dice rolled since the last one. `charts` are those that decided it."""
        secret = only is not None
        dice, self._dice[secret] = self._dice[secret], []
        if not secret:
            luck, self._luck = [*self._luck, *luck], []
        self.lines.append(
            Line(
                text=text,
                topic=topic,
                rule=rule,
                rulings=list(rulings),
                house=house_titles(charts),
                club=club_titles(charts),
                dice=dice,
                luck=list(luck),
                marks=list(marks),
                units=list(units),
                weight=weight,
                only=None if only is None else [self.seats.get(seat, seat) for seat in only],
                reveals=reveals,
                minor=minor,
                brief=brief,
            )
        )

    def roll(
        self,
        text: str,
        by: str,
        count: int = 1,
        sides: int = 6,
        *,
        rule: str = "",
        secret: bool = False,
        marks: Sequence[Mark] = (),
        **about: Unpack[AboutRoll],
    ) -> list[int]:
        """Roll dice. No dice, or dice of one side, need no asking."""
        if count == 0 or sides == 1:
            return [1] * count
        prompt = Roll(
            text=text, by=by, rule=rule, secret=secret, marks=list(marks), count=count, sides=sides, **about
        )
        scores = self._answer(prompt, f"{count}d{sides}").dice or []
        if not (prompt.allocates and self.habits.app_casualties):
            self._dice[secret] += [Die(sides=sides, score=score) for score in scores]
        return scores

    def total(
        self, text: str, by: str, count: int, sides: int = 6, *, rule: str = "", **about: Unpack[AboutRoll]
    ) -> int:
        """Roll dice for their sum, which players may enter alone."""
        if count < 2:
            return sum(self.roll(text, by, count, sides, rule=rule, **about))
        prompt = Roll(text=text, by=by, rule=rule, count=count, sides=sides, total_is_enough=True, **about)
        answer = self._answer(prompt, f"{count}d{sides}")
        self._dice[False] += [Die(sides=sides, score=score) for score in answer.dice or []]
        return sum(answer.dice or [answer.total or 0])

    def die(
        self,
        text: str,
        by: str,
        sides: int = 6,
        *,
        rule: str = "",
        secret: bool = False,
        marks: Sequence[Mark] = (),
        **about: Unpack[AboutRoll],
    ) -> int:
        return self.roll(text, by, 1, sides, rule=rule, secret=secret, marks=marks, **about)[0]

    def hits(
        self,
        text: str,
        by: str,
        needs: Sequence[int],
        sides: int = 6,
        *,
        side: str | None,
        rule: str = "",
        marks: Sequence[Mark] = (),
        each: bool = False,
        again: Sequence[int] = (),
        counted: str = "hits",
        brief: str = "",
    ) -> tuple[int, list[int]]:
        """Roll a die for each score needed, counting towards a side's luck. Gives the hits and the dice.

        Players may enter the count alone, leaving no dice, unless `each` says that it matters which die hit.
        """
        if not needs:
            return 0, []
        prompt = Roll(
            text=text,
            by=by,
            rule=rule,
            marks=list(marks),
            count=len(needs),
            sides=sides,
            needs=list(needs),
            count_is_enough=not each,
            again=list(again),
            counted=counted,
            brief=brief,
        )
        answer = self._answer(prompt, f"{len(needs)}d{sides}")
        scores = answer.dice or []
        dice = [
            Die(sides=sides, score=score, hit=score >= need)
            for score, need in zip(scores, needs, strict=False)
        ]
        count = sum(bool(die.hit) for die in dice) if dice else answer.hits or 0
        chances = [float(odds.chance(need, sides, again)) for need in needs]
        self._dice[False] += dice
        if side is not None:
            variance = sum(p * (1 - p) for p in chances)
            self._luck.append(Luck(side=side, expected=sum(chances), got=count, variance=variance))
        return count, scores

    def draw(
        self,
        text: str,
        by: str,
        cards: Mapping[str, str],
        *,
        rule: str = "",
        copies: Mapping[str, int] | None = None,
    ) -> str:
        """Draw one of the cards left, given as key and name. With `copies` of each, they are in a bag."""
        options = [
            Option(key=key, label=name, copies=(copies or {}).get(key, 1)) for key, name in cards.items()
        ]
        card = self._answer(Draw(text=text, by=by, rule=rule, options=options, bag=bool(copies))).choice or ""
        self.drew_card = True
        return card

    def choose(
        self,
        text: str,
        by: str,
        options: Mapping[str, str],
        *,
        rule: str = "",
        secret: bool = False,
        marks: Sequence[Mark] = (),
        waived: str | None = None,
    ) -> str:
        """Choose among options given as key and label, the likeliest first. A single option needs no asking."""
        if len(options) == 1:
            return next(iter(options))
        prompt = Choose(
            text=text,
            by=by,
            rule=rule,
            secret=secret,
            marks=list(marks),
            options=_options(options),
            waived=waived,
        )
        return self._answer(prompt).choice or ""

    def point(
        self,
        text: str,
        by: str,
        proposal: Point,
        check: Callable[[Point], Check],
        *,
        rule: str = "",
        secret: bool = False,
        marks: Sequence[Mark] = (),
    ) -> Point:
        """Have a point picked on the table."""
        prompt = Aim(text=text, by=by, rule=rule, secret=secret, marks=list(marks), proposal=proposal)
        return self._answer(prompt, check=lambda answer: check(answer.point or proposal)).point or proposal

    def place(
        self,
        text: str,
        by: str,
        stands: Sequence[Stand],
        proposals: Sequence[Proposal],
        check: Callable[[Placement], Check],
        *,
        rule: str = "",
        secret: bool = False,
        marks: Sequence[Mark] = (),
        forced: bool = False,
        arrival: bool = False,
    ) -> Placement:
        """Have stands moved or put down, and take their new places into the state's table.

        For an arrival, `stands` are new and untagged. Spares may be put down instead, and share the figures.
        """
        prompt = PutDown(
            text=text,
            by=by,
            rule=rule,
            secret=secret,
            marks=list(marks),
            stands=list(stands),
            proposals=list(proposals),
            forced=forced,
            arrival=arrival,
        )
        table = self._state.table

        def checked(answer: Answer) -> Check:
            placement = _placement(table, prompt, answer)
            return check(placement) if placement.stands else Check(ok=False, text="No stand is down yet.")

        placement = _placement(table, prompt, self._answer(prompt, check=checked))
        if arrival and not placement.stands:
            raise Refused("No stand is down yet. Not even the umpire can bring on a unit without one.")
        self._state.table = placement.table
        return placement

    def settle(
        self,
        text: str,
        verdict: Callable[[Table], Verdict],
        describe: Callable[[Verdict], str],
        *,
        rule: str = "",
        distance: float | None = None,
        error: float = 0.0,
        marks: Sequence[Mark] = (),
        between: tuple[str, str] | None = None,
    ) -> Table:
        """The table to measure on. Where the error could change the verdict, that takes a close call.

        A call `between` two units holds until either moves, so the same question is not asked again.
        """
        table = self._state.table
        if not is_close(table, verdict):
            return table
        if between and (held := table.ruling("call", *between, about=rule)):
            table = table.leaning(_LEANS[held.yes])
            said = f"Close call. {text} The earlier ruling holds: {describe(verdict(table))}."
            self.say(said, "verdict", rule=rule, marks=marks, minor=True)
            return table
        labels = {key: describe(verdict(table.leaning(_LEANS[yes]))) for key, yes in _CHOICES.items()}
        labels["measured"] = f"As measured: {labels['measured']}"
        prompt = Call(
            text=text,
            by=UMPIRE,
            rule=rule,
            marks=list(marks),
            options=_options(labels),
            distance=distance,
            error=error,
            between=between,
        )
        answer = self._answer(prompt)
        ruling = Ruling("call", between or ("", ""), table.places_of(*between or ()), about=rule)
        if answer.tape is not None and distance is not None:
            correction, reading = answer.tape - distance, inches(answer.tape, 2)
            earlier = table.ruling("range", *ruling.units)
            total = correction + (earlier.correction if earlier else 0.0)
            rulings = [
                ruling,
                replace(ruling, matter="range", correction=total, about="", taped=not answer.by_eye),
            ]
            table, how = (
                replace(table, taped=correction),
                f"Set by eye to {reading}" if answer.by_eye else f"The tape reads {reading}",
            )
            marks = [
                mark.model_copy(update={"text": reading}) if mark.shape == "line" and mark.text else mark
                for mark in marks
            ]
        else:
            yes = _CHOICES[answer.choice or "measured"]
            table, rulings = table.leaning(_LEANS[yes]), [replace(ruling, yes=yes)]
            how = "Taken as measured" if yes is None else "The umpire rules"
            if yes is None and distance is not None:
                how += f", {inches(distance, 2)}"
            if answer.dice:
                self._dice[False].append(Die(sides=6, score=answer.dice[0]))
                how = f"A die decides ({answer.dice[0]})"
        if between:
            self._state.table = self._state.table.with_rulings([*self._state.table.rulings, *rulings])
        self.say(f"Close call. {text} {how}: {describe(verdict(table))}.", "verdict", rule=rule, marks=marks)
        if answer.unasked:
            self.lines[-1] = self.lines[-1].model_copy(update={"call": self._asked - 1})
        return table

    def _answer(
        self, prompt: Prompt, form: str = "", check: Callable[[Answer], Check] | None = None
    ) -> Answer:
        key = ":".join(filter(None, (str(self._asked), prompt.kind, prompt.rule, form)))
        by = self.seats.get(prompt.by, prompt.by)
        if self._asked < len(self.answers):
            answer = self.answers[self._asked]
            try:
                vet(prompt, answer)
            except Refused:
                raise Outdated from None
            if answer.key != key:
                raise Outdated
        else:
            answer = self._fresh(Asked(prompt.model_copy(update={"key": key, "by": by}), check))
            self.answers.append(answer)
        self._asked += 1
        if answer.allow and check and not (found := check(answer)).ok:
            self.say(f"The umpire allows it: {found.text}", "umpire", only=[by] if prompt.secret else None)
        return answer

    def _fresh(self, asked: Asked) -> Answer:
        answer = self._supply(asked)
        if answer is None:
            raise Suspended(asked)
        vet(asked.prompt, answer)
        if asked.check and not answer.allow and not (found := asked.check(answer)).ok:
            raise Refused(found.text)
        return answer.model_copy(update={"key": asked.prompt.key})


def _options(labels: Mapping[str, str]) -> list[Option]:
    return [Option(key=key, label=label) for key, label in labels.items()]


def _placement(table: Table, prompt: PutDown, answer: Answer) -> Placement:
    places, stands = answer.places or {}, prompt.stands
    free = [stand for stand in table.stands.values() if stand.id in places and stand.spare and not stand.unit]
    if prompt.arrival and free:
        stands = _sharing(stands, free)
    if strangers := places.keys() - {stand.id for stand in stands}:
        raise Refused(f"These stands are not the ones asked for: {', '.join(sorted(strangers))}.")
    if prompt.arrival and 0 < len(places) < len(stands):
        raise Refused(f"Put down all {len(stands)} stands, or use spares.")
    down = tuple(stand.put(place) for stand in stands if (place := places.get(stand.id, stand.place)))
    starts = {stand.id: stand.place.point for stand in stands if stand.place}
    between = {key: path[1:-1] for key, path in answer.paths.items() if key in starts and len(path) > 2}
    paths = {s.id: [starts[s.id], *between.get(s.id, ()), s.at.point] for s in down if s.id in starts}
    return Placement(
        table.with_stands(down),
        down,
        paths,
        frozenset(between),
        frozenset(stand.id for stand in stands) - places.keys(),
    )


def _sharing(stands: Sequence[Stand], spares: Sequence[Stand]) -> list[Stand]:
    """Spares standing in for new stands, with the figures shared evenly among them."""
    figures = sum(stand.figures for stand in stands)
    if len(spares) > (most := max(figures, 1)):  # a deserted gun has a stand but no figures
        raise Refused(f"That is {len(spares)} spare stands, and it takes at most {most}. Take some off.")
    return [
        replace(spare, unit=stands[0].unit, figures=share, wounded=0, place=None)
        for spare, share in zip(spares, evenly(figures, len(spares)), strict=True)
    ]
