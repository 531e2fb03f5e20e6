"""A game's measuring disputes: what can be asked, the verdicts, and the rulings that still hold."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from battle.corner_taps import CAREFUL_TAP
from battle.disputes import questions
from battle.disputes.earlier import with_what_is_known
from battle.disputes.judging import judged, reading_of, ruling_of
from battle.disputes.last_move import last_move
from battle.disputes.photos import Photos
from battle.disputes.questions import Case, Choice
from battle.disputes.verdict import LENGTHS, Evidence, QuestionKind, Verdict
from battle.live.placing import check_points
from battle.live.play import Play
from battle.measuring import End, Measurement, Thing, find, measure
from battle.overlay.scene import Scene
from battle.positions import Positions, place_of
from battle.saved.journal import NotFound
from rules.errors import NotYours, Refused
from rules.state import State
from rules.story import PUBLIC, UMPIRE
from rules.table.pieces import Place, Point, Stand
from rules.table.rulings import Ruling
from rules.table.table import Table
from rules.words import inches, listed
from vision.live_tracker import OFF_CORNERS

DRAGGED = 0.15  # inches that a stand placed by hand may be from its figures on the picture
LONGEST = 1000  # inches, of a limit or a tape's reading
FURTHEST_DRAG = 0.5  # inches


@dataclass(frozen=True)
class Argued:
    """`b` is None for a move. `limit` is a typed length, or for an arc the degrees to each side."""

    a: Thing
    b: Thing | None
    limit: float | None = None
    question: QuestionKind = "range"
    choice: str | None = None
    slop: Sequence[float] = ()  # how far each end that is a point may be from what was meant


class GameDisputes:
    """One caller at a time. A verdict counts only once it has been given to `enter`."""

    def __init__(self, play: Play, positions: Positions) -> None:
        self._play, self._positions = play, positions
        heard = play.saved_game.verdicts()
        self.verdicts = [verdict for verdict, _ in heard]
        self._photos = {verdict.id: photo for verdict, photo in heard}
        self.rulings = self._rulings()

    def _rulings(self) -> list[Ruling]:
        return [ruling for verdict in self.verdicts if (ruling := ruling_of(verdict))]

    def table(self) -> Table:
        """The table as it stands, with the rulings that still hold."""
        return self._play.state.table.following(self._positions.places()).with_disputes(self.rulings)

    def measure(self, seat: str, a: Thing, b: Thing, slop: Sequence[float] = ()) -> Measurement:
        """`slop` is how far each end that is a point may be from what was meant."""
        self._check_may_measure(seat)
        table = self.table()
        return measure(table, self._play.rules.sight(self._play.state), *self._ends(table, a, b, *slop))

    def choices(self, seat: str, a: Thing, b: Thing | None) -> list[Choice]:
        self._check_may_measure(seat)
        state = self._play.state.on(replace(self.table(), rulings=()))
        return [case.choice for case in self._cases(state, a, b, None)]

    def hear(self, seat: str, argued: Argued) -> tuple[Verdict, Scene]:
        """The verdict, and the scene for its photo."""
        self._check_may_measure(seat)
        play, ruled = self._play, self.table()
        state = play.state.on(replace(ruled, rulings=()))  # the camera's own reading comes first
        case, b = self._case(state, argued), argued.a if argued.b is None else argued.b
        ends, reading = self._ends(state.table, argued.a, b, *argued.slop), case.read()
        found = measure(state.table, play.rules.sight(state), *ends)
        stands = {stand.id: stand for end in ends for stand in end.stands if stand.id}
        whole = argued.b is not None and all(end.stands == ruled.of(end.stands[0].unit) for end in ends)
        title = (
            " to ".join(found.names).replace("the point to the point", "point to point").removeprefix("the ")
        )
        verdict = Verdict(
            id=0,
            time=0,
            turn=play.state.turn,
            entry=play.record.head,
            measurement=found,
            limit=case.limit,
            outcome="measured",
            title=f"The move of {found.names[0]}" if argued.b is None else title,
            value="",
            finding="",
            details=[],
            question=case.question,
            reading=reading.model_copy(update={"notes": [*reading.notes, *self._out_of_view(ends)]}),
            units=(ends[0].stands[0].unit, ends[1].stands[0].unit) if whole else None,
            places=[(key, replace(stand.at, parts=None)) for key, stand in stands.items()],
        )
        verdict = with_what_is_known(verdict, self.verdicts, ruled, play.settings.units)
        scene, units = play.saved_game.scene(state), {stand.unit for stand in stands.values()}
        return self._judged(verdict), replace(scene, cards=[card for card in scene.cards if card.id in units])

    def _case(self, state: State, argued: Argued) -> Case:
        if (argued.b is None) != (argued.question == "move"):
            raise Refused("A move is about one unit, and every other question about two.")
        if argued.limit is not None and argued.question == "arc" and not 0 < argued.limit <= 180:
            raise Refused("An arc is from 0 to 180 degrees to each side.")
        if argued.limit is not None and not 0 < argued.limit <= LONGEST:
            raise Refused(f"A limit is from 0 to {LONGEST} inches.")
        cases = [
            c
            for c in self._cases(state, argued.a, argued.b, argued.limit, argued.slop)
            if c.question == argued.question
        ]
        if not cases and argued.b is None:
            raise Refused("It has not moved in this turn or the last.")
        if not cases:
            raise Refused("A bare point has no front and no base. Pick a unit.")
        if argued.choice is None or argued.limit is not None:
            return questions.likeliest(cases)
        if chosen := [case for case in cases if case.choice.key == argued.choice]:
            return chosen[0]
        raise Refused("That limit does not apply to them now. Choose again.")

    def _cases(
        self, state: State, a: Thing, b: Thing | None, typed: float | None, slop: Sequence[float] = ()
    ) -> list[Case]:
        rules, table, names = self._play.rules, state.table, self._names()
        start, end = self._ends(table, a, a if b is None else b, *slop)
        if b is not None:
            return questions.between(rules, state, start, end, names, typed)
        move = last_move(self._play, self._positions, table, start.stands) if isinstance(a, str) else None
        return questions.of_move(rules, move, table, names, typed) if move else []

    def _out_of_view(self, ends: Sequence[End]) -> list[str]:
        sightings = self._positions.sightings()
        covered = {
            end.name
            for end in ends
            for stand in end.stands
            if stand.id in sightings and sightings[stand.id].state in ("held", "gone")
        }
        return (
            [f"Partly out of the camera's sight, so taken as last seen: {listed(sorted(covered))}."]
            if covered
            else []
        )

    def standing(self, number: int) -> Verdict:
        if old := next((verdict for verdict in self.verdicts if verdict.id == number), None):
            return old
        raise NotFound("That dispute is not open. It may have been settled already.")

    def unmoved(self, number: int) -> Verdict:
        old = self.standing(number)
        if not self.table().still_at(old.places):
            raise Refused("A stand has moved since it was measured. Start a new dispute.")
        return old

    def settled(self, number: int, tape: float | None, within: bool | None) -> Verdict:
        old = self.standing(number)
        if tape is not None:
            evidence = Evidence(tape=_checked_tape(old, tape), final=True)
        elif within is not None and old.outcome != "measured":
            evidence = Evidence(
                dragged=old.evidence.dragged, checked=old.evidence.checked, ruled=within, final=True
            )
        else:
            raise Refused(f"Give a tape reading from 0 to {LONGEST} inches, or rule on a limit.")
        return self._revised(old, evidence)

    def challenged(
        self,
        seat: str,
        number: int,
        tape: float | None,
        dragged: Sequence[float] | None,
        checked: Sequence[bool] = (),
    ) -> Verdict:
        """With neither a tape's reading nor dragged ends, the verdict waits for one, or for the umpire."""
        old = self.standing(number)
        if old.evidence.final and seat != UMPIRE:
            raise NotYours("The umpire has settled that. Only the umpire can change it.")
        names = {each.key: each.name for each in self._play.rules.seats(self._play.state)}
        evidence = Evidence(
            dragged=old.evidence.dragged,
            checked=old.evidence.checked,
            die=old.evidence.die,
            by=names.get(seat, "the umpire"),
        )
        if tape is not None:
            return self._revised(
                old,
                evidence.model_copy(update={"tape": _checked_tape(old, tape), "dragged": [], "checked": []}),
            )
        if dragged is None:
            if old.outcome == "measured":
                raise Refused("There is no answer to challenge, as no limit was given.")
            return self._revised(
                old, evidence.model_copy(update={"challenged": True, "tape": old.evidence.tape})
            )
        insets = reading_of(old).insets
        if (
            len(dragged) != len(insets)
            or len(checked) not in (0, len(insets))
            or not all(inset.inward and inset.picture for inset in insets)
        ):
            raise Refused(
                "Only the ends of a length can be dragged, on its pictures. Give a figure for each."
            )
        if not all(abs(shift) <= FURTHEST_DRAG for shift in dragged):
            raise Refused(f"An end moves at most {inches(FURTHEST_DRAG)}. For more, use a tape.")
        return self._revised(
            old,
            evidence.model_copy(
                update={
                    "dragged": [round(shift, 4) for shift in dragged],
                    "checked": list(checked) or evidence.checked,
                }
            ),
        )

    def _revised(self, old: Verdict, evidence: Evidence) -> Verdict:
        return self._judged(old.model_copy(update={"evidence": evidence, "replaces": old.id}))

    def _judged(self, verdict: Verdict) -> Verdict:
        settings, evidence = self._play.settings, verdict.evidence
        verdict = judged(verdict, settings)
        if verdict.close and settings.close_calls == "die" and not (evidence.die or evidence.earlier):
            evidence = evidence.model_copy(update={"die": self._play.dice.randint(1, 6)})
            return judged(verdict.model_copy(update={"evidence": evidence}), settings)
        return verdict

    def enter(self, verdict: Verdict, photos: Photos | None = None) -> Verdict:
        """It keeps the pictures of the verdict that it replaces, but for those given."""
        journal, photos = self._play.journal, photos or Photos()
        if verdict.replaces:
            self.standing(verdict.replaces)  # someone may have settled it while its pictures were drawn
        with journal.saving():
            photo = (
                journal.add_picture(photos.table) if photos.table else self._photos.get(verdict.replaces or 0)
            )
            reading = verdict.reading
            if reading:
                insets = list(reading.insets)
                for index, jpeg in photos.insets.items():
                    changes = {"picture": journal.add_picture(jpeg), "close_up": photos.close_up}
                    insets[index] = insets[index].model_copy(update=changes)
                reading = reading.model_copy(update={"insets": insets})
            number = max(self._photos, default=0) + 1
            verdict = verdict.model_copy(update={"id": number, "time": time.time(), "reading": reading})
            journal.add_verdict(number, verdict.model_dump_json(), photo)
        self._photos[number] = photo
        self.verdicts = [*(old for old in self.verdicts if old.id != verdict.replaces), verdict]
        self.rulings = self._rulings()
        return verdict

    def _check_may_measure(self, seat: str) -> None:
        if self._play.settings.hide_ranges and seat != UMPIRE:
            raise NotYours("This club bans measuring ahead. Ask the umpire.")

    def _names(self) -> dict[str, str]:
        return {card.id: card.name for card in self._play.rules.summary(self._play.state, PUBLIC).units}

    def _ends(
        self, table: Table, a: Thing, b: Thing, slop_a: float = 0.0, slop_b: float = 0.0
    ) -> tuple[End, End]:
        check_points(table, [thing for thing in (a, b) if not isinstance(thing, str)])
        return self._end(table, a, max(slop_a, CAREFUL_TAP)), self._end(table, b, max(slop_b, CAREFUL_TAP))

    def _end(self, table: Table, thing: Thing, slop: float) -> End:
        end = find(table, thing, self._names(), lambda point: self._picked(point, slop))
        if isinstance(thing, str) and self._positions.live_tracker.by_corners:
            return replace(end, stands=tuple(map(self._as_pictured, end.stands)))
        return end

    def _as_pictured(self, stand: Stand) -> Stand:
        """A stand that was placed on a rough picture is no truer than the picture."""
        picked = self._picked(stand.at.point, DRAGGED)
        return stand.put(replace(stand.at, error=picked.error, parts=picked.parts))

    def _picked(self, point: Point, slop: float) -> Place:
        fix = self._positions.live_tracker.fix_at(point, slop)
        if not fix and OFF_CORNERS in self._positions.live_tracker.warnings:
            raise Refused(OFF_CORNERS)
        return place_of(fix) if fix else Place(*point)


def _checked_tape(verdict: Verdict, tape: float) -> float:
    if verdict.question not in LENGTHS:
        raise Refused("A tape settles only a length. The umpire can rule yes or no.")
    if not 0 <= tape <= LONGEST:
        raise Refused(f"A tape reading is from 0 to {LONGEST} inches.")
    return tape
