"""The course of one game: its open action, its answers, undo and redo. It knows the rules but no camera."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from battle.live.amending import amend
from battle.live.book_edits import make_edits
from battle.live.challenges import challenge_of, given_before
from battle.live.chance import by_chance
from battle.saved.entries import Checkpoint, Declaration, Ghost, JournalEntry, Progress, Settings, Told, timed
from battle.saved.journal import Record
from battle.saved.saved_game import SavedGame
from rules import engine
from rules.ask import Ask, Outdated, Supply
from rules.errors import Refused
from rules.prompts import Answer, Asked, Call, PutDown, Roll
from rules.ruleset import RuleSet
from rules.state import State
from rules.story import PUBLIC, UMPIRE

RECENT = 60  # finished actions kept at hand for the log


class Stale(Refused):
    """The game has moved on since the page that sent a request was drawn."""


class Play:
    """Every change is in the journal before it is here. One caller at a time."""

    record: Record
    recent: list[JournalEntry]  # the last is the head
    settled: State  # as the last finished action left it
    run: engine.Run[Any] | None  # the open action

    def __init__(self, saved_game: SavedGame, seed: int | None) -> None:
        self.saved_game, self.journal, self.rules = saved_game, saved_game.journal, saved_game.rules
        self.dice = random.SystemRandom() if seed is None else random.Random(seed)
        self.restarted = ""  # the label of an open action that an upgrade made start again
        self._go_to(self.journal.record())

    @property
    def settings(self) -> Settings:
        return self.saved_game.settings

    @property
    def state(self) -> State:
        """The game as far as it has got, in the middle of an action too."""
        return self.run.state if self.run else self.settled

    @property
    def waiting(self) -> Asked | None:
        """With the computer's choice of places, once it has made one, as the move that is to be made."""
        asked, progress = self.run.waiting if self.run else None, self.record.progress
        if not (asked and progress and progress.ghost and progress.ghost.answer == len(progress.answers)):
            return asked
        if not self.settings.by_computer(asked.prompt.by):  # whoever takes the seat back chooses for himself
            return asked
        shown = {
            "text": progress.ghost.text,
            "proposals": [progress.ghost.proposal],
            "forced": True,
            "secret": False,
        }
        # The reach that was drawn for a free move would only hide the ghost.
        drawn = [mark for mark in asked.prompt.marks if mark.purpose != "reach"]
        return replace(asked, prompt=asked.prompt.model_copy(update=shown | {"marks": drawn}))

    def show(self, ghost: Ghost) -> None:
        assert self.record.progress
        with self.journal.saving():
            progress = self.record.progress.model_copy(update={"ghost": ghost})
            self.record = self.journal.add_record(time.time(), self.record.head, progress)

    def answerer(self, seat: str) -> str:
        """Who is to answer the open prompt. Any player may lend the computer his hands."""
        assert self.waiting
        prompt = self.waiting.prompt
        if isinstance(prompt, Call) and not prompt.secret and self.is_solo(seat):
            return seat  # the umpire's view would show him the computer's secrets
        lent = isinstance(prompt, PutDown) and prompt.forced and not prompt.secret and seat != PUBLIC
        return seat if lent and self.settings.by_computer(prompt.by) else prompt.by

    def is_solo(self, seat: str) -> bool:
        """Whether the computer plays every seat of every other side, so that an undo can cheat nobody."""
        sides = (
            {each.key: each.side for each in self.rules.seats(self.settled)} if self.settings.computer else {}
        )
        return seat in sides and all(
            key in self.settings.computer for key in sides if sides[key] != sides[seat]
        )

    @property
    def declared_at(self) -> set[float]:
        """When each recent action began, and the open one."""
        steps = self.record.progress.steps if self.record.progress else []
        return {entry.began for entry in self.recent} | {step.time for step in steps[:1]}

    def open_lines(self) -> list[Told]:
        return timed(self.run.lines, self.record.progress) if self.run and self.record.progress else []

    def expect(self, revision: int) -> None:
        if revision != self.record.revision:
            raise Stale("Someone got there first, and the game has moved on. Look again.")

    def declare(self, declaration: Declaration, rolls_for: str | None = None) -> None:
        if self.record.progress:
            raise Refused("An action is still open. It must be finished or undone first.")
        progress = Progress(declaration=declaration, rolls_for=rolls_for)
        self._advance(progress, self._supply(progress, None))

    def answer(self, answer: Answer | None, rolls_for: str | None = None) -> None:
        """Answer the open prompt. The app takes any dice and cards that follow for the seat `rolls_for`."""
        assert self.record.progress and self.waiting
        progress = self.record.progress
        # A close call only interrupts a roll that a seat has already asked for.
        if not isinstance(self.waiting.prompt, Call):
            progress = progress.model_copy(update={"rolls_for": rolls_for})
        self._advance(progress, self._supply(progress, answer))

    def challengeable(self, progress: Progress | None) -> list[Told]:
        """The close calls on which the camera's reading stood, in this open action or else the last one."""
        lines = self.open_lines() if progress else self.recent[-1].lines
        return [] if progress and progress.challenger else [line for line in lines if line.call is not None]

    def challenge(self, seat: str, call: int) -> None:
        """Take an action back to a close call, which then waits for a tape or the umpire."""
        if all(line.call != call for line in self.challengeable(self.record.progress)):
            raise Refused("That call can't be challenged any more. The umpire can still undo.")
        head, progress = self.record.head, self.record.progress
        if progress is None:
            head, progress = self.recent[-1].parent or head, self.journal.progress_of(head)
        before, rule = self.saved_game.state(head), rule_of(self.rules, progress.declaration)
        answers = progress.answers[:call]
        lines = engine.run(before, rule, answers, lambda _: None).lines
        reopened = Progress(
            declaration=progress.declaration,
            answers=answers,
            steps=[Checkpoint(time=time.time(), answers=call, lines=len(lines))],
            challenge=challenge_of(before, rule, progress, call, seat, self.record.revision),
        )
        self._move_head(head, reopened, None)

    def may_undo(self, seat: str) -> bool:
        progress = self.record.progress
        if seat == UMPIRE or self.is_solo(seat):
            return progress is not None or self.recent[-1].parent is not None
        return (
            progress is not None
            and progress.declaration.by == seat
            and not (progress.answers or progress.challenge)
        )

    def undo(self) -> None:
        """Take back the last answer of an open action, or else the last action."""
        head, progress = self.record.head, self.record.progress
        if progress and len(progress.steps) > 1:
            steps, ghost = progress.steps[:-1], progress.ghost
            answers = progress.answers[: steps[-1].answers]
            # Other answers may lead to another prompt than the one that a later ghost was made for.
            ghost = ghost if ghost and ghost.answer <= len(answers) else None
            progress = progress.model_copy(update={"answers": answers, "steps": steps, "ghost": ghost})
        elif progress and progress.challenge:
            unchallenged = self.journal.record(progress.challenge.revision)
            head, progress = unchallenged.head, unchallenged.progress
        elif progress:
            progress = None
        else:
            head = self.recent[-1].parent or head
        self._move_head(head, progress, self.record.revision)

    def redo(self) -> None:
        if self.record.redo is None:
            raise Refused("There is nothing to redo.")
        undone = self.journal.record(self.record.redo)
        self._move_head(undone.head, undone.progress, undone.redo)

    def _move_head(self, head: int, progress: Progress | None, redo: int | None) -> None:
        with self.journal.saving():
            record = self.journal.add_record(time.time(), head, progress, redo)
        self._go_to(record)

    def _go_to(self, record: Record) -> None:
        self.record, self.run = record, None
        self.recent = self.journal.history(record.head, RECENT)
        self.settled = self.saved_game.state(record.head)
        self.saved_game.go_to(self.recent[-1])
        if (progress := record.progress) is None:
            return
        try:
            self.run = engine.run(
                self.settled, rule_of(self.rules, progress.declaration), progress.answers, lambda _: None
            )
        except (Outdated, Refused):
            self.run = None
        if not self.waiting:
            self._restart(progress.declaration)

    def _restart(self, declaration: Declaration) -> None:
        """The rules have changed under an open action. It starts again, or is dropped if it no longer can."""
        try:
            self._advance(Progress(declaration=declaration), lambda _: None)
        except (Outdated, Refused):
            self._move_head(self.record.head, None, None)
        self.restarted = declaration.label

    def _supply(self, progress: Progress, given: Answer | None) -> Supply:
        first = [given] if given else []

        def supply(asked: Asked) -> Answer | None:
            prompt = asked.prompt
            if first:
                return first.pop()
            if progress.challenge and (earlier := given_before(progress.challenge, asked)):
                return earlier
            if isinstance(prompt, Call) and self.settings.close_calls == "measured":
                return Answer(choice="measured", unasked=True)
            if isinstance(prompt, Call) and self.settings.close_calls == "die":
                score = self.dice.randint(1, 6)
                return Answer(choice="for" if score >= 4 else "against", dice=[score])
            if isinstance(prompt, Roll) and prompt.allocates and progress.declaration.habits.app_casualties:
                return by_chance(prompt, self.dice)
            unseen = prompt.secret and not self.settings.real_secret_dice
            unasked = prompt.by in self.settings.app_dice or self.settings.by_computer(prompt.by)
            if unseen or unasked or progress.rolls_for in (UMPIRE, prompt.by):
                return by_chance(prompt, self.dice)
            return None

        return supply

    def _advance(self, progress: Progress, supply: Supply) -> None:
        declaration = progress.declaration
        run = engine.run(self.settled, rule_of(self.rules, declaration), progress.answers, supply)
        with self.journal.saving():
            record, entry = self._write(self.record.head, self.settled, progress, run)
        self.record, self.run, self.restarted = record, None if entry else run, ""
        if entry:
            self.settled, self.recent = run.state, [*self.recent[1 - RECENT :], entry]
            self.saved_game.go_to(entry)

    def rewrite(self, head: int, actions: Sequence[Progress]) -> None:
        """Go back to an entry and play these actions from there, all as one change. The last may stay open."""
        if head == self.record.head and len(actions) == 1:
            self._advance(actions[0], self._supply(actions[0], None))
            return
        state = self.saved_game.state(head)
        with self.journal.saving():
            record = None if actions else self.journal.add_record(time.time(), head, None)
            for each in actions:
                run = engine.run(
                    state, rule_of(self.rules, each.declaration), each.answers, self._supply(each, None)
                )
                record, _ = self._write(record.head if record else head, state, each, run)
                state = run.state
        assert record is not None
        self._go_to(record)

    def _write(
        self, head: int, before: State, progress: Progress, run: engine.Run[Any]
    ) -> tuple[Record, JournalEntry | None]:
        """Save how far an action has got, and its entry if it is finished."""
        now, declaration = time.time(), progress.declaration
        steps = [*progress.steps, Checkpoint(time=now, answers=len(run.answers), lines=len(run.lines))]
        progress = progress.model_copy(update={"answers": run.answers, "steps": steps})
        if run.waiting:
            return self.journal.add_record(now, head, progress), None
        number = self.journal.next_entry()
        entry = JournalEntry(
            id=number,
            parent=head,
            label=declaration.label,
            by=declaration.by,
            turn=run.state.turn,
            began=steps[0].time,
            ended=now,
            lines=timed(run.lines, progress),
            drew_card=run.drew_card,
            amended=[*self.journal.history(head, 1)[0].amended, *([number] if declaration.amendment else [])],
        )
        picture = self.journal.picture_of(head) if _layout(run.state) == _layout(before) else None
        self.journal.add_entry(entry, progress, run.state.model_dump_json(), picture)
        return self.journal.add_record(now, entry.id, None), entry


def _layout(state: State) -> object:
    return state.turn, [(stand.id, round(stand.at.x), round(stand.at.y)) for stand in state.table.placed]


def rule_of(rules: RuleSet[Any], declaration: Declaration) -> Callable[[Any, Ask], None]:
    if declaration.amendment:
        return partial(amend, rules, declaration)
    if declaration.tool:
        use = engine.with_tool(rules, declaration.tool, declaration.by)
        if not declaration.action:
            return use
        rules = replace(rules, play=lambda state, _, ask: use(state, ask))
    if action := declaration.action:
        rule = engine.declared(
            rules,
            action,
            declaration.places,
            declaration.flag_moves,
            declaration.rulings,
            declaration.habits,
            declaration.unbooked,
        )

        def with_reason(state: State, ask: Ask) -> None:
            ask.say(declaration.reason, "order", units=list(filter(None, [action.unit])))
            rule(state, ask)

        return with_reason if declaration.reason else rule

    def by_umpire(state: State, ask: Ask) -> None:
        state.table = state.table.following(declaration.places)
        engine.accept(state, declaration.places)
        readers = make_edits(rules, state, declaration.edits, ask)
        if declaration.note:
            ask.say(declaration.note, "umpire", only=readers)

    return by_umpire
