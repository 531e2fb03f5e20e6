"""The only way in which dice, cards, choices and measurements reach a rule.

Each method returns the next recorded answer. Where there is none, it suspends the action, which is run
again from its start once the answer has come. So a rule is written straight through, with plain loops.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypedDict, TypeVar, Unpack

from rules import odds
from rules.charts import Chart, club_titles, house_titles
from rules.errors import Refused
from rules.marks import Mark
from rules.placement import Placement, placement_of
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
from rules.settling import CHOICES, LEANS, is_close, settlement_of
from rules.state import State
from rules.story import UMPIRE, Die, Line, Luck, Topic
from rules.table.pieces import Point, Stand
from rules.table.table import Table

Supply = Callable[[Asked], Answer | None]
Verdict = TypeVar("Verdict", bound=Hashable)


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
        hits: int | None = None,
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
                hits=hits,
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
            placement = placement_of(table, prompt, answer)
            return check(placement) if placement.stands else Check(ok=False, text="No stand is down yet.")

        placement = placement_of(table, prompt, self._answer(prompt, check=checked))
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
            table = table.leaning(LEANS[held.yes])
            said = f"Close call. {text} The earlier ruling holds: {describe(verdict(table))}."
            self.say(said, "verdict", rule=rule, marks=marks, minor=True)
            return table
        labels = {key: describe(verdict(table.leaning(LEANS[yes]))) for key, yes in CHOICES.items()}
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
        settled = settlement_of(table, prompt, answer)
        self._dice[False] += settled.dice
        if between:
            self._state.table = table.with_rulings([*table.rulings, *settled.rulings])
        said = f"Close call. {text} {settled.how}: {describe(verdict(settled.table))}."
        self.say(said, "verdict", rule=rule, marks=settled.marks)
        if answer.unasked:
            self.lines[-1] = self.lines[-1].model_copy(update={"call": self._asked - 1})
        return settled.table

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
